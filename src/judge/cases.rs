//! Judges each case of a check, and reports the smallest that fails.

use super::closeness::Closeness;
use super::examiner::{Examiner, Objection};
use super::parts::Judge;
use super::randomness::{self, UnmovedGenerator};
use super::recording::Planned;
use super::runner::{Callee, CaseRunner, Played};
use super::signs::{self, Conduct, Sign};
use super::stops::{self, StudentCode};
use super::verdict::{Finding, Verdict};
use super::wording::Wording;
use super::{describe, distribution, panics};
use crate::course::{Calls, Comparison, Hook, Kata};
use crate::error::Result;
use crate::result::{Dialogues, Failure};
use crate::sandbox::Stop;
use crate::syntax::literal;
use crate::text::{joined, shortened};
use crate::wire::{Call, Halt, Value};

const MAY_BE_SLOW: &str =
    "Your code answers other calls in time. If the loop does end, your code is too slow for this call.";

/// What is wrong with one case: the words for the student, and the sign that a known mistake may share.
struct Mismatch {
    failure: Failure,
    sign: Sign,
}

impl Judge<'_> {
    /// Judges a check that calls a function: each case alone, and then what the answers show together.
    pub(super) fn calls(
        &self,
        runner: &mut CaseRunner,
        calls: &Calls,
        planned: &[Planned],
    ) -> Result<Verdict> {
        let played = runner.play(Callee::of(calls), planned)?;
        let Judge { kata, seed, wording, .. } = *self;
        let closeness = Closeness::of(kata, &calls.function.signature, calls.tolerance);
        let cases = CaseJudge { kata, code: self.code(), seed, calls, wording, closeness };
        let examiner = &mut runner.stand_ins.examiner;
        if let Some(mut finding) = cases.smallest_failure(examiner, planned, &played)? {
            if finding.stop == Some(Stop::Endless) && finding.failing_cases < planned.len() {
                finding.failure.help.push(MAY_BE_SLOW.to_owned());
            }
            return Ok(finding.into());
        }
        let sample = randomness::sample(calls, planned, &played);
        let mut verdict = Verdict::PASSED;
        if let Comparison::Distribution { tally, is_drawn_when_passing } = &calls.comparison {
            let unmoved = UnmovedGenerator::find(calls, planned, &played);
            let counts = distribution::count(examiner, tally, planned, played)?;
            verdict = distribution::judge(kata, calls, planned, counts, *is_drawn_when_passing);
            unmoved.advise(runner, calls, &mut verdict)?;
        }
        match sample.filter(|_| verdict.is_pass()) {
            Some(sample) => Ok(randomness::judge(runner, calls, &sample)?.unwrap_or(verdict)),
            None => Ok(verdict),
        }
    }
}

/// Judges the cases of one check.
struct CaseJudge<'a> {
    kata: &'a Kata,
    code: StudentCode<'a>,
    seed: u64,
    calls: &'a Calls,
    wording: Option<&'a Wording>,
    closeness: Closeness,
}

impl CaseJudge<'_> {
    fn smallest_failure(
        &self,
        examiner: &mut Examiner,
        planned: &[Planned],
        played: &[Played],
    ) -> Result<Option<Finding>> {
        let mut mismatches: Vec<Option<Mismatch>> =
            planned.iter().zip(played).map(|(planned, played)| self.mismatch(planned, played)).collect();
        if let Some(property) = &self.calls.property {
            self.ask_property(examiner, property, planned, played, &mut mismatches)?;
        }
        let mut failing: Vec<(usize, Mismatch)> =
            mismatches.into_iter().enumerate().filter_map(|(case, found)| Some((case, found?))).collect();
        let symptom = signs::symptom_of_cases(failing.iter().map(|(case, found)| (*case, &found.sign)));
        for (case, found) in &mut failing {
            describe::add_case(&mut found.failure, self.kata, self.calls, &planned[*case], &played[*case]);
        }
        let failing_cases = failing.len() + planned.len() - played.len();
        let size = |(case, found): &(usize, Mismatch)| describe::size(&found.failure, &planned[*case]);
        let Some((case, smallest)) = failing.into_iter().min_by_key(size) else { return Ok(None) };
        Ok(Some(Finding {
            stop: played.last().and_then(|last| last.stop.clone()),
            case: Some(case),
            failing_cases,
            answer: if let Sign::WrongAnswer(answer) = smallest.sign { Some(answer) } else { None },
            ..Finding::new(smallest.failure, symptom)
        }))
    }

    /// The first thing that the grader itself can see to be wrong with a case.
    fn mismatch(&self, planned: &Planned, played: &Played) -> Option<Mismatch> {
        if let Some(stop) = &played.stop {
            return Some(self.stopped(stop, planned, played));
        }
        missing_panic(planned, played)
            .or_else(|| self.wrong_output(planned, played))
            .or_else(|| self.wrong_answer(planned, played))
            .or_else(|| self.unwanted_output(planned, played))
            .or_else(|| self.misused_generator(planned, played))
    }

    fn wrong_output(&self, planned: &Planned, played: &Played) -> Option<Mismatch> {
        let Some(mismatch) = wrong_dialogue(planned, played) else {
            return unflushed_prompt(planned, played);
        };
        if let (Some(wording), Some(expected)) = (self.wording, &planned.transcript)
            && wording.forgives(expected, &played.console.transcript(), &input_of(planned))
        {
            return None;
        }
        Some(mismatch)
    }

    /// What a property is shown of a case.
    fn run_for_property(&self, planned: &Planned, played: &Played) -> Vec<Value> {
        let mut run = played.run(planned, played.summary.answers.clone());
        if let Some(wording) = self.wording {
            run.printed = wording.corrected(&run.printed, &input_of(planned));
        }
        vec![run.into_value()]
    }

    fn stopped(&self, stop: &Stop, planned: &Planned, played: &Played) -> Mismatch {
        let mut failure = stops::failure(stop, self.kata, Some(self.code));
        let mut transcript = String::new();
        // How far a slow call got differs from run to run.
        let has_sure_output = !stop.is_slow() && !matches!(stop, Stop::NoStandIn { .. });
        if let Some(expected) = &planned.transcript
            && has_sure_output
        {
            transcript = played.console.transcript();
            // A dialogue that was right until the panic has nothing to add.
            let is_panic = matches!(stop, Stop::Halted(Halt::Panicked { .. }));
            let was_right = *expected == transcript || (is_panic && expected.starts_with(&transcript));
            if !was_right {
                failure.dialogue = Some(Dialogues { expected: expected.clone(), got: transcript.clone() });
            }
        }
        if let Some(words) = planned.case.expected_panic() {
            failure.expected = Some(panics::shown(words));
            if panics::real_panic(stop).is_some() {
                failure.reason = "Your code panics, but with the wrong message.".to_owned();
                failure.help.clear();
            }
        } else if failure.dialogue.is_none() {
            let expected = planned.case.returns.as_ref().filter(|value| **value != Value::UNIT);
            failure.expected = expected.map(|value| literal::shown(&self.calls.named_result(value)));
        }
        Mismatch { failure, sign: Sign::Stopped { stop: stop.clone(), transcript } }
    }

    fn wrong_answer(&self, planned: &Planned, played: &Played) -> Option<Mismatch> {
        let expected = planned.case.returns.as_ref()?;
        let signature = &self.calls.function.signature;
        let got = played.summary.answers.iter().find(|got| !self.closeness.accepts(expected, got))?;
        let mut failure = Failure::new("Your code returns the wrong answer.");
        failure.expected = Some(literal::shown(&self.calls.named_result(expected)));
        failure.got = Some(describe::value(&self.calls.named_result(got)));
        if signature.params.iter().any(|param| param.is_changed()) {
            failure = failure.helped(
                "The first value is the result. Then comes each `&mut` argument, as it is after the call.",
            );
        }
        Some(Mismatch { failure, sign: Sign::WrongAnswer(got.clone()) })
    }

    fn unwanted_output(&self, planned: &Planned, played: &Played) -> Option<Mismatch> {
        if !self.calls.silent || planned.transcript.is_some() || played.console.activity() == 0 {
            return None;
        }
        let failure = Failure::new("Your code prints something, but it should print nothing.");
        Some(Mismatch { failure, sign: Sign::UnwantedOutput })
    }

    /// A scripted stand-in always moves its generator on, so it shows which one it was lent.
    fn misused_generator(&self, planned: &Planned, played: &Played) -> Option<Mismatch> {
        let is_scripted =
            |call: &Call| planned.case.scripts.iter().any(|(function, _)| *function == call.function);
        if !played.summary.calls.iter().any(|call| self.draws(call) && is_scripted(call)) {
            return None;
        }
        let (reason, sign) = if self.calls.function.signature.takes_generator()
            && played.summary.generator_unused
        {
            (
                "Your code does not pass its random generator to the functions that it calls.",
                Sign::GeneratorNotPassedOn,
            )
        } else if played.summary.generator_copied {
            let reason =
                "Two calls in your code get the generator in the same state, so they draw the same numbers.";
            (reason, Sign::GeneratorCopied)
        } else {
            return None;
        };
        let help = "Pass the same generator to every call. Don't clone it or make a new one.";
        Some(Mismatch { failure: Failure::new(reason).helped(help), sign })
    }

    fn draws(&self, call: &Call) -> bool {
        self.kata.function(&call.function).is_some_and(|function| function.takes_generator())
    }

    /// Has the property look at each case that has no mismatch yet.
    fn ask_property(
        &self,
        examiner: &mut Examiner,
        property: &Hook,
        planned: &[Planned],
        played: &[Played],
        mismatches: &mut [Option<Mismatch>],
    ) -> Result<()> {
        let has_result = |case: &usize| planned[*case].case.expected_panic().is_none();
        let open: Vec<usize> =
            (0..played.len()).filter(|case| mismatches[*case].is_none()).filter(has_result).collect();
        let runs = open.iter().map(|&case| self.run_for_property(&planned[case], &played[case]));
        let answers = examiner.ask::<Objection>(property, self.seed, runs.collect())?;
        for (case, answer) in open.into_iter().zip(answers) {
            mismatches[case] = match answer {
                None => Some(self.stopped(&Stop::Garbled, &planned[case], &played[case])),
                Some(Ok(())) => None,
                Some(Err(objection)) => {
                    let conduct = self.conduct(&planned[case], &played[case]);
                    Some(Mismatch {
                        failure: Failure::new(&objection),
                        sign: Sign::BrokenProperty { objection, conduct },
                    })
                }
            };
        }
        Ok(())
    }

    /// What the code did in a case. Random values are left out, since two programs with one mistake draw differently.
    fn conduct(&self, planned: &Planned, played: &Played) -> Conduct {
        let calls = &played.summary.calls;
        let drawn: Vec<&Value> =
            calls.iter().filter(|call| self.draws(call)).flat_map(|call| &call.result).collect();
        let takes_no_draw = |call: &&Call| call.args.iter().all(|arg| !drawn.contains(&arg));
        let answers_are_random =
            self.calls.function.signature.takes_generator() && planned.case.scripts.is_empty();
        Conduct {
            printed: played.console.printed(),
            answers: if answers_are_random { Vec::new() } else { played.summary.answers.clone() },
            calls: calls.iter().filter(takes_no_draw).cloned().collect(),
        }
    }
}

/// The arguments of a case, and what it types.
fn input_of(planned: &Planned) -> String {
    joined(planned.case.args.iter().map(literal::shown).chain(planned.case.typed.iter().cloned()), " ")
}

fn missing_panic(planned: &Planned, played: &Played) -> Option<Mismatch> {
    let words = planned.case.expected_panic()?;
    let got = played.summary.answers.first()?;
    let mut failure = Failure::new("Your code returns, but it should panic.");
    failure.expected = Some(panics::shown(words));
    failure.got = Some(if *got == Value::UNIT { "no panic".to_owned() } else { describe::value(got) });
    Some(Mismatch { failure, sign: Sign::WrongAnswer(got.clone()) })
}

fn wrong_dialogue(planned: &Planned, played: &Played) -> Option<Mismatch> {
    let expected = planned.transcript.as_ref()?;
    let got = played.console.transcript();
    if *expected == got {
        return None;
    }
    let mut failure = Failure::new("Your output differs from the expected output.");
    if !played.console.printed_only_utf8() {
        failure = failure.helped(
            "Your code printed bytes that are not UTF-8, shown as \u{fffd}. Print text with `print!`.",
        );
    } else if without_typing(expected) == without_typing(&got) {
        failure = failure.helped(
            "The text is right, but it is printed at the wrong time. Print and flush a prompt before you read the input.",
        );
    }
    failure.dialogue = Some(Dialogues { expected: expected.clone(), got: got.clone() });
    Some(Mismatch { failure, sign: Sign::WrongDialogue(got) })
}

fn without_typing(transcript: &str) -> String {
    let lines = transcript.split_inclusive('\n');
    lines.map(|line| line.split_once('«').map_or(line, |(printed, _)| printed)).collect()
}

fn unflushed_prompt(planned: &Planned, played: &Played) -> Option<Mismatch> {
    let (Some(_), Some(prompt)) = (&planned.transcript, &played.console.unflushed) else { return None };
    let reason = format!("Your program waits for input before {:?} is on the screen.", shortened(prompt, 60));
    let help = "`print!` shows nothing until the line ends. To show the text now, call `io::stdout().flush()`, with `use std::io::Write;`.";
    Some(Mismatch { failure: Failure::new(reason).helped(help), sign: Sign::Unflushed(prompt.clone()) })
}
