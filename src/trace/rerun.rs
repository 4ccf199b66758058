//! Runs the case that a failure shows once more, on a build that makes notes. It changes no verdict.

use super::traced::Traced;
use super::{Detail, Notes};
use crate::course::program::ProgramRun;
use crate::course::{Action, Calls, Check, Part};
use crate::error::{Error, Result};
use crate::judge::answers::Planned;
use crate::judge::part::Judge;
use crate::judge::program;
use crate::judge::runner::{CaseRunner, Target};
use crate::judge::verdict::Finding;
use crate::sandbox::{Console, Probe, ProbeBinary, Stop};
use crate::wire::{Halt, Value};
use std::collections::BTreeSet;
use std::sync::mpsc::channel;

/// Making notes is slow, so a call gets this many times its usual time.
const SLOWDOWN: u32 = 5;

/// A failing case of a public check, ready to be run again.
pub(crate) struct Rerun<'a> {
    judge: Judge<'a>,
    part: &'a Part,
    /// The helpers that stand in for themselves.
    sound: BTreeSet<String>,
    pub finding: &'a Finding,
    /// The program of the first build that failed.
    pub program: ProbeBinary,
    case: FailedCase<'a>,
}

/// What a case did when it was run again.
pub(crate) struct Seen {
    pub notes: Notes,
    pub has_panicked: bool,
}

enum FailedCase<'a> {
    Call { calls: &'a Calls, planned: &'a Planned },
    Test { number: usize },
    Program(&'a ProgramRun),
}

impl<'a> Rerun<'a> {
    /// `None` for a hidden check, and for one that ran no case. `case` is the number of the one that failed.
    pub fn of(
        judge: Judge<'a>,
        part: &'a Part,
        sound: BTreeSet<String>,
        plan: &'a Check,
        finding: &'a Finding,
        case: Option<usize>,
    ) -> Option<Rerun<'a>> {
        if plan.hidden || finding.reached_broken_body() {
            return None;
        }
        let package = judge.built.and_then(|built| built.package.as_ref());
        let mut program = judge.program.clone();
        let case = match &plan.action {
            Action::Calls(calls) => {
                let planned = judge.answers.cases(part, plan).ok()?.get(case?)?;
                FailedCase::Call { calls, planned }
            }
            Action::Test => {
                let test = package?.tests.iter().find(|test| test.id == plan.id)?;
                program.executable = test.executable.clone();
                FailedCase::Test { number: test.number }
            }
            Action::Program(runs) => {
                program = package?.program.clone()?;
                FailedCase::Program(runs.iter().find(|run| program::is_shown_by(run, &finding.failure))?)
            }
            _ => return None,
        };
        Some(Rerun { judge, part, sound, finding, program, case })
    }

    /// Whether the check compares what the code prints, so that its failure shows that already.
    pub fn compares_output(&self) -> bool {
        match self.case {
            FailedCase::Call { planned, .. } => planned.transcript.is_some(),
            FailedCase::Test { .. } => false,
            FailedCase::Program(_) => self.finding.failure.dialogue.is_some(),
        }
    }

    /// Whether the first run told all that the standard output got from the failing call, and no more.
    pub fn has_kept_output(&self) -> bool {
        if self.finding.stop.as_ref().is_some_and(|stop| stop.is_slow()) {
            return false;
        }
        match self.case {
            FailedCase::Call { planned, .. } => planned.case.times == 1,
            FailedCase::Test { .. } => !self.judge.programs.permissions.threads,
            FailedCase::Program(_) => self.finding.failure.printed.is_some(),
        }
    }

    /// Whether the case runs `src/main.rs` as a program.
    pub fn is_whole_program(&self) -> bool {
        matches!(self.case, FailedCase::Program(_))
    }

    /// Makes one failing call.
    pub fn run(&self, traced: &Traced) -> Result<Seen> {
        let mut program = traced.in_place_of(&self.program);
        if traced.detail == Detail::Steps {
            program.limits.call_milliseconds = program.limits.call_milliseconds.saturating_mul(SLOWDOWN);
        }
        if self.is_whole_program() {
            program.limits.output_kilobytes = (2 * traced.detail.most_bytes() / 1024) as u32;
        }
        let (error_output, stop) = self.run_on(program)?;
        let has_panicked = matches!(stop, Some(Stop::Halted(Halt::Panicked { .. })));
        Ok(Seen { notes: Notes::read(&error_output), has_panicked })
    }

    /// Whether the failing call writes to standard error. Asking costs far less than a second build.
    pub fn writes_errors(&self) -> Result<bool> {
        let (error_output, _) = self.run_on(self.program.clone())?;
        Ok(!error_output.is_empty())
    }

    /// The call's error output, and why it gave no answer.
    fn run_on(&self, program: ProbeBinary) -> Result<(String, Option<Stop>)> {
        let permissions = &self.judge.programs.permissions;
        // A probe sends its error output when it has ended, which it does when it is dropped.
        let (sender, error_output) = channel();
        let stop = match self.case {
            FailedCase::Call { calls, planned } => {
                let mut planned = planned.clone();
                planned.case.times = self.calls_up_to_failure(calls, &planned)?;
                let mut runner = self.runner(&program);
                runner.send_error_output_to(sender);
                runner.play(Target::of(calls), &[planned])?.pop().and_then(|played| played.stop)
            }
            FailedCase::Test { number } => {
                let mut probe = Probe::new(program, self.judge.seed, permissions.clone());
                probe.send_error_output_to(sender);
                probe.call(number, vec![Value::UNIT], self.judge.seed, &mut Console::default())?.err()
            }
            FailedCase::Program(run) => {
                let _ = sender.send(program::run_once(&program, permissions, run)?.errors.text);
                self.finding.stop.clone()
            }
        };
        Ok((error_output.recv().map_err(|_| Error::bug())?, stop))
    }

    fn runner(&self, program: &ProbeBinary) -> CaseRunner<'_> {
        CaseRunner::new(self.judge.programs, program, self.judge.seed, self.part, &self.sound)
    }

    /// How often to make a repeated call, so that the last one is the one that the failure shows.
    /// That is once if it shows no single call, and for a driver, whose calls the notes can't tell apart.
    fn calls_up_to_failure(&self, calls: &Calls, planned: &Planned) -> Result<u32> {
        let stop = self.finding.stop.as_ref();
        if planned.case.times == 1
            || !self.judge.kata.has_module(&calls.function.signature.file)
            || stop.is_some_and(|stop| stop.is_slow())
        {
            return Ok(1);
        }
        let mut runner = self.runner(&self.program);
        let played =
            runner.play(Target::of(calls), std::slice::from_ref(planned))?.pop().ok_or_else(Error::bug)?;
        let answers = &played.summary.answers;
        let is_shown = |answer: &Value| {
            let words = [
                crate::judge::describe::value(answer),
                crate::judge::describe::value(&calls.named_result(answer)),
            ];
            self.finding.failure.got.as_ref().is_some_and(|got| words.contains(got))
        };
        let before = match played.stop {
            Some(_) => answers.len(),
            None => answers.iter().position(is_shown).unwrap_or(0),
        };
        Ok(planned.case.times.min(before as u32 + 1))
    }
}
