//! Why a part can't be run at all.

use super::stops;
use crate::build::TestFunction;
use crate::course::{Kata, Part, Subject};
use crate::explain::error_help;
use crate::read::Submission;
use crate::repair::draft::{Draft, Rejected};
use crate::result::{Failure, Remark, Standing};
use crate::syntax;
use ra_ap_syntax::AstNode;
use std::collections::BTreeSet;

const MOST_NOTES: usize = 5;

/// What keeps a part from being run.
pub struct Blocker {
    pub standing: Standing,
    pub failure: Failure,
}

/// Whether the rejected code is the part itself, and not something that it calls.
fn is_own(rejected: &Rejected, kata: &Kata, part: &Part) -> bool {
    match &part.subject {
        Subject::Function => rejected.unit.is_graded(kata) && rejected.unit.name.as_ref() == Some(&part.id),
        Subject::Tests { .. } => rejected.unit.is_test,
        Subject::AllCode | Subject::Manual | Subject::MarkedCode => false,
    }
}

/// `tests` are the student's tests that belong to the part.
pub fn blocker(
    kata: &Kata,
    part: &Part,
    submission: &Submission,
    draft: &Draft,
    tests: &[TestFunction],
) -> Option<Blocker> {
    let file = part.file.as_str();
    let id = &part.id;
    let Some(text) = draft.working.get(file) else {
        let belongs = if part.subject == Subject::AllCode {
            String::new()
        } else {
            format!(", and `{id}` belongs in it")
        };
        let failure = Failure::new(format!("{file} is missing{belongs}."));
        return Some(Blocker { standing: Standing::Missing, failure });
    };
    if part.subject == Subject::AllCode {
        return None;
    }
    let own: Vec<&Rejected> = draft.rejected.iter().filter(|rejected| is_own(rejected, kata, part)).collect();
    if !own.is_empty() {
        return Some(Blocker {
            standing: Standing::DoesNotCompile,
            failure: stops::does_not_compile(draft, own),
        });
    }
    if let Subject::Tests { of } = &part.subject {
        if !tests.is_empty() {
            return None;
        }
        let failure =
            Failure::new(format!("You have not started this part: no #[test] function calls `{of}`."));
        return Some(Blocker { standing: Standing::NotStarted, failure });
    }
    let Some(function) = syntax::function(&syntax::parse(text), id) else {
        let failure = Failure::new(format!("{} has no function `{id}`.", submission.name_of(file)))
            .helped(format!("Define it as `{}`.", kata.function(id)?));
        return Some(Blocker { standing: Standing::Missing, failure });
    };
    if syntax::is_stub(&function) {
        let place = submission.place_at(file, text, syntax::start_of(function.syntax()), id.chars().count());
        let remarks = vec![Remark::at(place, "replace its `todo!()` with your code")];
        let failure = Failure { remarks, ..Failure::new("You have not started this part.") };
        return Some(Blocker { standing: Standing::NotStarted, failure });
    }
    None
}

/// Notes on code that does not compile and costs no part anything. `reached` are the bodies that some check reached.
pub(crate) fn notes_on_unused_code(kata: &Kata, draft: &Draft, reached: &BTreeSet<usize>) -> Vec<String> {
    let mut charged: Vec<&Rejected> = Vec::new();
    for (number, rejected) in draft.rejected.iter().enumerate() {
        if reached.contains(&number) || kata.parts.iter().any(|part| is_own(rejected, kata, part)) {
            charged.extend(draft.causes(rejected));
        }
    }
    let mut notes = Vec::new();
    // The repaired copy has only the student's files, and not the tests of a package.
    for rejected in draft.rejected.iter().filter(|rejected| draft.repaired.contains_key(&rejected.unit.file))
    {
        let Some(error) = draft.true_errors(rejected).next() else { continue };
        // One cause, such as a merge conflict, can take out several items.
        if charged.iter().any(|other| other.unit == rejected.unit || other.errors.contains(error)) {
            continue;
        }
        let mut note = format!("This code does not compile, so grading left it out: {}.", error.summary());
        for advice in error_help::advice(draft, &[rejected]) {
            note += &format!(" {advice}");
        }
        notes.push(note);
    }
    notes.dedup();
    notes.truncate(MOST_NOTES);
    notes
}
