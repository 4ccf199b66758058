//! Judges each case of a check, and reports the smallest that fails.

use super::closeness::Closeness;
use super::key::Planned;
use super::rig::{Played, Rig};
use super::signs::{self, Conduct, Sign};
use super::{Finding, Hearing, stops};
use crate::course::{Check, GIVEN, Kata, Part};
use crate::error::Result;
use crate::result::{Dialogues, Failure};
use crate::run::Stop;
use crate::syntax::literal;
use crate::text::{joined, shortened};
use crate::wire::{Call, Halt, Run, Value};

pub const LONGEST_VALUE: usize = 1000;
const FLOOD_SHOWN: usize = 400;
const SCRIPTED_ANSWERS_SHOWN: usize = 8;

/// What is wrong with one case: the words for the student, and the sign that a known mistake may share.
struct Mismatch {
    failure: Failure,
    sign: Sign,
}

impl Mismatch {
    fn garbled(kata: &Kata) -> Mismatch {
        Mismatch {
            failure: stops::failure(&Stop::Garbled, kata, None),
            sign: Sign::Stopped { stop: Stop::Garbled, transcript: String::new() },
        }
    }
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
    let mut mismatches = Vec::new();
    for (planned, played) in planned.iter().zip(played) {
        mismatches.push(observed_mismatch(hearing, part, check, planned, played));
    }
    if let Some(property) = &check.holds {
        let open: Vec<usize> = (0..played.len()).filter(|case| mismatches[*case].is_none()).collect();
        let runs = open
            .iter()
            .map(|&case| run_of(&planned[case], played[case].summary.answers.clone(), &played[case]))
            .collect();
        let verdicts =
            rig.stand_ins.examiner.ask::<std::result::Result<(), String>>(property, hearing.seed, runs)?;
        for (case, verdict) in open.into_iter().zip(verdicts) {
            mismatches[case] = match verdict {
                None => Some(Mismatch::garbled(kata)),
                Some(Ok(())) => None,
                Some(Err(objection)) => {
                    let conduct = conduct(kata, part, &planned[case], &played[case]);
                    let failure = Failure::new(&objection);
                    Some(Mismatch { failure, sign: Sign::BrokenProperty { objection, conduct } })
                }
            };
        }
    }
    let failing: Vec<(usize, Mismatch)> =
        mismatches.into_iter().enumerate().filter_map(|(case, found)| Some((case, found?))).collect();
    let symptom = signs::symptom_of_cases(failing.iter().map(|(case, found)| (*case, &found.sign)));
    let described = failing.into_iter().map(|(case, found)| {
        (case, describe(found.failure, kata, part, check, &planned[case], &played[case]))
    });
    let smallest = described.min_by_key(|(case, failure)| size_of_case(failure, &planned[*case]));
    let stop = played.last().and_then(|last| last.stop.clone());
    Ok(smallest.map(|(_, failure)| Finding { failure, chart: None, symptom, stop }))
}

/// How much a student must read to understand the case.
fn size_of_case(failure: &Failure, planned: &Planned) -> usize {
    let texts = failure.call.iter().chain(&planned.transcript).chain(&failure.given);
    texts.map(String::len).sum()
}

/// What the code did in a case. Random values are left out, since two programs with one mistake draw differently.
fn conduct(kata: &Kata, part: &Part, planned: &Planned, played: &Played) -> Conduct {
    let calls = &played.summary.calls;
    let drawn: Vec<&Value> =
        calls.iter().filter(|call| draws(kata, &call.function)).flat_map(|call| &call.result).collect();
    let takes_no_draw = |call: &&Call| call.args.iter().all(|arg| !drawn.contains(&arg));
    let answers_are_random = draws(kata, &part.id) && planned.case.scripts.is_empty();
    Conduct {
        printed: played.console.printed(),
        answers: if answers_are_random { Vec::new() } else { played.summary.answers.clone() },
        calls: calls.iter().filter(takes_no_draw).cloned().collect(),
    }
}

fn draws(kata: &Kata, function: &str) -> bool {
    kata.function(function).is_some_and(|function| function.takes_generator())
}

fn observed_mismatch(
    hearing: &Hearing,
    part: &Part,
    check: &Check,
    planned: &Planned,
    played: &Played,
) -> Option<Mismatch> {
    let (kata, console) = (hearing.key.kata, &played.console);
    let dialogue = || Some(Dialogues { expected: planned.transcript.clone()?, got: console.transcript() });
    if let Some(stop) = &played.stop {
        let dialogue = dialogue().filter(|_| !stop.is_slow() && !matches!(stop, Stop::NoStandIn { .. }));
        let transcript = dialogue.as_ref().map_or(String::new(), |dialogue| dialogue.got.clone());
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
        return Some(Mismatch {
            failure: Failure { dialogue, expected, ..stops::failure(stop, kata, Some(hearing.submission)) },
            sign: Sign::Stopped { stop: stop.clone(), transcript },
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
        return Some(Mismatch {
            sign: Sign::WrongDialogue(dialogue.got.clone()),
            failure: Failure { dialogue: Some(dialogue), ..failure },
        });
    }
    if let Some(late) = console.unflushed.as_ref().filter(|_| planned.transcript.is_some()) {
        let failure = Failure::new(format!(
            "It waits for input while {:?} is not on the screen yet.",
            shortened(late, 60)
        ));
        let failure = failure.helped("`print!` keeps its text until the line ends. Flush it: `io::stdout().flush()`, with `use std::io::Write;`.");
        return Some(Mismatch { failure, sign: Sign::Unflushed(late.clone()) });
    }
    if let Some(expected) = &planned.case.returns
        && let Some(got) =
            played.summary.answers.iter().find(|got| !Closeness::of(kata, part, check).accepts(expected, got))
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
        return Some(Mismatch { sign: Sign::WrongAnswer(got.clone()), failure });
    }
    if check.silent && planned.transcript.is_none() && console.activity() > 0 {
        let failure = Failure::new("It prints something, and should print nothing.");
        return Some(Mismatch { failure, sign: Sign::UnwantedOutput });
    }
    generator_mismatch(kata, part, planned, played)
}

/// A scripted stand-in always moves its generator on, so it shows which one it was lent.
fn generator_mismatch(kata: &Kata, part: &Part, planned: &Planned, played: &Played) -> Option<Mismatch> {
    let is_scripted = |name: &String| planned.case.scripts.iter().any(|(function, _)| function == name);
    let calls = &played.summary.calls;
    if !calls.iter().any(|call| draws(kata, &call.function) && is_scripted(&call.function)) {
        return None;
    }
    let (reason, sign) = if draws(kata, &part.id) && played.summary.generator_unused {
        ("It does not pass on the generator that it is handed.", Sign::GeneratorNotPassedOn)
    } else if played.summary.generator_copied {
        let reason = "Two of its calls get the generator in the same state, so they draw the same numbers.";
        (reason, Sign::GeneratorCopied)
    } else {
        return None;
    };
    let help = "Lend the one generator to each call, and don't clone it or make another.";
    Some(Mismatch { failure: Failure::new(reason).helped(help), sign })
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
