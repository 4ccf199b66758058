//! JUnit XML, as Jenkins' schema has it: a suite for each part, and a case for each check.

use super::terminal;
use crate::error::Result;
use crate::result::{CheckGrade, CheckStatus, Grade, PartGrade, PartStatus};
use crate::text::{for_log, printable};
use serde::Serialize;
use serde_json::json;

#[derive(Serialize)]
struct Suite {
    name: String,
    score: String,
    max: String,
    tests: usize,
    failures: usize,
    skipped: usize,
    cases: Vec<Case>,
}

#[derive(Serialize)]
struct Case {
    name: String,
    status: CheckStatus,
    message: String,
    details: String,
}

fn suite(name: String, score: f64, max: f64, cases: Vec<Case>) -> Suite {
    let count = |status: CheckStatus| cases.iter().filter(|case| case.status == status).count();
    Suite {
        name,
        score: score.to_string(),
        max: max.to_string(),
        tests: cases.len(),
        failures: count(CheckStatus::Fail),
        skipped: count(CheckStatus::Skip),
        cases,
    }
}

fn case(name: String, status: CheckStatus, message: &str, details: &str) -> Case {
    Case {
        name: printable(&name),
        status,
        message: for_log(message.lines().next().unwrap_or_default()),
        details: for_log(details),
    }
}

fn check_case(part: &PartGrade, check: &CheckGrade) -> Case {
    // A failure turns the job's report red, and extra credit is not required.
    let status =
        if part.extra && check.status == CheckStatus::Fail { CheckStatus::Skip } else { check.status };
    case(
        format!("{}: {}", check.id, check.title),
        status,
        &check.message,
        &terminal::plain_failure(part, check),
    )
}

fn part_suite(grade: &Grade, part: &PartGrade) -> Suite {
    let mut cases: Vec<Case> = part.checks.iter().map(|check| check_case(part, check)).collect();
    if part.status == PartStatus::Manual {
        cases.push(case(part.file.clone(), CheckStatus::Skip, part.standing.words(), ""));
    }
    suite(format!("{}.{}", grade.kata, part.id), part.score, part.max, cases)
}

fn deductions_suite(grade: &Grade) -> Suite {
    let mut cases = Vec::new();
    for (index, deduction) in grade.deductions.iter().enumerate() {
        let name = format!("slip {}", index + 1);
        cases.push(case(name, CheckStatus::Fail, &deduction.message, &deduction.message));
    }
    suite(format!("{}.deductions", grade.kata), -grade.deducted(), 0.0, cases)
}

/// The grade as JUnit XML.
pub fn report(grade: &Grade) -> Result<String> {
    let mut suites: Vec<Suite> = grade.parts.iter().map(|part| part_suite(grade, part)).collect();
    if !grade.deductions.is_empty() {
        suites.push(deductions_suite(grade));
    }
    let facts = json!({"name": terminal::headline(grade), "suites": suites});
    super::render("junit.xml", include_str!("../../templates/junit.xml"), &facts)
}
