//! Builds variants of a student's functions, and tries them on the checks that the code has failed.
//!
//! A build that meets one of the compiler's limits is halved until it does not, so one bad variant costs no other.
//! The halves are the same on every machine. With cores to spare, the first two are built side by side from the start.

use super::wanted::{Case, Ran, Wanted};
use crate::build::{self, Built, Variant, Variants};
use crate::calls::{Recorded, Witness};
use crate::error::{Error, Result};
use crate::judge::{Finding, Judge, Verdict, Wording, threads};
use crate::read::Submission;
use crate::sandbox::{ChosenVariant, Permissions};
use crate::syntax::Body;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;
use std::sync::Arc;

/// How many passes of loops one call may make: in the first, small case, and in every other.
const MOST_STEPS_AT_FIRST: usize = 15_000;
const MOST_STEPS: usize = 300_000;
/// Fewer variants than this are not worth a second core.
const FEWEST_FOR_TWO_BUILDS: usize = 13;
/// That is enough to single out one bad variant among 256.
const MOST_BUILDS_FOR_A_HALF: usize = 17;

/// The builds of some variants, which are known by their numbers in that list.
pub(super) struct Trials<'a> {
    judge: &'a Judge<'a>,
    builds: Arc<Builds>,
    last_one_hung: Cell<bool>,
}

#[derive(Default)]
struct Builds {
    all: Vec<Build>,
    is_cut_short: bool,
}

struct Build {
    built: Built,
    /// The number of its first variant.
    first: usize,
    /// The numbers of its variants that compile.
    kept: Vec<usize>,
    has_met_a_limit: bool,
}

/// The generated calls for one [`Trials`]. They are read and built only once an edit has passed the checks.
pub(super) struct Witnesses<'r> {
    recorded: &'r OnceCell<Recorded>,
    /// By the first variant of the build, and the edited function.
    built: BTreeMap<(usize, String), Option<Witness<'r>>>,
}

impl<'r> Witnesses<'r> {
    pub fn new(recorded: &'r OnceCell<Recorded>) -> Witnesses<'r> {
        Witnesses { recorded, built: BTreeMap::new() }
    }
}

/// What is to be built.
struct Order<'a> {
    judge: &'a Judge<'a>,
    variants: &'a [Variant<'a>],
    /// The functions whose loops are limited.
    counted: &'a [&'a Body],
    /// The ids of the checks that may be run.
    checks: &'a BTreeSet<String>,
}

impl Order<'_> {
    fn build_all(&self) -> Result<Builds> {
        let count = self.variants.len();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if self.judge.workers.min(cores) < 2 || count < FEWEST_FOR_TWO_BUILDS {
            let whole = self.build(0..count, Some("variants-0"))?;
            if !whole.has_met_a_limit || count == 1 {
                return Ok(Builds { all: vec![whole], is_cut_short: false });
            }
        }
        let (mut builds, second) = threads::both(
            || self.build_half(0..count / 2, "variants-0"),
            || self.build_half(count / 2..count, "variants-1"),
        )?;
        builds.all.extend(second.all);
        builds.is_cut_short |= second.is_cut_short;
        Ok(builds)
    }

    fn build_half(&self, half: Range<usize>, folder: &str) -> Result<Builds> {
        let mut all = Vec::new();
        let mut waiting = vec![half];
        while all.len() < MOST_BUILDS_FOR_A_HALF
            && let Some(numbers) = waiting.pop()
        {
            let build = self.build(numbers.clone(), all.is_empty().then_some(folder))?;
            if build.has_met_a_limit && numbers.len() > 1 {
                let middle = numbers.start.midpoint(numbers.end);
                waiting.extend([middle..numbers.end, numbers.start..middle]);
            }
            all.push(build);
        }
        Ok(Builds { all, is_cut_short: !waiting.is_empty() })
    }

    /// With a `folder`, the compiler keeps its work there for the student's next check.
    fn build(&self, numbers: Range<usize>, folder: Option<&str>) -> Result<Build> {
        let Judge { key, submission, built, .. } = *self.judge;
        let home = submission.home.as_ref().zip(folder).map(|(home, folder)| home.join(folder));
        let submission = &Submission { home, ..submission.clone() };
        let first = numbers.start;
        let mut variants = Variants::new(&self.variants[numbers], self.counted.iter().copied());
        variants.checks = Some(self.checks);
        let built = build::build_variants(key.inputs(submission), built, &variants)?;
        let kept = variants.kept().iter().map(|number| first + number).collect();
        Ok(Build { built, first, kept, has_met_a_limit: variants.has_met_a_limit() })
    }
}

impl<'a> Trials<'a> {
    /// The variants are of the bodies that are `wanted`, and are for its checks.
    pub fn build(judge: &'a Judge<'a>, variants: &[Variant], wanted: &[Wanted]) -> Result<Trials<'a>> {
        let counted = &Vec::from_iter(wanted.iter().flat_map(|wanted| &wanted.bodies));
        let all = wanted.iter().flat_map(|it| it.failing.iter().chain(&it.passing).chain(&it.also_failing));
        let checks = &all.map(|ran| ran.check.id.clone()).collect();
        let builds = Order { judge, variants, counted, checks }.build_all()?;
        Ok(Trials { judge, builds: Arc::new(builds), last_one_hung: Cell::new(false) })
    }

    /// How many items to give to [`side_by_side`](Self::side_by_side).
    pub fn width(&self) -> usize {
        self.judge.workers.clamp(1, 2)
    }

    /// Runs `each` on one or two items. With each result comes whether its last run had to be stopped by the clock.
    pub fn side_by_side<T: Sync, R: Send>(
        &self,
        items: &[T],
        each: impl Fn(&Trials, &T) -> Result<R> + Sync,
    ) -> Result<Vec<(R, bool)>> {
        let Trials { judge, builds, .. } = self;
        let run = |item| {
            let trials = Trials { judge, builds: builds.clone(), last_one_hung: Cell::new(false) };
            Ok((each(&trials, item)?, trials.has_just_hung()))
        };
        match items {
            [first, second] => Ok(<[_; 2]>::from(threads::both(|| run(first), || run(second))?).into()),
            _ => items.iter().map(run).collect(),
        }
    }

    /// Whether so many builds met a limit that some variants were never built.
    pub fn is_cut_short(&self) -> bool {
        self.builds.is_cut_short
    }

    pub fn compiles(&self, variant: usize) -> bool {
        self.builds.all.iter().any(|build| build.kept.contains(&variant))
    }

    /// Whether the last run had to be stopped by the clock.
    pub fn has_just_hung(&self) -> bool {
        self.last_one_hung.get()
    }

    /// The verdict on one case. With no `variant`, the code runs as it is.
    pub fn try_case(&self, variant: Option<usize>, case: Case, wording: Option<&Wording>) -> Result<Verdict> {
        let most_steps = if case.number.is_some() { MOST_STEPS_AT_FIRST } else { MOST_STEPS };
        self.verdict(variant, most_steps, case, wording)
    }

    pub fn try_check(&self, variant: usize, ran: Ran, wording: Option<&Wording>) -> Result<Verdict> {
        self.verdict(Some(variant), MOST_STEPS, ran.case_of(None), wording)
    }

    pub fn passes<'r>(
        &self,
        variant: usize,
        checks: impl IntoIterator<Item = Ran<'r>>,
        wording: Option<&Wording>,
    ) -> Result<bool> {
        for ran in checks {
            if !self.try_check(variant, ran, wording)?.is_pass() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the variant breaks a generated call that was right. It then only hides a bug that is elsewhere.
    pub fn does_harm<'r>(&self, variant: usize, of: &Body, witnesses: &mut Witnesses<'r>) -> Result<bool> {
        let build = self.build_with(Some(variant))?;
        let witness = match witnesses.built.entry((build.first, of.name.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let recorded = match witnesses.recorded.get() {
                    Some(recorded) => recorded,
                    None => {
                        let recorded = Recorded::of(self.judge.key)?;
                        witnesses.recorded.get_or_init(|| recorded)
                    }
                };
                place.insert(recorded.witness(self.judge, &build.built, &of.name)?)
            }
        };
        let [before, after] =
            [None, Some(variant)].map(|variant| self.permissions(build, variant, MOST_STEPS));
        witness.as_ref().map_or(Ok(false), |witness| witness.sees_harm(before, after))
    }

    fn build_with(&self, variant: Option<usize>) -> Result<&Build> {
        let has_it = |build: &&Build| variant.is_none_or(|number| build.kept.contains(&number));
        self.builds.all.iter().find(has_it).ok_or_else(Error::bug)
    }

    fn permissions(&self, build: &Build, variant: Option<usize>, most_steps: usize) -> Permissions {
        let number = variant.map_or(usize::MAX, |number| number - build.first);
        Permissions { variant: Some(ChosenVariant { number, most_steps }), ..self.judge.permissions.clone() }
    }

    fn verdict(
        &self,
        variant: Option<usize>,
        most_steps: usize,
        case: Case,
        wording: Option<&Wording>,
    ) -> Result<Verdict> {
        let build = self.build_with(variant)?;
        let permissions = self.permissions(build, variant, most_steps);
        let judge = Judge { wording, ..self.judge.with_build(&build.built, permissions) };
        let verdict = judge.rerun(case.of.judged, case.of.check, case.number)?;
        self.last_one_hung.set(verdict.finding().is_some_and(Finding::is_slow));
        Ok(verdict)
    }
}
