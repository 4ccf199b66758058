//! Proves a kata's checks by grading its own solutions, through the pipeline that students use.
//!
//! [`verify`] has all that `kata verify` tries on one kata.

mod as_cargo;
mod expectation;
mod faulty_checks;
pub mod mutants;
mod recording;

use crate::compiler::Builder;
use crate::course::samples::samples;
use crate::course::{GIVEN, Kata, KnownMistake, Mistakes};
use crate::error::{Error, Result};
use crate::judge::key::require_instructors_copy;
use crate::pipeline::Grader;
use crate::syntax::{self, Signature};
use crate::text::joined;
use expectation::problem_in_package;
use faulty_checks::{missing_tests, weak_checks};
use recording::{grade_all, handouts, snapshots};

pub use expectation::problem;
pub use recording::record;

/// One thing that was tried, and what is wrong with the outcome, if anything.
pub struct Proof {
    pub subject: String,
    pub problem: Option<String>,
}

/// Grades the kata's samples, and checks that its recorded files and its skeleton agree with the rest.
pub fn verify(builder: &Builder, kata: &Kata, tick: &(dyn Fn() + Sync)) -> Result<Vec<Proof>> {
    require_instructors_copy(kata)?;
    let samples = samples(kata)?;
    let grader = Grader::new(builder, kata);
    let graded = grade_all(&grader, &samples, tick)?;
    let mistakes: Vec<&KnownMistake> = graded.iter().filter_map(|sample| sample.mistake.as_ref()).collect();
    // The first sample is the reference, if there is one. A test that passes there exists.
    if graded.first().is_some_and(|first| first.grade.parts.iter().any(|part| part.failed().next().is_some()))
    {
        let missing = missing_tests(builder, kata)?;
        if !missing.is_empty() {
            return Ok(missing);
        }
    }
    match grader.require_a_task() {
        Err(Error::Usage(why)) => {
            return Ok(vec![Proof { subject: "the skeleton".to_owned(), problem: Some(why) }]);
        }
        other => other?,
    }
    let mut proofs = Vec::new();
    for (sample, outcome) in samples.iter().zip(&graded) {
        let mut problem = if kata.package().is_some() {
            problem_in_package(sample, &outcome.grade)
        } else {
            problem(sample, &outcome.grade)
        };
        if problem.is_none()
            && let Some(mistake) = &outcome.mistake
        {
            problem = naming_problem(mistake, &mistakes, kata);
        }
        proofs.push(Proof { subject: sample.name.clone(), problem });
    }
    // The file in `wrong/` of a recorded mistake may have been removed.
    let is_gone = |recorded: &KnownMistake| mistakes.iter().all(|mistake| mistake.id != recorded.id);
    let stale = kata.mistakes.iter().any(is_gone).then(|| out_of_date("it"));
    proofs.push(Proof { subject: kata.path("checks", Mistakes::FILE), problem: stale });
    for (path, bytes) in snapshots(builder, kata)?.into_iter().chain(handouts(kata)) {
        let is_current = kata.files.get(&path) == Some(&bytes);
        let problem = if is_current { None } else { Some(out_of_date("it")) };
        proofs.push(Proof { subject: path, problem });
    }
    proofs.push(Proof { subject: "the skeleton's signatures".to_owned(), problem: skeleton_problem(kata) });
    proofs.extend(weak_checks(builder, kata)?);
    proofs.extend(as_cargo::same_results(builder, kata)?);
    Ok(proofs)
}

fn out_of_date(what: &str) -> String {
    format!("{what} is out of date; run `kata verify --record`")
}

/// Why a student who makes this mistake would not be told of it, if that is so.
fn naming_problem(mistake: &KnownMistake, all: &[&KnownMistake], kata: &Kata) -> Option<String> {
    let mut twins = Vec::new();
    for other in all {
        if other.id != mistake.id && other.part == mistake.part && other.symptoms == mistake.symptoms {
            twins.push(format!("wrong/{}.rs", other.id));
        }
    }
    if !twins.is_empty() {
        let twins = joined(twins, " and ");
        return Some(format!(
            "it fails in the same way as {twins}, so the grader can't tell them apart; remove one, or add a case"
        ));
    }
    if !is_recorded(mistake, kata) {
        return Some(out_of_date(Mistakes::FILE));
    }
    None
}

fn is_recorded(mistake: &KnownMistake, kata: &Kata) -> bool {
    if !kata.has_old_mistakes {
        return kata.mistakes.contains(mistake);
    }
    // Symptoms of format 1 are recorded again whenever they are needed, so they are never out of date.
    kata.mistakes
        .iter()
        .any(|recorded| *mistake == KnownMistake { symptoms: mistake.symptoms.clone(), ..recorded.clone() })
}

/// The first difference between the skeleton and the reference, in what a student does not write.
fn skeleton_problem(kata: &Kata) -> Option<String> {
    if kata.text("skeleton", GIVEN) != kata.text("solutions", GIVEN) {
        return Some(format!("{GIVEN} differs between skeleton/ and solutions/; make them the same"));
    }
    for wanted in kata.function_parts().filter_map(|part| kata.function(&part.id)) {
        let root = syntax::parse(&kata.skeleton[&wanted.file]);
        let Some(found) = syntax::function(&root, &wanted.name) else { continue };
        if Signature::of(&found, &wanted.file).to_string() != wanted.to_string() {
            return Some(format!("the reference has `{wanted}`; make the skeleton's the same"));
        }
    }
    None
}
