//! Runs cases on a probe, with right or scripted stand-ins for the part's helpers.

use super::answers::Planned;
use super::stand_ins::{KataPrograms, StandIns};
use super::{panics, stops};
use crate::course::{Calls, Helper, Part, StandIn};
use crate::error::Result;
use crate::sandbox::{Console, Observation, Permissions, Probe, ProbeBinary, Stop};
use crate::wire::{Case, Halt, Run, Slot, Source, Summary, Trial, Value};
use std::collections::BTreeSet;
use std::sync::mpsc::Sender;

/// Past this many repeats, calls are not logged just to see that their arguments are valid.
const MOST_REPEATS_LOGGED: u32 = 100;
/// How many bytes of output are kept for a report, and for a property.
const KEPT_TO_SHOW: usize = 2048;
const KEPT_TO_EXAMINE: usize = 16 << 10;

/// What to call, and how closely to watch it.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    /// Its place in the probe's table.
    pub number: usize,
    /// For `main`, `exit(0)` is a fair way to end.
    pub may_exit: bool,
    pub stand_ins: &'a [StandIn],
    /// A property will look at the calls to helpers, and at the output.
    pub is_examined: bool,
}

impl<'a> Target<'a> {
    pub fn of(calls: &'a Calls) -> Target<'a> {
        Target {
            number: calls.function.number,
            may_exit: calls.function.signature.is_main(),
            stand_ins: &calls.stand_ins,
            is_examined: calls.property.is_some(),
        }
    }
}

/// What happened in one case. After a panic that the case expects, there is no answer and no stop.
pub(crate) struct Played {
    pub summary: Summary,
    pub stop: Option<Stop>,
    pub console: Console,
}

impl Played {
    /// What a property or a tally is shown of the case, with these results.
    pub fn run(&self, planned: &Planned, results: Vec<Value>) -> Run {
        Run {
            args: planned.case.args.clone(),
            results,
            printed: self.console.printed(),
            calls: self.summary.calls.clone(),
        }
    }
}

/// Runs the cases of one part.
pub(crate) struct CaseRunner<'a> {
    pub probe: Probe,
    pub stand_ins: StandIns<'a>,
    helpers: &'a [Helper],
    /// The helpers that have passed, and so stand in for themselves.
    sound: &'a BTreeSet<String>,
    pub keeps_all_output: bool,
    /// Something was printed in a case that has no dialogue.
    pub heard_stray_output: bool,
    /// Some case has run to its end.
    pub has_answered: bool,
    pub broken_bodies: BTreeSet<usize>,
}

impl<'a> CaseRunner<'a> {
    pub fn new(
        programs: &'a KataPrograms,
        program: &ProbeBinary,
        seed: u64,
        part: &'a Part,
        sound: &'a BTreeSet<String>,
    ) -> CaseRunner<'a> {
        CaseRunner {
            probe: Probe::new(program.clone(), seed, programs.permissions.clone()),
            stand_ins: StandIns::new(programs, &part.helpers, seed),
            helpers: &part.helpers,
            sound,
            keeps_all_output: false,
            heard_stray_output: false,
            has_answered: false,
            broken_bodies: BTreeSet::new(),
        }
    }

    /// Runs the cases with these permissions, and not with the kata's own.
    pub fn permit(&mut self, permissions: Permissions, seed: u64) {
        self.probe = Probe::new(self.program().clone(), seed, permissions);
    }

    pub fn program(&self) -> &ProbeBinary {
        self.probe.program()
    }

    /// See [`Probe::send_error_output_to`].
    pub fn send_error_output_to(&mut self, listener: Sender<String>) {
        self.probe.send_error_output_to(listener);
    }

    /// Starts a new process, so that the next case can't depend on what the earlier ones left behind.
    pub fn restart(&mut self) -> Result<()> {
        self.probe.end();
        self.probe.starts()?;
        self.probe.start_spare()
    }

    /// Plays the cases in order, up to one that ends the program.
    pub fn play(&mut self, target: Target, planned: &[Planned]) -> Result<Vec<Played>> {
        let mut played: Vec<Played> = Vec::new();
        for (index, plan) in planned.iter().enumerate() {
            if index == 0 || !self.probe.is_running() {
                let trials = planned[index..].iter().map(|plan| self.trial(target, plan)).collect();
                self.probe.request(target.number, trials)?;
            }
            let case = self.observe(target, plan)?;
            let has_ended_program = case.stop.is_some() && !self.probe.is_running();
            played.push(case);
            if has_ended_program {
                break;
            }
        }
        self.stop_invalid_calls(&mut played)?;
        Ok(played)
    }

    fn trial(&self, target: Target, planned: &Planned) -> Trial {
        let case = &planned.case;
        let mut slots: Vec<Slot> =
            self.helpers.iter().map(|helper| self.slot(target, case, helper)).collect();
        // Without slots, the probe runs at full speed.
        if slots.iter().all(|slot| !slot.logged && slot.direct == Source::Own) {
            slots.clear();
        }
        Trial { args: case.args.clone(), seed: planned.seed, times: case.times, slots }
    }

    /// Who answers for the helper in this case.
    fn slot(&self, target: Target, case: &Case, helper: &Helper) -> Slot {
        let function = &helper.function;
        let is_right = helper.is_given || self.sound.contains(function.name());
        let right = if is_right { Source::Own } else { Source::Grader };
        let direct = if let Some((_, answers)) = case.scripts.iter().find(|(name, _)| name == function.name())
        {
            Source::Script { answers: answers.clone() }
        } else if target.stand_ins.iter().any(|stand_in| stand_in.helper.number == function.number) {
            Source::Grader
        } else {
            right.clone()
        };
        let logged = target.is_examined || (helper.accepts.is_some() && case.times <= MOST_REPEATS_LOGGED);
        Slot { function: function.number, direct, nested: right, logged }
    }

    fn observe(&mut self, target: Target, plan: &Planned) -> Result<Played> {
        let mut console = Console::new(&plan.case.typed, self.output_to_keep(target, plan));
        self.stand_ins.passes_on_panics = plan.case.expected_panic().is_some();
        let Observation { mut summary, mut stop } =
            self.probe.observe(&mut console, &mut self.stand_ins.for_case(target.stand_ins))?;
        if target.may_exit && stop == Some(Stop::Halted(Halt::Exited { code: 0 })) {
            stop = None;
            summary.answers = vec![Value::UNIT];
        }
        if stop.as_ref().is_some_and(|stop| panics::is_expected(&plan.case, stop)) {
            stop = None;
        } else if stop.is_none() && summary.answers.len() != plan.case.times as usize {
            self.probe.end();
            stop = Some(Stop::Garbled);
        }
        let has_dialogue = plan.transcript.is_some() || !plan.case.typed.is_empty();
        self.heard_stray_output |= !has_dialogue && console.activity() > 0;
        self.has_answered |= stop.is_none();
        self.broken_bodies.extend(stop.as_ref().and_then(stops::broken_body));
        Ok(Played { summary, stop, console })
    }

    fn output_to_keep(&self, target: Target, plan: &Planned) -> usize {
        if self.keeps_all_output {
            return usize::MAX;
        }
        match &plan.transcript {
            Some(expected) => expected.len() + KEPT_TO_SHOW,
            None if target.is_examined => KEPT_TO_EXAMINE,
            None => KEPT_TO_SHOW,
        }
    }

    /// A case that gave a helper arguments outside those stated fails for that, whatever else it did.
    fn stop_invalid_calls(&mut self, played: &mut [Played]) -> Result<()> {
        for helper in self.helpers {
            let calls = played.iter().flat_map(|case| &case.summary.calls);
            let own = calls.filter(|call| call.function == helper.function.name());
            self.stand_ins.examine(helper, own.map(|call| &call.args[..]))?;
        }
        for case in played {
            let mut calls = case.summary.calls.iter();
            if let Some(stop) = calls.find_map(|call| self.stand_ins.objection(&call.function, &call.args)) {
                case.stop = Some(stop);
            }
        }
        Ok(())
    }
}
