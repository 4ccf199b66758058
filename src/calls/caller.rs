//! Runs generated calls on one build of someone's code, in the sandbox.

use super::driver::{self, EntryCode, NOT_CALLED};
use super::generate::{Calls, parts_of};
use super::surface::Entry;
use super::types::Ty;
use crate::build::files::MISSING;
use crate::build::{Built, Inputs};
use crate::error::Result;
use crate::sandbox::{Console, NoStandIns, Observation, Permissions, Probe, ProbeBinary, Stop};
use crate::wire::{BROKEN_BODY, Halt, ToValue, Trial, UNFINISHED, Value};

/// The answers to one request must stay within the kata's limit.
const MOST_CALLS_A_REQUEST: usize = 50;
/// Right code may round differently, and in an `f32` too.
const TOLERANCE: f64 = 1e-4;

/// How far a float may be off: a share of it, and the noise that its type has around zero.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    noise: f64,
}

impl Tolerance {
    pub fn of(entry: &Entry) -> Tolerance {
        let is_f32 = |ty: &Ty| match ty {
            Ty::Own(own) => {
                own.makers.iter().flat_map(|it| &it.fields).any(|(_, ty)| ty.to_string().contains("f32"))
            }
            _ => matches!(ty, Ty::Float("f32")),
        };
        let mut types = entry.functions.iter().flat_map(|it| it.params.iter().chain([&it.returns]));
        Tolerance { noise: if types.any(|ty| ty.find(&is_f32).is_some()) { 1e-5 } else { 1e-10 } }
    }

    pub fn around(self, expected: f64) -> f64 {
        TOLERANCE * expected.abs() + self.noise
    }
}

/// What came of some calls.
#[derive(Clone, PartialEq)]
pub(super) enum Answer {
    Value(Value),
    Stopped(Stop),
    /// The code is not written, does not compile, or has other types. That says nothing about its bugs.
    NotCalled,
}

/// A build that can be called.
#[derive(Clone)]
pub(super) struct Callable {
    program: ProbeBinary,
    /// For each entry, its function in the program.
    numbers: Vec<usize>,
    /// A package's driver takes the receiver and the steps. A function of a single file takes just its arguments.
    has_driver: bool,
}

pub(super) struct Caller<'a> {
    callable: &'a Callable,
    probe: Probe,
}

impl Callable {
    /// Each entry comes by its name and its code. `None` if the build has nothing to call.
    pub fn of(inputs: Inputs, built: &Built, entries: &[(&String, &EntryCode)]) -> Result<Option<Callable>> {
        if built.package.is_none() {
            let numbers =
                entries.iter().map(|(name, _)| built.program.number_of(name)).collect::<Option<_>>();
            return Ok(numbers.map(|numbers| Callable {
                program: built.program.clone(),
                numbers,
                has_driver: false,
            }));
        }
        let program = driver::build(inputs, built, &Vec::from_iter(entries.iter().map(|(_, code)| *code)))?;
        Ok(program.map(|program| Callable {
            program,
            numbers: (0..entries.len()).collect(),
            has_driver: true,
        }))
    }

    /// `seed` chooses the order of each `HashMap`.
    pub fn caller(&self, seed: u64, permissions: Permissions) -> Caller<'_> {
        Caller { callable: self, probe: Probe::new(self.program.clone(), seed, permissions) }
    }
}

impl Caller<'_> {
    /// The answers in turn, each made so many `times`. It ends when `most_slow` calls have had to be stopped.
    /// Calls whose answers are not the same each time count as not called.
    pub fn answers(
        &mut self,
        entry: usize,
        all: &[Calls],
        times: u32,
        most_slow: usize,
    ) -> Result<Vec<Answer>> {
        let mut answers: Vec<Answer> = Vec::new();
        let mut slow = 0;
        while answers.len() < all.len() && slow < most_slow {
            let next = all[answers.len()..].iter().take((MOST_CALLS_A_REQUEST / times as usize).max(1));
            let trials: Vec<Trial> = next.map(|calls| self.trial(calls, times)).collect();
            let count = trials.len();
            self.probe.request(self.callable.numbers[entry], trials)?;
            for _ in 0..count {
                let mut answer = Answer::of(self.probe.observe(&mut Console::default(), &mut NoStandIns)?);
                // That is all that comes from a function which a single file lacks.
                if !self.callable.has_driver && answer == Answer::Value(Value::UNIT) {
                    answer = Answer::NotCalled;
                }
                slow += usize::from(answer.is_slow());
                answers.push(answer);
                if !self.probe.is_running() {
                    break;
                }
            }
        }
        answers.resize(all.len(), Answer::NotCalled);
        Ok(answers)
    }

    pub fn answer(&mut self, entry: usize, calls: &Calls) -> Result<Answer> {
        Ok(self.answers(entry, std::slice::from_ref(calls), 1, 1)?.remove(0))
    }

    fn trial(&self, calls: &Calls, times: u32) -> Trial {
        let args = if self.callable.has_driver {
            let steps = calls.steps.iter().map(|step| (step.function, &step.args).to_value());
            vec![calls.receiver.clone().unwrap_or(Value::UNIT), Value::List(steps.collect())]
        } else {
            calls.values().cloned().collect()
        };
        Trial { args, seed: 0, times, slots: Vec::new() }
    }
}

impl Answer {
    fn of(mut seen: Observation) -> Answer {
        let says_nothing = |message: &str| {
            [NOT_CALLED, BROKEN_BODY].iter().chain(&UNFINISHED).any(|it| message.starts_with(it))
        };
        match seen.stop {
            Some(Stop::Halted(Halt::Panicked { message, .. }))
                if says_nothing(&message) || message.ends_with(MISSING) =>
            {
                Answer::NotCalled
            }
            Some(Stop::Halted(Halt::WrongType { .. }) | Stop::TooLarge | Stop::Garbled | Stop::Forbidden) => {
                Answer::NotCalled
            }
            Some(stop) => Answer::Stopped(stop),
            None => match seen.summary.answers.pop() {
                Some(last) if seen.summary.answers.iter().all(|other| *other == last) => Answer::Value(last),
                _ => Answer::NotCalled,
            },
        }
    }

    pub fn is_slow(&self) -> bool {
        matches!(self, Answer::Stopped(stop) if stop.is_slow())
    }

    pub fn differs_from(&self, expected: &Value, tolerance: Tolerance) -> bool {
        match self {
            Answer::Value(got) => !is_same(expected, got, tolerance),
            Answer::Stopped(_) => true,
            Answer::NotCalled => false,
        }
    }
}

fn is_same(expected: &Value, got: &Value, tolerance: Tolerance) -> bool {
    let (left, right) = (parts_of(expected), parts_of(got));
    match (expected, got) {
        (Value::Float(a), Value::Float(b)) => a == b || (a - b).abs() <= tolerance.around(*a),
        (Value::Named(a), Value::Named(b)) if a.name != b.name => false,
        _ if left.is_empty() || left.len() != right.len() => expected == got,
        _ => left.into_iter().zip(right).all(|(a, b)| is_same(a, b, tolerance)),
    }
}
