//! Finds the shortest calls on which some code and the reference disagree.

use super::caller::{Answer, Caller, Tolerance};
use super::generate::{Calls, parts_of};
use super::literals::Knowledge;
use super::reference::{Care, Reference};
use super::smaller::smaller_calls;
use super::surface::Form;
use super::written::Written;
use crate::course::Kata;
use crate::error::Result;
use crate::judge::key::Key;
use crate::judge::on_every_core;
use crate::read::Submission;
use crate::syntax::literal;
use crate::text::{digest, joined};
use crate::wire::{ToValue, Value};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

const CALLS_OF_A_FUNCTION: usize = 500;
const CALLS_OF_A_TYPE: usize = 1000;
/// A kata with many functions shares these among them.
const MOST_CALLS: usize = 2000;
const FEWEST_CALLS: usize = 100;
/// For one student and one entry.
const MOST_SHRUNK: usize = 6;
const MOST_UNSURE: usize = 30;
const MOST_DIFFERENCES: usize = 3;
const MOST_ROUNDS_OF_SHRINKING: usize = 40;

/// Calls to which some code gives another answer than the reference.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Difference {
    /// It depends on the calls alone.
    pub id: String,
    /// The function that gives the answer, as `Type::name` for a method.
    pub function: String,
    pub calls: String,
    pub expected: String,
    /// The lines of a test.
    pub test: Vec<String>,
    /// The `args` and `returns` of an example in `kata.toml`.
    pub example: (String, String),
    /// How far its floats may be off, if it has any.
    pub tolerance: Option<f64>,
}

/// Calls with the reference's answers.
type Cases = Vec<(Calls, Value)>;

/// Compares any number of submissions with the reference.
pub(crate) struct Comparer<'a> {
    reference: Reference<'a>,
    /// For each entry.
    cases: Vec<Cases>,
    /// The cases that have been made sure of, by their entry and their bytes. Classmates need the same ones.
    sure: Mutex<BTreeMap<Vec<u8>, Arc<Cases>>>,
}

/// One disagreement, while it is made smaller.
struct Found {
    calls: Calls,
    expected: Value,
    got: Answer,
}

impl<'a> Comparer<'a> {
    pub fn new(key: &'a Key<'a>) -> Result<Comparer<'a>> {
        let reference = Reference::build(key, Knowledge::All)?;
        let entries = Vec::from_iter(reference.surface.entries.iter().enumerate());
        let share = (MOST_CALLS / entries.len().max(1)).max(FEWEST_CALLS);
        let cases = on_every_core(&entries, |(number, entry)| {
            let count = if entry.receiver.is_some() { CALLS_OF_A_TYPE } else { CALLS_OF_A_FUNCTION };
            reference.cases(*number, count.min(share), Care::QUICK)
        })?;
        Ok(Comparer { reference, cases, sure: Mutex::default() })
    }

    pub fn count_of_calls(&self) -> usize {
        self.cases.iter().map(Vec::len).sum()
    }

    /// Each function that is never called, and why.
    pub fn left_out(&self) -> Vec<(String, String)> {
        let mut all = self.reference.surface.left_out.clone();
        for (entry, cases) in self.reference.surface.entries.iter().zip(&self.cases) {
            let called: BTreeSet<usize> =
                cases.iter().flat_map(|(calls, _)| &calls.steps).map(|it| it.function).collect();
            for (number, function) in entry.functions.iter().enumerate() {
                if !called.contains(&number) && function.form != Form::Field {
                    let why = "the reference gives no fixed answer to any call that was tried";
                    all.push((function.name.clone(), why.to_owned()));
                }
            }
        }
        all
    }

    /// Each difference, with what the submission answers. Code that is not written or does not compile has none.
    pub fn differences(&self, submission: &Submission) -> Result<Vec<(Difference, String)>> {
        let Some((callable, _built)) = self.reference.build_other(submission)? else { return Ok(Vec::new()) };
        let permissions = &self.reference.key.programs()?.permissions;
        let mut all = Vec::new();
        for entry in 0..self.cases.len() {
            let found = self.of_entry(entry, &mut callable.caller(0, permissions.clone()))?;
            all.extend(found.iter().map(|found| self.written(entry, found)));
        }
        Ok(all)
    }

    /// One bug shows in many calls, so only one of each [kind](Found::kind) is kept.
    fn of_entry(&self, entry: usize, caller: &mut Caller) -> Result<Vec<Found>> {
        let (cases, tolerance) = (&self.cases[entry], self.tolerance(entry));
        let answers =
            caller.answers(entry, &Vec::from_iter(cases.iter().map(|(calls, _)| calls.clone())), 1, 1)?;
        let mut kept: Vec<Found> = Vec::new();
        let mut tried = BTreeSet::new();
        let mut unsure = 0;
        for ((calls, expected), got) in
            cases.iter().zip(answers).filter(|((_, it), got)| got.differs_from(it, tolerance))
        {
            let found = Found { calls: calls.clone(), expected: expected.clone(), got };
            if kept.iter().any(|known| known.may_explain(&found)) || tried.contains(&found.kind()) {
                continue;
            }
            if self.sure_cases(entry, vec![calls.clone()])?.first().is_none_or(|(_, sure)| sure != expected) {
                unsure += 1;
                if unsure == MOST_UNSURE {
                    break;
                }
                continue;
            }
            tried.insert(found.kind());
            let found = self.shrunk(entry, caller, found)?;
            if !kept.iter().any(|known| known.may_explain(&found)) {
                kept.push(found);
            }
            if kept.len() == MOST_DIFFERENCES || tried.len() == MOST_SHRUNK {
                break;
            }
        }
        Ok(kept)
    }

    fn shrunk(&self, entry: usize, caller: &mut Caller, mut found: Found) -> Result<Found> {
        for _ in 0..MOST_ROUNDS_OF_SHRINKING {
            // Each step would take the whole time limit, and the calls are the smallest of those tried.
            if found.got.is_slow() {
                break;
            }
            let mut smaller = None;
            for (calls, expected) in self.sure_cases(entry, smaller_calls(&found.calls))?.iter() {
                let got = caller.answer(entry, calls)?;
                let is_slow = got.is_slow();
                let next = Found { calls: calls.clone(), expected: expected.clone(), got };
                if is_slow
                    || (next.got.differs_from(expected, self.tolerance(entry))
                        && next.symptom() == found.symptom())
                {
                    smaller = Some(next);
                    break;
                }
            }
            let Some(smaller) = smaller else { break };
            found = smaller;
        }
        Ok(found)
    }

    fn tolerance(&self, entry: usize) -> Tolerance {
        Tolerance::of(&self.reference.surface.entries[entry])
    }

    fn sure_cases(&self, entry: usize, all: Vec<Calls>) -> Result<Arc<Cases>> {
        let known = || self.sure.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (entry, &all).to_value().to_bytes();
        if let Some(cases) = known().get(&key) {
            return Ok(cases.clone());
        }
        let cases = Arc::new(self.reference.answered(entry, all, Care::SURE)?);
        known().insert(key, cases.clone());
        Ok(cases)
    }

    fn written(&self, entry: usize, found: &Found) -> (Difference, String) {
        let entry = &self.reference.surface.entries[entry];
        let written = Written::of(entry, &found.calls);
        let last = found.calls.steps.last().map_or(0, |step| step.function);
        let args = joined(found.calls.values().map(|value| literal::expression(value, None)), ", ");
        let difference = Difference {
            id: format!("d{}", &digest([written.calls()])[..7]),
            function: entry.functions[last].name.clone(),
            calls: written.calls(),
            expected: written.answer(&Answer::Value(found.expected.clone())),
            test: written.test(&found.expected),
            tolerance: widest(Tolerance::of(entry), &found.expected),
            example: (args, literal::expression(&found.expected, None)),
        };
        (difference, written.answer(&found.got))
    }
}

fn widest(tolerance: Tolerance, answer: &Value) -> Option<f64> {
    match answer {
        Value::Float(number) if number.is_finite() => Some(tolerance.around(*number)),
        _ => parts_of(answer).into_iter().filter_map(|part| widest(tolerance, part)).reduce(f64::max),
    }
}

impl Difference {
    /// The check that it becomes has an id which ends in its own.
    pub fn is_adopted(&self, kata: &Kata) -> bool {
        kata.checks().any(|check| check.id.ends_with(&self.id))
    }
}

impl Found {
    fn functions(&self) -> BTreeSet<usize> {
        self.calls.steps.iter().map(|step| step.function).collect()
    }

    /// The outline of both answers, such as `Some` for `None`.
    fn symptom(&self) -> (String, String) {
        let outline = |value: &Value| match value {
            Value::Bool(flag) => flag.to_string(),
            Value::Option(inner) => inner.is_some().to_string(),
            Value::Named(named) => named.name.clone(),
            _ => String::new(),
        };
        let got = if let Answer::Value(got) = &self.got { outline(got) } else { "no answer".to_owned() };
        (outline(&self.expected), got)
    }

    fn kind(&self) -> (BTreeSet<usize>, (String, String)) {
        (self.functions(), self.symptom())
    }

    /// Whether the other calls use all the functions that these do, and go wrong in the same way or only later.
    fn may_explain(&self, other: &Found) -> bool {
        let (own, others) = (self.functions(), other.functions());
        own.is_subset(&others) && (own != others || self.symptom() == other.symptom())
    }
}
