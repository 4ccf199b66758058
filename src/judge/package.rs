//! Judges a package's checks of compiling and of style.

use super::parts::Judge;
use super::signs::Sign;
use super::stops;
use super::verdict::{Finding, Verdict};
use crate::build::{BuiltPackage, Style};
use crate::course::Linter;
use crate::course::package::PROGRAM;
use crate::error::{Error, Result};
use crate::result::Failure;
use crate::syntax;
use crate::text::counted;

const MOST_WARNINGS_SHOWN: usize = 20;

impl Judge<'_> {
    pub(super) fn package(&self) -> Result<&BuiltPackage> {
        self.built.package.as_ref().ok_or_else(Error::bug)
    }

    pub(super) fn compiles(&self) -> Result<Verdict> {
        let package = self.package()?;
        let draft = &self.built.draft;
        let own: Vec<_> =
            draft.rejected.iter().filter(|it| !package.kata_files.contains(&it.unit.file)).collect();
        let failure = if !own.is_empty() {
            stops::does_not_compile(draft, own)
        } else if package.program.is_some() && !self.has_main() {
            Failure::new(format!("{PROGRAM} has no function `main`."))
        } else if let Some(failure) = self.deleted_code() {
            return Ok(Finding::new(failure, Sign::Deleted.symptom()).into());
        } else {
            return Ok(Verdict::PASSED);
        };
        Ok(Finding::new(failure, Sign::DoesNotCompile.symptom()).into())
    }

    pub(super) fn has_main(&self) -> bool {
        let text = self.built.draft.working.get(PROGRAM).map_or("", String::as_str);
        syntax::tokens(&syntax::parse(text)).any(|token| token.text() == "main")
    }

    /// Goes by what clippy or rustfmt said in the build.
    pub(super) fn lint(&self, linter: &Linter) -> Result<Verdict> {
        let linted = self.package()?.linted(linter).ok_or_else(Error::bug)?;
        if let Some(failure) = linted.is_the_task.then(|| self.deleted_code()).flatten() {
            return Ok(Finding::new(failure, Sign::Deleted.symptom()).into());
        }
        let mut failure = match (&linted.style, linter) {
            (Style::Warnings(warnings), _) if warnings.is_empty() => return Ok(Verdict::PASSED),
            (Style::Warnings(warnings), Linter::Clippy { .. }) => {
                Failure::new(format!("Clippy has {} about your code.", counted(warnings.len(), "warning")))
                    .helped("Change the code. An `#[allow(..)]` that you add does not count.")
            }
            (Style::Warnings(warnings), Linter::Rustfmt) => {
                Failure::new(format!("rustfmt would change {}.", counted(warnings.len(), "file")))
            }
            _ => Failure::new(linted.why_not_checked().unwrap_or_default()),
        };
        if let Style::Warnings(warnings) = &linted.style {
            failure.remarks = warnings.iter().take(MOST_WARNINGS_SHOWN).cloned().collect();
        }
        Ok(Finding::new(failure, Sign::Style.symptom()).into())
    }
}
