//! The answer key: a kata's own programs, and the record of its cases with the reference's answers.
//!
//! The reference is asked once for each seed. A student's copy of a course has the record, and no reference.

use super::examiner::{Examiner, Process};
use super::rig::{Played, Rig};
use crate::build::Workshop;
use crate::course::{Check, DEFAULT_SEED, Kata, Kind, Part, Subject};
use crate::error::{AtPath, Error, Result};
use crate::run::Program;
use crate::syntax::literal;
use crate::text::digest;
use crate::wire::{Case, FromValue, ToValue, Value, record};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub const ANSWERS_FILE: &str = "answers.bin";
const FORMAT: u32 = 1;

/// A case, with all that is expected of it.
#[derive(Clone)]
pub struct Planned {
    pub case: Case,
    pub seed: u64,
    pub transcript: Option<String>,
}
record!(Planned { case, seed, transcript });

#[derive(Clone, Default)]
pub struct Record(BTreeMap<(String, String), Vec<Planned>>);

impl Record {
    pub fn cases(&self, part: &Part, check: &Check) -> Result<&[Planned]> {
        let cases = self.0.get(&(part.id.clone(), check.id.clone())).map(Vec::as_slice);
        cases.ok_or_else(|| {
            Error::Fault(format!(
                "{ANSWERS_FILE} lacks the check `{}`; get a fresh copy of the course",
                check.id
            ))
        })
    }

    fn to_bytes(&self) -> Vec<u8> {
        (FORMAT, &self.0).to_value().to_bytes()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Record> {
        let (FORMAT, cases) = FromValue::from_value(Value::from_bytes(bytes)?)? else { return None };
        Some(Record(cases))
    }
}

pub struct Key<'a> {
    pub workshop: &'a Workshop,
    pub kata: &'a Kata,
    reference: Mutex<Option<Option<Program>>>,
    examiner: Mutex<Option<Program>>,
    idle_examiners: Mutex<Vec<Process>>,
    records: Mutex<BTreeMap<u64, Arc<Record>>>,
}

/// A failure is not kept: the check may only have been cancelled.
fn kept<T: Clone>(cell: &Mutex<Option<T>>, make: impl FnOnce() -> Result<T>) -> Result<T> {
    let mut cell = cell.lock().unwrap_or_else(PoisonError::into_inner);
    let value = cell.take().map_or_else(make, Ok)?;
    Ok(cell.insert(value).clone())
}

impl<'a> Key<'a> {
    pub fn new(workshop: &'a Workshop, kata: &'a Kata) -> Key<'a> {
        Key {
            workshop,
            kata,
            reference: Mutex::default(),
            examiner: Mutex::default(),
            idle_examiners: Mutex::default(),
            records: Mutex::default(),
        }
    }

    pub(super) fn reference(&self) -> Result<Option<Program>> {
        kept(&self.reference, || self.workshop.reference(self.kata))
    }

    pub(super) fn examiner(&self) -> Result<Program> {
        kept(&self.examiner, || self.workshop.examiner(self.kata))
    }

    pub(super) fn idle_examiners(&self) -> MutexGuard<'_, Vec<Process>> {
        self.idle_examiners.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Builds, records and starts what `workers` judges will need with this seed.
    pub fn prepare(&self, seed: u64, workers: usize) -> Result<()> {
        self.record(seed)?;
        let idle = self.idle_examiners().len();
        for _ in idle..if self.kata.hooks.is_empty() { 0 } else { workers } {
            let process = Process::start(self)?;
            self.idle_examiners().push(process);
        }
        Ok(())
    }

    pub(super) fn record(&self, seed: u64) -> Result<Arc<Record>> {
        let mut records = self.records.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = records.get(&seed) {
            return Ok(known.clone());
        }
        let record = Arc::new(self.load(seed)?);
        records.retain(|other, _| *other == DEFAULT_SEED);
        records.insert(seed, record.clone());
        Ok(record)
    }

    fn load(&self, seed: u64) -> Result<Record> {
        let bytes = if self.kata.reference().is_some() {
            let facts = [
                self.kata.revision(),
                self.workshop.identity(),
                env!("KATA_BUILD").to_owned(),
                seed.to_string(),
            ];
            let entry = self.workshop.cache.private_entry(&format!("record-{}", digest(facts)), |entry| {
                std::fs::write(entry.join(ANSWERS_FILE), self.ask_reference(seed)?.to_bytes()).writing(entry)
            })?;
            std::fs::read(entry.join(ANSWERS_FILE)).writing(&entry)?
        } else if seed == DEFAULT_SEED {
            self.kata.files.get(&self.kata.path("checks", ANSWERS_FILE)).cloned().unwrap_or_default()
        } else {
            return Err(Error::Usage(format!(
                "this copy of the course has answers for seed {DEFAULT_SEED} only; leave out --seed"
            )));
        };
        let id = &self.kata.id;
        Record::from_bytes(&bytes).ok_or_else(|| {
            Error::Fault(format!(
                "{id} has neither solutions nor a readable {ANSWERS_FILE}; get a fresh copy of the course"
            ))
        })
    }

    /// The record for a student's copy of the course.
    pub fn public_answers(&self) -> Result<Vec<u8>> {
        let mut record = Record::clone(&*self.record(DEFAULT_SEED)?);
        for part in &self.kata.parts {
            part.checks
                .iter()
                .filter(|check| check.hidden)
                .for_each(|check| drop(record.0.remove(&(part.id.clone(), check.id.clone()))));
        }
        Ok(record.to_bytes())
    }

    /// What the reference prints in each dialogue check, by the name of its snapshot.
    pub fn dialogues(&self) -> Result<BTreeMap<String, String>> {
        let mut dialogues = BTreeMap::new();
        for (part, check) in self.function_checks() {
            let Kind::Dialogue { snapshot } = &check.kind else { continue };
            let planned = self.plan(part, check, DEFAULT_SEED, &mut Examiner::new(self))?;
            let played = self.play_reference(part, check, &planned, DEFAULT_SEED)?;
            dialogues.extend(played.first().map(|played| (snapshot.clone(), played.console.transcript())));
        }
        Ok(dialogues)
    }

    /// The distribution checks that any counts would pass, each after its part.
    pub(crate) fn distributions_that_cannot_fail(&self) -> Result<Vec<(&'a Part, &'a Check)>> {
        let record = self.record(DEFAULT_SEED)?;
        let mut found = Vec::new();
        for (part, check) in self.function_checks() {
            let Kind::Distribution { tally, .. } = &check.kind else { continue };
            let planned = record.cases(part, check)?;
            let played = self.play_reference(part, check, planned, DEFAULT_SEED)?;
            if !super::distribution::can_fail(&mut Examiner::new(self), tally, planned, &played)? {
                found.push((part, check));
            }
        }
        Ok(found)
    }

    fn function_checks(&self) -> impl Iterator<Item = (&'a Part, &'a Check)> {
        let parts = self.kata.parts.iter().filter(|part| part.subject == Subject::Function);
        parts.flat_map(|part| part.checks.iter().map(move |check| (part, check)))
    }

    fn plan(&self, part: &Part, check: &Check, seed: u64, examiner: &mut Examiner) -> Result<Vec<Planned>> {
        let mixed = digest([&seed.to_string(), &part.id, &check.id]);
        let base = u64::from_str_radix(&mixed[..16], 16).unwrap_or_default();
        let mut cases = check.cases.written.clone();
        if let Some(generator) = &check.cases.generator {
            cases.extend(examiner.generate(generator, base)?);
        }
        if cases.iter().any(|case| case.times == 0) {
            return Err(self.fault(
                part,
                check,
                "a case has `times(0)`, so it can't fail; make it 1 or more",
            ));
        }
        let stray =
            cases.iter().flat_map(|case| &case.scripts).find(|(function, _)| !part.uses.contains(function));
        match (stray, cases.is_empty()) {
            (Some((function, _)), _) => Err(self.fault(
                part,
                check,
                &format!("a case scripts `{function}`; add that to the part's `uses`"),
            )),
            (_, true) => Err(self.fault(part, check, "it has no cases, so it can't fail")),
            _ => Ok(cases
                .into_iter()
                .zip(1..)
                .map(|(case, index)| Planned { case, seed: base.wrapping_add(index), transcript: None })
                .collect()),
        }
    }

    fn play_reference(
        &self,
        part: &Part,
        check: &Check,
        planned: &[Planned],
        seed: u64,
    ) -> Result<Vec<Played>> {
        let program =
            self.reference()?.ok_or_else(|| self.fault(part, check, "there is no reference solution"))?;
        let sound: BTreeSet<String> = part.uses.iter().cloned().collect();
        let mut rig = Rig::new(self, &program, seed, part, &sound);
        rig.keeps_all_output = true;
        let played = rig.play(&part.id, check, planned)?;
        for (planned, played) in planned.iter().zip(&played) {
            if let (Some(stop), Some(function)) = (&played.stop, self.kata.function(&part.id)) {
                let (call, why) = (
                    literal::call(function, &planned.case.args),
                    super::stops::failure(stop, self.kata, None).summary(),
                );
                return Err(self.fault(
                    part,
                    check,
                    &format!("the reference gives no answer to {call}. {why}"),
                ));
            }
        }
        Ok(played)
    }

    fn ask_reference(&self, seed: u64) -> Result<Record> {
        let (mut record, mut examiner) = (Record::default(), Examiner::new(self));
        for (part, check) in self.function_checks() {
            let mut planned = self.plan(part, check, seed, &mut examiner)?;
            match &check.kind {
                Kind::Reference => {
                    let played = self.play_reference(part, check, &planned, seed)?;
                    for (planned, mut played) in planned.iter_mut().zip(played) {
                        planned.case.returns = played.summary.answers.pop();
                        planned.transcript =
                            Some(played.console.transcript()).filter(|transcript| !transcript.is_empty());
                    }
                }
                Kind::Dialogue { snapshot } => {
                    let missing = || {
                        self.fault(
                            part,
                            check,
                            &format!("its snapshot `{snapshot}` is missing; run `kata verify --record`"),
                        )
                    };
                    planned[0].transcript =
                        Some(self.kata.snapshot(snapshot).ok_or_else(missing)?.to_owned());
                }
                Kind::Stated | Kind::Distribution { .. } | Kind::Tests(_) => {}
            }
            record.0.insert((part.id.clone(), check.id.clone()), planned);
        }
        Ok(record)
    }

    fn fault(&self, part: &Part, check: &Check, why: &str) -> Error {
        Error::Fault(format!(
            "{}: the check `{}` of `{}`: {why}",
            self.kata.path("checks", "kata.toml"),
            check.id,
            part.id
        ))
    }
}
