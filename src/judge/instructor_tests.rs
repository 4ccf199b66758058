//! Runs one of the instructor's `#[test]` functions, and says why it failed.

use super::package::PackageJudge;
use super::signs::Sign;
use super::stops;
use super::verdict::Verdict;
use crate::build::BuiltTest;
use crate::error::Result;
use crate::result::Failure;
use crate::sandbox::{Console, Probe, ProbeBinary, Stop};
use crate::text::shortened;
use crate::wire::{Halt, ToValue};
use std::hash::{BuildHasher, RandomState};

const LONGEST_VALUE: usize = 1000;

impl PackageJudge<'_> {
    /// `passed_in` is the process in which the test before this one passed. Starting a process takes longer than most
    /// tests, so it is used again, as cargo does. But a test fails only in a fresh one, so that none can spoil another.
    pub(super) fn test(&self, id: &str, passed_in: &mut Option<Probe>) -> Result<Verdict> {
        let Some(test) = self.built.tests.iter().find(|test| test.id == id) else {
            return Ok(self.missing(id));
        };
        if let Some(probe) = passed_in
            && probe.program().executable == test.executable
        {
            let stop = self.run(test, probe, &mut Console::default())?;
            if stop.is_none() {
                return Ok(Verdict::PASSED);
            }
        }
        *passed_in = None;
        let binary = ProbeBinary { executable: test.executable.clone(), ..self.binary.clone() };
        let mut probe = Probe::new(binary, self.seed, self.permissions.clone());
        let mut console = Console::new(&[], LONGEST_VALUE);
        if let Some(stop) = self.run(test, &mut probe, &mut console)? {
            return Ok(self.failed(stop, &console));
        }
        // A thread may outlive its test.
        if !self.permissions.threads {
            *passed_in = Some(probe);
        }
        Ok(Verdict::PASSED)
    }

    /// Why the test did not pass. `None` if it did.
    fn run(&self, test: &BuiltTest, probe: &mut Probe, console: &mut Console) -> Result<Option<Stop>> {
        // The runtime answers with this number once the test has passed. Code that prints an answer can't know it.
        let secret = RandomState::new().hash_one(&test.id).to_value();
        Ok(match probe.call(test.number, vec![secret.clone()], self.seed, console)? {
            Ok(answer) if answer == secret => None,
            Ok(_) => Some(Stop::Garbled),
            Err(stop) => Some(stop),
        })
    }

    fn failed(&self, stop: Stop, console: &Console) -> Verdict {
        let mut failure = stops::failure(&stop, self.kata, Some(self.code));
        if let Stop::Halted(Halt::Panicked { message, file, .. }) = &stop
            && self.built.kata_files.contains(file)
            && stops::broken_body(&stop).is_none()
        {
            describe_assertion(&mut failure, message);
        }
        // What threads print, and how far a slow test got, differs from run to run.
        if !stop.is_slow() && !self.permissions.threads && console.activity() > 0 {
            failure.printed = Some(shortened(&console.printed(), LONGEST_VALUE));
        }
        let sign = Sign::Stopped { stop: stop.clone(), transcript: String::new() };
        Verdict::failed(failure, sign.symptom(), Some(stop))
    }

    /// A test that was taken out whole, as happens to all those that one macro call makes.
    fn missing(&self, id: &str) -> Verdict {
        let rejected = self.code.draft.rejected.iter();
        let items: Vec<_> = rejected.filter(|rejected| !rejected.unit.is_body()).collect();
        let failure = if items.is_empty() {
            Failure::new(format!("The test `{id}` was not found.")).helped(
                "If it is inside a module of the skeleton, keep that module. Otherwise, tell your instructor.",
            )
        } else {
            stops::does_not_compile(self.code.draft, items)
        };
        Verdict::failed(failure, Sign::DoesNotCompile.symptom(), None)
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
