//! The grade of a submission, of its parts and of their checks.

use super::failure::{Chart, Failure, Place, RemarkKind};
use crate::text::rounded;
use serde::{Deserialize, Serialize};

/// The version that a grade records.
pub const GRADER_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The result of grading one submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// The version of this format.
    pub format: u32,
    /// The kata's id.
    pub kata: String,
    /// The seed that the random cases came from.
    pub seed: u64,
    /// The points earned: with extra credit, and less the deductions.
    pub score: f64,
    /// The most points: with manual parts, and without extra credit.
    pub max: f64,
    /// A digest of the submitted files.
    pub submission: String,
    /// A digest of the kata.
    pub revision: String,
    /// The grader's version.
    pub grader: String,
    /// The parts, in teaching order.
    pub parts: Vec<PartGrade>,
    /// The points taken off for small errors that the grader fixed, and for lints.
    pub deductions: Vec<Deduction>,
    /// Messages that cost no points.
    pub notes: Vec<String>,
    /// Those of the notes that the instructor should look into.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) doubts: Vec<String>,
    /// Why the score is not final until a person has looked at it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) holds: Vec<Hold>,
    /// Whether some of the student's code does not compile, even if no check reaches it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_compile_error: bool,
}

/// A reason why a score may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hold {
    /// A test passed in one run and failed in another.
    Race,
    /// Some code met a limit that only the grader sets for the compiler.
    CompilerLimit,
    /// The work changes something that the tests lean on, or only lists their inputs.
    ChangedTest,
    /// An earlier version of the grader gave the same work more points.
    Upgrade,
}

/// The result of one part of a kata.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartGrade {
    /// The part's id.
    pub id: String,
    /// Whether it passes.
    pub status: PartStatus,
    /// The reason for its status.
    pub standing: Standing,
    /// The points earned.
    pub score: f64,
    /// The most points.
    pub max: f64,
    /// Whether it is extra credit.
    pub extra: bool,
    /// The file that the part is in, under the student's name for it.
    pub file: String,
    /// What the part would have earned, had it kept the rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub would_earn: Option<f64>,
    /// The known mistake that the code makes, if one was recognised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<Mistake>,
    /// Its checks and its rules.
    pub checks: Vec<CheckGrade>,
    /// The hints. Only `kata hint` gives them out, one at a time.
    #[serde(skip)]
    pub hints: Vec<String>,
}

/// Whether a part passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PartStatus {
    /// Every check passes.
    Pass,
    /// Not every check passes.
    Fail,
    /// The instructor marks it.
    Manual,
}

/// The reason for a part's status.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Passes,
    Fails,
    NotStarted,
    Missing,
    DoesNotCompile,
    WorksButBreaksRule,
    /// This copy of the kata has no stand-in for a function that the part calls.
    Waits,
    HandedIn,
    NotHandedIn,
}

/// A known mistake that was recognised in the code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    pub id: String,
    pub message: String,
}

/// The result of one check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckGrade {
    /// The check's id.
    pub id: String,
    /// What it checks, in words.
    pub title: String,
    /// Whether it passes.
    pub status: CheckStatus,
    /// Why it does not pass, as plain text.
    pub message: String,
    /// Whether it checks how the code is written, and not what it does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rule: bool,
    /// Whether only the instructor may see its details.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// Why it fails, in detail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// The counts, for a check of random results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chart: Option<Chart>,
}

/// Whether a check passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckStatus {
    /// The code does what the check asks.
    Pass,
    /// It does not.
    Fail,
    /// Not run, and worth nothing, because of another failure.
    Skip,
}

/// Points taken off for a small error that the grader fixed, or for a lint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deduction {
    pub points: f64,
    pub message: String,
    pub place: Option<Place>,
}

impl Grade {
    pub(crate) const FORMAT: u32 = 1;

    /// The parts that the grader marks and every student must do.
    pub(crate) fn required(&self) -> impl Iterator<Item = &PartGrade> {
        self.parts.iter().filter(|part| !part.extra && part.status != PartStatus::Manual)
    }

    pub(crate) fn required_max(&self) -> f64 {
        rounded(self.required().map(|part| part.max).sum())
    }

    pub(crate) fn extra_score(&self) -> f64 {
        rounded(self.parts.iter().filter(|part| part.extra).map(|part| part.score).sum())
    }

    /// The sum of the deductions.
    pub fn deducted(&self) -> f64 {
        rounded(self.deductions.iter().map(|deduction| deduction.points).sum())
    }

    /// Whether every required part passes and has its points, with nothing deducted.
    pub fn is_complete(&self) -> bool {
        self.deducted() == 0.0 && self.passes_all() && self.required().all(|part| part.score >= part.max)
    }

    /// Whether every required part passes. With the starting code, that earns nothing.
    pub(crate) fn passes_all(&self) -> bool {
        self.required().all(|part| part.status == PartStatus::Pass)
    }

    /// The part with this id.
    pub fn part(&self, id: &str) -> Option<&PartGrade> {
        self.parts.iter().find(|part| part.id == id)
    }

    /// The part to work on next: required before extra, and what is begun before what is not.
    pub fn next_part(&self) -> Option<&PartGrade> {
        // Small errors that cost points come before extra credit that is not begun.
        let can_be_next = |part: &&PartGrade| self.deducted() == 0.0 || !part.is_untried_extra();
        let failing = self.parts.iter().filter(|part| part.status == PartStatus::Fail).filter(can_be_next);
        failing.min_by_key(|part| {
            let urgency = Urgency::of(part);
            // Any function that does not compile stops `cargo run`, an extra one too.
            let can_wait = part.extra && urgency != Urgency::DoesNotCompile;
            // A hidden failure tells a student nothing, and fixing a public one may fix it too.
            let shows_nothing = part.failed().all(|check| check.hidden);
            (can_wait, urgency, shows_nothing)
        })
    }

    /// The grade with only the fields that `result.json` has. It is for output: it can't be redacted any more.
    pub(crate) fn with_documented_fields(mut self) -> Grade {
        self.holds.clear();
        self.has_compile_error = false;
        let checks = self.parts.iter_mut().flat_map(|part| &mut part.checks);
        for remark in checks.flat_map(|check| &mut check.failure).flat_map(|failure| &mut failure.remarks) {
            remark.keep_documented_fields();
        }
        self
    }

    /// The grade as a student may see it: a hidden check keeps its status, and no more.
    pub fn redacted(mut self) -> Grade {
        for part in &mut self.parts {
            part.redact();
        }
        self
    }
}

/// How soon a failing part should be worked on, the soonest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    DoesNotCompile,
    Begun,
    NotBegun,
    Waits,
}

impl Urgency {
    fn of(part: &PartGrade) -> Urgency {
        match part.standing {
            Standing::Fails if part.failed().any(CheckGrade::has_compile_error) => Urgency::DoesNotCompile,
            Standing::DoesNotCompile => Urgency::DoesNotCompile,
            Standing::Fails | Standing::WorksButBreaksRule => Urgency::Begun,
            Standing::Waits => Urgency::Waits,
            _ => Urgency::NotBegun,
        }
    }
}

impl PartGrade {
    /// The checks and rules that fail.
    pub fn failed(&self) -> impl Iterator<Item = &CheckGrade> + Clone {
        self.checks.iter().filter(|check| check.status == CheckStatus::Fail)
    }

    fn redact(&mut self) {
        if self.failed().all(|check| check.hidden) {
            self.mistake = None;
        }
        for failure in self.checks.iter_mut().flat_map(|check| &mut check.failure) {
            failure.remarks.retain(|remark| remark.kind != RemarkKind::NearMiss);
        }
        for (index, check) in self.checks.iter_mut().filter(|check| check.hidden).enumerate() {
            check.redact(index + 1);
        }
    }

    /// Whether it is extra credit that was left alone, which no report nags about.
    pub fn is_untried_extra(&self) -> bool {
        self.extra && matches!(self.standing, Standing::NotStarted | Standing::Missing)
    }

    /// A compile error, or else the first failure, or a later one with a smaller input.
    pub fn next_check(&self) -> Option<&CheckGrade> {
        if let Some(broken) = self.failed().find(|check| check.has_compile_error() && !check.hidden) {
            return Some(broken);
        }
        let detailed = self.failed().filter_map(|check| Some((check, check.failure.as_ref()?)));
        let shown = first_to_show(detailed, |(check, failure)| (failure, &check.chart));
        shown.map(|(check, _)| check).or(self.failed().next())
    }
}

/// The first of these, or a later one with a smaller input. Only a call with an expected answer has an input's size.
pub(crate) fn first_to_show<'a, T>(
    failures: impl Iterator<Item = T> + Clone,
    details: impl Fn(&T) -> (&'a Failure, &'a Option<Chart>),
) -> Option<T> {
    let input_size = |item: &T| {
        let (failure, chart) = details(item);
        let call = failure.call.as_ref().filter(|_| failure.expected.is_some() && chart.is_none())?;
        Some(call.len() + failure.given.concat().len())
    };
    let first = failures.clone().next()?;
    if input_size(&first).is_none() {
        return Some(first);
    }
    failures.filter(|item| input_size(item).is_some()).min_by_key(input_size)
}

impl CheckGrade {
    pub(crate) fn has_compile_error(&self) -> bool {
        self.failure.as_ref().is_some_and(Failure::is_compile_error)
    }

    /// Whether both fail by one error or one `todo!()` at one place, and have nothing else to tell.
    pub(crate) fn has_same_cause(&self, other: &CheckGrade) -> bool {
        let (Some(own), Some(other)) = (&self.failure, &other.failure) else { return false };
        let is_about_code = own.is_compile_error()
            || (own.call.is_none() && other.call.is_none() && own.printed == other.printed);
        is_about_code
            && own.place().is_some()
            && (&own.reason, &own.remarks, &own.got) == (&other.reason, &other.remarks, &other.got)
    }

    /// Removes all but the status. `number` tells the check from the part's other hidden ones.
    fn redact(&mut self, number: usize) {
        self.id = format!("hidden-{number}");
        self.title = "a hidden check".to_owned();
        self.chart = None;
        self.failure = None;
        self.message.clear();
        if self.status != CheckStatus::Pass {
            self.message = "This check is hidden: only the instructor sees its details.".to_owned();
        }
    }
}

impl std::fmt::Display for Mistake {
    /// Says whose code is meant, unless the message does. Alone, "The choice 0 is accepted" could be read as the task.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.message.starts_with("Your ") || self.message.starts_with("You ") {
            return f.write_str(&self.message);
        }
        write!(f, "In your code: {}", self.message)
    }
}

impl Standing {
    /// The standing as a report words it.
    pub fn words(self) -> &'static str {
        match self {
            Standing::Passes => "passes",
            Standing::Fails => "fails",
            Standing::NotStarted => "not started",
            Standing::Missing => "missing",
            Standing::DoesNotCompile => "does not compile",
            Standing::WorksButBreaksRule => "works, but breaks a rule",
            Standing::Waits => "waits for another part",
            Standing::HandedIn => "there; the instructor marks it",
            Standing::NotHandedIn => "not there; the instructor marks it",
        }
    }
}
