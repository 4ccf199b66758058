//! Calls the functions of a kata's `checks.rs`, in a process of their own.

use super::Key;
use crate::course::CHECKS;
use crate::error::{Error, Result};
use crate::run::{Console, Probe, Stop};
use crate::wire::{Case, FromValue, Halt, Trial, Value};

/// How `Run::args` and its kin panic, when a probe has reported values of another type.
const MISTYPED: &str = "a value is not a";
/// A process never frees the arguments that it is given, so it is not kept for ever.
const MOST_LOANS: u32 = 10;

pub struct Examiner<'a> {
    key: &'a Key<'a>,
    process: Option<Process>,
}

/// It is kept between parts and submissions, since starting one costs more than most questions.
pub struct Process {
    probe: Probe,
    loans: u32,
}

impl Process {
    pub fn start(key: &Key) -> Result<Process> {
        let mut probe = Probe::new(key.examiner()?, 0);
        probe.starts().map(|_| Process { probe, loans: 0 })
    }
}

impl Drop for Examiner<'_> {
    fn drop(&mut self) {
        let reusable = self.process.take().filter(|process| process.loans < MOST_LOANS);
        self.key
            .idle_examiners()
            .extend(reusable.map(|process| Process { loans: process.loans + 1, ..process }));
    }
}

impl<'a> Examiner<'a> {
    pub fn new(key: &'a Key<'a>) -> Examiner<'a> {
        Examiner { key, process: None }
    }

    pub fn generate(&mut self, hook: &str, seed: u64) -> Result<Vec<Case>> {
        let cases = self.ask(hook, seed, vec![Vec::new()])?.pop().flatten();
        cases
            .ok_or_else(|| self.fault(hook, "should take only a generator, or nothing, and return Vec<Case>"))
    }

    /// One answer for each list of arguments: `None` where those are not of the hook's types.
    pub fn ask<T: FromValue>(
        &mut self,
        hook: &str,
        seed: u64,
        questions: Vec<Vec<Value>>,
    ) -> Result<Vec<Option<T>>> {
        let mut answers = Vec::new();
        let mut questions =
            questions.into_iter().map(|args| Trial { args, seed, times: 1, slots: Vec::new() }).peekable();
        if questions.peek().is_none() {
            return Ok(answers);
        }
        let kept = self.process.take().or_else(|| self.key.idle_examiners().pop());
        let mut process =
            kept.filter(|kept| !kept.probe.was_stopped()).map_or_else(|| Process::start(self.key), Ok)?;
        let probe = &mut process.probe;
        let trials: Vec<Trial> = questions.collect();
        let count = trials.len();
        probe.request(probe.program().number_of(hook).unwrap_or_default(), trials)?;
        while answers.len() < count && (probe.is_running() || answers.is_empty()) {
            let mut seen = probe.observe(&mut Console::default(), &mut |_, _| Ok(Err(Stop::Garbled)))?;
            answers.push(match seen.stop {
                Some(Stop::Halted(Halt::WrongType { .. })) => None,
                Some(Stop::Halted(Halt::Panicked { message, .. })) if message.starts_with(MISTYPED) => None,
                Some(Stop::Halted(Halt::Panicked { message, line, .. })) => {
                    return Err(self.fault(hook, &format!("panicked at line {line}: {message}")));
                }
                Some(stop) => return Err(self.fault(hook, &format!("gave no answer ({stop:?})"))),
                None => {
                    let answer = seen.summary.answers.pop().and_then(T::from_value);
                    Some(answer.ok_or_else(|| {
                        self.fault(hook, "returns another type than its use needs; see docs/kata-toml.md")
                    })?)
                }
            });
        }
        answers.resize_with(count, || None);
        self.process = Some(process);
        Ok(answers)
    }

    fn fault(&self, hook: &str, what: &str) -> Error {
        Error::Fault(format!("{}: `{hook}` {what}", self.key.kata.path("checks", CHECKS)))
    }
}
