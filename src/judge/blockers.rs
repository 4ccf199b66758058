//! Why a part can't be run at all.

use super::old_rand;
use crate::build::TestFunction;
use crate::course::{Kata, Part, Subject};
use crate::read::Submission;
use crate::repair::{Draft, Rejected};
use crate::result::{Failure, Remark, Standing};
use crate::syntax;
use ra_ap_syntax::AstNode;

const MOST_ERRORS: usize = 5;
const MOST_NOTES: usize = 5;

pub struct Blocker {
    pub standing: Standing,
    pub failure: Failure,
}

/// The part's own rejected code, after the rejected helpers that it leads to.
fn causes<'a>(kata: &Kata, part: &Part, draft: &'a Draft) -> Vec<&'a Rejected> {
    let is_own = |rejected: &&Rejected| match &part.subject {
        Subject::Function => rejected.unit.is_graded(kata) && rejected.unit.name.as_ref() == Some(&part.id),
        Subject::Tests { .. } => rejected.unit.is_test,
        Subject::Manual { .. } => false,
    };
    let mut causes: Vec<&Rejected> = draft.rejected.iter().filter(is_own).collect();
    let helpers =
        || draft.rejected.iter().filter(|rejected| !rejected.unit.is_graded(kata) && !rejected.unit.is_test);
    while let Some(helper) = helpers().find(|helper| {
        causes.iter().all(|known| known.unit != helper.unit)
            && causes.iter().any(|user| helper.unit.is_named_in(&user.unit.text))
    }) {
        causes.insert(0, helper);
    }
    causes
}

pub fn blocker(
    kata: &Kata,
    part: &Part,
    submission: &Submission,
    draft: &Draft,
    tests: &[TestFunction],
) -> Option<Blocker> {
    let blocked = |standing: Standing, failure: Failure| Some(Blocker { standing, failure });
    let (file, id) = (kata.file_of(part), &part.id);
    let Some(text) = draft.working.get(file) else {
        return blocked(
            Standing::Missing,
            Failure::new(format!("{file} is missing, and `{id}` belongs in it.")),
        );
    };
    let causes = causes(kata, part, draft);
    if !causes.is_empty() {
        let mut failure = Failure::new("It does not compile.");
        for (index, cause) in causes.iter().enumerate() {
            // That a helper is not found only follows from its being set aside.
            let is_echo = |error: &&Remark| {
                causes[..index].iter().any(|helper| {
                    helper.unit.name != cause.unit.name && helper.unit.is_named_in(&error.message)
                })
            };
            let mut errors: Vec<Remark> =
                cause.errors.iter().filter(|error| !is_echo(error)).cloned().collect();
            errors.sort_by_key(|error| error.place.as_ref().map(|place| (place.line, place.column)));
            failure.remarks.extend(errors);
        }
        failure.remarks.truncate(MOST_ERRORS);
        failure.help = old_rand::explanations(&causes);
        return blocked(Standing::DoesNotCompile, failure);
    }
    if let Subject::Tests { of } = &part.subject {
        let failure = Failure::new(format!("It is not started: no #[test] function calls `{of}`."));
        return blocked(Standing::NotStarted, failure).filter(|_| tests.is_empty());
    }
    let Some(function) = syntax::function(&syntax::parse(text), id) else {
        let failure = Failure::new(format!("{} has no function `{id}`.", submission.name_of(file)));
        return blocked(Standing::Missing, failure.helped(format!("Define it as `{}`.", kata.function(id)?)));
    };
    let place = submission.place_at(file, text, syntax::start_of(function.syntax()), id.chars().count());
    let remarks = vec![Remark::at(place, "replace its `todo!()` with your code")];
    blocked(Standing::NotStarted, Failure { remarks, ..Failure::new("It is not started.") })
        .filter(|_| syntax::is_stub(&function))
}

/// Notes on code that does not compile and that no part needs.
pub fn left_out(kata: &Kata, draft: &Draft) -> Vec<String> {
    let charged: Vec<&Rejected> = kata.parts.iter().flat_map(|part| causes(kata, part, draft)).collect();
    let free =
        draft.rejected.iter().filter(|rejected| charged.iter().all(|other| other.unit != rejected.unit));
    let notes = free.filter_map(|rejected| {
        let advice = old_rand::explanations(&[rejected]).into_iter().map(|advice| format!(" {advice}"));
        Some(format!(
            "This does not compile, and was left out: {}.{}",
            rejected.errors.first()?.summary(),
            advice.collect::<String>()
        ))
    });
    let mut notes: Vec<String> = notes.collect();
    notes.dedup();
    notes.truncate(MOST_NOTES);
    notes
}
