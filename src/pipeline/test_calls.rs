//! Gives the failure of an ordinary test the call that went wrong, and says which value is the student's.
//!
//! The test's source tells that for most. For the others, the test runs again on a build that notes its calls.

use crate::course::CheckId;
use crate::error::Result;
use crate::explain::assertion::{self, Compared, Side};
use crate::explain::differences;
use crate::judge::{Finding, Judge};
use crate::result::Failure;
use crate::sandbox::Stop;
use crate::syntax::Outline;
use crate::text::{joined, shortened};
use crate::trace::calls::{MadeCall, made_calls};
use crate::trace::{Detail, Rerun, Traced};
use crate::wire::{Halt, RETURNED_ERROR};

const MOST_RERUNS_A_PART: usize = 4;
const MOST_OTHER_CALLS: usize = 5;
const LONGEST_ERROR: usize = 500;

/// The message, the file and the line of the panic that ended a test.
fn panic_of(finding: &Finding) -> Option<(&str, &str, usize)> {
    let Some(Stop::Halted(Halt::Panicked { message, file, line })) = &finding.stop else { return None };
    Some((message, file, *line as usize))
}

/// The two values of an `assert_eq!` in the kata's own code.
fn compared<'f>(judge: &Judge, finding: &'f Finding) -> Option<Compared<'f>> {
    let (message, file, _) = panic_of(finding)?;
    let is_katas = judge.built.package.as_ref()?.kata_files.contains(file);
    Compared::in_panic(message).filter(|it| is_katas && it.should_be_equal() && finding.case.is_none())
}

pub(super) fn by_source(judge: &Judge, finding: &Finding, student: &Outline) -> Option<Failure> {
    let values = compared(judge, finding)?;
    let (_, file, line) = panic_of(finding)?;
    let assertion = assertion::read(judge.code().submission.sources.get(file)?, line, student)?;
    Some(Failure { call: assertion.call, ..with_sides(&finding.failure, &values, assertion.side) })
}

fn with_sides(failure: &Failure, values: &Compared, students: Side) -> Failure {
    let [left, right] = differences::side_by_side(values.left, values.right);
    let (got, expected) = if students == Side::Left { (left, right) } else { (right, left) };
    let mut failure = Failure { got: Some(got), expected: Some(expected), ..failure.clone() };
    if let Some(remark) = failure.remarks.first_mut() {
        remark.message =
            remark.message.replacen("assertion `left == right` failed", "the two values are not equal", 1);
        remark.label.clear();
    }
    failure
}

pub(super) fn by_running(judge: &Judge, all: &[Rerun]) -> Result<Vec<(CheckId, Failure)>> {
    let mut explained = Vec::new();
    let lacks_call = |it: &&Rerun| {
        it.is_test()
            && it.finding.shown().call.is_none()
            && panic_of(it.finding).is_some()
            && !it.finding.reached_todo()
    };
    let parts = all.chunk_by(|one, other| one.part.id == other.part.id);
    // A short report shows a part's first failure, so the later ones alone are not worth a build.
    if !parts.clone().any(|of_part| lacks_call(&&of_part[0])) {
        return Ok(explained);
    }
    let wanted: Vec<&Rerun> =
        parts.flat_map(|of_part| of_part.iter().filter(lacks_call).take(MOST_RERUNS_A_PART)).collect();
    let traced = Traced::build(judge, &wanted, Detail::OuterCalls, Vec::new())?;
    for rerun in wanted {
        let mut failure = rerun.finding.shown().clone();
        if let Some(traced) = &traced {
            let seen = rerun.run(traced)?;
            // Otherwise the test did not get as far as before.
            if seen.has_panicked && !rerun.finding.is_race {
                failure = with_call(
                    failure,
                    compared(judge, rerun.finding),
                    &made_calls(seen.notes, &traced.sites),
                );
            }
        }
        if let Some(remark) = failure.remarks.first_mut().filter(|remark| remark.message == RETURNED_ERROR)
            && let Some((_, error)) = rerun.error_output()?.rsplit_once("Error: ")
        {
            remark.message += &format!(": {}", shortened(error.trim_end(), LONGEST_ERROR));
        }
        explained.push((rerun.id(), failure));
    }
    Ok(explained)
}

fn with_call(mut failure: Failure, values: Option<Compared>, calls: &[MadeCall]) -> Failure {
    let Some(last) = calls.last() else { return failure };
    let mut others: Vec<String> =
        calls.iter().filter(|it| it.site != last.site).flat_map(|it| it.site.function.clone()).collect();
    others.sort();
    others.dedup();
    if !others.is_empty() {
        let names = joined(others.iter().take(MOST_OTHER_CALLS).map(|name| format!("`{name}`")), ", ");
        failure.help.push(format!("The test also calls {names}, so the bug may be there."));
    }
    let Some(values) = values else {
        return Failure {
            call: Some(last.text()),
            got: last.answer.clone().filter(|_| !last.has_panicked),
            ..failure
        };
    };
    // A long answer is cut in the notes.
    let gives = |call: &MadeCall, value: &str| {
        call.answer.as_deref().is_some_and(|answer| {
            answer.strip_suffix('…').map_or(answer == value, |it| value.starts_with(it))
        })
    };
    if failure.got.is_none() && gives(last, values.left) != gives(last, values.right) && calls.len() == 1 {
        failure =
            with_sides(&failure, &values, if gives(last, values.left) { Side::Left } else { Side::Right });
    }
    // The test may have worked out the expected value with the student's code too, after the call that went wrong.
    let [shown_left, _] = differences::side_by_side(values.left, values.right);
    let students_value = if failure.got == Some(shown_left) { values.left } else { values.right };
    let has_students_value = |call: &&MadeCall| failure.got.is_some() && gives(call, students_value);
    let last = calls.iter().rev().take(2).find(has_students_value).unwrap_or(last);
    failure.call = Some(last.text());
    let is_answer_shown = failure.got.is_some() && (gives(last, values.left) || gives(last, values.right));
    if !is_answer_shown && let Some(answer) = &last.answer {
        failure.help.insert(0, format!("That call returns {answer}."));
    }
    failure
}
