//! Turns a message of the compiler's into a remark on the student's own lines.

use super::corrections::{self, Correction};
use crate::compiler::generated::{self, Generated};
use crate::compiler::{Diagnostic, Location, OtherPlace, Warning};
use crate::course::Kata;
use crate::read::Submission;
use crate::repair::draft::Draft;
use crate::result::{Place, Remark};
use crate::text::shortened;

const LONGEST_MESSAGE: usize = 400;
const LONGEST_QUOTE: usize = 30;
const MOST_OTHER_PLACES: usize = 3;
const MOST_NOTES: usize = 2;
const MOST_HELP: usize = 2;

/// All that is needed to lead from a build back to what the student wrote.
#[derive(Clone, Copy)]
pub(crate) struct Explainer<'a> {
    pub kata: &'a Kata,
    pub submission: &'a Submission,
    pub draft: &'a Draft,
    pub code: &'a Generated,
}

impl Explainer<'_> {
    /// The error, with its number.
    pub fn error(&self, error: &Diagnostic) -> Remark {
        let mut remark = self.remark(error);
        if let Some(code) = error.code.as_ref().filter(|code| code.starts_with('E')) {
            remark.message += &format!(" [{code}]");
        }
        remark
    }

    /// The warning, with the name of its lint.
    pub fn lint(&self, warning: &Warning) -> Remark {
        let mut remark = self.remark(&warning.diagnostic);
        remark.message += &format!(" ({})", warning.lint);
        remark
    }

    /// The message with its other places and its notes, and then its advice, the best first.
    pub fn remark(&self, diagnostic: &Diagnostic) -> Remark {
        let place = self.place(&diagnostic.shown);
        let mut notes = Vec::new();
        let mut other_places = diagnostic.other_places.clone();
        other_places.retain(|other| !other.label.is_empty());
        let described = other_places.iter().filter_map(|other| self.other_place(other, place.as_ref()));
        notes.extend(described.take(MOST_OTHER_PLACES));
        notes.dedup();
        notes.extend(diagnostic.notes.iter().take(MOST_NOTES).map(|note| tidy(note)));

        let mut advice = Vec::new();
        for correction in corrections::of(diagnostic, self.kata, self.draft, self.code) {
            advice.extend(self.corrected_lines(&correction, place.as_ref()));
        }
        advice.extend(diagnostic.help.iter().map(|help| tidy(help)));
        advice.truncate(MOST_HELP);

        let (message, label) = (tidy(&diagnostic.message), tidy(&diagnostic.label));
        Remark { label, notes, help: advice, ..Remark::at(place, message) }
    }

    fn place(&self, location: &Location) -> Option<Place> {
        let location = self.code.written(location)?;
        let text = self.draft.working.get(&location.file)?;
        let width = text.get(location.range.clone())?.chars().count();
        self.submission.place_at(&location.file, text, location.range.start, width)
    }

    /// A place on the `main` line is quoted. One on another line comes with that line.
    fn other_place(&self, other: &OtherPlace, main: Option<&Place>) -> Option<String> {
        let place = self.place(&other.location)?;
        let label = tidy(&other.label);
        let is_in_same_file = main.is_some_and(|main| main.file == place.file);
        if !is_in_same_file {
            return Some(format!("{label}:\n{place} | {}", place.code.trim()));
        }
        if main.is_some_and(|main| main.line == place.line) {
            return Some(format!("`{}`: {label}", shortened(&place.marked(), LONGEST_QUOTE)));
        }
        Some(format!("{label}:\n{} | {}", place.line, place.code.trim()))
    }

    /// The fix's message, and under it the lines that it changes.
    fn corrected_lines(&self, correction: &Correction, main: Option<&Place>) -> Option<String> {
        let file = self.submission.name_of(&correction.file);
        let on_screen = main.filter(|main| main.file == file).map(|main| main.line);
        let lines = correction.changed_lines(&self.draft.working[&correction.file], on_screen);
        // A line that the grader has rewritten is not one that the student could type.
        if lines.is_empty() || lines.iter().any(|line| line.contains("__kata")) {
            return None;
        }
        let elsewhere = if on_screen.is_some() { String::new() } else { format!(", in {file}") };
        Some(format!("{}{elsewhere}:\n{}", tidy(&correction.message), lines.join("\n")))
    }
}

fn tidy(text: &str) -> String {
    shortened(&generated::without_own_names(text), LONGEST_MESSAGE)
}
