//! Classroom 50's `result.json`. Its scores are whole numbers, so they count hundredths of a point.

use crate::error::{Error, Result};
use crate::result::{Grade, PartStatus};
use serde_json::{Value, json};

/// The keys that are copied from the runner's environment, each with its variable.
const FROM_RUNNER: [(&str, &str); 7] = [
    ("classroom", "CLASSROOM"),
    ("assignment", "ASSIGNMENT"),
    ("submission", "SUBMISSION_TAG"),
    ("commit", "COMMIT_URL"),
    ("release", "RELEASE_URL"),
    ("owner", "OWNER"),
    ("assignment_type", "ASSIGNMENT_TYPE"),
];

fn hundredths(points: f64) -> u64 {
    (points * 100.0).round() as u64
}

/// One part, with its points in hundredths.
struct Test<'a> {
    name: &'a str,
    passed: bool,
    score: u64,
    max_score: u64,
}

impl Test<'_> {
    fn to_json(&self) -> Value {
        json!({"test-name": self.name, "passed": self.passed, "score": self.score, "max-score": self.max_score})
    }
}

/// A test for each part that the grader marks.
///
/// The total must be the tests' sum, so deductions come off the first tests that have points.
/// No score may pass its maximum, so an extra part's maximum is what it earned.
/// One test that does not pass makes the commit a failure, so an extra part that earned nothing is left out.
fn tests(grade: &Grade) -> Vec<Test<'_>> {
    let mut left_to_deduct = hundredths(grade.deducted());
    let mut tests = Vec::new();
    for part in grade.parts.iter().filter(|part| part.status != PartStatus::Manual) {
        let earned = hundredths(part.score);
        if part.extra && earned == 0 {
            continue;
        }
        let deducted = left_to_deduct.min(earned);
        left_to_deduct -= deducted;
        tests.push(Test {
            name: &part.id,
            passed: (part.extra || part.status == PartStatus::Pass) && deducted == 0,
            score: earned - deducted,
            max_score: if part.extra { earned } else { hundredths(part.max) },
        });
    }
    tests
}

/// The text of `result.json`. `variable` looks up what the runner has put in the environment.
pub fn report(grade: &Grade, variable: impl Fn(&str) -> Option<String>) -> Result<String> {
    result(&tests(grade), variable)
}

/// The result for a checkout with nothing to grade. Without one, Classroom 50 would tell of an error of its own.
pub fn refusal(why: &str, variable: impl Fn(&str) -> Option<String>) -> Result<String> {
    let name = format!("There is nothing to grade: {why}");
    result(&[Test { name: &name, passed: false, score: 0, max_score: 0 }], variable)
}

fn result(tests: &[Test], variable: impl Fn(&str) -> Option<String>) -> Result<String> {
    let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
    let mut result = json!({
        "schema": "classroom50/result/v1",
        "review": variable("REVIEW_URL").or(variable("COMMIT_URL")),
        "datetime": jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "score": tests.iter().map(|test| test.score).sum::<u64>(),
        "max-score": tests.iter().map(|test| test.max_score).sum::<u64>(),
        "tests": Vec::from_iter(tests.iter().map(Test::to_json)),
    });
    for (key, name) in FROM_RUNNER {
        let Some(value) = variable(name) else {
            return Err(Error::Usage(format!(
                "{name} is not set; --format classroom50 is for Classroom 50's runner, which sets it"
            )));
        };
        result[key] = Value::String(value);
    }
    Ok(super::json(&result))
}
