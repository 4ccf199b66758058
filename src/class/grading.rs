//! Grades each hand-in, unless the output folder has its result already.

use super::gradebook::handin_result::{Graded, HandinResult};
use super::input::handin::Handin;
use super::output::folder::OutputFolder;
use crate::error::{Error, Result};
use crate::pipeline::{self, Grader, Options};
use crate::read::{LARGEST_DOCUMENT, Submission};
use crate::result::Grade;
use crate::text::digest;
use serde::{Deserialize, Serialize};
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
    pub fn grade_all(&self, handins: &[Handin], tick: &(dyn Fn() + Sync)) -> Result<Vec<HandinResult>> {
        pipeline::on_every_core(handins, |handin| {
            let result = self.grade_and_store(handin)?;
            tick();
            Ok(result)
        })
    }

    fn grade_and_store(&self, handin: &Handin) -> Result<HandinResult> {
        let id = &handin.person.id;
        let caught = catch_unwind(AssertUnwindSafe(|| self.grade(handin)));
        let attempt = match caught.unwrap_or_else(|_| Err(Error::bug())) {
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

    fn grade(&self, handin: &Handin) -> Result<Attempt> {
        let submission = handin.read(self.grader.key.kata)?;
        let stamp = self.stamp(&submission);
        if let Some(record) = self.stored_record(&handin.person.id)
            && record.format == FORMAT
            && record.stamp == stamp
        {
            return Ok(Attempt { submission, record, is_new: false });
        }
        let grade = self.grader.grade(&submission, &self.options)?;
        Ok(Attempt { submission, record: Record { format: FORMAT, stamp, grade }, is_new: true })
    }

    fn stamp(&self, submission: &Submission) -> String {
        let mut pieces = vec![&self.setting, &submission.hash];
        pieces.extend(submission.names.values());
        pieces.extend(&submission.notes);
        digest(pieces)
    }

    fn stored_record(&self, id: &str) -> Option<Record> {
        let json = std::fs::read(self.out.record(id)).ok()?;
        serde_json::from_slice(&json).ok()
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
