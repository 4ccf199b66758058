//! `mistakes.json`: how each solution in `wrong/` fails, recorded so that no student's machine builds them.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The whole file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistakes {
    pub format: u32,
    pub mistakes: Vec<KnownMistake>,
}

impl Mistakes {
    pub const FORMAT: u32 = 2;
    pub const FILE: &str = "mistakes.json";

    /// The file's text, with one mistake a line so that a change is easy to review.
    pub fn to_json(&self) -> String {
        let lines = self.mistakes.iter().map(|mistake| serde_json::json!(mistake));
        format!(
            "{{\"format\": {}, \"mistakes\": [\n{}\n]}}\n",
            self.format,
            crate::text::joined(lines, ",\n")
        )
    }
}

/// A solution in `wrong/`, with the way that it fails and what to tell a student who fails alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownMistake {
    pub id: String,
    pub part: String,
    pub mistake: String,
    pub hint: String,
    /// By the id of each check or rule that fails.
    pub symptoms: BTreeMap<String, Symptom>,
}

/// The way in which a check fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Symptom {
    /// A digest of every answer.
    Answers(String),
    /// `(seen, trials)` of each tally. Two programs with one mistake draw differently, but count alike.
    Counts(Vec<(u32, u32)>),
}
