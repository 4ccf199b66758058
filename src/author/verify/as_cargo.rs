//! Proves that a package's tests give the same results here as under `cargo test`.

use super::Proof;
use crate::author::cargo_judge::{CargoJudge, OurResult};
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::Result;
use crate::judge::Options;
use crate::pipeline::{Graded, Grader};
use crate::read::Submission;
use crate::result::CheckStatus;
use std::collections::BTreeMap;

/// One proof for the reference, if there is one, and one for the skeleton. None for a kata with no tests.
pub(super) fn same_results(builder: &Builder, kata: &Kata) -> Result<Vec<Proof>> {
    if kata.tests().next().is_none() {
        return Ok(Vec::new());
    }
    let judge = CargoJudge::new(builder)?;
    let mut proofs = Vec::new();
    for (name, code) in [("the reference", kata.reference.as_ref()), ("the skeleton", Some(&kata.skeleton))] {
        let Some(code) = code else { continue };
        let graded =
            Grader::new(builder, kata).run_checks(&Submission::of(code.clone()), &Options::default())?;
        let differences = judge.compare(kata, code, &results(&graded))?;
        let problem = match (differences.pass_only_here.first(), differences.pass_only_under_cargo.first()) {
            (Some(id), _) => {
                Some(format!("`{id}` fails there, and passes here; fix the test, or remove its check"))
            }
            (_, Some(id)) => {
                Some(format!("`{id}` passes there, and fails here; fix the test, or remove its check"))
            }
            (None, None) => None,
        };
        proofs.push(Proof { subject: format!("{name} under `cargo test`"), problem });
    }
    Ok(proofs)
}

fn results(graded: &Graded) -> BTreeMap<String, OurResult> {
    let mut results = BTreeMap::new();
    for part in &graded.grade.parts {
        for check in &part.checks {
            let symptom = graded.symptoms.get(&part.id).and_then(|of_part| of_part.get(&check.id));
            let result = match check.status {
                CheckStatus::Pass => OurResult::Passed,
                _ if graded.unfinished.contains(&check.id) => OurResult::NotCompared,
                _ if symptom.is_some() => OurResult::of_failure(symptom),
                _ => OurResult::NotCompared,
            };
            results.insert(check.id.clone(), result);
        }
    }
    results
}
