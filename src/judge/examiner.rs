//! Calls the functions of a kata's `checks.rs`, in a process of their own: the examiner.

use crate::course::Hook;
use crate::error::{Error, Result};
use crate::sandbox::{Console, NoStandIns, Observation, Permissions, Probe, ProbeBinary, Stop};
use crate::wire::{Case, FromValue, Halt, Trial, Value};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// How `Run::args` and its kin panic, when a probe has reported values of another type.
const MISTYPED: &str = "a value is not a";
/// A process never frees the arguments that it is given, so it is not kept for ever.
const MOST_LOANS: u32 = 10;

/// What a property or an `accepts` says: nothing, or its objection.
pub(super) type Objection = std::result::Result<(), String>;

/// Idle examiners. They are kept between parts and submissions, since starting one costs more than most questions.
pub(crate) struct ExaminerPool {
    /// `None` if the kata has no functions in `checks.rs`.
    program: Option<ProbeBinary>,
    /// The path of `checks.rs` in the course, for errors.
    path: String,
    idle: Mutex<Vec<Process>>,
}

struct Process {
    probe: Probe,
    loans: u32,
}

/// A process on loan from the pool. It is taken at the first question, and given back on drop.
pub(crate) struct Examiner<'a> {
    pool: &'a ExaminerPool,
    process: Option<Process>,
}

impl ExaminerPool {
    pub fn new(program: Option<ProbeBinary>, path: String) -> ExaminerPool {
        ExaminerPool { program, path, idle: Mutex::default() }
    }

    /// Starts processes until that many are idle.
    pub fn start_ahead(&self, count: usize) -> Result<()> {
        while self.program.is_some() && self.idle().len() < count {
            let process = self.start()?;
            self.idle().push(process);
        }
        Ok(())
    }

    /// For each list of arguments, whether a part's `accepts` takes it.
    pub fn accepted(&self, accepts: &Hook, questions: Vec<Vec<Value>>) -> Result<Vec<bool>> {
        let answers = self.examiner().ask::<Objection>(accepts, 0, questions)?;
        Ok(answers.into_iter().map(|answer| answer == Some(Ok(()))).collect())
    }

    pub(super) fn examiner(&self) -> Examiner<'_> {
        Examiner { pool: self, process: None }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start(&self) -> Result<Process> {
        let mut probe = Probe::new(self.program.clone().ok_or_else(Error::bug)?, 0, Permissions::default());
        probe.starts()?;
        Ok(Process { probe, loans: 0 })
    }
}

impl Drop for Examiner<'_> {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take().filter(|process| process.loans < MOST_LOANS) {
            process.loans += 1;
            self.pool.idle().push(process);
        }
    }
}

impl Examiner<'_> {
    pub fn generate(&mut self, hook: &Hook, seed: u64) -> Result<Vec<Case>> {
        let cases = self.ask(hook, seed, vec![Vec::new()])?.pop().flatten();
        cases
            .ok_or_else(|| self.fault(hook, "should take only a generator, or nothing, and return Vec<Case>"))
    }

    /// One answer for each list of arguments: `None` where those are not of the hook's types.
    pub fn ask<T: FromValue>(
        &mut self,
        hook: &Hook,
        seed: u64,
        questions: Vec<Vec<Value>>,
    ) -> Result<Vec<Option<T>>> {
        let count = questions.len();
        let mut answers = Vec::new();
        if count == 0 {
            return Ok(answers);
        }
        let mut process = self.take_process()?;
        let trials = questions.into_iter().map(|args| Trial { args, seed, times: 1, slots: Vec::new() });
        process.probe.request(hook.number, trials.collect())?;
        while answers.len() < count && (process.probe.is_running() || answers.is_empty()) {
            let seen = process.probe.observe(&mut Console::default(), &mut NoStandIns)?;
            answers.push(self.answer(hook, seen)?);
        }
        answers.resize_with(count, || None);
        self.process = Some(process);
        Ok(answers)
    }

    fn take_process(&mut self) -> Result<Process> {
        let kept = self.process.take().or_else(|| self.pool.idle().pop());
        match kept {
            Some(process) if !process.probe.was_stopped() => Ok(process),
            _ => self.pool.start(),
        }
    }

    fn answer<T: FromValue>(&self, hook: &Hook, mut seen: Observation) -> Result<Option<T>> {
        match seen.stop {
            Some(Stop::Halted(Halt::WrongType { .. })) => Ok(None),
            Some(Stop::Halted(Halt::Panicked { message, .. })) if message.starts_with(MISTYPED) => Ok(None),
            Some(Stop::Halted(Halt::Panicked { message, line, .. })) => {
                Err(self.fault(hook, &format!("panicked at line {line}: {message}")))
            }
            Some(stop) => Err(self.fault(hook, &format!("gave no answer ({stop:?})"))),
            None => match seen.summary.answers.pop().and_then(T::from_value) {
                Some(answer) => Ok(Some(answer)),
                None => {
                    Err(self.fault(hook, "returns another type than its use needs; see docs/kata-toml.md"))
                }
            },
        }
    }

    fn fault(&self, hook: &Hook, what: &str) -> Error {
        Error::Fault(format!("{}: `{}` {what}", self.pool.path, hook.name()))
    }
}
