//! Judges a package's checks of the instructor's `#[test]` functions, of compiling, and of style.

use super::parts::Judge;
use super::signs::Sign;
use super::stops;
use super::verdict::{Finding, Verdict};
use crate::build::{BuiltPackage, BuiltTest, Style};
use crate::course::Linter;
use crate::course::package::PROGRAM;
use crate::error::{Error, Result};
use crate::result::Failure;
use crate::sandbox::{Console, Permissions, Probe, ProbeBinary, Stop};
use crate::syntax;
use crate::text::{counted, shortened};
use crate::wire::{Halt, ToValue};
use std::hash::{BuildHasher, RandomState};

const LONGEST_VALUE: usize = 1000;
const MOST_WARNINGS_SHOWN: usize = 20;
const RUNS_WITH_THREADS: usize = 8;
/// Each run that has to be stopped takes seconds.
const MOST_SLOW_RUNS: usize = 2;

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

    /// Tests in two crates can have one id, and then both must pass.
    pub(super) fn test(&self, id: &str, passed_in: &mut Option<Probe>) -> Result<Verdict> {
        let mut verdict = None;
        for test in self.package()?.tests.iter().filter(|test| test.id == id) {
            if verdict.as_ref().is_none_or(Verdict::is_pass) {
                verdict = Some(self.one_test(test, passed_in)?);
            }
        }
        Ok(verdict.unwrap_or_else(|| self.missing_test(id).into()))
    }

    /// `passed_in` is the process in which the test before this one passed. Starting a process takes longer than most
    /// tests, so it is used again, as cargo does. But a test fails only in a fresh one, so that none can spoil another.
    fn one_test(&self, test: &BuiltTest, passed_in: &mut Option<Probe>) -> Result<Verdict> {
        if let Some(probe) = passed_in
            && probe.program().executable == test.executable
            && self.run_test(test, probe, &mut Console::default())?.is_none()
        {
            return Ok(Verdict::PASSED);
        }
        *passed_in = None;
        // The first run has no threads, so the sandbox tells whether the test starts one.
        let mut probe = self.probe_for(test, &self.permissions.for_test_without_threads());
        let mut console = Console::new(&[], LONGEST_VALUE);
        let Some(stop) = self.run_test(test, &mut probe, &mut console)? else {
            // Where there is no sandbox, a thread may outlive its test.
            if !self.permissions.threads {
                *passed_in = Some(probe);
            }
            return Ok(Verdict::PASSED);
        };
        if stop == Stop::Forbidden || (self.permissions.threads && !stop.is_slow()) {
            return self.test_with_threads(test);
        }
        Ok(self.failed_test(stop, &console)?.into())
    }

    /// The system chooses the order of threads, so the test must pass in each of several fresh processes.
    fn test_with_threads(&self, test: &BuiltTest) -> Result<Verdict> {
        let permissions = Permissions { threads: true, ..self.permissions.for_test_without_threads() };
        let mut stops: Vec<Stop> = Vec::new();
        let mut has_passed = false;
        for _ in 0..RUNS_WITH_THREADS {
            match self.run_test(test, &mut self.probe_for(test, &permissions), &mut Console::default())? {
                Some(stop) => stops.push(stop),
                None => has_passed = true,
            }
            let is_race = has_passed && !stops.is_empty();
            if is_race || stops.iter().filter(|stop| stop.is_slow()).count() == MOST_SLOW_RUNS {
                break;
            }
        }
        let Some(stop) = stops.into_iter().next() else { return Ok(Verdict::PASSED) };
        // What threads print differs from run to run, so it is not shown.
        let mut finding = self.failed_test(stop, &Console::default())?;
        if has_passed {
            finding.is_race = true;
            finding.failure = finding.failure.helped(
                "This test passes in some runs and fails in others. Does your result depend on which thread is first?",
            );
        }
        Ok(finding.into())
    }

    fn probe_for(&self, test: &BuiltTest, permissions: &Permissions) -> Probe {
        let binary = ProbeBinary { executable: test.executable.clone(), ..self.program.clone() };
        Probe::new(binary, self.seed, permissions.clone())
    }

    /// Why the test did not pass. `None` if it did.
    fn run_test(&self, test: &BuiltTest, probe: &mut Probe, console: &mut Console) -> Result<Option<Stop>> {
        // The runtime answers with this number once the test has passed. Code that prints an answer can't know it.
        let secret = RandomState::new().hash_one(&test.id).to_value();
        Ok(match probe.call(test.number, vec![secret.clone()], self.seed, console)? {
            Ok(answer) if answer == secret => None,
            Ok(_) => Some(Stop::Garbled),
            Err(stop) => Some(stop),
        })
    }

    fn failed_test(&self, stop: Stop, console: &Console) -> Result<Finding> {
        let mut failure = stops::failure(&stop, self.kata, Some(self.code()));
        if let Stop::Halted(Halt::Panicked { message, file, .. }) = &stop
            && self.package()?.kata_files.contains(file)
            && stops::broken_body(&stop).is_none()
        {
            describe_assertion(&mut failure, message);
        }
        // How far a slow test got differs from run to run.
        if !stop.is_slow() && console.activity() > 0 {
            failure.printed = Some(shortened(&console.printed(), LONGEST_VALUE));
        }
        Ok(Finding::stopped(failure, stop))
    }

    /// A test that was taken out whole, as happens to all those that one macro call makes.
    fn missing_test(&self, id: &str) -> Finding {
        let draft = &self.built.draft;
        let items: Vec<_> = draft.rejected.iter().filter(|rejected| !rejected.unit.is_body()).collect();
        let failure = if items.is_empty() {
            Failure::new(format!("The test `{id}` was not found.")).helped(
                "If it is inside a module of the skeleton, keep that module. Otherwise, tell your instructor.",
            )
        } else {
            stops::does_not_compile(draft, items)
        };
        Finding::new(failure, Sign::DoesNotCompile.symptom())
    }
}

/// Rewords a panic in the test's own code. The two values of an `assert_eq!` each get a line.
fn describe_assertion(failure: &mut Failure, message: &str) {
    failure.reason = "The test fails.".to_owned();
    failure.help.clear();
    let Some((headline, values)) = message.split_once("\n  left: ") else { return };
    let Some((left, right)) = values.split_once("\n right: ") else { return };
    if let Some(remark) = failure.remarks.first_mut() {
        remark.message = shortened(headline, LONGEST_VALUE);
        remark.label =
            format!("left:  {}\nright: {}", shortened(left, LONGEST_VALUE), shortened(right, LONGEST_VALUE));
    }
}
