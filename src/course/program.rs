//! One run of a whole program: what it is given, and what it must do.

use serde::Deserialize;
use std::collections::BTreeMap;

/// One `[[part.check.run]]`.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ProgramRun {
    pub args: Vec<String>,
    /// All of standard input.
    pub input: String,
    /// Put in the program's folder before it starts, by their paths in it.
    pub files: BTreeMap<String, String>,
    pub output: Option<String>,
    pub output_contains: Vec<String>,
    pub errors: Option<String>,
    pub errors_contains: Vec<String>,
    /// The exit code, which is 0 if none is given.
    pub exit: Option<u8>,
    /// What these files must hold when the program has ended.
    pub writes: BTreeMap<String, String>,
    pub ignore: Vec<Difference>,
}

/// A way in which two texts may differ and still match.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Difference {
    /// Which spaces, tabs and line ends stand between the words, and around them all.
    Spacing,
    /// Upper and lower case.
    Case,
}

impl ProgramRun {
    pub fn checks_errors(&self) -> bool {
        self.errors.is_some() || !self.errors_contains.is_empty()
    }

    pub fn checks_something(&self) -> bool {
        let checks_output = self.output.is_some() || !self.output_contains.is_empty();
        checks_output || self.checks_errors() || self.exit.is_some() || !self.writes.is_empty()
    }

    /// The text without the differences that this run ignores.
    pub fn comparable(&self, text: &str) -> String {
        let mut text = text.to_owned();
        if self.ignore.contains(&Difference::Case) {
            text = text.to_lowercase();
        }
        if self.ignore.contains(&Difference::Spacing) {
            text = crate::text::joined(text.split_whitespace(), " ");
        }
        text
    }
}
