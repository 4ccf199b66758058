//! Judges several parts at a time, each after the parts that it uses. One that passes then stands in for itself.

use super::threads;
use crate::course::Part;
use crate::error::{Error, Result};
use crate::judging::Judged;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct Job<'a> {
    part: &'a Part,
    outcome: OnceLock<Result<Judged>>,
}

/// `judge` is given a part, and the names of its helpers that may stand in for themselves.
pub(super) fn judge_parts(
    parts: Vec<&Part>,
    workers: usize,
    judge: impl Fn(&Part, &BTreeSet<String>) -> Result<Judged> + Sync,
) -> Result<BTreeMap<&str, Judged>> {
    let mut jobs: Vec<Job> = parts.into_iter().map(|part| Job { part, outcome: OnceLock::new() }).collect();
    // A part uses all that its helpers use, so this puts it after them.
    jobs.sort_by_key(|job| job.part.uses.len());
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(job) = jobs.get(next.fetch_add(1, Relaxed)) {
            let sound = wait_for_sound_helpers(job.part, &jobs);
            // Other workers wait for this outcome, so even a panic must give one.
            let outcome = catch_unwind(AssertUnwindSafe(|| judge(job.part, &sound)));
            let _ = job.outcome.set(outcome.unwrap_or_else(|_| Err(Error::bug())));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..workers.min(jobs.len()) {
            // If no thread can be started, this one does all the work.
            let _ = threads::spawn(scope, work);
        }
        work();
    });
    let mut judged = BTreeMap::new();
    for job in jobs {
        judged.insert(job.part.id.as_str(), job.outcome.into_inner().ok_or_else(Error::bug)??);
    }
    Ok(judged)
}

fn wait_for_sound_helpers(part: &Part, jobs: &[Job]) -> BTreeSet<String> {
    let helpers = jobs.iter().filter(|job| part.uses.contains(&job.part.id));
    let sound =
        helpers.filter(|job| job.outcome.wait().as_ref().is_ok_and(|judged| judged.behaviour.can_stand_in));
    sound.map(|job| job.part.id.clone()).collect()
}
