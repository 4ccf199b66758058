//! Adds to each failure what helps to understand it: the call, the cause of a crash, what was printed, and the compiler's
//! warnings about its code. No score depends on them.

use super::{crashes, test_calls};
use crate::course::CheckId;
use crate::error::{Error, Result};
use crate::judge::{Judge, PartRun, Reach, Verdict};
use crate::result::{Failure, Remark, Standing};
use crate::sandbox::Stop;
use crate::score::Evidence;
use crate::syntax::Outline;
use crate::trace::{self, Rerun};
use std::cell::LazyCell;
use std::collections::BTreeMap;

const MOST_WARNINGS: usize = 6;
const NO_PRINTS: &str =
    "The grader could not collect all that your code prints. That does not change your points.";

/// The failures of which more is known after their code has run again.
#[derive(Default)]
pub(super) struct Explained {
    failures: BTreeMap<CheckId, Failure>,
    note: Option<String>,
}

/// Adds what the source alone tells, which takes no time.
pub(super) fn read_source(judge: &Judge, evidence: &mut Evidence) {
    let warnings = &judge.built.warnings;
    let finder = Reach::new(judge.submission, judge.built);
    let student = LazyCell::new(|| Outline::of(&judge.built.draft.repaired));
    for part in &mut evidence.parts {
        let has_warnings = !warnings.is_empty() && part.standing(judge) == Standing::Fails;
        let PartRun::Ran(judged) = &mut part.run else { continue };
        for (check, verdict) in &mut judged.verdicts {
            let Verdict::Failed(finding) = verdict else { continue };
            // The choice of warnings would tell which code a hidden check runs.
            if check.hidden {
                continue;
            }
            let code = LazyCell::new(|| finder.tested_by(check, part.part));
            if has_warnings {
                let is_in_code = |it: &&Remark| it.place.as_ref().is_some_and(|place| code.contains(place));
                finding.warnings = warnings.iter().filter(is_in_code).take(MOST_WARNINGS).cloned().collect();
            }
            finding.explained = match finding.stop {
                Some(Stop::Forbidden) => crashes::forbidden_line(judge, finding, &code),
                Some(_) if judge.built.package.is_some() => test_calls::by_source(judge, finding, &student),
                _ => None,
            };
        }
    }
}

/// Runs the failing code again, in builds of its own where that is needed.
pub(super) fn run_again(judge: &Judge, evidence: &Evidence) -> Result<Explained> {
    let mut explained = Explained::default();
    match explained.fill(judge, evidence) {
        Ok(()) => {}
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(_) => explained.note = Some(NO_PRINTS.to_owned()),
    }
    Ok(explained)
}

impl Explained {
    fn fill(&mut self, judge: &Judge, evidence: &Evidence) -> Result<()> {
        let mut reruns = Vec::new();
        for judged in evidence.judged() {
            reruns.extend(judged.findings().filter_map(|(check, _)| Rerun::of(judge, judged, &check.id)));
        }
        self.failures.extend(test_calls::by_running(judge, &reruns)?);
        self.failures.extend(crashes::causes(judge, &reruns)?);
        for (rerun, printed) in trace::unseen_prints(judge, &reruns)? {
            self.failures.entry(rerun.id()).or_insert_with(|| rerun.finding.shown().clone()).printed =
                Some(printed);
        }
        Ok(())
    }

    pub(super) fn add_to(mut self, evidence: &mut Evidence) {
        evidence.notes.extend(self.note);
        for part in &mut evidence.parts {
            let PartRun::Ran(judged) = &mut part.run else { continue };
            for (check, verdict) in &mut judged.verdicts {
                if let Verdict::Failed(finding) = verdict
                    && let Some(failure) = self.failures.remove(&CheckId::of(part.part, check))
                {
                    finding.explained = Some(failure);
                }
            }
        }
    }
}
