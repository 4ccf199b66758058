//! Builds variants of a student's functions, and tries them on the checks that the code has failed.

use crate::build::{self, Built, Variant, Variants};
use crate::course::Part;
use crate::error::Result;
use crate::judge::examination::Examination;
use crate::judge::{Judge, Judged, Retry, StudentCode, Verdict};
use crate::read::Submission;
use crate::sandbox::{ChosenVariant, Permissions};
use crate::syntax::Body;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

/// How many passes of loops one call may make: in the first, small case, and in every other.
const MOST_STEPS_AT_FIRST: usize = 15_000;
const MOST_STEPS: usize = 300_000;

/// A part that has been run, with all that is needed to run it again.
pub(super) struct RanPart<'a> {
    pub plan: &'a Part,
    pub judged: &'a Judged,
    /// The helpers that stood in for themselves.
    pub sound: BTreeSet<String>,
}

impl<'a> RanPart<'a> {
    pub fn of(plan: &'a Part, all: &'a BTreeMap<&str, Judged>) -> Option<RanPart<'a>> {
        let is_sound =
            |id: &&String| all.get(id.as_str()).is_some_and(|helper| helper.behaviour.can_stand_in);
        let sound = plan.helper_names().iter().filter(is_sound).cloned().collect();
        Some(RanPart { plan, judged: all.get(plan.id.as_str())?, sound })
    }

    pub fn id(&self) -> &'a str {
        &self.plan.id
    }

    /// The case that each failed check shows.
    pub fn failed_cases(&self) -> impl Iterator<Item = Retry<'a>> + use<'a> {
        let judged = self.judged;
        let checks = self.plan.checks.iter().zip(judged.behaviour.findings());
        checks.filter(|(_, finding)| finding.is_some()).map(move |(plan, _)| Retry::failed_case(plan, judged))
    }
}

/// One build that has variants.
pub(super) struct Trials<'a> {
    examination: Examination<'a>,
    built: Built,
    /// The numbers of the variants that compile.
    pub kept: Vec<usize>,
    last_one_hung: Cell<bool>,
}

impl<'a> Trials<'a> {
    /// `counted` are the functions whose loops are limited. Each `worker` builds in a folder of its own.
    pub fn build<'b>(
        examination: Examination<'a>,
        worker: usize,
        variants: &'b [Variant<'b>],
        counted: impl IntoIterator<Item = &'b Body>,
    ) -> Result<Trials<'a>> {
        let Examination { key, submission, built, .. } = examination;
        // The home names the folder that the compiler keeps its work in, and the first build is still in that one.
        let home = submission.home.as_ref().map(|home| home.join(format!("variants-{worker}")));
        let submission = &Submission { home, ..submission.clone() };
        let variants = Variants::new(variants, counted);
        let built = build::build_variants(key.builder, key.kata, submission, built, &variants)?;
        Ok(Trials { examination, built, kept: variants.kept(), last_one_hung: Cell::new(false) })
    }

    /// Whether the last run had to be stopped by the clock.
    pub fn has_just_hung(&self) -> bool {
        self.last_one_hung.get()
    }

    /// The verdict of a variant on one small case.
    pub fn try_case(&self, variant: usize, part: &RanPart, case: Retry) -> Result<Verdict> {
        self.verdict(ChosenVariant { number: variant, most_steps: MOST_STEPS_AT_FIRST }, part, case)
    }

    pub fn try_check(&self, variant: usize, part: &RanPart, check: Retry) -> Result<Verdict> {
        self.verdict(ChosenVariant { number: variant, most_steps: MOST_STEPS }, part, check)
    }

    /// Whether a variant passes every check of the part.
    pub fn passes(&self, variant: usize, part: &RanPart) -> Result<bool> {
        if !self.kept.contains(&variant) {
            return Ok(false);
        }
        for check in Retry::all(part.plan, part.judged) {
            if !self.try_check(variant, part, check)?.is_pass() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn verdict(&self, variant: ChosenVariant, part: &RanPart, retry: Retry) -> Result<Verdict> {
        let verdict = self.examination.with_judge(|judge| {
            let permissions = &Permissions { variant: Some(variant), ..judge.permissions.clone() };
            let built = &self.built;
            let code = StudentCode::of(self.examination.submission, built);
            let judge = Judge { code, program: &built.program, built: Some(built), permissions, ..judge };
            judge.retry(part.plan, &part.sound, retry)
        })?;
        let stop = verdict.finding().and_then(|finding| finding.stop.as_ref());
        self.last_one_hung.set(stop.is_some_and(|stop| stop.is_slow()));
        Ok(verdict)
    }
}
