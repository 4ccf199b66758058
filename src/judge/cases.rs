//! Judges each case of a check, and reports the smallest that fails.

use super::key::Planned;
use super::rig::{Played, Rig};
use super::{Finding, Hearing, stops};
use crate::course::{Check, GIVEN, Kata, Part, Symptom};
use crate::error::Result;
use crate::result::{Dialogues, Failure};
use crate::run::Stop;
use crate::syntax::literal;
use crate::text::{digest, joined, shortened};
use crate::wire::{Halt, Run, Value};

pub const LONGEST_VALUE: usize = 1000;
const FLOOD_SHOWN: usize = 400;
const SCRIPTED_ANSWERS_SHOWN: usize = 8;

/// What is wrong with one case, and what another solution with the same mistake would share with it.
struct Slip {
    failure: Failure,
    nature: String,
}

fn slip(failure: Failure) -> Option<Slip> {
    Some(Slip { nature: failure.reason.clone(), failure })
}

pub fn run_of(planned: &Planned, results: Vec<Value>, played: &Played) -> Vec<Value> {
    let run = Run {
        args: planned.case.args.clone(),
        results,
        printed: played.console.printed(),
        calls: played.summary.calls.clone(),
    };
    vec![run.into_value()]
}

pub fn judge(
    hearing: &Hearing,
    rig: &mut Rig,
    part: &Part,
    check: &Check,
    planned: &[Planned],
    played: &[Played],
) -> Result<Option<Finding>> {
    let kata = hearing.key.kata;
    let cases = || planned.iter().zip(played);
    let mut slips: Vec<Option<Slip>> =
        cases().map(|(planned, played)| observed_slip(hearing, part, check, planned, played)).collect();
    if let Some(holds) = &check.holds {
        let open = cases().zip(&slips).filter(|(_, slip)| slip.is_none());
        let runs = open
            .map(|((planned, played), _)| run_of(planned, played.summary.answers.clone(), played))
            .collect();
        let answers =
            rig.stand_ins.examiner.ask::<std::result::Result<(), String>>(holds, hearing.seed, runs)?;
        for (open, answer) in slips.iter_mut().filter(|slip| slip.is_none()).zip(answers) {
            *open = answer
                .map_or(Some(stops::failure(&Stop::Garbled, kata, None)), |answer| {
                    answer.err().map(Failure::new)
                })
                .and_then(slip);
        }
    }
    let failing: Vec<(usize, Slip)> =
        slips.into_iter().enumerate().filter_map(|(index, slip)| Some((index, slip?))).collect();
    let symptom =
        Symptom::Answers(digest(failing.iter().map(|(index, slip)| format!("{index} {}", slip.nature))));
    let described = failing.into_iter().map(|(index, slip)| {
        (index, describe(slip.failure, kata, part, check, &planned[index], &played[index]))
    });
    let smallest = described.min_by_key(|(index, failure)| {
        let lengths = [&failure.call, &planned[*index].transcript]
            .into_iter()
            .flatten()
            .chain(&failure.given)
            .map(String::len);
        lengths.sum::<usize>()
    });
    let stop = played.last().and_then(|last| last.stop.clone());
    Ok(smallest.map(|(_, failure)| Finding { failure, chart: None, symptom, stop }))
}

fn observed_slip(
    hearing: &Hearing,
    part: &Part,
    check: &Check,
    planned: &Planned,
    played: &Played,
) -> Option<Slip> {
    let (kata, console) = (hearing.key.kata, &played.console);
    let dialogue = || Some(Dialogues { expected: planned.transcript.clone()?, got: console.transcript() });
    if let Some(stop) = &played.stop {
        let dialogue = dialogue().filter(|_| !stop.is_slow() && !matches!(stop, Stop::NoStandIn { .. }));
        let nature = stops::nature(stop) + dialogue.as_ref().map_or("", |dialogue| &dialogue.got);
        // A dialogue that was right until the panic has nothing to add.
        let is_panic = matches!(stop, Stop::Halted(Halt::Panicked { .. }));
        let dialogue = dialogue.filter(|dialogue| {
            dialogue.expected != dialogue.got && !(is_panic && dialogue.expected.starts_with(&dialogue.got))
        });
        let expected = planned
            .case
            .returns
            .as_ref()
            .filter(|value| dialogue.is_none() && **value != Value::UNIT)
            .map(literal::shown);
        return Some(Slip {
            failure: Failure { dialogue, expected, ..stops::failure(stop, kata, Some(hearing.submission)) },
            nature,
        });
    }
    if let Some(dialogue) = dialogue().filter(|dialogue| dialogue.expected != dialogue.got) {
        let mut failure = Failure::new("The dialogue is not as it should be.");
        if !console.printed_only_utf8() {
            failure.help.push(
                "It printed bytes that are not UTF-8, shown as \u{fffd}. Print text with `print!`."
                    .to_owned(),
            );
        } else if without_typing(&dialogue.expected) == without_typing(&dialogue.got) {
            failure.help.push(
                "The text is right, but comes at the wrong moment. Print and flush a prompt before you read."
                    .to_owned(),
            );
        }
        return Some(Slip {
            nature: dialogue.got.clone(),
            failure: Failure { dialogue: Some(dialogue), ..failure },
        });
    }
    if let Some(late) = console.unflushed.as_ref().filter(|_| planned.transcript.is_some()) {
        let failure = Failure::new(format!(
            "It waits for input while {:?} is not on the screen yet.",
            shortened(late, 60)
        ));
        return slip(failure.helped("`print!` keeps its text until the line ends. Flush it: `io::stdout().flush()`, with `use std::io::Write;`."));
    }
    if let Some(expected) = &planned.case.returns
        && let Some(got) = played.summary.answers.iter().find(|got| !agrees(expected, got, check.tolerance))
    {
        let changes = kata
            .function(&part.id)
            .is_some_and(|function| function.params.iter().any(|param| param.is_changed()));
        let mut failure = Failure::new("It returns the wrong answer.");
        failure.help.extend(
            changes.then(|| {
                "Shown are the result, and then each `&mut` argument as the call left it.".to_owned()
            }),
        );
        (failure.expected, failure.got) =
            (Some(literal::shown(expected)), Some(shortened(&literal::shown(got), LONGEST_VALUE)));
        return Some(Slip { nature: literal::shown(got), failure });
    }
    if check.silent && planned.transcript.is_none() && console.activity() > 0 {
        return slip(Failure::new("It prints something, and should print nothing."));
    }
    generator_slip(kata, part, planned, played)
}

/// A scripted stand-in always moves its generator on, so it shows which one it was lent.
fn generator_slip(kata: &Kata, part: &Part, planned: &Planned, played: &Played) -> Option<Slip> {
    let draws = |name: &str| kata.function(name).is_some_and(|function| function.takes_generator());
    let is_scripted = |name: &String| planned.case.scripts.iter().any(|(function, _)| function == name);
    let lent_it =
        played.summary.calls.iter().any(|call| draws(&call.function) && is_scripted(&call.function));

    let failure = match (draws(&part.id) && played.summary.generator_unused, played.summary.generator_copied)
    {
        _ if !lent_it => return None,
        (true, _) => Failure::new("It does not pass on the generator that it is handed."),
        (_, true) => Failure::new(
            "Two of its calls get the generator in the same state, so they draw the same numbers.",
        ),
        _ => return None,
    };
    slip(failure.helped("Lend the one generator to each call, and don't clone it or make another."))
}

fn without_typing(transcript: &str) -> String {
    transcript
        .split_inclusive('\n')
        .map(|line| line.split_once('«').map_or(line, |(printed, _)| printed))
        .collect()
}

/// Adds how to bring the failure about.
pub fn describe(
    mut failure: Failure,
    kata: &Kata,
    part: &Part,
    check: &Check,
    planned: &Planned,
    played: &Played,
) -> Failure {
    let case = &planned.case;
    failure.call = kata.function(&part.id).map(|function| literal::call(function, &case.args));
    for (function, answers) in
        case.scripts.iter().filter(|(name, _)| kata.function(name).is_some_and(|it| it.file != GIVEN))
    {
        let shown = joined(answers.iter().take(SCRIPTED_ANSWERS_SHOWN).map(literal::shown), ", then ");
        failure.given.push(format!(
            "{function} returns {shown}{}",
            if answers.len() > SCRIPTED_ANSWERS_SHOWN { ", …" } else { "" }
        ));
    }
    for (function, hook) in &check.stand_ins {
        let doc = kata.hooks.iter().find(|found| found.name == *hook).map_or("", |hook| &hook.doc);
        failure.given.push(format!("{function} is a stand-in. {doc}").trim_end().to_owned());
    }
    if failure.dialogue.is_none() && !played.stop.as_ref().is_some_and(Stop::is_slow) {
        let typed = joined(played.console.typed(), ", then ");
        failure.given.extend((!typed.is_empty()).then(|| format!("the user types {typed}")));
        failure.printed = Some(shortened(&played.console.printed(), LONGEST_VALUE))
            .filter(|text| !text.is_empty() && planned.transcript.is_none());
    } else if played.stop == Some(Stop::Flood) {
        // A flood is always longer than this, so the report is the same in every run.
        failure.printed = Some(shortened(&played.console.printed(), FLOOD_SHOWN));
    }
    failure
}

/// An example may write a whole number for a float, and a list for a set.
fn agrees(expected: &Value, got: &Value, tolerance: f64) -> bool {
    let all = |expected: &[Value], got: &[Value]| {
        expected.len() == got.len() && expected.iter().zip(got).all(|(a, b)| agrees(a, b, tolerance))
    };
    match (expected, got) {
        (Value::Int(n), Value::Float(_)) => agrees(&Value::Float(*n as f64), got, tolerance),
        (Value::Float(a), Value::Float(b)) => {
            a == b || (a - b).abs() <= tolerance || (a.is_nan() && b.is_nan())
        }
        (Value::Option(Some(a)), Value::Option(Some(b))) => agrees(a, b, tolerance),
        (Value::List(a), Value::Set(b) | Value::Map(b)) => all(&Value::sorted(a.clone()), b),
        (Value::List(a), Value::List(b))
        | (Value::Tuple(a), Value::Tuple(b))
        | (Value::Set(a), Value::Set(b))
        | (Value::Map(a), Value::Map(b)) => all(a, b),
        (Value::Named(a), Value::Named(b)) => {
            let has = |(name, value): &(String, Value)| {
                b.fields.iter().any(|(other, got)| other == name && agrees(value, got, tolerance))
            };
            a.name == b.name && a.fields.len() == b.fields.len() && a.fields.iter().all(has)
        }
        _ => expected == got,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tolerance_reaches_into_any_value() {
        let check = |expected, got, tolerance| {
            agrees(&literal::parse(expected).unwrap(), &literal::parse(got).unwrap(), tolerance)
        };
        assert!(check("Some([P { x: 1, y: 0.5 }])", "Some([P { y: 0.501, x: 1.0 }])", 0.01));
        assert!(!check("Some([P { x: 1, y: 0.5 }])", "Some([P { y: 0.52, x: 1.0 }])", 0.01));
        assert!(!check("[1]", "[1, 1]", 1.0));
        assert!(!check("1", "2", 5.0));
    }
}
