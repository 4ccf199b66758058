//! Runs the real `cargo test` on an instructor's own code, outside the sandbox, and reads each test's result.

use super::builder::Builder;
use super::cache::BuildDir;
use super::cargo;
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files, slashed};
use crate::sandbox::platform;
use cargo_metadata::Metadata;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// A run that has printed nothing for this long is stopped. Its test then has no result.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(5);

/// One test, as cargo has it.
pub(crate) struct CargoTest {
    /// The root file of its crate. `None` for a doc test.
    pub root: Option<String>,
    /// Its path in that crate. A doc test's is like `src/lib.rs - half (line 7)`.
    pub name: String,
    pub result: TestResult,
    /// The arguments with which `cargo test` runs its crate.
    target: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TestResult {
    Passed,
    Failed,
    /// It was skipped, or the run ended before it.
    Unknown,
}

/// A folder in which cargo tests versions of one package, so that its other crates are built once.
pub(crate) struct CargoTests<'a> {
    builder: &'a Builder,
    scratch: TempDir,
    target: OnceLock<BuildDir>,
}

impl<'a> CargoTests<'a> {
    pub fn new(builder: &'a Builder) -> Result<CargoTests<'a>> {
        let scratch = builder.cache.private_scratch()?;
        Ok(CargoTests { builder, scratch, target: OnceLock::new() })
    }

    fn folder(&self) -> PathBuf {
        self.scratch.path().join("package")
    }

    /// All the tests of a package with these files, the ignored ones too. A crate that does not compile has none.
    ///
    /// `may_run` says which of them are run.
    pub fn run(&self, package: &Files, may_run: &dyn Fn(&CargoTest) -> bool) -> Result<Vec<CargoTest>> {
        self.write(package)?;
        let metadata = self.builder.fetch(&self.folder())?;
        if self.target.get().is_none() {
            let _ = self.target.set(self.builder.target_for("test", &metadata, package)?);
            // Cargo tells what has changed by the times of the files, and another run may have built since.
            self.write(package)?;
        }
        let mut all = Vec::new();
        for (root, target) in targets(&metadata)? {
            // Another crate's macro could make tests of anything.
            if metadata.packages.len() == 1 && !may_have_tests(root.as_deref(), package) {
                continue;
            }
            let mut tests = self.list(root, target)?;
            let skipped = tests.iter().filter(|test| !may_run(test));
            let options: Vec<&str> = skipped.flat_map(|test| ["--skip", test.filter()]).collect();
            if options.len() < 2 * tests.len() {
                let printed = self.printed_by(&tests[0], &options)?;
                for test in &mut tests {
                    test.result = result_in(&printed, &test.name);
                }
            }
            // Rustdoc lists the examples that are marked `ignore`, which are no tests.
            all.extend(tests.into_iter().filter(|it| it.root.is_some() || it.result != TestResult::Unknown));
        }
        Ok(all)
    }

    /// The result of one test of the latest [run](Self::run), when no other is run before it.
    pub fn run_alone(&self, test: &CargoTest) -> Result<TestResult> {
        if test.root.is_none() {
            return Ok(test.result);
        }
        let has_passed = result_in(&self.printed_by(test, &[&test.name])?, &test.name) == TestResult::Passed;
        Ok(if has_passed { TestResult::Passed } else { TestResult::Failed })
    }

    fn write(&self, package: &Files) -> Result<()> {
        let folder = self.folder();
        for old in folder.read_dir().into_iter().flatten().flatten() {
            std::fs::remove_file(old.path())
                .or_else(|_| std::fs::remove_dir_all(old.path()))
                .writing(&folder)?;
        }
        let mut package = package.clone();
        // The cache may lie inside someone's workspace.
        if let Some(manifest) = package.get_mut("Cargo.toml")
            && toml::from_slice::<toml::Table>(manifest).is_ok_and(|it| !it.contains_key("workspace"))
        {
            manifest.extend(b"\n[workspace]\n");
        }
        files::write_all(&folder, &package)
    }

    fn command(&self, target: &[String]) -> Command {
        let folder = self.folder();
        let mut cargo = cargo::command(&self.builder.toolchain, &folder, "test");
        cargo.args(["--offline", "--quiet"]).args(target).arg("--");
        if let Some(built) = self.target.get() {
            cargo.env("CARGO_TARGET_DIR", built.path()).env("CARGO_BUILD_BUILD_DIR", built.path());
        }
        // Neither changes a result, and both take time.
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_TEST_DEBUG", "false");
        cargo.env_remove("RUST_TEST_NOCAPTURE").env_remove("RUST_MIN_STACK");
        cargo
    }

    fn list(&self, root: Option<String>, target: Vec<String>) -> Result<Vec<CargoTest>> {
        let listed = cargo::run(self.command(&target).arg("--list")).unwrap_or_default();
        let names = listed.lines().filter_map(|line| line.strip_suffix(": test"));
        let test = |name: &str| CargoTest {
            root: root.clone(),
            name: name.to_owned(),
            result: TestResult::Unknown,
            target: target.clone(),
        };
        Ok(names.map(test).collect())
    }

    /// What a run of the test's crate prints, with these options.
    fn printed_by(&self, test: &CargoTest, options: &[&str]) -> Result<String> {
        let mut cargo = self.command(&test.target);
        cargo.args(["--format=pretty", "--color=never"]).args(options);
        if test.root.is_some() {
            cargo.args(["--exact", "--include-ignored", "--test-threads=1"]);
        }
        let log = self.scratch.path().join("log");
        run_while_it_prints(&mut cargo, &log).writing(&log)?;
        Ok(String::from_utf8_lossy(&std::fs::read(&log).reading_back(&log)?).into_owned())
    }
}

impl CargoTest {
    /// The file and the line that the name of a doc test has.
    pub fn place(&self) -> Option<(&str, usize)> {
        let line = self.name.rsplit_once("(line ")?.1.split(')').next()?.parse().ok()?;
        Some((self.name.split_once(" - ")?.0, line))
    }

    /// What singles it out after `--skip`. Rustdoc cuts its arguments at each space.
    fn filter(&self) -> &str {
        self.name.rsplit(' ').next().unwrap_or(&self.name)
    }
}

/// The root file of each crate that has tests, with the arguments that choose it.
fn targets(metadata: &Metadata) -> Result<Vec<(Option<String>, Vec<String>)>> {
    let mut targets = Vec::new();
    for target in &metadata.root_package().ok_or_else(Error::bug)?.targets {
        let root = target.src_path.strip_prefix(&metadata.workspace_root).ok();
        let arguments = match target {
            _ if !target.test => None,
            _ if target.is_test() => Some(vec!["--test".to_owned(), target.name.clone()]),
            _ if target.is_bin() => Some(vec!["--bin".to_owned(), target.name.clone()]),
            _ if target.is_example() || target.is_bench() => None,
            _ => Some(vec!["--lib".to_owned()]),
        };
        targets.extend(arguments.map(|it| (root.map(|root| slashed(root.as_std_path())), it)));
        if target.doctest {
            targets.push((None, vec!["--doc".to_owned()]));
        }
    }
    Ok(targets)
}

/// False for a crate that can't have a test, since no code has the words for one. `root` is `None` for the doc tests.
fn may_have_tests(root: Option<&str>, package: &Files) -> bool {
    let signs: &[&str] = match root {
        Some(root) if !root.starts_with("src/") => return true,
        Some(_) => &["test", "include", "path"],
        None => &["///", "//!", "/**", "/*!", "doc", "include", "path"],
    };
    let mut sources = package.iter().filter(|(name, _)| name.starts_with("src/"));
    sources.any(|(_, bytes)| signs.iter().any(|sign| String::from_utf8_lossy(bytes).contains(sign)))
}

fn run_while_it_prints(command: &mut Command, log: &Path) -> std::io::Result<()> {
    let mut child = platform::start_in_own_group(command, File::create(log)?)?;
    let (mut length, mut since) = (0, Instant::now());
    while child.try_wait()?.is_none() {
        std::thread::sleep(POLL);
        let now = log.metadata()?.len();
        if now != length {
            (length, since) = (now, Instant::now());
        }
        if since.elapsed() > PATIENCE {
            platform::kill_group(child.id());
            let _ = child.kill();
        }
    }
    Ok(())
}

/// A test's line is `test NAME ... ok`. What the test's own programs print may come before the last word, so that word
/// counts only if the next test or the summary follows.
fn result_in(printed: &str, name: &str) -> TestResult {
    let is_its_start = |line: &&str| {
        let rest = line.strip_prefix("test ").and_then(|rest| rest.strip_prefix(name));
        rest.is_some_and(|rest| rest.starts_with(" ... ") || rest.starts_with(" - "))
    };
    let is_next_step = |line: &str| {
        line == "failures:"
            || line.starts_with("test result: ")
            || (line.starts_with("test ") && line.contains(" ... "))
    };
    let lines: Vec<&str> =
        printed.lines().filter(|line| !line.is_empty()).skip_while(|line| !is_its_start(line)).collect();
    match lines.windows(2).find(|pair| is_next_step(pair[1])) {
        Some([last, _]) if last.contains(" ... ignored") => TestResult::Unknown,
        Some([last, _]) if last.ends_with("ok") => TestResult::Passed,
        Some([last, _]) if last.ends_with("FAILED") => TestResult::Failed,
        _ => TestResult::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_tests_program_prints_is_not_its_result() {
        let printed = "test a ... ok\nFAILED\ntest b ... FAILED\nAnnok\ntest c ... ignored, not ok\n\
                       test d ... thread overflowed\n 3: rust_panic_with_hook\n";
        let results = ["a", "b", "c", "d"].map(|name| result_in(printed, name));
        assert!(
            results == [TestResult::Failed, TestResult::Passed, TestResult::Unknown, TestResult::Unknown]
        );
        assert!(result_in("test a ... ok\n\ntest result: ok. 1 passed\n", "a") == TestResult::Passed);
    }
}
