//! A grade, as data. Every report is made from this value, and `--format json` is the value itself.
//!
//! It holds no time and no absolute path, so two runs compare equal.

use crate::text::rounded;
use serde::{Deserialize, Serialize};

pub const GRADER_VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub format: u32,
    pub kata: String,
    pub seed: u64,
    /// With extra credit, and less the deductions.
    pub score: f64,
    /// With manual parts, and without extra credit.
    pub max: f64,
    pub submission: String,
    pub revision: String,
    pub grader: String,
    pub parts: Vec<PartGrade>,
    pub deductions: Vec<Deduction>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartGrade {
    pub id: String,
    pub status: PartStatus,
    pub standing: Standing,
    pub score: f64,
    pub max: f64,
    pub extra: bool,
    /// The file that the part is in, under the student's name for it.
    pub file: String,
    /// What the part would have earned, had it kept the rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub would_earn: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<Mistake>,
    pub checks: Vec<CheckGrade>,
    /// Only `kata hint` gives these out, one at a time.
    #[serde(skip)]
    pub hints: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PartStatus {
    Pass,
    Fail,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    pub id: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckGrade {
    pub id: String,
    pub title: String,
    pub status: CheckStatus,
    pub message: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rule: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chart: Option<Chart>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckStatus {
    Pass,
    Fail,
    /// Not run, and worth nothing, because of another failure.
    Skip,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// What was typed, and what stand-ins answered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub got: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<Dialogues>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub help: Vec<String>,
}

/// Two transcripts, with typed input «like this».
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dialogues {
    pub expected: String,
    pub got: String,
}

/// Something said about a place in the student's code: a compiler's error, say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub message: String,
    pub place: Option<Place>,
    pub label: String,
    pub help: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub width: usize,
    pub code: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub label: String,
    pub seen: u32,
    pub trials: u32,
    pub chance: f64,
    /// The counts that a right solution can give.
    pub low: u32,
    pub high: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deduction {
    pub points: f64,
    pub message: String,
    pub place: Option<Place>,
}

impl Grade {
    pub const FORMAT: u32 = 1;

    /// The parts that the grader marks and every student must do.
    pub fn required(&self) -> impl Iterator<Item = &PartGrade> {
        self.parts.iter().filter(|part| !part.extra && part.status != PartStatus::Manual)
    }

    pub fn required_max(&self) -> f64 {
        rounded(self.required().map(|part| part.max).sum())
    }

    pub fn extra_score(&self) -> f64 {
        rounded(self.parts.iter().filter(|part| part.extra).map(|part| part.score).sum())
    }

    pub fn deducted(&self) -> f64 {
        rounded(self.deductions.iter().map(|deduction| deduction.points).sum())
    }

    pub fn is_complete(&self) -> bool {
        self.deducted() == 0.0 && self.required().all(|part| part.status == PartStatus::Pass)
    }

    pub fn part(&self, id: &str) -> Option<&PartGrade> {
        self.parts.iter().find(|part| part.id == id)
    }

    /// The part to work on next: required before extra, and what is begun before what is not.
    pub fn next_part(&self) -> Option<&PartGrade> {
        let failing = self.parts.iter().filter(|part| part.status == PartStatus::Fail);
        failing.min_by_key(|part| {
            let urgency = match part.standing {
                Standing::DoesNotCompile => 0,
                Standing::Fails | Standing::WorksButBreaksRule => 1,
                Standing::Waits => 3,
                _ => 2,
            };
            // Any function that does not compile stops `cargo run`, an extra one too.
            (part.extra && urgency > 0, urgency)
        })
    }

    /// The grade as a student may see it: a hidden check keeps its status, and no more.
    pub fn redacted(mut self) -> Grade {
        for part in &mut self.parts {
            if part.failed().all(|check| check.hidden) {
                part.mistake = None;
            }
            for (index, check) in part.checks.iter_mut().filter(|check| check.hidden).enumerate() {
                check.id = format!("hidden-{}", index + 1);
                check.title = "a hidden check".to_owned();
                check.chart = None;
                check.failure = None;
                check.message.clear();
                if check.status != CheckStatus::Pass {
                    check.message = "This check is hidden: only the instructor sees its details.".to_owned();
                }
            }
        }
        self
    }
}

impl PartGrade {
    pub fn failed(&self) -> impl Iterator<Item = &CheckGrade> {
        self.checks.iter().filter(|check| check.status == CheckStatus::Fail)
    }

    /// Extra credit that was left alone, which no report nags about.
    pub fn is_untried_extra(&self) -> bool {
        self.extra && matches!(self.standing, Standing::NotStarted | Standing::Missing)
    }

    /// The first failure, or a later one with a smaller input.
    pub fn next_check(&self) -> Option<&CheckGrade> {
        let first = self.failed().min_by_key(|check| check.failure.is_none())?;
        let size = |check: &CheckGrade| {
            let failure = check.failure.as_ref().filter(|failure| failure.expected.is_some())?;
            Some(failure.call.as_ref()?.len() + failure.given.concat().len())
                .filter(|_| check.chart.is_none())
        };
        let comparable = self.failed().filter(|check| size(first).is_some() && size(check).is_some());
        comparable.min_by_key(|check| size(check)).or(Some(first))
    }
}

impl Failure {
    pub fn new(reason: impl ToString) -> Failure {
        Failure { reason: reason.to_string(), ..Failure::default() }
    }

    pub fn helped(mut self, help: impl ToString) -> Failure {
        self.help.push(help.to_string());
        self
    }

    pub fn place(&self) -> Option<&Place> {
        self.remarks.iter().find_map(|remark| remark.place.as_ref())
    }

    /// The failure in a few plain lines.
    pub fn summary(&self) -> String {
        let mut lines = vec![self.reason.clone()];
        lines.extend(self.remarks.iter().map(Remark::summary));
        let differing = self.dialogue.as_ref().map(Dialogues::first_difference);
        let (expected, got) = differing.unzip();
        let facts = [("call", self.call.clone())]
            .into_iter()
            .chain(self.given.iter().map(|given| ("when", Some(given.clone()))))
            .chain([("expected", expected.or(self.expected.clone())), ("got", got.or(self.got.clone()))]);
        lines.extend(facts.filter_map(|(name, fact)| Some(format!("{name}: {}", fact?))));
        lines.extend(self.help.iter().map(|help| format!("help: {help}")));
        lines.join("\n")
    }
}

impl Dialogues {
    fn first_difference(&self) -> (String, String) {
        let (mut expected, mut got) = (self.expected.split_inclusive('\n'), self.got.split_inclusive('\n'));
        let mut pairs =
            std::iter::from_fn(|| Some((expected.next(), got.next())).filter(|pair| *pair != (None, None)));
        let (expected, got) = pairs.find(|(expected, got)| expected != got).unwrap_or_default();
        let quoted = |line: Option<&str>| line.map_or("no more lines".to_owned(), |line| format!("{line:?}"));
        (quoted(expected), quoted(got))
    }
}

impl Remark {
    pub fn at(place: Option<Place>, message: impl ToString) -> Remark {
        Remark { message: message.to_string(), place, ..Remark::default() }
    }

    pub fn summary(&self) -> String {
        let place = self.place.iter().map(Place::to_string);
        let said = [self.message.clone(), self.label.clone()].into_iter().filter(|text| !text.is_empty());
        crate::text::joined(place.chain(said), ": ")
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl std::fmt::Display for Mistake {
    /// Alone, "The choice 0 is accepted" could be read as the task.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "In your code: {}", self.message)
    }
}

impl Bar {
    pub fn is_within_band(&self) -> bool {
        (self.low..=self.high).contains(&self.seen)
    }
}

impl Standing {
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
