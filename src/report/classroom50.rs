//! Classroom 50's `result.json`. Its scores are whole numbers, so they count hundredths of a point.

use crate::error::{Error, Result};
use crate::result::{Grade, PartStatus};
use serde_json::{Value, json};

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

/// The total must be the tests' sum, so deductions come off the first tests that have points.
/// No score may pass its maximum, so an extra part's maximum is what it earned.
fn tests(grade: &Grade) -> Vec<(&str, bool, u64, u64)> {
    let mut owed = hundredths(grade.deducted());
    let automatic = grade.parts.iter().filter(|part| part.status != PartStatus::Manual);
    let tests = automatic.map(|part| {
        let paid = owed.min(hundredths(part.score));
        owed -= paid;
        let most = hundredths(if part.extra { part.score } else { part.max });
        (part.id.as_str(), part.status == PartStatus::Pass && paid == 0, hundredths(part.score) - paid, most)
    });
    tests.collect()
}

/// `variable` looks up what the runner has put in the environment.
pub fn report(grade: &Grade, variable: impl Fn(&str) -> Option<String>) -> Result<String> {
    let (variable, tests) = (|name: &str| variable(name).filter(|value| !value.is_empty()), tests(grade));
    let mut result = json!({
        "schema": "classroom50/result/v1",
        "review": variable("REVIEW_URL").or(variable("COMMIT_URL")),
        "datetime": jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "score": tests.iter().map(|test| test.2).sum::<u64>(),
        "max-score": tests.iter().map(|test| test.3).sum::<u64>(),
        "tests": Vec::from_iter(tests.iter().map(|(name, passed, score, most)| json!({"test-name": name, "passed": passed, "score": score, "max-score": most}))),
    });
    for (key, name) in FROM_RUNNER {
        let missing = || {
            Error::Usage(format!(
                "{name} is not set; --format classroom50 is for Classroom 50's runner, which sets it"
            ))
        };
        result[key] = Value::String(variable(name).ok_or_else(missing)?);
    }
    Ok(super::json(&result))
}
