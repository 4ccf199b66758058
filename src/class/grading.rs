//! Grades each hand-in, unless the results folder has its result already.

use super::gradebook::handin_result::{Graded, HandinResult};
use super::identical::{SharedGrade, work_key};
use super::input::handin::Handin;
use super::output::contents::RECORDS;
use super::output::own_files::not_ours;
use crate::error::{Error, Result};
use crate::judge::{self, Options};
use crate::pipeline::Grader;
use crate::read::Submission;
use crate::result::Grade;
use crate::text::digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;
const START_OF_RECORD: &[u8] = br#"{"format":1,"stamp":"#;

/// The `number`th of `count` shares of a class, counted from 1.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Shard, Self::Err> {
        const ADVICE: &str = "write K/N, with K from 1 to N";
        let (number, count) = text.split_once('/').ok_or(ADVICE)?;
        let (Ok(number), Ok(count)) = (number.parse(), count.parse()) else { return Err(ADVICE) };
        if number < 1 || number > count {
            return Err(ADVICE);
        }
        Ok(Shard { number, count })
    }
}

impl Shard {
    pub fn of<T>(self, all: Vec<T>) -> Vec<T> {
        all.into_iter().skip(self.number - 1).step_by(self.count).collect()
    }
}

/// A grade as the results folder stores it.
#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// A digest of all that the grade depends on.
    stamp: String,
    grade: Grade,
}

/// A hand-in that was read and graded, in this run or an earlier one.
struct Attempt {
    submission: Submission,
    record: Record,
    is_new: bool,
}

/// What reading a hand-in shows.
enum FirstLook {
    Done(HandinResult),
    ToGrade { work_key: String },
}

/// Turns a panic of the grader into a fault, so that the rest of the class is still graded.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::bug()))
}

/// Grades the hand-ins of a class, and stores each result.
pub struct ClassGrader<'a> {
    grader: Grader<'a>,
    options: Options,
    out: &'a Path,
    /// A digest of what the stamps of all hand-ins share.
    setting: String,
}

impl<'a> ClassGrader<'a> {
    pub fn new(grader: Grader<'a>, options: Options, out: &'a Path) -> Result<ClassGrader<'a>> {
        let kata = grader.key.kata;
        let parts = kata.select(&options.only)?.into_iter().map(|part| part.id.clone());
        let setting = digest(parts.chain([
            kata.revision(),
            grader.key.builder.identity(),
            env!("KATA_BUILD").to_owned(),
            options.seed.to_string(),
        ]));
        // A broken kata is reported once, and not once for each student.
        grader.key.prepare(options.seed, 0)?;
        Ok(ClassGrader { grader, options: Options { workers: 1, ..options }, out, setting })
    }

    /// One result for each hand-in. Only a results folder that can't be written stops the run.
    ///
    /// Hand-ins with the same code are graded once. They are found in a first pass, which keeps only a digest of each.
    pub fn grade_all(&self, handins: &[Handin], tick: &(dyn Fn() + Sync)) -> Result<Vec<HandinResult>> {
        let first_looks = judge::on_every_core(handins, |handin| self.first_look(handin, tick))?;
        let mut results = BTreeMap::new();
        let mut places_by_work = BTreeMap::<String, Vec<usize>>::new();
        for (place, look) in first_looks.into_iter().enumerate() {
            match look {
                FirstLook::Done(result) => {
                    results.insert(place, result);
                }
                FirstLook::ToGrade { work_key } => places_by_work.entry(work_key).or_default().push(place),
            }
        }
        let mut batches: Vec<Vec<usize>> = places_by_work.into_values().collect();
        batches.sort();
        let graded = judge::on_every_core(&batches, |places| {
            let batch: Vec<&Handin> = places.iter().map(|&place| &handins[place]).collect();
            self.grade_identical(&batch, tick)
        })?;
        results.extend(batches.into_iter().flatten().zip(graded.into_iter().flatten()));
        Ok(results.into_values().collect())
    }

    /// Finishes a hand-in that needs no grading: one that has its result already, or can't be read.
    fn first_look(&self, handin: &Handin, tick: &(dyn Fn() + Sync)) -> Result<FirstLook> {
        let attempt = match without_panic(|| handin.read(self.grader.key.kata)) {
            Ok(submission) => match self.current_record(&handin.person.id, &submission) {
                Some(record) => Ok(Attempt { submission, record, is_new: false }),
                None => return Ok(FirstLook::ToGrade { work_key: work_key(&submission) }),
            },
            Err(error) => Err(error),
        };
        let result = self.finish(handin, attempt)?;
        tick();
        Ok(FirstLook::Done(result))
    }

    /// Grades hand-ins that have the same code.
    fn grade_identical(&self, handins: &[&Handin], tick: &(dyn Fn() + Sync)) -> Result<Vec<HandinResult>> {
        let mut shared = None;
        let mut results = Vec::new();
        for handin in handins {
            let attempt = without_panic(|| {
                let submission = handin.read(self.grader.key.kata)?;
                // A fault is not kept: this student is graded alone, and the next one tries again.
                if handins.len() > 1 && shared.is_none() {
                    shared =
                        SharedGrade::new(&submission, |code| self.grader.grade(code, &self.options)).ok();
                }
                self.grade(submission, shared.as_ref())
            });
            results.push(self.finish(handin, attempt)?);
            tick();
        }
        Ok(results)
    }

    /// Stores a new grade, so that no later run has to give it again.
    fn finish(&self, handin: &Handin, attempt: Result<Attempt>) -> Result<HandinResult> {
        let Attempt { submission, record, is_new } = match attempt {
            Ok(attempt) => attempt,
            Err(Error::Usage(why)) => return Ok(HandinResult::Refused(why)),
            Err(fault) => return Ok(HandinResult::Fault(fault.to_string())),
        };
        if is_new {
            self.store(&handin.person.id, &record)?;
        }
        Ok(HandinResult::Graded(Box::new(Graded {
            grade: record.grade,
            sources: submission.sources,
            write_ups: submission.documents.into_iter().map(|(name, it)| (name, it.digest)).collect(),
            passed_over: submission.passed_over,
            is_new,
        })))
    }

    fn grade(&self, submission: Submission, shared: Option<&SharedGrade>) -> Result<Attempt> {
        let stamp = self.stamp(&submission);
        let grade = match shared.and_then(|shared| shared.for_student(&submission)) {
            Some(grade) => grade,
            None => self.grader.grade(&submission, &self.options)?,
        };
        Ok(Attempt { submission, record: Record { format: FORMAT, stamp, grade }, is_new: true })
    }

    fn stamp(&self, submission: &Submission) -> String {
        let mut pieces = vec![&self.setting, &submission.hash];
        pieces.extend(submission.names.values());
        pieces.extend(&submission.notes);
        digest(pieces)
    }

    /// The student's stored grade, if it is of this submission, kata and grader.
    fn current_record(&self, id: &str, submission: &Submission) -> Option<Record> {
        let json = std::fs::read(self.path_of_record(id)).ok()?;
        let record: Record = serde_json::from_slice(&json).ok()?;
        let is_current = record.format == FORMAT && record.stamp == self.stamp(submission);
        is_current.then_some(record)
    }

    fn path_of_record(&self, id: &str) -> PathBuf {
        self.out.join(RECORDS).join(format!("{id}.json"))
    }

    fn store(&self, id: &str, record: &Record) -> Result<()> {
        let path = self.path_of_record(id);
        // A loss of power can leave a record empty.
        if std::fs::read(&path).is_ok_and(|old| !old.is_empty() && !old.starts_with(START_OF_RECORD)) {
            return Err(not_ours(&path));
        }
        crate::files::write(&path, serde_json::to_vec(record).unwrap_or_default())
    }
}
