//! Answers a probe in the place of a part's helpers, and checks the arguments that they are given.

use super::examiner::{Examiner, ExaminerPool, Objection};
use crate::course::plan::{Helper, StandIn};
use crate::error::Result;
use crate::run::{Ask, Console, Permissions, Probe, ProbeBinary, Reply, Stop};
use crate::wire::{Answer, Halt, ToValue, Value};
use std::collections::{BTreeMap, HashMap};

/// Why a call is not valid, when the reference solution gives no answer to it.
pub(super) const REFERENCE_FAILS: &str =
    "Even a correct version of that function fails with these arguments.";

/// A kata's own programs, built and ready to be asked.
pub(crate) struct KataPrograms {
    /// `None` in a student's copy of a course.
    pub reference: Option<ProbeBinary>,
    /// What the reference and the student's code may do.
    pub permissions: Permissions,
    pub examiners: ExaminerPool,
}

pub(super) struct StandIns<'a> {
    pub examiner: Examiner<'a>,
    /// The case expects a panic, which may come from a helper.
    pub passes_on_panics: bool,
    helpers: &'a [Helper<'a>],
    reference: Option<Probe>,
    seed: u64,
    /// What is wrong with a call's arguments, if anything, by the bytes of the call.
    objections: HashMap<Vec<u8>, Option<String>>,
}

fn call_bytes(function: &str, args: &[Value]) -> Vec<u8> {
    (function, args).to_value().to_bytes()
}

impl<'a> StandIns<'a> {
    pub fn new(programs: &'a KataPrograms, helpers: &'a [Helper<'a>], seed: u64) -> StandIns<'a> {
        StandIns {
            examiner: programs.examiners.examiner(),
            passes_on_panics: false,
            helpers,
            reference: programs.reference.clone().map(|program| Probe::new(program, seed)),
            seed,
            objections: HashMap::new(),
        }
    }

    /// Has the helper's `accepts` look at those of these arguments that it has not yet seen.
    pub fn examine<'c>(&mut self, helper: &Helper, calls: impl Iterator<Item = &'c [Value]>) -> Result<()> {
        let Some(accepts) = helper.accepts else { return Ok(()) };
        let mut unseen = BTreeMap::new();
        for args in calls {
            let bytes = call_bytes(helper.function.name(), args);
            if !self.objections.contains_key(&bytes) {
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
            self.objections.insert(bytes, objection);
        }
        Ok(())
    }

    /// The stop for a call that has been examined and is not valid.
    pub fn objection(&self, function: &str, args: &[Value]) -> Option<Stop> {
        let why = self.objections.get(&call_bytes(function, args))?.clone()?;
        Some(Stop::BadCall { function: function.to_owned(), args: args.to_vec(), why })
    }

    /// Only a helper is answered, so code can't ask for the very function that is under test.
    pub fn answer(&mut self, stand_ins: &[StandIn], ask: Ask, console: &mut Console) -> Result<Reply> {
        let Some(helper) = self.helpers.iter().find(|helper| helper.function.number == ask.function) else {
            return Ok(Err(Stop::Garbled));
        };
        let mut hook = None;
        if !ask.nested {
            self.examine(helper, std::iter::once(&ask.args[..]))?;
            if let Some(stop) = self.objection(helper.function.name(), &ask.args) {
                return Ok(Err(stop));
            }
            hook = stand_ins.iter().find(|stand_in| stand_in.helper.number == ask.function).map(|it| it.hook);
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
            Err(_) => {
                let why = REFERENCE_FAILS.to_owned();
                Err(Stop::BadCall { function, args: ask.args, why })
            }
        })
    }
}
