//! Runs cases on a probe, with right or scripted stand-ins for the part's helpers.

use super::recording::Planned;
use super::stand_ins::{KataPrograms, StandIns};
use super::{panics, stops};
use crate::course::{Calls, Helper, Part, StandIn};
use crate::error::{Error, Result};
use crate::sandbox::{Console, Observation, Probe, Stop};
use crate::wire::{Case, Halt, Run, Slot, Source, Summary, Trial, Value};
use std::collections::BTreeSet;

/// Past this many repeats, calls are not logged just to see that their arguments are valid.
const MOST_REPEATS_LOGGED: u32 = 100;
/// How many bytes of output are kept for a report, and for a property.
const KEPT_TO_SHOW: usize = 2048;
const KEPT_FOR_A_PROPERTY: usize = 16 << 10;

/// What to call, and how closely to watch it.
#[derive(Clone, Copy)]
pub(crate) struct Callee<'a> {
    /// Its place in the probe's table.
    pub number: usize,
    /// For `main`, `exit(0)` is a fair way to end.
    pub may_exit: bool,
    pub stand_ins: &'a [StandIn],
    /// A property will look at the calls to helpers, and at the output.
    pub has_property: bool,
}

impl<'a> Callee<'a> {
    pub fn of(calls: &'a Calls) -> Callee<'a> {
        Callee {
            number: calls.function.number,
            may_exit: calls.function.signature.is_main(),
            stand_ins: &calls.stand_ins,
            has_property: calls.property.is_some(),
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
    passing_helpers: &'a BTreeSet<String>,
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
        probe: Probe,
        seed: u64,
        part: &'a Part,
        passing_helpers: &'a BTreeSet<String>,
    ) -> CaseRunner<'a> {
        CaseRunner {
            probe,
            stand_ins: StandIns::new(programs, &part.helpers, seed),
            helpers: &part.helpers,
            passing_helpers,
            keeps_all_output: false,
            heard_stray_output: false,
            has_answered: false,
            broken_bodies: BTreeSet::new(),
        }
    }

    /// Starts a new process, so that the next case can't depend on what the earlier ones left behind.
    pub fn restart(&mut self) -> Result<()> {
        self.probe.end();
        self.probe.starts()?;
        self.probe.start_spare()
    }

    /// Plays the cases in order, up to one that ends the program.
    pub fn play(&mut self, callee: Callee, planned: &[Planned]) -> Result<Vec<Played>> {
        let mut played: Vec<Played> = Vec::new();
        for (index, plan) in planned.iter().enumerate() {
            if index == 0 || !self.probe.is_running() {
                let trials = planned[index..].iter().map(|plan| self.trial(callee, plan)).collect();
                self.probe.request(callee.number, trials)?;
            }
            let case = self.observe(callee, plan)?;
            let has_ended_program = case.stop.is_some() && !self.probe.is_running();
            played.push(case);
            if has_ended_program {
                break;
            }
        }
        self.stop_invalid_calls(&mut played)?;
        Ok(played)
    }

    pub fn play_one(&mut self, callee: Callee, planned: &Planned) -> Result<Played> {
        self.play(callee, std::slice::from_ref(planned))?.pop().ok_or_else(Error::bug)
    }

    fn trial(&self, callee: Callee, planned: &Planned) -> Trial {
        let case = &planned.case;
        let mut slots: Vec<Slot> =
            self.helpers.iter().map(|helper| self.slot(callee, case, helper)).collect();
        // Without slots, the probe runs at full speed.
        if slots.iter().all(|slot| !slot.logged && slot.direct == Source::Own) {
            slots.clear();
        }
        Trial { args: case.args.clone(), seed: planned.seed, times: case.times, slots }
    }

    /// Who answers for the helper in this case.
    fn slot(&self, callee: Callee, case: &Case, helper: &Helper) -> Slot {
        let function = &helper.function;
        let is_right = helper.is_given || self.passing_helpers.contains(function.name());
        let right = if is_right { Source::Own } else { Source::Grader };
        let direct = if let Some((_, answers)) = case.scripts.iter().find(|(name, _)| name == function.name())
        {
            Source::Script { answers: answers.clone() }
        } else if callee.stand_ins.iter().any(|stand_in| stand_in.helper.number == function.number) {
            Source::Grader
        } else {
            right.clone()
        };
        let logged = callee.has_property || (helper.accepts.is_some() && case.times <= MOST_REPEATS_LOGGED);
        Slot { function: function.number, direct, nested: right, logged }
    }

    fn observe(&mut self, callee: Callee, plan: &Planned) -> Result<Played> {
        let mut console = Console::new(&plan.case.typed, self.output_to_keep(callee, plan));
        self.stand_ins.passes_on_panics = plan.case.expected_panic().is_some();
        let Observation { mut summary, mut stop } =
            self.probe.observe(&mut console, &mut self.stand_ins.for_case(callee.stand_ins))?;
        if callee.may_exit && stop == Some(Stop::Halted(Halt::Exited { code: 0 })) {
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

    fn output_to_keep(&self, callee: Callee, plan: &Planned) -> usize {
        if self.keeps_all_output {
            return usize::MAX;
        }
        match &plan.transcript {
            Some(expected) => expected.len() + KEPT_TO_SHOW,
            None if callee.has_property => KEPT_FOR_A_PROPERTY,
            None => KEPT_TO_SHOW,
        }
    }

    /// A case that gave a helper arguments outside those stated fails for that, whatever else it did.
    fn stop_invalid_calls(&mut self, played: &mut [Played]) -> Result<()> {
        for helper in self.helpers {
            let calls = played.iter().flat_map(|case| &case.summary.calls);
            let own = calls.filter(|call| call.function == helper.function.name());
            self.stand_ins.validate(helper, own.map(|call| &call.args[..]))?;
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
