//! Grades each hand-in, unless the output folder has its result already.

use super::intake::Handin;
use super::outputs::Out;
use crate::error::{Error, Result};
use crate::pipeline::{self, Grader, Options};
use crate::read::{LARGEST_DOCUMENT, Submission};
use crate::result::Grade;
use crate::syntax::Sources;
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
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? })
        });
        shard.filter(|shard| (1..=shard.count).contains(&shard.number)).ok_or("write K/N, with K from 1 to N")
    }
}

impl Shard {
    pub fn of<T>(self, all: Vec<T>) -> Vec<T> {
        all.into_iter().skip(self.number - 1).step_by(self.count).collect()
    }
}

pub enum Finding {
    Graded(Box<Graded>),
    /// There is nothing in it to grade.
    Refused(String),
    /// The grader failed, and tries again in the next run.
    Fault(String),
}

impl Finding {
    pub fn graded(&self) -> Option<&Graded> {
        if let Finding::Graded(graded) = self { Some(graded) } else { None }
    }
}

pub struct Graded {
    /// With the details of hidden checks.
    pub grade: Grade,
    pub sources: Sources,
    pub passed_over: Vec<String>,
    /// False if an earlier run graded it.
    pub is_new: bool,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// A digest of all that the grade depends on.
    stamp: String,
    grade: Grade,
}

pub struct Marker<'a> {
    grader: Grader<'a>,
    options: Options,
    out: &'a Out,
    /// What the stamps of all hand-ins share.
    setting: String,
}

impl<'a> Marker<'a> {
    pub fn new(grader: Grader<'a>, options: Options, out: &'a Out) -> Result<Marker<'a>> {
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
        Ok(Marker { grader, options: Options { workers: 1, ..options }, out, setting })
    }

    /// One finding for each hand-in. Only an output folder that can't be written stops the run.
    pub fn grade_all(&self, handins: &[Handin], tick: &(dyn Fn() + Sync)) -> Result<Vec<Finding>> {
        pipeline::on_every_core(handins, |handin| self.finding(handin).inspect(|_| tick()))
    }

    fn finding(&self, handin: &Handin) -> Result<Finding> {
        let (id, kata) = (&handin.person.id, self.grader.key.kata);
        let attempt = || -> Result<(Submission, Record, bool)> {
            let submission = handin.read(kata)?;
            let stamp = digest(
                [&self.setting, &submission.hash]
                    .into_iter()
                    .chain(submission.names.values())
                    .chain(&submission.notes),
            );
            let stored = std::fs::read(self.out.record(id))
                .ok()
                .and_then(|json| serde_json::from_slice::<Record>(&json).ok());
            match stored.filter(|record| record.format == FORMAT && record.stamp == stamp) {
                Some(record) => Ok((submission, record, false)),
                None => {
                    let grade = self.grader.grade(&submission, &self.options)?;
                    Ok((submission, Record { format: FORMAT, stamp, grade }, true))
                }
            }
        };
        let (submission, record, is_new) =
            match catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| Err(Error::bug())) {
                Ok(done) => done,
                Err(error) => {
                    self.out.forget(id, kata)?;
                    return Ok(match error {
                        Error::Usage(why) => Finding::Refused(why),
                        fault => Finding::Fault(fault.to_string()),
                    });
                }
            };
        if is_new {
            self.out.forget(id, kata)?;
        }
        for (name, document) in
            submission.documents.iter().filter(|(name, _)| !self.out.student(id, name).exists())
        {
            crate::files::write(&self.out.student(id, name), document.bytes(LARGEST_DOCUMENT)?)?;
        }
        self.out.write_result(id, &record.grade)?;
        // Last, so that a record means that the rest is there.
        if is_new {
            crate::files::write(&self.out.record(id), serde_json::to_vec(&record).unwrap_or_default())?;
        }
        Ok(Finding::Graded(Box::new(Graded {
            grade: record.grade,
            sources: submission.sources,
            passed_over: submission.passed_over,
            is_new,
        })))
    }
}
