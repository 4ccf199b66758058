//! Why a check failed, and the counts behind a check of random results.

use serde::{Deserialize, Serialize};

/// All that a student is told about one failed check.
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
    #[serde(default, skip_serializing_if = "RemarkKind::is_cause")]
    pub(crate) kind: RemarkKind,
    pub message: String,
    pub place: Option<Place>,
    pub label: String,
    /// Facts about it, which give no advice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) notes: Vec<String>,
    pub help: Vec<String>,
}

/// What a remark has to do with its failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RemarkKind {
    #[default]
    Cause,
    /// A compiler's warning, which may have nothing to do with the failure.
    Warning,
    /// The line of a near miss, for the instructor. A student gets that line only as the last hint.
    NearMiss,
}

impl RemarkKind {
    fn is_cause(&self) -> bool {
        *self == RemarkKind::Cause
    }
}

/// A stretch of one line in a student's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    /// The column, in characters and from 1.
    pub column: usize,
    pub width: usize,
    /// The whole line.
    pub code: String,
}

impl Failure {
    pub(crate) const DOES_NOT_COMPILE: &str = "Your code does not compile.";

    pub(crate) fn is_compile_error(&self) -> bool {
        self.reason == Failure::DOES_NOT_COMPILE
    }

    pub fn new(reason: impl ToString) -> Failure {
        Failure { reason: reason.to_string(), ..Failure::default() }
    }

    /// The failure with one more piece of advice.
    pub fn helped(mut self, help: impl ToString) -> Failure {
        self.help.push(help.to_string());
        self
    }

    /// The first place that its remarks name.
    pub fn place(&self) -> Option<&Place> {
        self.places().next()
    }

    /// The places that it blames. That of a warning is not one, since a warning may have nothing to do with it.
    pub(crate) fn places(&self) -> impl Iterator<Item = &Place> + Clone {
        self.remarks.iter().filter(|remark| !remark.is_warning()).flat_map(|remark| &remark.place)
    }

    /// The failure in a few plain lines.
    pub fn summary(&self) -> String {
        let mut lines = vec![self.reason.clone()];
        lines.extend(self.remarks.iter().map(Remark::summary));
        if let Some(call) = &self.call {
            lines.push(format!("call: {call}"));
        }
        lines.extend(self.given.iter().map(|given| format!("when: {given}")));
        if let Some(dialogues) = &self.dialogue {
            lines.extend(dialogues.first_difference());
        } else {
            lines.extend(self.expected.iter().map(|expected| format!("expected: {expected}")));
            lines.extend(self.got.iter().map(|got| format!("got: {got}")));
        }
        lines.extend(self.help.iter().map(|help| format!("help: {help}")));
        lines.join("\n")
    }
}

impl Dialogues {
    /// Two lines of a summary, which quote each side where they first differ.
    fn first_difference(&self) -> [String; 2] {
        let expected = self.expected.split_inclusive('\n');
        let got = self.got.split_inclusive('\n');
        let same = expected.zip(got).take_while(|(a, b)| a == b).count();
        let quoted = |transcript: &str| match transcript.split_inclusive('\n').nth(same) {
            Some(line) => format!("{line:?}"),
            None => "no more lines".to_owned(),
        };
        [format!("expected: {}", quoted(&self.expected)), format!("got: {}", quoted(&self.got))]
    }
}

impl Remark {
    pub(crate) fn is_warning(&self) -> bool {
        self.kind == RemarkKind::Warning
    }

    /// The number of a compiler's error, such as `E0308`.
    pub(crate) fn number(&self) -> Option<&str> {
        let (_, number) = self.message.strip_suffix(']')?.rsplit_once(" [")?;
        (number.len() == 5 && number.starts_with('E')).then_some(number)
    }

    /// Leaves only the fields that `result.json` has. The notes go in front of the help.
    pub(super) fn keep_documented_fields(&mut self) {
        self.kind = RemarkKind::default();
        self.help.splice(..0, self.notes.drain(..).map(|note| format!("note: {note}")));
    }

    pub fn at(place: Option<Place>, message: impl ToString) -> Remark {
        Remark { message: message.to_string(), place, ..Remark::default() }
    }

    pub fn summary(&self) -> String {
        let place = self.place.iter().map(Place::to_string);
        let said = [self.message.clone(), self.label.clone()].into_iter().filter(|text| !text.is_empty());
        crate::text::joined(place.chain(said), ": ")
    }
}

impl Place {
    /// The code that it points at.
    pub(crate) fn marked(&self) -> String {
        self.code.chars().skip(self.column.saturating_sub(1)).take(self.width).collect()
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// How often each outcome came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
}

/// The count of one outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub label: String,
    pub seen: u32,
    pub trials: u32,
    pub chance: f64,
    /// The lowest count that a right solution can give.
    pub low: u32,
    /// The highest count that a right solution can give.
    pub high: u32,
}

impl Bar {
    pub fn is_within_band(&self) -> bool {
        (self.low..=self.high).contains(&self.seen)
    }
}
