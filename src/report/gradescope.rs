//! Gradescope's `results.json`: a test for each part, and the score at the top, where deductions count too.

use super::terminal;
use crate::result::{CheckGrade, Grade, PartGrade, PartStatus};
use crate::text::{joined, printable};
use serde_json::{Value, json};

fn results(score: f64, output: &str, tests: &[Value]) -> String {
    super::json(&json!({
        "score": score,
        "output": printable(output),
        // The default format is HTML, in which `Vec<u32>` is a tag.
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    }))
}

/// The text of `results.json`. Any details of hidden checks go in tests that only staff see.
pub fn report(grade: &Grade) -> String {
    let mut tests = Vec::new();
    for part in &grade.clone().redacted().parts {
        if part.status != PartStatus::Manual {
            tests.push(part_test(part));
        }
    }
    for part in &grade.parts {
        for check in part.failed().filter(|check| check.hidden && check.failure.is_some()) {
            tests.push(staff_test(part, check));
        }
    }
    let mut lines = vec![terminal::headline(grade)];
    for deduction in &grade.deductions {
        lines.push(format!("-{} {}", deduction.points, deduction.message));
    }
    lines.extend(grade.notes.clone());
    results(grade.score, &joined(lines, "\n"), &tests)
}

/// The test that a student sees for a part.
fn part_test(part: &PartGrade) -> Value {
    json!({
        "name": if part.extra { format!("{} (extra)", part.id) } else { part.id.clone() },
        "score": part.score,
        "max_score": if part.extra { 0.0 } else { part.max },
        "status": if part.status == PartStatus::Pass { "passed" } else { "failed" },
        "output": terminal::plain_failures(part),
    })
}

/// The test that shows staff why a hidden check failed.
fn staff_test(part: &PartGrade, check: &CheckGrade) -> Value {
    json!({
        "name": format!("{}: {}", part.id, check.title),
        "status": "failed",
        "visibility": "hidden",
        "output": terminal::plain_failure(part, check),
    })
}

/// The results for an upload that can't be graded.
/// Without them, Gradescope would tell the student that the autograder is broken.
pub fn refusal(why: &str) -> String {
    results(0.0, &format!("There is nothing to grade: {why}"), &[])
}
