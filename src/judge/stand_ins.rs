//! Answers a probe in the place of a part's helpers, and checks the arguments that they are given.

use super::examiner::{Examiner, ExaminerPool, Objection};
use crate::course::{Helper, StandIn};
use crate::error::Result;
use crate::sandbox::{Answerer, Ask, Console, NoStandIns, Permissions, Probe, ProbeBinary, Reply, Stop};
use crate::wire::{Answer, Halt, ToValue, Trial, Value};
use std::collections::{BTreeMap, BTreeSet};

/// Larger arguments, in bytes, are not copied for calls that may never be made.
const LARGEST_REPEATED_ARGS: usize = 1024;

/// A kata's own programs, built and ready to be asked.
pub(crate) struct KataPrograms {
    /// `None` in a student's copy of a course.
    pub reference: Option<ProbeBinary>,
    /// What the reference and the student's code may do.
    pub permissions: Permissions,
    pub examiners: ExaminerPool,
}

pub(crate) struct StandIns<'a> {
    pub examiner: Examiner<'a>,
    /// The case expects a panic, which may come from a helper.
    pub passes_on_panics: bool,
    helpers: &'a [Helper],
    reference: Option<Probe>,
    /// Another process of it, so that answers which nobody needs do not use up the first one's time.
    reference_ahead: Option<Probe>,
    seed: u64,
    /// The bytes of each call whose arguments have been validated.
    validated: BTreeSet<Vec<u8>>,
    /// What is wrong with those that are not valid.
    objections: BTreeMap<Vec<u8>, String>,
}

/// The stand-ins of one case, as the probe sees them.
pub(crate) struct CaseStandIns<'s, 'a> {
    all: &'s mut StandIns<'a>,
    /// Those that the check has in place of right helpers.
    chosen: &'s [StandIn],
    /// The last question, if the reference has answered it without printing or reading.
    repeatable: Option<Ask>,
}

impl Answerer for CaseStandIns<'_, '_> {
    fn answer(&mut self, ask: Ask, console: &mut Console) -> Result<Reply> {
        let is_for_reference = ask.nested || self.chosen.iter().all(|it| it.helper.number != ask.function);
        let copy = Ask { args: ask.args.clone(), ..ask };
        let activity_before = console.activity();
        let reply = self.all.answer(self.chosen, ask, console)?;
        let is_repeatable = is_for_reference && reply.is_ok() && console.activity() == activity_before;
        self.repeatable = is_repeatable.then_some(copy);
        Ok(reply)
    }

    fn answer_ahead(&mut self, seeds: &[u64]) -> Result<Vec<Value>> {
        match (self.repeatable.take(), &mut self.all.reference_ahead) {
            (Some(ask), Some(reference)) => answers_for_seeds(reference, &ask, seeds),
            _ => Ok(Vec::new()),
        }
    }
}

/// The answers up to the first call that does more than return one.
fn answers_for_seeds(reference: &mut Probe, ask: &Ask, seeds: &[u64]) -> Result<Vec<Value>> {
    let mut answers = Vec::new();
    if ask.args.to_value().to_bytes().len() > LARGEST_REPEATED_ARGS {
        return Ok(answers);
    }
    let trials =
        seeds.iter().map(|&seed| Trial { args: ask.args.clone(), seed, times: 1, slots: Vec::new() });
    reference.request(ask.function, trials.collect())?;
    let mut console = Console::default();
    for _ in seeds {
        let mut seen = reference.observe(&mut console, &mut NoStandIns)?;
        match seen.summary.answers.pop() {
            Some(answer) if seen.stop.is_none() && console.activity() == 0 => answers.push(answer),
            _ => {
                reference.end();
                break;
            }
        }
    }
    Ok(answers)
}

fn call_bytes(function: &str, args: &[Value]) -> Vec<u8> {
    let mut bytes = function.to_value().to_bytes();
    for arg in args {
        arg.write(&mut bytes);
    }
    bytes
}

impl<'a> StandIns<'a> {
    pub fn new(programs: &'a KataPrograms, helpers: &'a [Helper], seed: u64) -> StandIns<'a> {
        let reference =
            || programs.reference.clone().map(|program| Probe::new(program, seed, Permissions::default()));
        StandIns {
            examiner: programs.examiners.examiner(),
            passes_on_panics: false,
            helpers,
            reference: reference(),
            reference_ahead: reference(),
            seed,
            validated: BTreeSet::new(),
            objections: BTreeMap::new(),
        }
    }

    /// Has the helper's `accepts` look at those of these arguments that it has not yet seen.
    pub fn validate<'c>(&mut self, helper: &Helper, calls: impl Iterator<Item = &'c [Value]>) -> Result<()> {
        let Some(accepts) = &helper.accepts else { return Ok(()) };
        let mut unseen = BTreeMap::new();
        for args in calls {
            let bytes = call_bytes(helper.function.name(), args);
            if !self.validated.contains(&bytes) {
                unseen.insert(bytes, args);
            }
        }
        let questions = unseen.values().map(|args| args.to_vec()).collect();
        let answers = self.examiner.ask::<Objection>(accepts, self.seed, questions)?;
        for (bytes, answer) in unseen.into_keys().zip(answers) {
            let objection = match answer {
                Some(answer) => answer.err(),
                None => Some("The types are wrong.".to_owned()),
            };
            if let Some(objection) = objection {
                self.objections.insert(bytes.clone(), objection);
            }
            self.validated.insert(bytes);
        }
        Ok(())
    }

    /// The stop for a call that has been validated and is not valid.
    pub fn objection(&self, function: &str, args: &[Value]) -> Option<Stop> {
        // Nearly all code has none, and so is spared making the bytes of each call.
        if self.objections.is_empty() {
            return None;
        }
        let objection = self.objections.get(&call_bytes(function, args))?.clone();
        Some(Stop::BadCall { function: function.to_owned(), args: args.to_vec(), objection: Some(objection) })
    }

    pub fn for_case<'s>(&'s mut self, chosen: &'s [StandIn]) -> CaseStandIns<'s, 'a> {
        CaseStandIns { all: self, chosen, repeatable: None }
    }

    /// Only a helper is answered, so code can't ask for the very function that is under test.
    fn answer(&mut self, stand_ins: &[StandIn], ask: Ask, console: &mut Console) -> Result<Reply> {
        let Some(helper) = self.helpers.iter().find(|helper| helper.function.number == ask.function) else {
            return Ok(Err(Stop::Garbled));
        };
        let mut hook = None;
        if !ask.nested {
            self.validate(helper, std::iter::once(&ask.args[..]))?;
            if let Some(stop) = self.objection(helper.function.name(), &ask.args) {
                return Ok(Err(stop));
            }
            hook =
                stand_ins.iter().find(|stand_in| stand_in.helper.number == ask.function).map(|it| &it.hook);
        }
        let activity_before = console.activity();
        let value = match hook {
            Some(hook) => {
                self.examiner.ask(hook, ask.seed, vec![ask.args])?.pop().flatten().ok_or(Stop::Garbled)
            }
            None => self.ask_reference(helper, ask, console)?,
        };
        let pure = !helper.function.signature.takes_generator() && console.activity() == activity_before;
        Ok(value.map(|value| Answer { value, pure }))
    }

    fn ask_reference(
        &mut self,
        helper: &Helper,
        ask: Ask,
        console: &mut Console,
    ) -> Result<std::result::Result<Value, Stop>> {
        let function = helper.function.name().to_owned();
        let Some(reference) = &mut self.reference else { return Ok(Err(Stop::NoStandIn { function })) };
        Ok(match reference.call(ask.function, ask.args.clone(), ask.seed, console)? {
            Ok(value) => Ok(value),
            Err(Stop::NoInputLeft) => Err(Stop::NoInputLeft),
            // The place is in the reference, so it would point at a wrong line of the student's file.
            Err(Stop::Halted(Halt::Panicked { message, .. })) if self.passes_on_panics => {
                Err(Stop::Halted(Halt::Panicked { message, file: String::new(), line: 0 }))
            }
            Err(_) => Err(Stop::BadCall { function, args: ask.args, objection: None }),
        })
    }
}
