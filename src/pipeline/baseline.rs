//! What the skeleton does with the checks. It is found out when first needed, and kept in the cache.

use super::grader::{Grader, checks_and_rules};
use crate::course::{Action, Check, CheckId, FixedWarnings, MANIFEST, Subject};
use crate::error::{AtPath, Error, Result};
use crate::judge::{Finding, Judge, Options};
use crate::read::Submission;
use crate::rules::lints;
use crate::score::{self, Evidence};
use crate::syntax;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::OnceLock;

const CACHED: &str = "found.json";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Baseline {
    passes: BTreeSet<CheckId>,
    /// The errors that the compiler offers a fix for. To fix them is the task.
    pub errors: BTreeSet<(String, String)>,
    /// Whether it fails some check that only a right solution passes.
    has_task: bool,
}

impl Grader<'_> {
    /// The checks that the skeleton passes. None, if they can make no difference: right work needs no second build.
    pub(super) fn free_passes(
        &self,
        judge: &Judge,
        evidence: &Evidence,
        options: &Options,
    ) -> Result<BTreeSet<CheckId>> {
        let kata = judge.kata;
        let has_starting_code = |part: &crate::course::Part| {
            let Some(file) = kata.starting_code().get(&part.file) else { return false };
            let function = syntax::function(&syntax::parse(file), &part.id);
            part.subject != Subject::Function || function.is_some_and(|function| !syntax::is_stub(&function))
        };
        if !evidence.judged().any(|judged| has_starting_code(judged.part)) {
            return Ok(BTreeSet::new());
        }
        let mut required = evidence.parts.iter().filter(|it| !it.part.is_manual() && !it.part.extra);
        let passes_all = options.only.is_empty()
            && required.all(|it| it.judged().is_some())
            && evidence.judged().all(|judged| judged.passes());
        if passes_all && score::adds_work(kata, &judge.built.draft.repaired) {
            return Ok(BTreeSet::new());
        }
        Ok(self.baseline()?.passes.clone())
    }

    /// Refuses a package that would give wrong work the same grade as right work.
    pub(crate) fn require_a_task(&self) -> Result<()> {
        let kata = self.key.kata;
        let is_judged_elsewhere =
            kata.parts.iter().any(|part| part.is_manual() || part.withheld_weight > 0.0);
        if kata.package().is_none() || is_judged_elsewhere || self.baseline()?.has_task {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "no check of {} can tell right work from wrong; add a test that the skeleton fails, or a \
             [[part.check.run]] with the `output` that the program must print, to {}",
            kata.id,
            kata.path("checks", MANIFEST)
        )))
    }

    pub(super) fn baseline(&self) -> Result<&Baseline> {
        self.kept("baseline", &self.baseline, || {
            let (options, skeleton) =
                (Options::default(), Submission::of(self.key.kata.starting_code().clone()));
            let built = self.build(&skeleton, &options)?;
            let judge = Judge::new(&self.key, &skeleton, &built, &options)?;
            let evidence = checks_and_rules(&judge, &options)?;
            let errors = built.draft.offers.iter().map(|offer| offer.error.clone()).collect();
            let mut baseline = Baseline { errors, ..Baseline::default() };
            baseline.has_task = evidence.parts.iter().any(|it| !it.part.is_manual() && it.judged().is_none());
            for judged in evidence.judged() {
                for (check, verdict) in &judged.verdicts {
                    match verdict.finding() {
                        Some(finding) => baseline.has_task |= self.is_task(check, finding)?,
                        None => {
                            baseline.passes.extend(verdict.is_pass().then(|| CheckId::of(judged.part, check)))
                        }
                    }
                }
            }
            Ok(baseline)
        })
    }

    /// Whether a student must do the work to be rid of this failure. Any code at all replaces a `todo!()`.
    fn is_task(&self, check: &Check, finding: &Finding) -> Result<bool> {
        Ok(match check.action {
            Action::Lint(_) => !self.fixed_warnings()?.is_empty(),
            _ => check.tests_behaviour() || !finding.reached_todo(),
        })
    }

    /// The skeleton's warnings that a student is to fix.
    pub(crate) fn fixed_warnings(&self) -> Result<&FixedWarnings> {
        let kata = self.key.kata;
        if lints::clippy_flags(kata).is_none() {
            return Ok(self.fixed_warnings.get_or_init(FixedWarnings::new));
        }
        if kata.reference.is_none() {
            return Ok(&kata.facts().fixed_warnings);
        }
        self.kept("warnings", &self.fixed_warnings, || lints::fixed_warnings(self.key.builder, kata))
    }

    fn kept<'c, T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        cell: &'c OnceLock<T>,
        find: impl FnOnce() -> Result<T>,
    ) -> Result<&'c T> {
        if let Some(known) = cell.get() {
            return Ok(known);
        }
        let entry = self.key.builder.cache.private_entry(&self.key.entry_name(kind, ""), |entry| {
            std::fs::write(entry.join(CACHED), serde_json::to_vec(&find()?).writing(entry)?).writing(entry)
        })?;
        let json = std::fs::read(entry.join(CACHED)).reading_back(&entry)?;
        let found = serde_json::from_slice(&json).reading_back(&entry)?;
        Ok(cell.get_or_init(|| found))
    }
}
