//! The record of a kata's cases, with the reference's answers. A student's copy has it in place of the reference.

use crate::course::{Check, Kata, Part};
use crate::error::{Error, Result};
use crate::wire::{Case, FromValue, ToValue, Value, record};
use std::collections::BTreeMap;

pub const ANSWERS_FILE: &str = "answers.bin";
const FORMAT: u32 = 1;

/// A case, with all that is expected of it.
#[derive(Clone)]
pub(crate) struct Planned {
    pub case: Case,
    pub seed: u64,
    pub transcript: Option<String>,
}
record!(Planned { case, seed, transcript });

/// The cases of each check, by the ids of its part and of itself.
#[derive(Clone, Default)]
pub(crate) struct Answers(BTreeMap<(String, String), Vec<Planned>>);

fn key(part: &Part, check: &Check) -> (String, String) {
    (part.id.clone(), check.id.clone())
}

impl Answers {
    pub(super) fn insert(&mut self, part: &Part, check: &Check, cases: Vec<Planned>) {
        self.0.insert(key(part, check), cases);
    }

    pub(crate) fn cases(&self, part: &Part, check: &Check) -> Result<&[Planned]> {
        match self.0.get(&key(part, check)) {
            Some(cases) => Ok(cases),
            None => Err(Error::Fault(format!(
                "{ANSWERS_FILE} lacks the check `{}`; get a fresh copy of the course",
                check.id
            ))),
        }
    }

    pub fn without_hidden(&self, kata: &Kata) -> Answers {
        let mut public = self.clone();
        for part in &kata.parts {
            for check in part.checks.iter().filter(|check| check.hidden) {
                public.0.remove(&key(part, check));
            }
        }
        public
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        (FORMAT, &self.0).to_value().to_bytes()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Answers> {
        let (FORMAT, cases) = FromValue::from_value(Value::from_bytes(bytes)?)? else { return None };
        Some(Answers(cases))
    }
}
