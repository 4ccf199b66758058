//! Runs the case that a failure shows once more, on a build that makes notes. It changes no verdict.

use super::traced::Traced;
use super::{Detail, Notes};
use crate::build::TestKind;
use crate::course::check::ProgramRun;
use crate::course::{Action, Calls, Check, CheckId, Part, Subject};
use crate::error::{Error, Result};
use crate::judge::recording::Planned;
use crate::judge::runner::{Callee, CaseRunner};
use crate::judge::{Finding, Judge, Judged, program};
use crate::sandbox::{Console, Probe, ProbeBinary, Stop};
use crate::wire::{Halt, Value};
use std::sync::mpsc::channel;

/// Making notes is slow, so a call gets this many times its usual time.
const SLOWDOWN: u32 = 5;

/// A failing case of a public check, ready to be run again.
pub(crate) struct Rerun<'a> {
    judge: &'a Judge<'a>,
    judged: &'a Judged<'a>,
    pub part: &'a Part,
    pub check: &'a Check,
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
    /// `None` for a hidden check, and for one that shows no failed case.
    pub fn of(judge: &'a Judge<'a>, judged: &'a Judged<'a>, check_id: &str) -> Option<Rerun<'a>> {
        let (check, finding) = judged.findings().find(|(check, _)| check.id == check_id)?;
        if check.hidden || finding.reached_broken_body() {
            return None;
        }
        let package = judge.built.package.as_ref();
        let mut program = judge.program.clone();
        let case = match &check.action {
            Action::Calls(calls) => {
                let planned = judge.answers.cases(judged.part, check).ok()?.get(finding.case?)?;
                FailedCase::Call { calls, planned }
            }
            Action::Test => {
                let test = package?.tests.iter().find(|test| test.id == check.id)?;
                if test.program.is_some() || matches!(test.kind, TestKind::MustNotCompile { .. }) {
                    return None;
                }
                program.executable = test.executable.clone();
                FailedCase::Test { number: test.number }
            }
            Action::Program(runs) => {
                program = package?.program.clone()?;
                FailedCase::Program(runs.get(finding.case?)?)
            }
            Action::Compiles | Action::Lint(_) | Action::StudentTests { .. } | Action::OwnTests { .. } => {
                return None;
            }
        };
        Some(Rerun { judge, judged, part: judged.part, check, finding, program, case })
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
        if self.finding.is_slow() {
            return false;
        }
        match self.case {
            FailedCase::Call { planned, .. } => planned.case.times == 1,
            FailedCase::Test { .. } => !self.judge.permissions.threads,
            FailedCase::Program(_) => self.finding.failure.printed.is_some(),
        }
    }

    pub fn id(&self) -> CheckId {
        CheckId::of(self.part, self.check)
    }

    pub fn is_test(&self) -> bool {
        matches!(self.case, FailedCase::Test { .. })
    }

    /// Whether the case runs `src/main.rs` as a program.
    pub fn is_whole_program(&self) -> bool {
        matches!(self.case, FailedCase::Program(_))
    }

    /// Makes one failing call.
    pub fn run(&self, traced: &Traced) -> Result<Seen> {
        let mut program = traced.in_place_of(&self.program);
        if matches!(traced.detail, Detail::Steps | Detail::OuterCalls) {
            program.limits.call_milliseconds = program.limits.call_milliseconds.saturating_mul(SLOWDOWN);
        }
        if self.is_whole_program() {
            program.limits.output_kilobytes = (2 * traced.detail.most_bytes() / 1024) as u32;
        }
        let (error_output, stop) = self.run_on(program)?;
        let has_panicked = matches!(stop, Some(Stop::Halted(Halt::Panicked { .. })));
        Ok(Seen { notes: Notes::read(&error_output), has_panicked })
    }

    /// What the failing call writes to standard error. Asking costs far less than a second build.
    pub fn error_output(&self) -> Result<String> {
        Ok(self.run_on(self.program.clone())?.0)
    }

    /// The call's error output, and why it gave no answer.
    fn run_on(&self, program: ProbeBinary) -> Result<(String, Option<Stop>)> {
        let permissions = &self.judge.permissions;
        // A probe sends its error output when it has ended, which it does when it is dropped.
        let (sender, error_output) = channel();
        let stop = match self.case {
            FailedCase::Call { calls, planned } => {
                let mut planned = planned.clone();
                planned.case.times = self.calls_up_to_failure(calls, &planned)?;
                let mut runner = self.runner(program);
                runner.probe.send_error_output_to(sender);
                runner.play_one(Callee::of(calls), &planned)?.stop
            }
            FailedCase::Test { number } => {
                let mut probe = Probe::new(program, self.judge.seed, permissions.for_tests());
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

    fn runner(&self, program: ProbeBinary) -> CaseRunner<'a> {
        Judge { program, ..self.judge.clone() }.runner(self.part, &self.judged.passing_helpers)
    }

    /// How often to make a repeated call, so that the last one is the one that the failure shows.
    /// That is once if it shows no single call, and for a driver, whose calls the notes can't tell apart.
    fn calls_up_to_failure(&self, calls: &Calls, planned: &Planned) -> Result<u32> {
        if planned.case.times == 1 || self.part.subject == Subject::AllCode || self.finding.is_slow() {
            return Ok(1);
        }
        let played = self.runner(self.program.clone()).play_one(Callee::of(calls), planned)?;
        let answers = &played.summary.answers;
        // As bytes, since NaN does not equal itself.
        let shown = self.finding.answer.as_ref().map(Value::to_bytes);
        let before = match played.stop {
            Some(_) => answers.len(),
            None => answers.iter().position(|answer| Some(answer.to_bytes()) == shown).unwrap_or(0),
        };
        Ok(planned.case.times.min(before as u32 + 1))
    }
}
