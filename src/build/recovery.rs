//! The loop that builds as much of a draft as will compile: build, deal with the errors, and build again.

use super::isolate::{self, Attempt};
use super::{rejection, warnings};
use crate::compiler::generated::Generated;
use crate::compiler::{Breakdown, BuildDir, Diagnostic, Outcome, STUDENT_CPU};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::explain::explainer::Explainer;
use crate::explain::foreign_text;
use crate::read::Submission;
use crate::repair::compiler_repairs::Mend;
use crate::repair::draft::Draft;
use crate::result::Remark;
use std::path::Path;
use std::time::Duration;

/// Each round repairs or takes out at least one thing. Real work needs a few, so after this many a file goes whole.
const MOST_ROUNDS_FOR_A_FILE: usize = 30;
const MOST_ROUNDS: usize = 40;
const MOST_ERRORS_A_ROUND: usize = 100;
const TOO_MANY_ERRORS: &str = "the file has too many errors to tell which functions are sound";

pub(super) struct Recovery<'a> {
    pub kata: &'a Kata,
    pub submission: &'a Submission,
    pub folder: &'a Path,
    /// Builds a draft in `folder`, within that much CPU time.
    pub attempt: &'a dyn Fn(&Draft, Duration) -> Result<Attempt>,
}

impl Recovery<'_> {
    /// Changes the draft until it builds. Returns the compiler's warnings about the student's functions.
    pub fn run(&self, draft: &mut Draft) -> Result<Vec<Remark>> {
        for round in 0..=MOST_ROUNDS {
            if round == MOST_ROUNDS {
                isolate::require_sound_machine(self.attempt)?;
                draft.reject_all(self.submission, TOO_MANY_ERRORS);
            }
            let Attempt { code, outcome } = (self.attempt)(draft, STUDENT_CPU)?;
            let is_dealt_with = match outcome {
                Outcome::Built(found) => {
                    foreign_text::name_causes(draft, self.submission);
                    let explainer =
                        Explainer { kata: self.kata, submission: self.submission, draft, code: &code };
                    return Ok(warnings::of_student(&explainer, &found));
                }
                Outcome::Rejected(errors) if round >= MOST_ROUNDS_FOR_A_FILE => {
                    for error in errors {
                        draft.reject_file(self.submission, &error.blamed.file, TOO_MANY_ERRORS);
                    }
                    true
                }
                Outcome::Rejected(mut errors) => {
                    errors.truncate(MOST_ERRORS_A_ROUND);
                    self.repair_or_reject(draft, &code, &errors)
                }
                // The compiler's own cache may be the cause, so it goes before anyone is blamed.
                Outcome::Broke { cause, .. } => {
                    let had_cache = self.discard_incremental_cache();
                    had_cache && cause == Breakdown::NoProgram
                }
            };
            if !is_dealt_with {
                isolate::reject_culprits(draft, self.submission, self.attempt)?;
            }
        }
        Err(Error::Fault(
            "the compiler gives different results for the same code; run the check again".to_owned(),
        ))
    }

    /// False if nothing could be done about the errors.
    fn repair_or_reject(&self, draft: &mut Draft, code: &Generated, errors: &[Diagnostic]) -> bool {
        let mends = errors.iter().filter_map(|error| Mend::of(error, code, &draft.working)).collect();
        if draft.mend(self.kata, self.submission, mends) {
            return true;
        }
        rejection::reject(draft, self.kata, self.submission, code, errors)
    }

    /// False if there was none.
    fn discard_incremental_cache(&self) -> bool {
        std::fs::remove_dir_all(self.folder.join(BuildDir::INCREMENTAL)).is_ok()
    }
}
