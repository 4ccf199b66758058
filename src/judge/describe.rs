//! Tells a student how to bring a failure about: the call, the input, and what the stand-ins answered.

use super::recording::Planned;
use super::runner::Played;
use crate::course::package::DRIVERS;
use crate::course::{Calls, GIVEN, Kata, StandIn};
use crate::result::Failure;
use crate::sandbox::Stop;
use crate::syntax::{Signature, literal};
use crate::text::{joined, shortened};
use crate::wire::Value;

const LONGEST_VALUE: usize = 1000;
/// A flood is always longer than this, so its report is the same in every run.
const FLOOD_SHOWN: usize = 400;
const SCRIPTED_ANSWERS_SHOWN: usize = 8;

/// A value that student code gave, which may be of any size.
pub(crate) fn value(value: &Value) -> String {
    shortened(&literal::shown(value), LONGEST_VALUE)
}

/// How much a student must read to understand the case.
pub(super) fn size(failure: &Failure, planned: &Planned) -> usize {
    let texts = failure.call.iter().chain(&planned.transcript).chain(&failure.given);
    texts.map(String::len).sum()
}

pub(super) fn add_case(
    failure: &mut Failure,
    kata: &Kata,
    calls: &Calls,
    planned: &Planned,
    played: &Played,
) {
    failure.call = Some(calls.named_call(&planned.case.args));
    if !kata.has_module(&calls.function.signature.file) {
        let Signature { name, doc, .. } = &calls.function.signature;
        let help =
            format!("You do not write `{name}`. It is in the kata's {DRIVERS}, and calls your code. {doc}");
        failure.help.push(help.trim_end().to_owned());
    }
    for (name, answers) in &planned.case.scripts {
        if let Some(function) = kata.function(name).filter(|function| function.file != GIVEN) {
            let named: Vec<Value> =
                answers.iter().map(|answer| calls.names.result(function, answer)).collect();
            failure.given.push(script(name, &named));
        }
    }
    for StandIn { helper, hook } in &calls.stand_ins {
        let line = format!("{} is replaced by a test version. {}", helper.name(), hook.signature.doc);
        failure.given.push(line.trim_end().to_owned());
    }
    add_console(failure, planned, played);
}

fn script(function: &str, answers: &[Value]) -> String {
    let shown = joined(answers.iter().take(SCRIPTED_ANSWERS_SHOWN).map(literal::shown), ", then ");
    let rest = if answers.len() > SCRIPTED_ANSWERS_SHOWN { ", …" } else { "" };
    format!("{function} returns {shown}{rest}")
}

/// What was typed and printed, unless a dialogue shows that already.
fn add_console(failure: &mut Failure, planned: &Planned, played: &Played) {
    let printed = played.console.printed();
    if played.stop == Some(Stop::Flood) {
        failure.printed = Some(shortened(&printed, FLOOD_SHOWN));
        return;
    }
    if failure.dialogue.is_some() || played.stop.as_ref().is_some_and(Stop::is_slow) {
        return;
    }
    let typed = joined(played.console.typed(), ", then ");
    if !typed.is_empty() {
        failure.given.push(format!("the user types {typed}"));
    }
    if !printed.is_empty() && planned.transcript.is_none() {
        failure.printed = Some(shortened(&printed, LONGEST_VALUE));
    }
}
