//! Gradescope's `results.json`: a test for each part, and the score at the top, where deductions count too.

use super::terminal;
use crate::result::{Grade, PartStatus};
use crate::text::{joined, printable};
use serde_json::{Value, json};

fn results(score: f64, output: &str, tests: &[Value]) -> String {
    // The default format is HTML, in which `Vec<u32>` is a tag.
    super::json(
        &json!({"score": score, "output": printable(output), "output_format": "text", "test_output_format": "text", "stdout_visibility": "hidden", "tests": tests}),
    )
}

/// Any details of hidden checks that the grade holds go in a test that only staff see.
pub fn report(grade: &Grade) -> String {
    let public = grade.clone().redacted();
    let automatic = public.parts.iter().filter(|part| part.status != PartStatus::Manual);
    let tests = automatic.map(|part| {
        let name = format!("{}{}", part.id, if part.extra { " (extra)" } else { "" });
        let status = if part.status == PartStatus::Pass { "passed" } else { "failed" };
        json!({"name": name, "score": part.score, "max_score": if part.extra { 0.0 } else { part.max }, "status": status, "output": terminal::plain_failures(part)})
    });
    let hidden = grade.parts.iter().flat_map(|part| {
        let failed = part.failed().filter(|check| check.hidden && check.failure.is_some());
        failed.map(|check| json!({"name": format!("{}: {}", part.id, check.title), "status": "failed", "visibility": "hidden", "output": terminal::plain_failure(part, check)}))
    });
    let slips =
        grade.deductions.iter().map(|deduction| format!("-{} {}", deduction.points, deduction.message));
    let output =
        joined([terminal::headline(grade)].into_iter().chain(slips).chain(grade.notes.clone()), "\n");
    results(grade.score, &output, &Vec::from_iter(tests.chain(hidden)))
}

/// Without a result, Gradescope would tell the student that the autograder is broken.
pub fn refusal(why: &str) -> String {
    results(0.0, &format!("There is nothing to grade: {why}"), &[])
}
