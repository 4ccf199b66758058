//! Runs and judges the instructor's `#[test]` functions of a package, as `cargo test` would.

use super::parts::Judge;
use super::signs::Sign;
use super::stops;
use super::verdict::{Finding, Verdict};
use crate::build::package::doc_tests::EXAMPLE_FAILED;
use crate::build::{BuiltTest, TestKind};
use crate::course::{Action, Part};
use crate::error::Result;
use crate::explain::assertion::Compared;
use crate::explain::differences;
use crate::result::{Failure, Remark};
use crate::sandbox::platform::source_name;
use crate::sandbox::{Console, Permissions, Probe, ProbeBinary, Stop};
use crate::text::{counted, shortened};
use crate::wire::{FromValue, Halt, ToValue, UNFINISHED};
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

const LONGEST_VALUE: usize = 1000;
const RUNS_WITH_THREADS: usize = 8;
/// Each run that has to be stopped takes seconds.
const MOST_SLOW_RUNS: usize = 2;
/// A test gets this long even when its part has no time left.
const SHORTEST_TIME: Duration = Duration::from_millis(50);

/// What a part's tests hand on, from one to the next.
#[derive(Default)]
pub(super) struct TestSeries {
    /// The process in which the latest tests have passed.
    process: Option<Probe>,
    /// The time of the tests that had to be stopped. It is counted and not measured, so it is the same in every run.
    lost_time: Duration,
    /// What each test gets, once the part's time is used up.
    shorter_time: Option<Duration>,
}

/// What a test that passes answers: the secret, and the message, file and line of any `todo!()` that it has reached.
type Answer = (u64, Option<(String, String, u32)>);

/// One run of a test.
struct Run {
    /// Why it did not pass.
    stop: Option<Stop>,
    console: Console,
    process: Probe,
}

impl Judge<'_> {
    /// Tests in two crates can have one id, and then both must pass.
    pub(super) fn test(&self, part: &Part, id: &str, series: &mut TestSeries) -> Result<Verdict> {
        let tests: Vec<&BuiltTest> = self.package()?.tests.iter().filter(|test| test.id == id).collect();
        if tests.is_empty() {
            return Ok(self.missing_test(id).into());
        }
        for test in tests {
            if let Some(failure) = self.weakened_test(test) {
                return Ok(Finding::new(failure, Sign::Deleted.symptom()).into());
            }
            let Some(mut finding) = self.one_test(test, series)? else { continue };
            if finding.is_slow() {
                self.count_lost_time(part, &mut finding, series);
            }
            return Ok(finding.into());
        }
        Ok(Verdict::PASSED)
    }

    /// Runs one of the build's tests in a process of its own.
    pub fn run_alone(&self, test: &BuiltTest) -> Result<Option<Finding>> {
        let run = self.run(test, self.process_for(test, None))?;
        run.stop.map(|stop| self.failed_test(stop, &run.console)).transpose()
    }

    /// Once stopped tests have used up the part's time, the others share as much again. So a right one still passes.
    fn count_lost_time(&self, part: &Part, finding: &mut Finding, series: &mut TestSeries) {
        let limits = self.kata.limits;
        let of_test = Duration::from_millis(limits.call_milliseconds.into());
        let of_part = Duration::from_secs(limits.part_seconds.into());
        if let Some(time) = series.shorter_time {
            finding.failure.help.push(format!(
                "This test got only {}, because earlier tests have used up the time of this part.",
                counted(time.as_millis() as f64 / 1000.0, "second")
            ));
            if finding.stop == Some(Stop::Endless) {
                finding.failure.reason = "Your code was still running, so it was stopped.".to_owned();
            }
            return;
        }
        series.lost_time += of_test;
        let tests = part.checks.iter().filter(|check| matches!(check.action, Action::Test)).count();
        let share = (of_part / tests.max(1) as u32).max(SHORTEST_TIME);
        if series.lost_time >= of_part && share < of_test {
            series.shorter_time = Some(share);
        }
    }

    /// How the test fails, if it does.
    fn one_test(&self, test: &BuiltTest, series: &mut TestSeries) -> Result<Option<Finding>> {
        if let TestKind::MustNotCompile { compiles } = test.kind {
            return Ok(self.wrongly_compiled(compiles));
        }
        let shared = series.process.take_if(|process| process.program().executable == test.executable);
        let Some(shared) = shared else {
            let (finding, process) = self.alone(test, series.shorter_time)?;
            if test.kind == TestKind::Function {
                series.process = process;
            }
            return Ok(finding);
        };
        let after_others = self.run(test, shared)?;
        // A thread or a program that is left over could answer in the test's place, so then it must pass alone too.
        let may_have_company = after_others.process.has_started_threads() || test.program.is_some();
        if after_others.stop.is_none() && !may_have_company {
            series.process = Some(after_others.process);
            return Ok(None);
        }
        let (finding, process) = self.alone(test, series.shorter_time)?;
        match after_others.stop {
            _ if finding.is_some() => return Ok(finding),
            None => series.process = Some(after_others.process),
            // The earlier tests count towards these limits of ours, and they must not cost this one its points.
            Some(stop) if stop.is_slow() => series.process = process,
            Some(stop) => {
                let mut finding = self.failed_test(stop, &Console::default())?;
                finding.is_race = after_others.process.has_started_threads();
                finding.failure = finding.failure.helped(
                    "This test passes alone, and fails after the tests before it. Does your code keep a value from \
                     one call to the next, in a `static` or a file?",
                );
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    /// Runs the test in a fresh process. Gives how it fails, or else that process.
    fn alone(
        &self,
        test: &BuiltTest,
        shorter_time: Option<Duration>,
    ) -> Result<(Option<Finding>, Option<Probe>)> {
        let first = self.run(test, self.process_for(test, shorter_time))?;
        // Only Linux tells whether a thread was started.
        let has_threads =
            first.process.has_started_threads() || (self.permissions.threads && !cfg!(target_os = "linux"));
        let finding = match first.stop {
            stop if has_threads => self.with_threads(test, stop, shorter_time)?,
            Some(stop) => Some(self.failed_test(stop, &first.console)?),
            None => None,
        };
        let process = finding.is_none().then_some(first.process);
        Ok((finding, process))
    }

    /// The system chooses the order of threads, so the test must pass in each of several fresh processes.
    fn with_threads(
        &self,
        test: &BuiltTest,
        first: Option<Stop>,
        shorter_time: Option<Duration>,
    ) -> Result<Option<Finding>> {
        let mut has_passed = first.is_none();
        let mut stops = Vec::from_iter(first);
        for _ in 1..RUNS_WITH_THREADS {
            let is_race = has_passed && !stops.is_empty();
            if is_race || stops.iter().filter(|stop| stop.is_slow()).count() == MOST_SLOW_RUNS {
                break;
            }
            match self.run(test, self.process_for(test, shorter_time))?.stop {
                Some(stop) => stops.push(stop),
                None => has_passed = true,
            }
        }
        let Some(stop) = stops.into_iter().next() else { return Ok(None) };
        // What threads print differs from run to run, so it is not shown.
        let mut finding = self.failed_test(stop, &Console::default())?;
        if has_passed {
            finding.is_race = true;
            finding.failure = finding.failure.helped(
                "This test passes in some runs and fails in others. Does your result depend on which thread is first?",
            );
        }
        Ok(Some(finding))
    }

    fn process_for(&self, test: &BuiltTest, shorter_time: Option<Duration>) -> Probe {
        let binary = ProbeBinary { executable: test.executable.clone(), ..self.program.clone() };
        let permissions =
            Permissions { program: test.program.clone(), shorter_time, ..self.permissions.for_tests() };
        Probe::new(binary, self.seed, permissions)
    }

    fn run(&self, test: &BuiltTest, mut process: Probe) -> Result<Run> {
        // The runtime answers with this number once the test has passed. Code that prints an answer can't know it.
        let secret = RandomState::new().hash_one(&test.id);
        let args = vec![secret.to_value(), test.stack_bytes().to_value()];
        let mut console = Console::new(&[], LONGEST_VALUE);
        let (mut stop, unfinished) =
            match process.call(test.number, args, self.seed, &mut console)?.map(Answer::from_value) {
                Ok(Some((answer, unfinished))) if answer == secret => (None, unfinished),
                Ok(_) => (Some(Stop::Garbled), None),
                Err(stop) => (Some(stop), None),
            };
        if let Some((message, file, line)) = unfinished
            && self.is_unwritten(&message, &source_name(&file))?
        {
            stop = Some(Stop::Halted(Halt::Panicked { message, file: source_name(&file), line }));
        }
        // The program's folder differs from run to run.
        if let (Some(Stop::Halted(Halt::Panicked { message, .. })), Some(folder)) =
            (&mut stop, test.program.as_ref().and_then(|program| program.parent()))
        {
            *message = message.replace(&*folder.to_string_lossy(), "target/debug");
        }
        Ok(Run { stop, console, process })
    }

    /// Whether a panic that a test expects or catches comes from code that the student has yet to write.
    fn is_unwritten(&self, message: &str, file: &str) -> Result<bool> {
        let name = if message.starts_with(UNFINISHED[0]) { "todo" } else { "unimplemented" };
        Ok(!self.package()?.kata_files.contains(file) && !self.kata.facts().allowed_stubs.contains(name))
    }

    /// The failure of an example that is marked `compile_fail`.
    fn wrongly_compiled(&self, compiles: bool) -> Option<Finding> {
        if compiles {
            let failure = Failure::new("This example must not compile, but with your code it does.").helped(
                "It shows a wrong use, which your types should prevent. Find the example that is marked \
                 `compile_fail`, and read the text around it.",
            );
            return Some(Finding::new(failure, Sign::Style.symptom()));
        }
        // An item that was taken out or deleted may be all that keeps the example from compiling.
        let draft = &self.built.draft;
        let mut items: Vec<_> = draft.rejected.iter().filter(|rejected| !rejected.unit.is_body()).collect();
        items.retain(|rejected| {
            !rejected.unit.is_test && self.submission.sources.contains_key(&rejected.unit.file)
        });
        if items.is_empty() {
            return self.missing_item().map(|failure| Finding::new(failure, Sign::DoesNotCompile.symptom()));
        }
        Some(Finding::new(stops::does_not_compile(draft, items), Sign::DoesNotCompile.symptom()))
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
    if message == EXAMPLE_FAILED {
        // Its place is in the lines that we put around the example.
        failure.remarks = vec![Remark::at(None, message)];
    }
    if let Some(compared) = Compared::in_panic(message)
        && let Some(remark) = failure.remarks.first_mut()
    {
        let [left, right] = differences::side_by_side(compared.left, compared.right);
        remark.message = shortened(compared.headline, LONGEST_VALUE);
        remark.label = format!("left:  {left}\nright: {right}");
    }
}
