//! JUnit XML, as Jenkins' schema has it: a suite for each part, and a case for each check.

use super::terminal;
use crate::error::Result;
use crate::result::{CheckGrade, CheckStatus, Grade, PartGrade, PartStatus, Standing};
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

pub fn report(grade: &Grade) -> Result<String> {
    let suite = |name: &str, score: f64, max: f64, cases: Vec<Case>| Suite {
        name: format!("{}.{name}", grade.kata),
        score: score.to_string(),
        max: max.to_string(),
        cases,
    };
    let parts = grade.parts.iter().map(|part| {
        let manual = (part.status == PartStatus::Manual)
            .then(|| case(part.file.clone(), CheckStatus::Skip, Standing::words(part.standing), ""));
        suite(
            &part.id,
            part.score,
            part.max,
            part.checks.iter().map(|check| check_case(part, check)).chain(manual).collect(),
        )
    });
    let slips = grade.deductions.iter().zip(1..).map(|(deduction, number): (_, u32)| {
        case(format!("slip {number}"), CheckStatus::Fail, &deduction.message, &deduction.message)
    });
    let deductions =
        (!grade.deductions.is_empty()).then(|| suite("deductions", -grade.deducted(), 0.0, slips.collect()));
    let facts = json!({"name": terminal::headline(grade), "suites": Vec::from_iter(parts.chain(deductions))});
    super::render("junit.xml", include_str!("../../templates/junit.xml"), &facts)
}
