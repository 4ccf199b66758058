//! Builds and grades an exercise under settings that are not final yet, and finds limits under which the reference
//! passes with plenty to spare.

use super::cargo_toml;
use super::exercise::Exercise;
use super::kata_toml::{Grouping, OtherCheck, Settings, Test};
use crate::build::package::{self, Listing};
use crate::compiler::Builder;
use crate::course::check::ProgramRun;
use crate::course::package::{CARGO_TOML, ORIGINAL};
use crate::course::{Course, Kata, Limits, MANIFEST, Symptom};
use crate::error::{Error, Result};
use crate::files::{Files, under};
use crate::judge::program::run_once;
use crate::judge::{Options, Reach, symptom_of_stop};
use crate::pipeline::{Graded, Grader};
use crate::read::Submission;
use crate::result::{CheckGrade, CheckStatus};
use crate::sandbox::Stop;
use crate::syntax::Sources;
use crate::syntax::outline::Item;
use ra_ap_syntax::SyntaxNode;
use std::collections::BTreeMap;

/// The checks that do not pass, by their ids.
pub(super) type Failures = BTreeMap<String, Failed>;

pub(super) struct Failed {
    pub reason: String,
    pub symptom: Option<Symptom>,
    /// It reaches a `todo!()`.
    pub is_unfinished: bool,
}

/// The student's items that one test reaches.
pub(super) struct Reached {
    /// Where the test is, in the skeleton.
    pub file: String,
    /// Those that it names itself.
    pub named: Vec<Item>,
    pub all: Vec<Item>,
    /// The test itself, and the kata's helpers that it leads to.
    pub test_code: Vec<SyntaxNode>,
}

/// Whose code is tried.
#[derive(Clone, Copy)]
pub(super) enum Code {
    Skeleton,
    /// The skeleton stands in for it, if there is none.
    Reference,
}

pub(super) struct Trial<'a> {
    pub builder: &'a Builder,
    pub id: &'a str,
    pub exercise: &'a Exercise,
}

impl Trial<'_> {
    /// The kata's files, by their paths in the course.
    pub fn files(&self, settings: &Settings) -> Files {
        let id = self.id;
        let mut manifest = self.exercise.cargo_toml.clone();
        for feature in &settings.features {
            cargo_toml::turn_on(&mut manifest, feature);
        }
        let mut files = under(&format!("skeleton/{id}"), self.exercise.skeleton.clone());
        files.insert(format!("skeleton/{id}/{CARGO_TOML}"), manifest.to_string().into_bytes());
        files.extend(under(&format!("solutions/{id}"), self.exercise.solution.clone()));
        files.insert(format!("checks/{id}/{MANIFEST}"), settings.text().into_bytes());
        files
    }

    /// Loads the kata just as it will be loaded from the course.
    pub fn kata(&self, settings: &Settings) -> Result<Kata> {
        Course::of(self.files(settings)).kata(self.id)
    }

    /// A kata for when only the package counts, with these features, and not the checks.
    pub fn kata_of_package(&self, settings: &Settings) -> Result<Kata> {
        self.kata(&settings.with_only(OtherCheck::Compiles))
    }

    /// All the tests that the package has with these features.
    pub fn list(&self, settings: &Settings, code: Code) -> Result<Listing> {
        let kata = self.kata_of_package(settings)?;
        package::list_tests(self.builder, &kata, &sources(&kata, code))
    }

    /// What each test reaches in the reference, by its id.
    pub fn reached(&self, settings: &Settings) -> Result<BTreeMap<String, Reached>> {
        let tests = settings.tests.iter().map(|test| Test::public(test.id.clone())).collect();
        let kata = self.kata(&Settings { tests, ..settings.with_only(OtherCheck::Compiles) })?;
        let submission = Submission::of(sources(&kata, Code::Reference));
        let built = Grader::new(self.builder, &kata).build(&submission, &Options::default())?;
        let package = built.package.as_ref().ok_or_else(Error::bug)?;
        let reach = Reach::new(&submission, &built);
        let mut all = BTreeMap::new();
        for part in &kata.parts {
            for check in &part.checks {
                let Some(test) = package.tests.iter().find(|test| test.id == check.id) else { continue };
                let file = package.submission.name_of(&test.file).trim_end_matches(ORIGINAL).to_owned();
                all.insert(
                    check.id.clone(),
                    Reached {
                        file,
                        named: reach.named_by(check),
                        all: reach.items(part, check),
                        test_code: reach.test_code(part, check),
                    },
                );
            }
        }
        Ok(all)
    }

    /// What the reference's program prints, with no arguments and no input.
    pub fn output(&self, settings: &Settings) -> Result<String> {
        let kata = self.kata(&settings.with_only(OtherCheck::Runs))?;
        let grader = Grader::new(self.builder, &kata);
        let built = grader.build(&Submission::of(sources(&kata, Code::Reference)), &Options::default())?;
        let program =
            built.package.as_ref().and_then(|package| package.program.as_ref()).ok_or_else(Error::bug)?;
        Ok(run_once(program, &grader.key.programs()?.permissions, &ProgramRun::default())?.output)
    }

    /// Whether the reference is rid of some of the skeleton's warnings.
    pub fn fixes_warnings(&self, settings: &Settings) -> Result<bool> {
        let kata = self.kata(&settings.with_only(OtherCheck::Clippy))?;
        Ok(!Grader::new(self.builder, &kata).fixed_warnings()?.is_empty())
    }

    pub fn has_a_task(&self, settings: &Settings) -> Result<bool> {
        match Grader::new(self.builder, &self.kata(settings)?).require_a_task() {
            Err(Error::Usage(_)) => Ok(false),
            other => other.map(|()| true),
        }
    }

    pub fn failures(&self, settings: &Settings, code: Code) -> Result<Failures> {
        let mut settings = settings.clone();
        // A hidden test would need a second build, and gives the same result.
        for test in &mut settings.tests {
            test.hidden = false;
        }
        settings.runs.iter_mut().for_each(|run| run.hidden = false);
        self.failures_with_hiding(&settings, code)
    }

    /// The same, but a public test gets only what students get.
    pub fn failures_with_hiding(&self, settings: &Settings, code: Code) -> Result<Failures> {
        // A part in which one test does not compile has no symptoms for any.
        self.failures_in_parts(&Settings { grouping: Grouping::EachAlone, ..settings.clone() }, code)
    }

    /// The same, but a part's tests share a process, as they will in the kata.
    pub fn failures_in_parts(&self, settings: &Settings, code: Code) -> Result<Failures> {
        let kata = self.kata(settings)?;
        let submission = Submission::of(sources(&kata, code));
        let Graded { grade, symptoms, unfinished } =
            Grader::new(self.builder, &kata).run_checks(&submission, &Options::default())?;
        let mut failures = Failures::new();
        for part in &grade.parts {
            for check in part.checks.iter().filter(|check| check.status != CheckStatus::Pass) {
                let symptom = symptoms.get(&part.id).and_then(|of_part| of_part.get(&check.id)).cloned();
                failures.insert(
                    check.id.clone(),
                    Failed { reason: reason(check), symptom, is_unfinished: unfinished.contains(&check.id) },
                );
            }
        }
        Ok(failures)
    }
}

pub(super) fn sources(kata: &Kata, code: Code) -> Sources {
    match code {
        Code::Skeleton => kata.skeleton.clone(),
        Code::Reference => kata.reference.clone().unwrap_or_else(|| kata.skeleton.clone()),
    }
}

/// Why a check failed, in one line.
fn reason(check: &CheckGrade) -> String {
    let Some(failure) = &check.failure else { return check.message.replace('\n', " ") };
    match failure.remarks.first() {
        Some(remark) => format!("{} {}", failure.reason, remark.summary().replace('\n', " ")),
        None => failure.reason.clone(),
    }
}

/// A student's code may use this many times what the reference is allowed in a trial.
const MARGIN: u32 = 4;

/// The values that each limit may get.
const MILLISECONDS: [u32; 4] = [2000, 10_000, 30_000, 120_000];
const MEMORY_MEGABYTES: [u32; 3] = [256, 1024, 4096];
/// The seconds and the megabytes that the compiler may get.
const COMPILE_LIMITS: [(u32, u32); 4] = [(6, 512), (30, 2048), (120, 4096), (480, 8192)];

/// The limits of an exercise whose reference needs little, or that has none.
pub(super) fn lowest_limits() -> Limits {
    Limits { call_milliseconds: MILLISECONDS[0], memory_megabytes: MEMORY_MEGABYTES[0], ..Limits::default() }
}

/// Raises the compiler's limits until the reference needs only a share of them.
pub(super) fn fit_compile_limits(trial: &Trial, settings: &mut Settings) -> Result<()> {
    for (compile_seconds, compile_megabytes) in COMPILE_LIMITS {
        settings.limits = Limits { compile_seconds, compile_megabytes, ..settings.limits };
        // The compiler takes much of the memory for any code.
        let limits = Limits {
            compile_seconds: compile_seconds.div_ceil(MARGIN),
            compile_megabytes: compile_megabytes / 2,
            ..settings.limits
        };
        let kata = trial.kata_of_package(&Settings { limits, ..settings.clone() })?;
        if !package::meets_compile_limit(trial.builder, &kata, &sources(&kata, Code::Reference))? {
            break;
        }
    }
    Ok(())
}

/// Raises the limits as far as the reference needs. Returns the checks that it fails under any limits.
pub(super) fn fit_limits(trial: &Trial, settings: &mut Settings) -> Result<Failures> {
    let mut failures = with_margin(trial, settings, settings.limits)?;
    let mut limits = settings.limits;
    while let Some(higher) = raised(limits, &failures) {
        limits = higher;
        let mut failing = settings.clone();
        failing.tests.retain(|test| failures.contains_key(&test.id));
        let remaining = with_margin(trial, &failing, limits)?;
        // A test that never ends is no reason for a higher limit.
        if remaining.len() < failures.len() {
            settings.limits = limits;
        }
        failures = remaining;
    }
    Ok(failures)
}

/// The next step of a limit that a test has reached. `None` if no test has reached one that can still rise.
fn raised(limits: Limits, failures: &Failures) -> Option<Limits> {
    let next = |stop: Stop, now: u32, values: &[u32]| {
        let symptom = Some(symptom_of_stop(stop));
        let is_reached = failures.values().any(|failed| failed.symptom == symptom);
        values.iter().copied().find(|value| is_reached && *value > now)
    };
    if let Some(memory_megabytes) = next(Stop::Memory, limits.memory_megabytes, &MEMORY_MEGABYTES) {
        return Some(Limits { memory_megabytes, ..limits });
    }
    // A test that meets the time limit while it prints counts as a flood.
    let more_time = |stop| next(stop, limits.call_milliseconds, &MILLISECONDS);
    let call_milliseconds =
        more_time(Stop::Endless).or(more_time(Stop::Flood)).or(more_time(Stop::Blocked))?;
    let part_seconds = limits.part_seconds.max(call_milliseconds / 1000);
    Some(Limits { call_milliseconds, part_seconds, ..limits })
}

/// What the reference fails with only a share of these limits.
fn with_margin(trial: &Trial, settings: &Settings, limits: Limits) -> Result<Failures> {
    let share = Limits {
        call_milliseconds: limits.call_milliseconds / MARGIN,
        memory_megabytes: limits.memory_megabytes / MARGIN,
        ..limits
    };
    trial.failures(&Settings { limits: share, ..settings.clone() }, Code::Reference)
}
