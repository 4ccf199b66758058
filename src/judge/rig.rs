//! Plays cases on a probe, with right or scripted stand-ins for the functions that the part uses.

use super::Key;
use super::examiner::Examiner;
use super::key::Planned;
use crate::course::{Check, GIVEN, Part};
use crate::error::Result;
use crate::run::{Ask, Console, Probe, Program, Reply, Stop};
use crate::wire::{Answer, Halt, Slot, Source, Summary, ToValue, Trial, Value};
use std::collections::{BTreeSet, HashMap};

/// Past this many repeats, calls are not logged just to see that their arguments are valid.
const MOST_REPEATS_LOGGED: u32 = 100;
const KEPT_TO_SHOW: usize = 2048;
const KEPT_TO_EXAMINE: usize = 16 << 10;

pub struct Played {
    pub summary: Summary,
    pub stop: Option<Stop>,
    pub console: Console,
}

pub struct Rig<'a> {
    probe: Probe,
    pub stand_ins: StandIns<'a>,
    sound: &'a BTreeSet<String>,
    pub keeps_all_output: bool,
    pub heard_stray_output: bool,
    /// Some case has run to its end.
    pub has_answered: bool,
}

pub struct StandIns<'a> {
    pub key: &'a Key<'a>,
    pub examiner: Examiner<'a>,
    part: &'a Part,
    seed: u64,
    reference: Option<Probe>,
    /// What is wrong with a call's arguments, if anything, by the bytes of the call.
    objections: HashMap<Vec<u8>, Option<String>>,
}

impl<'a> Rig<'a> {
    pub fn new(
        key: &'a Key<'a>,
        program: &Program,
        seed: u64,
        part: &'a Part,
        sound: &'a BTreeSet<String>,
    ) -> Rig<'a> {
        let stand_ins = StandIns {
            key,
            examiner: Examiner::new(key),
            part,
            seed,
            reference: None,
            objections: HashMap::new(),
        };
        Rig {
            probe: Probe::new(program.clone(), seed),
            stand_ins,
            sound,
            keeps_all_output: false,
            heard_stray_output: false,
            has_answered: false,
        }
    }

    /// So that the next case can't depend on what the earlier ones left behind.
    pub fn restart(&mut self) -> Result<()> {
        self.probe.end();
        self.probe.starts()?;
        self.probe.start_spare()
    }

    fn trial(&self, check: &Check, Planned { case, seed, .. }: &Planned) -> Trial {
        let kata = self.stand_ins.key.kata;
        let slot = |used: &String| {
            let is_own = self.sound.contains(used) || kata.function(used)?.file == GIVEN;
            let right = if is_own { Source::Own } else { Source::Grader };
            let direct = match case.scripts.iter().find(|(function, _)| function == used) {
                Some((_, answers)) => Source::Script { answers: answers.clone() },
                None if check.stand_ins.contains_key(used) => Source::Grader,
                None => right.clone(),
            };
            let is_choosy = kata.part(used).is_some_and(|part| part.accepts.is_some());
            let logged = check.holds.is_some() || (is_choosy && case.times <= MOST_REPEATS_LOGGED);
            Some(Slot { function: self.probe.program().number_of(used)?, direct, nested: right, logged })
        };
        let mut slots: Vec<Slot> = self.stand_ins.part.uses.iter().filter_map(slot).collect();
        if slots.iter().all(|slot| !slot.logged && slot.direct == Source::Own) {
            slots.clear();
        }
        Trial { args: case.args.clone(), seed: *seed, times: case.times, slots }
    }

    /// Plays the cases in order, up to one that ends the program.
    pub fn play(&mut self, function: &str, check: &Check, planned: &[Planned]) -> Result<Vec<Played>> {
        let number = self.probe.program().number_of(function).unwrap_or_default();
        let mut played: Vec<Played> = Vec::new();
        for (index, plan) in planned.iter().enumerate() {
            if index == 0 || !self.probe.is_running() {
                self.probe
                    .request(number, planned[index..].iter().map(|plan| self.trial(check, plan)).collect())?;
            }
            let most_kept = match &plan.transcript {
                _ if self.keeps_all_output => usize::MAX,
                Some(expected) => expected.len() + KEPT_TO_SHOW,
                None if check.holds.is_some() => KEPT_TO_EXAMINE,
                None => KEPT_TO_SHOW,
            };
            let mut console = Console::new(&plan.case.typed, most_kept);
            let mut seen = self
                .probe
                .observe(&mut console, &mut |ask, console| self.stand_ins.answer(check, ask, console))?;
            if function == "main" && seen.stop == Some(Stop::Halted(Halt::Exited { code: 0 })) {
                (seen.stop, seen.summary.answers) = (None, vec![Value::UNIT]);
            }
            if seen.stop.is_none() && seen.summary.answers.len() != plan.case.times as usize {
                self.probe.end();
                seen.stop = Some(Stop::Garbled);
            }
            self.heard_stray_output |=
                plan.transcript.is_none() && plan.case.typed.is_empty() && console.activity() > 0;
            self.has_answered |= seen.stop.is_none();
            let is_over = seen.stop.is_some() && !self.probe.is_running();
            played.push(Played { summary: seen.summary, stop: seen.stop, console });
            if is_over {
                break;
            }
        }
        self.stand_ins.examine_calls(
            played.iter().flat_map(|played| &played.summary.calls).map(|call| (&call.function, &call.args)),
        )?;
        for played in &mut played {
            let mut calls = played.summary.calls.iter();
            played.stop = calls
                .find_map(|call| self.stand_ins.objection(&call.function, &call.args))
                .or(played.stop.take());
        }
        Ok(played)
    }
}

fn call_bytes(function: &str, args: &[Value]) -> Vec<u8> {
    (function, args).to_value().to_bytes()
}

impl StandIns<'_> {
    /// Has each used part's `accepts` look at the calls that it has not yet seen.
    fn examine_calls<'c>(
        &mut self,
        calls: impl Iterator<Item = (&'c String, &'c Vec<Value>)> + Clone,
    ) -> Result<()> {
        for used in self.part.uses.iter().filter_map(|used| self.key.kata.part(used)) {
            let Some(accepts) = &used.accepts else { continue };
            let own = calls.clone().filter(|(function, _)| **function == used.id);
            let new = own.map(|(function, args)| (call_bytes(function, args), args));
            let new: std::collections::BTreeMap<_, _> =
                new.filter(|(bytes, _)| !self.objections.contains_key(bytes)).collect();
            let answers = self.examiner.ask::<std::result::Result<(), String>>(
                accepts,
                self.seed,
                new.values().map(|args| args.to_vec()).collect(),
            )?;
            let objections = answers
                .into_iter()
                .map(|answer| answer.map_or(Some("The types are wrong.".to_owned()), |answer| answer.err()));
            self.objections.extend(new.into_keys().zip(objections));
        }
        Ok(())
    }

    fn objection(&self, function: &str, args: &[Value]) -> Option<Stop> {
        let why = self.objections.get(&call_bytes(function, args))?.clone()?;
        Some(Stop::BadCall { function: function.to_owned(), args: args.to_vec(), why })
    }

    /// Only a function in the part's `uses` is answered, so the one under test can't be asked for.
    fn answer(&mut self, check: &Check, ask: Ask, console: &mut Console) -> Result<Reply> {
        let Some(function) = self
            .key
            .kata
            .functions
            .get(ask.function)
            .filter(|function| self.part.uses.contains(&function.name))
        else {
            return Ok(Err(Stop::Garbled));
        };
        let name = &function.name;
        if !ask.nested {
            self.examine_calls([(name, &ask.args)].into_iter())?;
            if let Some(stop) = self.objection(name, &ask.args) {
                return Ok(Err(stop));
            }
        }
        let before = console.activity();
        let value = match check.stand_ins.get(name).filter(|_| !ask.nested) {
            Some(hook) => {
                self.examiner.ask(hook, ask.seed, vec![ask.args])?.pop().flatten().ok_or(Stop::Garbled)
            }
            None => {
                if self.reference.is_none() {
                    self.reference = self.key.reference()?.map(|program| Probe::new(program, self.seed));
                }
                let Some(reference) = &mut self.reference else {
                    return Ok(Err(Stop::NoStandIn { function: name.clone() }));
                };
                reference.call(ask.function, ask.args.clone(), ask.seed, console)?.map_err(
                    |stop| match stop {
                        Stop::NoInputLeft => stop,
                        _ => Stop::BadCall {
                            function: name.clone(),
                            args: ask.args,
                            why: "Even a right one can't answer that.".to_owned(),
                        },
                    },
                )
            }
        };
        Ok(value
            .map(|value| Answer { value, pure: !function.takes_generator() && console.activity() == before }))
    }
}
