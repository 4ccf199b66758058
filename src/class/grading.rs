//! Grades each hand-in, unless the results folder has its result already.

use super::download::handin::{Graded, Handin, HandinResult, HandinResults};
use super::identical::{SharedGrade, work_key};
use super::store::own_files::{RECORDS, not_ours};
use crate::error::{Error, Result};
use crate::judge::{self, Options};
use crate::pipeline::Grader;
use crate::read::Submission;
use crate::result::{Grade, Hold};
use crate::text::{counted, digest};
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
    /// The higher score that an earlier version of the grader gave the same work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    before_upgrade: Option<f64>,
}

impl Record {
    /// Holds a score that has fallen, though the work and the kata are the same.
    fn compare_with(&mut self, old: &Record) {
        let (then, now) = (&old.grade, &self.grade);
        let ids = |grade: &Grade| Vec::from_iter(grade.parts.iter().map(|part| part.id.clone()));
        // Another version may have another digest of the same kata.
        let is_same_kata =
            ids(then) == ids(now) && (then.revision == now.revision || then.grader != now.grader);
        let score = old.before_upgrade.unwrap_or(then.score);
        if is_same_kata && then.submission == now.submission && then.seed == now.seed && now.score < score {
            self.before_upgrade = Some(score);
            self.grade.holds.push(Hold::Upgrade);
            self.grade
                .doubts
                .push(format!("before the upgrade, the same work had {}", counted(score, "point")));
        }
    }
}

fn path_of_record(results: &Path, id: &str) -> PathBuf {
    results.join(RECORDS).join(format!("{id}.json"))
}

fn stored_record(results: &Path, id: &str) -> Option<Record> {
    let json = std::fs::read(path_of_record(results, id)).ok()?;
    serde_json::from_slice(&json).ok().filter(|record: &Record| record.format == FORMAT)
}

pub(super) fn stored_grade(results: &Path, id: &str) -> Option<Grade> {
    stored_record(results, id).map(|record| record.grade)
}

/// What reading a hand-in shows.
enum FirstLook {
    Done(HandinResult),
    ToGrade { work_key: String },
}

/// Turns a panic of the grader into a fault, so that the rest of the class is still graded.
fn without_panic<T, E: Into<HandinResult>>(work: impl FnOnce() -> std::result::Result<T, E>) -> OrNoGrade<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.map_err(Into::into),
        Err(_) => Err(Error::bug().into()),
    }
}

/// A value, or the result of a hand-in that gets no grade.
type OrNoGrade<T> = std::result::Result<T, HandinResult>;

fn graded(submission: Submission, record: Record, is_new: bool) -> HandinResult {
    HandinResult::Graded(Box::new(Graded {
        grade: record.grade,
        sources: submission.sources,
        write_ups: submission.documents.into_iter().map(|(name, it)| (name, it.digest)).collect(),
        write_up_problems: submission.write_up_problems,
        doubts: submission.doubts,
        is_new,
    }))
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
        grader.require_a_task()?;
        Ok(ClassGrader { grader, options: Options { workers: 1, ..options }, out, setting })
    }

    /// A result for each hand-in. Only a results folder that can't be written stops the run.
    ///
    /// Identical hand-ins are graded once. They are found in a first pass, which keeps only a digest of each.
    pub fn grade_all(&self, handins: &[Handin], tick: &(dyn Fn() + Sync)) -> Result<HandinResults> {
        let first_looks = judge::on_every_core(handins, |handin| {
            let look = self.first_look(handin);
            if let FirstLook::Done(_) = look {
                tick();
            }
            Ok((handin.clone(), look))
        })?;
        let mut results = HandinResults::new();
        let mut by_work = BTreeMap::<String, Vec<Handin>>::new();
        for (handin, look) in first_looks {
            match look {
                FirstLook::Done(result) => {
                    results.insert(handin.person.id, result);
                }
                FirstLook::ToGrade { work_key } => by_work.entry(work_key).or_default().push(handin),
            }
        }
        let mut batches: Vec<Vec<Handin>> = by_work.into_values().collect();
        batches.sort_by_key(|batch| batch[0].person.id.clone());
        let graded = judge::on_every_core(&batches, |batch| self.grade_identical(batch, tick))?;
        results.extend(graded.into_iter().flatten());
        Ok(results)
    }

    /// Finishes a hand-in that needs no grading: one that has its result already, or can't be read.
    fn first_look(&self, handin: &Handin) -> FirstLook {
        let submission = match without_panic(|| handin.read(self.grader.key.kata)) {
            Ok(submission) => submission,
            Err(no_grade) => return FirstLook::Done(no_grade),
        };
        match self.current_record(&handin.person.id, &submission) {
            Some(record) => FirstLook::Done(graded(submission, record, false)),
            None => FirstLook::ToGrade { work_key: work_key(&submission) },
        }
    }

    /// Stores each new grade, so that no later run has to give it again.
    fn grade_identical(&self, handins: &[Handin], tick: &(dyn Fn() + Sync)) -> Result<HandinResults> {
        let mut shared = SharedGrade::default();
        let mut results = HandinResults::new();
        for handin in handins {
            let result = match self.grade(handin, &mut shared) {
                Ok((submission, record)) => {
                    self.store(&handin.person.id, &record)?;
                    graded(submission, record, true)
                }
                Err(no_grade) => no_grade,
            };
            results.insert(handin.person.id.clone(), result);
            tick();
        }
        Ok(results)
    }

    fn grade(&self, handin: &Handin, shared: &mut SharedGrade) -> OrNoGrade<(Submission, Record)> {
        let kata = self.grader.key.kata;
        let submission = without_panic(|| handin.read(kata))?;
        let grade = without_panic(|| {
            shared.for_student(kata, &submission, |work| self.grader.grade(work, &self.options))
        })?;
        let mut record =
            Record { format: FORMAT, stamp: self.stamp(&submission), grade, before_upgrade: None };
        if let Some(old) = stored_record(self.out, &handin.person.id) {
            record.compare_with(&old);
        }
        Ok((submission, record))
    }

    fn stamp(&self, submission: &Submission) -> String {
        let mut pieces = vec![&self.setting, &submission.hash];
        pieces.extend(submission.names.values());
        pieces.extend(&submission.notes);
        digest(pieces)
    }

    /// The student's stored grade, if it is of this submission, kata and grader.
    fn current_record(&self, id: &str, submission: &Submission) -> Option<Record> {
        stored_record(self.out, id).filter(|record| record.stamp == self.stamp(submission))
    }

    fn store(&self, id: &str, record: &Record) -> Result<()> {
        let path = path_of_record(self.out, id);
        // A loss of power can leave a record empty.
        if std::fs::read(&path).is_ok_and(|old| !old.is_empty() && !old.starts_with(START_OF_RECORD)) {
            return Err(not_ours(&path));
        }
        crate::files::write(&path, serde_json::to_vec(record).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::AtPath;
    use crate::read::{Entry, Upload, submission_in};

    #[test]
    fn only_the_read_stage_can_refuse_a_handin() {
        let kata = crate::course::Course::shipped().kata("lotto").unwrap();
        let gone = Path::new("no/such/lotto.rs");
        let read = |entries| without_panic(|| submission_in(&Upload::of("s1", entries), &kata));
        assert!(matches!(read(Vec::new()), Err(HandinResult::Refused(_))));
        assert!(matches!(
            read(vec![Entry::on_disk("lotto.rs".to_owned(), gone)]),
            Err(HandinResult::Fault(_))
        ));
        assert!(matches!(without_panic(|| std::fs::read(gone).reading(gone)), Err(HandinResult::Fault(_))));
    }
}
