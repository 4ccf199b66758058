//! `.kata/progress.json`: the last result of each kata, and the hints that were given, one step at a time.
//!
//! All of it can be found out again. A new mistake starts again from its own first hint.

use super::folder::Work;
use crate::course::Kata;
use crate::read::Submission;
use crate::result::{Grade, PartGrade, PartStatus, Standing};
use crate::text::{digest, joined, shortened};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FILE: &str = ".kata/progress.json";
const FORMAT: u32 = 1;
const LONGEST_CALL: usize = 100;

/// What the work folder remembers between commands.
#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    format: u32,
    /// Makes each update a write, since the file's time tells which edits came after it.
    updates: u64,
    /// The id of the kata that was last checked.
    pub current: String,
    pub attempts: BTreeMap<String, Attempt>,
    /// How many steps of each line of hints have been given, by a digest of its steps.
    pub hints_given: BTreeMap<String, usize>,
    /// The digest of each file that was copied from the `skeleton/` of a clone, by its path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) copied_from_skeleton: BTreeMap<String, String>,
}

/// The last whole result of a kata, without extra credit.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt {
    pub submission: String,
    pub revision: String,
    pub score: f64,
    pub max: f64,
    pub complete: bool,
    pub next_part: Option<String>,
}

impl Attempt {
    /// What is kept of a grade.
    pub fn of(grade: &Grade) -> Attempt {
        Attempt {
            submission: grade.submission.clone(),
            revision: grade.revision.clone(),
            score: crate::text::rounded((grade.score - grade.extra_score()).max(0.0)),
            max: grade.required_max(),
            complete: grade.is_complete(),
            next_part: grade.next_part().filter(|part| !part.extra).map(|part| part.id.clone()),
        }
    }

    /// Whether it is of this code, and the kata's checks have not changed since.
    pub fn is_of(&self, submission: &Submission, kata: &Kata) -> bool {
        self.submission == submission.hash && self.revision == kata.revision()
    }
}

impl Progress {
    /// The stored progress, or none yet if the file is missing or can't be used.
    pub fn load(work: &Work) -> Progress {
        if let Ok(json) = std::fs::read(work.root.join(FILE))
            && let Ok(stored) = serde_json::from_slice::<Progress>(&json)
            && stored.format == FORMAT
        {
            return stored;
        }
        Progress { format: FORMAT, ..Progress::default() }
    }

    /// Changes the stored progress. A folder that can't be written only loses it, so that is no error.
    pub fn update<T>(work: &Work, change: impl FnOnce(&mut Progress) -> T) -> T {
        let mut progress = Progress::load(work);
        let outcome = change(&mut progress);
        progress.updates = progress.updates.wrapping_add(1);
        if let Ok(json) = serde_json::to_string_pretty(&progress) {
            let _ = crate::files::write(&work.root.join(FILE), json);
        }
        outcome
    }
}

/// The next hint for the part that was asked about, or else for the first that fails.
pub fn next_hint(work: &Work, grade: &Grade, asked_about: Option<&PartGrade>) -> String {
    let part = match asked_about.or(grade.next_part()) {
        Some(part) if part.status == PartStatus::Fail => part,
        _ => return why_there_is_none(grade, asked_about),
    };
    let number = count_request(work, grade, part);
    if part.hints.is_empty() {
        return format!("`{}` has no hints. {}", part.id, general_advice(part));
    }
    if let Some(hint) = part.hints.get(number - 1) {
        return format!("Hint {number} of {} for {}: {hint}", part.hints.len(), part.id);
    }
    let steps = part.hints.iter().enumerate().map(|(index, hint)| format!("{}. {hint}", index + 1));
    format!("Those are all the hints for {}:\n{}", part.id, joined(steps, "\n"))
}

/// Where to start on a part for which the instructor wrote no hints.
fn general_advice(part: &PartGrade) -> String {
    let Some((check, failure)) = part.next_check().and_then(|check| Some((check, check.failure.as_ref()?)))
    else {
        return "Read the task again, and look for a case that your code does not handle.".to_owned();
    };
    if let Some(call) = failure.call.as_ref().map(|call| shortened(call, LONGEST_CALL)) {
        return format!(
            "Follow the failing call `{call}` through your code on paper. `kata trace` shows each line that it runs."
        );
    }
    let at =
        failure.place().map_or(String::new(), |place| format!(" at line {} of {}", place.line, place.file));
    if part.standing == Standing::NotStarted {
        return format!("Read the task, and then put your code in place of the `todo!()`{at}.");
    }
    format!(
        "Start with `{}`, which fails{at}. See what it expects, and follow it through your code on paper.",
        check.id
    )
}

fn why_there_is_none(grade: &Grade, asked_about: Option<&PartGrade>) -> String {
    if let Some(part) = asked_about {
        return format!("`{}` has no check that fails, so there is no hint for it.", part.id);
    }
    if let Some(deduction) = grade.deductions.first() {
        return format!("Every check passes, but this small error costs points: {}.", deduction.message);
    }
    if grade.parts.iter().all(|part| part.status == PartStatus::Manual) {
        return format!("Only your instructor can grade {}, so there is no hint to give.", grade.kata);
    }
    format!("Every check of {} passes, so there is no hint to give.", grade.kata)
}

/// Records one more request for this part's hints, and returns how many there have been.
fn count_request(work: &Work, grade: &Grade, part: &PartGrade) -> usize {
    let key = digest([&grade.kata, &part.id].into_iter().chain(&part.hints));
    Progress::update(work, |progress| {
        let given = progress.hints_given.entry(key).or_default();
        *given += 1;
        *given
    })
}
