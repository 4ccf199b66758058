//! Adds to each failure what its call printed, and the compiler's warnings about its code. No score depends on them.

use crate::error::{Error, Result};
use crate::judge::{Judge, PartRun, Reach, Verdict};
use crate::result::{Remark, Standing};
use crate::score::Evidence;
use crate::trace::{self, UnseenPrints};

const MOST_WARNINGS: usize = 6;
const NO_PRINTS: &str =
    "The grader could not collect all that your code prints. That does not change your points.";

pub(super) fn explain(judge: &Judge, evidence: &mut Evidence) -> Result<()> {
    let mut prints = match trace::unseen_prints(judge, &Vec::from_iter(evidence.judged())) {
        Ok(prints) => prints,
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(_) => {
            evidence.notes.push(NO_PRINTS.to_owned());
            UnseenPrints::new()
        }
    };
    let warnings = &judge.built.warnings;
    let finder = Reach::new(judge.submission, judge.built);
    for part in &mut evidence.parts {
        let has_warnings = !warnings.is_empty() && part.standing(judge) == Standing::Fails;
        let PartRun::Ran(judged) = &mut part.run else { continue };
        for (check, verdict) in &mut judged.verdicts {
            let Verdict::Failed(finding) = verdict else { continue };
            if let Some(printed) = prints.remove(&(part.part.id.clone(), check.id.clone())) {
                finding.failure.printed = Some(printed);
            }
            // The choice of warnings would tell which code a hidden check runs.
            if has_warnings && !check.hidden {
                let code = finder.tested_by(check, part.part);
                let is_in_code = |it: &&Remark| it.place.as_ref().is_some_and(|place| code.contains(place));
                finding.warnings = warnings.iter().filter(is_in_code).take(MOST_WARNINGS).cloned().collect();
            }
        }
    }
    Ok(())
}
