//! Grades each hand-in, unless the output folder has its result already.

use super::gradebook::handin_result::{Graded, HandinResult};
use super::identical::{SharedGrade, work_key};
use super::input::handin::Handin;
use super::output::folder::OutputFolder;
use crate::error::{Error, Result};
use crate::pipeline::{self, Grader, Options};
use crate::read::{LARGEST_DOCUMENT, Submission};
use crate::result::Grade;
use crate::text::digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

const FORMAT: u32 = 1;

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

/// A grade as the output folder stores it.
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
    out: &'a OutputFolder,
    /// A digest of what the stamps of all hand-ins share.
    setting: String,
}

impl<'a> ClassGrader<'a> {
    pub fn new(grader: Grader<'a>, options: Options, out: &'a OutputFolder) -> Result<ClassGrader<'a>> {
        let kata = grader.key.kata;
        let parts = kata.select(&options.only)?.into_iter().map(|part| part.id.clone());
        let setting = digest(parts.chain([
            kata.revision(),
            grader.key.workshop.identity(),
            env!("KATA_BUILD").to_owned(),
            options.seed.to_string(),
        ]));
        // A broken kata is reported once, and not once for each student.
        grader.key.prepare(options.seed, 0)?;
        Ok(ClassGrader { grader, options: Options { workers: 1, ..options }, out, setting })
    }

    /// One result for each hand-in. Only an output folder that can't be written stops the run.
    ///
    /// Hand-ins with the same code are graded once. They are found in a first pass, which keeps only a digest of each.
    pub fn grade_all(&self, handins: &[Handin], tick: &(dyn Fn() + Sync)) -> Result<Vec<HandinResult>> {
        let first_looks = pipeline::on_every_core(handins, |handin| self.first_look(handin, tick))?;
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
        let graded = pipeline::on_every_core(&batches, |places| {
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

    /// Stores the attempt, or removes the student's old result if there is no grade.
    fn finish(&self, handin: &Handin, attempt: Result<Attempt>) -> Result<HandinResult> {
        let id = &handin.person.id;
        let attempt = match attempt {
            Ok(attempt) => attempt,
            Err(error) => {
                self.out.forget(id, self.grader.key.kata)?;
                return Ok(match error {
                    Error::Usage(why) => HandinResult::Refused(why),
                    fault => HandinResult::Fault(fault.to_string()),
                });
            }
        };
        self.store(id, &attempt)?;
        Ok(HandinResult::Graded(Box::new(Graded {
            grade: attempt.record.grade,
            sources: attempt.submission.sources,
            passed_over: attempt.submission.passed_over,
            is_new: attempt.is_new,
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
        let json = std::fs::read(self.out.record(id)).ok()?;
        let record: Record = serde_json::from_slice(&json).ok()?;
        let is_current = record.format == FORMAT && record.stamp == self.stamp(submission);
        is_current.then_some(record)
    }

    /// Writes the student's write-ups, result and record.
    fn store(&self, id: &str, attempt: &Attempt) -> Result<()> {
        if attempt.is_new {
            self.out.forget(id, self.grader.key.kata)?;
        }
        for (name, document) in &attempt.submission.documents {
            let copy = self.out.student(id, name);
            if !copy.exists() {
                crate::files::write(&copy, document.bytes(LARGEST_DOCUMENT)?)?;
            }
        }
        self.out.write_result(id, &attempt.record.grade)?;
        // Last, so that a record means that the rest is there.
        if attempt.is_new {
            crate::files::write(
                &self.out.record(id),
                serde_json::to_vec(&attempt.record).unwrap_or_default(),
            )?;
        }
        Ok(())
    }
}
