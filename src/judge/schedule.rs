//! Judges several parts at a time. A helper that passes stands in for itself, so a part's result depends on its helpers'.
//!
//! Most helpers pass. So a part does not wait for them, but is judged at once on that guess, and again if it was wrong.

use super::threads;
use super::verdict::Judged;
use crate::course::Part;
use crate::error::{Error, Result};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

/// A guess that takes longer is given up, since a helper that never returns would hold it up too.
const LONGEST_GUESS: Duration = Duration::from_millis(100);

/// One judging of a part.
pub(super) struct Task<'a> {
    pub part: &'a Part,
    /// The helpers that stand in for themselves.
    pub passing_helpers: BTreeSet<String>,
    /// After this time it is cancelled.
    pub longest: Option<Duration>,
}

struct Job<'a> {
    part: &'a Part,
    /// It is locked while the part is judged, and then holds the result of a guess.
    guess: Mutex<Option<Judged<'a>>>,
    outcome: OnceLock<Result<Judged<'a>>>,
}

struct Schedule<'a, 'j> {
    jobs: &'j [Job<'a>],
    judge: &'j (dyn Fn(Task<'a>) -> Result<Judged<'a>> + Sync),
}

pub(super) fn judge_parts<'a>(
    parts: Vec<&'a Part>,
    workers: usize,
    judge: impl Fn(Task<'a>) -> Result<Judged<'a>> + Sync,
) -> Result<Vec<Judged<'a>>> {
    let new_job = |part| Job { part, guess: Mutex::default(), outcome: OnceLock::new() };
    let jobs: Vec<Job> = parts.into_iter().map(new_job).collect();
    let schedule = Schedule { jobs: &jobs, judge: &judge };
    let mut helpers_first = Vec::from_iter(&jobs);
    // A part uses all that its helpers use, so this puts it after them.
    helpers_first.sort_by_key(|job| job.part.helpers.len());
    let to_start = if workers > 1 { &jobs[..] } else { &[] };
    let (started, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        while let Some(job) = to_start.get(started.fetch_add(1, Relaxed)) {
            schedule.start(job);
        }
        while let Some(job) = helpers_first.get(finished.fetch_add(1, Relaxed)) {
            schedule.finish(job);
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..workers.min(jobs.len()) {
            // If no thread can be started, this one does all the work.
            let _ = threads::spawn(scope, work);
        }
        work();
    });
    jobs.into_iter().map(|job| job.outcome.into_inner().ok_or_else(Error::bug)?).collect()
}

impl<'a> Schedule<'a, '_> {
    /// Judges the part now: for good if its helpers have been judged, and else on a guess.
    fn start(&self, job: &Job<'a>) {
        let Ok(mut guess) = job.guess.try_lock() else { return };
        if job.outcome.get().is_some() {
            return;
        }
        if self.helpers(job).all(|helper| helper.outcome.get().is_some()) {
            job.outcome.get_or_init(|| self.judge(job, self.passing_helpers(job), None));
            return;
        }
        *guess = self.judge(job, self.passing_helpers(job), Some(LONGEST_GUESS)).ok();
    }

    /// Waits for the part's helpers, and then keeps the guess or judges the part again.
    fn finish(&self, job: &Job<'a>) {
        for helper in self.helpers(job) {
            helper.outcome.wait();
        }
        let passing = self.passing_helpers(job);
        let mut guess = job.guess.lock().unwrap_or_else(PoisonError::into_inner);
        job.outcome.get_or_init(|| match guess.take() {
            Some(guess) if guess.passing_helpers == passing => Ok(guess),
            _ => self.judge(job, passing, None),
        });
    }

    /// Other workers wait for the outcome, so even a panic must give one.
    fn judge(
        &self,
        job: &Job<'a>,
        passing_helpers: BTreeSet<String>,
        longest: Option<Duration>,
    ) -> Result<Judged<'a>> {
        let task = Task { part: job.part, passing_helpers, longest };
        catch_unwind(AssertUnwindSafe(|| (self.judge)(task))).unwrap_or_else(|_| Err(Error::bug()))
    }

    fn helpers(&self, job: &Job<'a>) -> impl Iterator<Item = &Job<'a>> {
        self.jobs.iter().filter(|other| job.part.uses(&other.part.id))
    }

    /// The helpers that may stand in for themselves, with those that have not been judged yet.
    fn passing_helpers(&self, job: &Job<'a>) -> BTreeSet<String> {
        let passes = |helper: &&Job| match helper.outcome.get() {
            Some(Ok(judged)) => judged.can_stand_in,
            Some(Err(_)) => false,
            None => true,
        };
        self.helpers(job).filter(passes).map(|helper| helper.part.id.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc::channel;

    /// For each time that a part is judged, whether its slow helper stands in for itself.
    fn judgings<'a>(kata: &'a crate::course::Kata, helper_passes: bool) -> Vec<bool> {
        let (helper, user) = ("generate_numbers", "generate_numbers_super");
        let parts = kata.parts.iter().filter(|part| [helper, user].contains(&part.id.as_str()));
        let (has_started, start) = channel();
        let (start, judgings) = (Mutex::new(start), Mutex::new(Vec::new()));
        let judge = |task: Task<'a>| {
            if task.part.id == helper {
                let started = start.lock().unwrap().recv_timeout(Duration::from_secs(60));
                started.expect("the other part starts while its helper is judged");
            } else {
                judgings.lock().unwrap().push(task.passing_helpers.contains(helper));
                has_started.send(()).unwrap();
            }
            Ok(Judged {
                part: task.part,
                passing_helpers: task.passing_helpers,
                verdicts: Vec::new(),
                can_stand_in: helper_passes,
                notes: Default::default(),
                broken_bodies: Default::default(),
            })
        };
        judge_parts(parts.collect(), 2, judge).unwrap();
        judgings.into_inner().unwrap()
    }

    #[test]
    fn a_right_guess_is_kept_and_a_wrong_one_is_judged_again() {
        let kata = crate::course::Course::shipped().kata("lotto").unwrap();
        assert_eq!(judgings(&kata, true), [true]);
        assert_eq!(judgings(&kata, false), [true, false]);
    }
}
