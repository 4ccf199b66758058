//! Makes a kata's cases, and records what the reference does in them. A student's copy has that record in its place.

use super::runner::{Callee, CaseRunner, Played};
use super::stand_ins::KataPrograms;
use super::{distribution, panics, stops};
use crate::course::{Calls, Check, Comparison, Kata, Part};
use crate::error::{Error, Result};
use crate::sandbox::Probe;
use crate::syntax::literal;
use crate::text::digest;
use crate::wire::{Case, FromValue, ToValue, Value, record};
use std::collections::{BTreeMap, BTreeSet};

const HOW_TO_EXPECT_A_PANIC: &str =
    "If it should, add `panics = true` to the example, or `.panicking(\"\")` to the case.";

pub(crate) struct Recorder<'a> {
    pub kata: &'a Kata,
    pub programs: &'a KataPrograms,
    pub seed: u64,
}

/// A check that calls a function, with the part that it belongs to.
#[derive(Clone, Copy)]
struct CallCheck<'a> {
    part: &'a Part,
    check: &'a Check,
    calls: &'a Calls,
}

impl<'a> Recorder<'a> {
    pub fn answers(&self) -> Result<Answers> {
        let mut answers = Answers::default();
        for it in self.checks() {
            let mut planned = self.cases(it)?;
            match &it.calls.comparison {
                Comparison::Reference => self.add_references_answers(it, &mut planned)?,
                Comparison::Dialogue { snapshot } => {
                    let Some(transcript) = self.kata.snapshot(snapshot) else {
                        let why = format!("its snapshot `{snapshot}` is missing; run `kata verify --record`");
                        return Err(self.fault(it, &why));
                    };
                    planned[0].transcript = Some(transcript.to_owned());
                }
                Comparison::Stated | Comparison::Distribution { .. } => {}
            }
            answers.insert(it.part, it.check, planned);
        }
        Ok(answers)
    }

    /// What the reference prints in each dialogue check, by the name of its snapshot.
    pub fn dialogues(&self) -> Result<BTreeMap<String, String>> {
        let mut dialogues = BTreeMap::new();
        for it in self.checks() {
            let Comparison::Dialogue { snapshot } = &it.calls.comparison else { continue };
            for played in self.play_reference(it, &self.cases(it)?)? {
                dialogues.insert(snapshot.to_owned(), played.console.transcript());
            }
        }
        Ok(dialogues)
    }

    /// The distribution checks that any counts would pass, each after its part.
    pub fn distributions_that_cannot_fail(&self) -> Result<Vec<(&'a Part, &'a Check)>> {
        let mut found = Vec::new();
        for it in self.checks() {
            let Comparison::Distribution { tally, .. } = &it.calls.comparison else { continue };
            let planned = self.cases(it)?;
            let played = self.play_reference(it, &planned)?;
            if !distribution::can_fail(&mut self.programs.examiners.examiner(), tally, &planned, played)? {
                found.push((it.part, it.check));
            }
        }
        Ok(found)
    }

    fn checks(&self) -> impl Iterator<Item = CallCheck<'a>> + use<'a> {
        let parts = self.kata.parts.iter();
        parts.flat_map(|part| part.calls().map(move |(check, calls)| CallCheck { part, check, calls }))
    }

    /// The written cases and then the generated ones, each with a seed of its own.
    fn cases(&self, it: CallCheck) -> Result<Vec<Planned>> {
        let part = it.part;
        let mixed = digest([&self.seed.to_string(), &part.id, &it.check.id]);
        let seed = u64::from_str_radix(&mixed[..16], 16).map_err(|_| Error::bug())?;
        let mut cases = it.calls.examples.clone();
        if let Some(generator) = &it.calls.generator {
            cases.extend(self.programs.examiners.examiner().generate(generator, seed)?);
        }
        if cases.is_empty() {
            return Err(self.fault(it, "it has no cases, so it can't fail"));
        }
        if cases.iter().any(|case| case.times == 0) {
            return Err(self.fault(it, "a case has `times(0)`, so it can't fail; make it 1 or more"));
        }
        if self.kata.package().is_some() && cases.iter().any(|case| !case.typed.is_empty()) {
            return Err(self.fault(it, "a driver can't be given typed input; use a `program` check for that"));
        }
        let is_counted = matches!(it.calls.comparison, Comparison::Distribution { .. });
        if is_counted && cases.iter().any(|case| case.expected_panic().is_some()) {
            return Err(self.fault(it, "a distribution can't count a panic; move that case to another check"));
        }
        let mut scripts = cases.iter().flat_map(|case| &case.scripts);
        if let Some((function, _)) = scripts.find(|(function, _)| !part.uses(function)) {
            return Err(
                self.fault(it, &format!("a case scripts `{function}`; add that to the part's `uses`"))
            );
        }
        let numbered = cases.into_iter().zip(1..);
        Ok(numbered
            .map(|(case, number)| Planned { case, seed: seed.wrapping_add(number), transcript: None })
            .collect())
    }

    fn add_references_answers(&self, it: CallCheck, planned: &mut [Planned]) -> Result<()> {
        let played = self.play_reference(it, planned)?;
        for (planned, mut played) in planned.iter_mut().zip(played) {
            if planned.case.expected_panic().is_none() {
                planned.case.returns = played.summary.answers.pop();
            }
            let transcript = played.console.transcript();
            if !transcript.is_empty() {
                planned.transcript = Some(transcript);
            }
        }
        Ok(())
    }

    fn play_reference(&self, it: CallCheck, planned: &[Planned]) -> Result<Vec<Played>> {
        let Some(program) = &self.programs.reference else {
            return Err(self.fault(it, "there is no reference solution"));
        };
        let all_helpers: BTreeSet<String> = it.part.helper_names().iter().cloned().collect();
        let permissions = &self.programs.permissions;
        let permissions = if it.check.hidden { permissions.for_hidden_checks() } else { permissions.clone() };
        let probe = Probe::new(program.clone(), self.seed, permissions);
        let mut runner = CaseRunner::new(self.programs, probe, self.seed, it.part, &all_helpers);
        runner.keeps_all_output = true;
        let played = runner.play(Callee::of(it.calls), planned)?;
        for (planned, played) in planned.iter().zip(&played) {
            if let Some(why) = self.objection_to_reference(it, &planned.case, played) {
                return Err(self.fault(it, &why));
            }
        }
        Ok(played)
    }

    /// The reference must return, or else panic as the case expects.
    fn objection_to_reference(&self, it: CallCheck, case: &Case, played: &Played) -> Option<String> {
        let call = || literal::call(&it.calls.function.signature, &case.args);
        let expected = case.expected_panic().map(panics::shown);
        let Some(stop) = &played.stop else {
            let expected = expected?;
            let got = literal::shown(played.summary.answers.first()?);
            return Some(format!(
                "{} expects {expected}, but the reference returns {got}; fix one of them",
                call()
            ));
        };
        let mut failure = stops::failure(stop, self.kata, None);
        if let Some(message) = panics::real_panic(stop) {
            if let Some(expected) = expected {
                return Some(format!(
                    "{} expects {expected}, but the reference says {message:?}; fix one of them",
                    call()
                ));
            }
            if failure.help.is_empty() {
                failure = failure.helped(HOW_TO_EXPECT_A_PANIC);
            }
        }
        Some(format!("the reference gives no answer to {}. {}", call(), failure.summary()))
    }

    fn fault(&self, it: CallCheck, why: &str) -> Error {
        let path = self.kata.path("checks", "kata.toml");
        Error::Fault(format!("{path}: the check `{}` of `{}`: {why}", it.check.id, it.part.id))
    }
}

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
