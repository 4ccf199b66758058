//! The one pipeline that every command calls: repair, build, apply the rules, run, judge and score.

use crate::build::{self, Built, TestFunction, Workshop};
use crate::course::{DEFAULT_SEED, Demand, Kata, KnownMistake, Part, Subject};
use crate::error::{Error, Result};
use crate::judge::{self, Blocker, Hearing, Judged, Key, Symptoms};
use crate::read::Submission;
use crate::result::{GRADER_VERSION, Grade};
use crate::score::{self, Evidence};
use crate::text::rounded;
use crate::{repair, rules};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{Scope, ScopedJoinHandle};

/// The parser recurses, so a thread that reads submissions needs this much stack.
pub const STACK_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub struct Options {
    /// The parts to grade; all, if empty.
    pub only: Vec<String>,
    pub seed: u64,
    /// How many parts are judged at a time. Each can hold some megabytes of answers.
    pub workers: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { only: Vec::new(), seed: DEFAULT_SEED, workers: 3 }
    }
}

pub struct Grader<'a> {
    pub key: Key<'a>,
}

/// A part that can be run, with the student's tests if it is made of them.
type Runnable<'a> = (&'a Part, Vec<TestFunction>);

impl<'a> Grader<'a> {
    pub fn new(workshop: &'a Workshop, kata: &'a Kata) -> Grader<'a> {
        Grader { key: Key::new(workshop, kata) }
    }

    pub fn grade(&self, submission: &Submission, options: &Options) -> Result<Grade> {
        Ok(self.examine(submission, &self.build(submission, options)?, options)?.0)
    }

    /// The first half of [`grade`](Self::grade). One build can be examined with many seeds.
    pub fn build(&self, submission: &Submission, options: &Options) -> Result<Built> {
        let kata = self.key.kata;
        let with_tests =
            kata.select(&options.only)?.iter().any(|part| matches!(part.subject, Subject::Tests { .. }));
        std::thread::scope(|scope| {
            let prepared = spawn(scope, || self.key.prepare(options.seed, options.workers))?;
            let built = build::build(
                self.key.workshop,
                kata,
                submission,
                repair::repair(kata, submission),
                with_tests,
            );
            let prepared = prepared.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            built.and_then(|built| prepared.map(|()| built))
        })
    }

    /// The grade, and how each part fails at the default seed.
    pub fn examine(
        &self,
        submission: &Submission,
        built: &Built,
        options: &Options,
    ) -> Result<(Grade, BTreeMap<String, Symptoms>)> {
        self.examine_with(submission, built, options, &|part| self.known_mistakes(part))
    }

    /// The part's known mistakes, with symptoms that can be compared with a student's.
    pub(crate) fn known_mistakes(&self, part: &Part) -> Result<Vec<KnownMistake>> {
        judge::known_mistakes(self.key.workshop, self.key.kata, &part.id, |sources| {
            let submission = Submission::of(sources);
            let options = Options { only: vec![part.id.clone()], workers: 1, ..Options::default() };
            let built = self.build(&submission, &options)?;
            let (_, mut symptoms) = self.examine_with(&submission, &built, &options, &|_| Ok(Vec::new()))?;
            Ok(symptoms.remove(&part.id).unwrap_or_default())
        })
    }

    fn examine_with(
        &self,
        submission: &Submission,
        built: &Built,
        options: &Options,
        known_mistakes: &dyn Fn(&Part) -> Result<Vec<KnownMistake>>,
    ) -> Result<(Grade, BTreeMap<String, Symptoms>)> {
        let kata = self.key.kata;
        let selected = kata.select(&options.only)?;
        let draft = &built.draft;

        let (mut blockers, mut runnable): (BTreeMap<&str, Blocker>, Vec<Runnable>) = Default::default();
        for part in kata.parts.iter().filter(|part| !part.is_manual()) {
            let tests = match &part.subject {
                Subject::Tests { of } => judge::tests_of(of, kata, &draft.working, &built.tests),
                _ => Vec::new(),
            };
            match judge::blocker(kata, part, submission, draft, &tests) {
                Some(blocker) => drop(blockers.insert(&part.id, blocker)),
                None => runnable.push((part, tests)),
            }
        }
        let hearing = Hearing { key: &self.key, submission, program: &built.program, seed: options.seed };
        let behaviours = judge_parts(hearing, built, &runnable, &selected, options.workers)?;
        // Mistakes are recorded at the default seed, so a failure at another is looked at again there.
        let failing: Vec<&Part> = selected
            .iter()
            .copied()
            .filter(|part| behaviours.get(&*part.id).is_some_and(|it| !it.behaviour.passes()))
            .collect();
        let at_default = match options.seed == DEFAULT_SEED || kata.mistakes.is_empty() {
            true => BTreeMap::new(),
            false => judge_parts(
                Hearing { seed: DEFAULT_SEED, ..hearing },
                built,
                &runnable,
                &failing,
                options.workers,
            )?,
        };

        let mut inspector = rules::Inspector::new(kata, submission, &draft.mended);
        if kata.rules.iter().any(|rule| matches!(rule.demand, Demand::Methods { .. })) {
            inspector.allow_own_methods(build::calls_to_own_methods(
                self.key.workshop,
                kata,
                &draft.working,
            )?);
        }
        let (mut parts, mut symptoms) = (Vec::new(), BTreeMap::new());
        for part in &selected {
            let evidence = match (behaviours.get(&*part.id), blockers.remove(&*part.id)) {
                (Some(_), _) if part.is_withheld() => Evidence::Withheld,
                (Some(judged), _) => Evidence::Ran {
                    behaviour: &judged.behaviour,
                    at_default_seed: &at_default.get(&*part.id).unwrap_or(judged).behaviour,
                    breaches: kata.rules_of(part).map(|rule| inspector.breach(part, rule)).collect(),
                    source: &draft.mended[kata.file_of(part)],
                },
                (None, Some(blocker)) => Evidence::Blocked(blocker),
                (None, None) => Evidence::Manual,
            };
            let seen = evidence.symptoms(kata, part);
            let known = if seen.is_empty() { Vec::new() } else { known_mistakes(part)? };
            let mistake = judge::recognise_among(&known, &part.id, &seen);
            parts.push(score::part(kata, part, submission, evidence, mistake));
            symptoms.insert(part.id.clone(), seen);
        }
        let ran: Vec<&Part> =
            selected.iter().copied().filter(|part| behaviours.contains_key(&*part.id)).collect();
        let mut grade = Grade {
            format: Grade::FORMAT,
            kata: kata.id.clone(),
            seed: options.seed,
            score: 0.0,
            max: rounded(parts.iter().filter(|part| !part.extra).map(|part| part.max).sum()),
            submission: submission.hash.clone(),
            revision: kata.revision(),
            grader: GRADER_VERSION.to_owned(),
            parts,
            deductions: draft.deductions(kata, submission, &ran),
            notes: [
                submission.notes.clone(),
                draft.notes.clone(),
                judge::left_out(kata, draft),
                ran.iter().flat_map(|part| behaviours[&*part.id].notes.clone()).collect(),
                score::withheld_note(&selected),
            ]
            .concat(),
        };
        grade.score =
            rounded((grade.parts.iter().map(|part| part.score).sum::<f64>() - grade.deducted()).max(0.0));
        Ok((grade, symptoms))
    }
}

/// One result for each item, in their order. Its threads have room to parse submissions.
pub fn on_every_core<T: Sync, U: Send>(
    items: &[T],
    each: impl Fn(&T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|why| Error::Fault(format!("can't start threads ({why}); free some memory")))?;
    pool.install(|| items.par_iter().with_max_len(1).map(each).collect())
}

/// Starts a thread with room to read deeply nested answers.
fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>> {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
    thread.map_err(|why| Error::Fault(format!("can't start a thread ({why}); free some memory")))
}

/// Judges the wanted parts, each after those that it uses: one that passes then stands in for itself.
fn judge_parts<'a>(
    hearing: Hearing,
    built: &Built,
    runnable: &[Runnable<'a>],
    wanted: &[&Part],
    workers: usize,
) -> Result<BTreeMap<&'a str, Judged>> {
    let is_needed =
        |part: &Part| wanted.iter().any(|other| other.id == part.id || other.uses.contains(&part.id));
    let needed = runnable.iter().filter(|(part, _)| is_needed(part));
    let mut queue: Vec<(&Runnable, OnceLock<Result<Judged>>)> =
        needed.map(|job| (job, OnceLock::new())).collect();
    queue.sort_by_key(|((part, _), _)| part.uses.len());
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(((part, tests), outcome)) = queue.get(next.fetch_add(1, Relaxed)) {
            let used = queue.iter().filter(|((other, _), _)| part.uses.contains(&other.id));
            let sound = used.filter(|(_, outcome)| {
                outcome.wait().as_ref().is_ok_and(|judged| judged.behaviour.can_stand_in)
            });
            let sound: BTreeSet<String> = sound.map(|((other, _), _)| other.id.clone()).collect();
            let is_tests = matches!(part.subject, Subject::Tests { .. });
            let hearing =
                Hearing { program: if is_tests { built.test_program() } else { &built.program }, ..hearing };
            // Other workers wait for this outcome, so even a panic must give one.
            let judged = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                hearing.judge_with_notes(part, &sound, tests)
            }));
            let _ = outcome.set(judged.unwrap_or_else(|_| Err(Error::bug())));
        }
    };
    std::thread::scope(|scope| {
        (1..workers.min(queue.len())).for_each(|_| drop(spawn(scope, work)));
        work();
    });
    queue
        .into_iter()
        .filter_map(|((part, _), outcome)| {
            Some(outcome.into_inner()?.map(|behaviour| (part.id.as_str(), behaviour)))
        })
        .collect()
}
