//! Judges the checks of a package that call no driver.

use super::lints;
use super::program::ProgramJudge;
use super::signs::Sign;
use super::stops::{self, StudentCode};
use super::verdict::Verdict;
use super::wording::Wording;
use crate::build::BuiltPackage;
use crate::course::package::PROGRAM;
use crate::course::{Action, Check, Kata};
use crate::error::{Error, Result};
use crate::result::Failure;
use crate::sandbox::{Permissions, Probe, ProbeBinary};
use crate::syntax;

pub(super) struct PackageJudge<'a> {
    pub kata: &'a Kata,
    pub built: &'a BuiltPackage,
    pub code: StudentCode<'a>,
    /// The probe of the drivers. That of a test differs from it only in its executable.
    pub binary: &'a ProbeBinary,
    pub permissions: &'a Permissions,
    pub wording: Option<&'a Wording>,
    pub seed: u64,
}

impl PackageJudge<'_> {
    /// `test_process` is kept from one of a part's checks to the next.
    pub fn check(&self, check: &Check, test_process: &mut Option<Probe>) -> Result<Verdict> {
        let PackageJudge { kata, built, code, permissions, .. } = *self;
        match &check.action {
            Action::Test => self.test(&check.id, test_process),
            Action::Lint(linter) => Ok(lints::verdict(built.linted(linter).ok_or_else(Error::bug)?)),
            Action::Calls(_) | Action::StudentTests { .. } => Err(Error::bug()),
            Action::Compiles => Ok(self.compiles()),
            Action::Program(runs) => match &built.program {
                Some(program) if self.has_main() => {
                    ProgramJudge { kata, code, program, permissions, wording: self.wording }.judge(runs)
                }
                _ => Ok(self.compiles()),
            },
        }
    }

    fn compiles(&self) -> Verdict {
        let draft = self.code.draft;
        let own: Vec<_> =
            draft.rejected.iter().filter(|it| !self.built.kata_files.contains(&it.unit.file)).collect();
        let failure = if !own.is_empty() {
            stops::does_not_compile(draft, own)
        } else if self.built.program.is_some() && !self.has_main() {
            Failure::new(format!("{PROGRAM} has no function `main`."))
        } else {
            return Verdict::PASSED;
        };
        Verdict::failed(failure, Sign::DoesNotCompile.symptom(), None)
    }

    fn has_main(&self) -> bool {
        let text = self.code.draft.working.get(PROGRAM).map_or("", String::as_str);
        syntax::tokens(&syntax::parse(text)).any(|token| token.text() == "main")
    }
}
