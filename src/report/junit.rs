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
    cases: Vec<Case>,
}

#[derive(Serialize)]
struct Case {
    name: String,
    status: CheckStatus,
    message: String,
    details: String,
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
    Suite {
        name: format!("{}.{}", grade.kata, part.id),
        score: part.score.to_string(),
        max: part.max.to_string(),
        cases,
    }
}

fn deductions_suite(grade: &Grade) -> Suite {
    let mut cases = Vec::new();
    for (index, deduction) in grade.deductions.iter().enumerate() {
        let name = format!("slip {}", index + 1);
        cases.push(case(name, CheckStatus::Fail, &deduction.message, &deduction.message));
    }
    Suite {
        name: format!("{}.deductions", grade.kata),
        score: (-grade.deducted()).to_string(),
        max: "0".to_owned(),
        cases,
    }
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
