//! Adds to each failure the compiler's warnings about the code that failed.

use crate::build::Built;
use crate::course::Kata;
use crate::error::Error;
use crate::error::Result;
use crate::judge::tested_code::CodeFinder;
use crate::read::Submission;
use crate::result::{PartGrade, Remark, Standing};

const MOST_FOR_A_FAILURE: usize = 6;

/// A hidden check gets none, since the choice of warnings would tell which code it runs.
pub(super) fn add(
    parts: &mut [PartGrade],
    kata: &Kata,
    submission: &Submission,
    built: &Built,
) -> Result<()> {
    if built.warnings.is_empty() {
        return Ok(());
    }
    let finder = CodeFinder::new(submission, built);
    for part in parts.iter_mut().filter(|part| part.standing == Standing::Fails) {
        let planned = kata.part(&part.id).ok_or_else(Error::bug)?;
        let lines = part.checks.iter_mut().filter(|line| !line.rule);
        for (line, check) in lines.zip(&planned.checks) {
            let Some(failure) = &mut line.failure else { continue };
            if line.hidden {
                continue;
            }
            let code = finder.tested_by(check, planned);
            let is_in_code = |warning: &&Remark| warning.place.as_ref().is_some_and(|it| code.contains(it));
            failure
                .remarks
                .extend(built.warnings.iter().filter(is_in_code).take(MOST_FOR_A_FAILURE).cloned());
        }
    }
    Ok(())
}
