//! The repairs that the compiler points out: a `;` or a `,` that it is sure of, and a `use` that it can name.

use super::draft::{Draft, Repair};
use super::unit::Unit;
use crate::compiler::Diagnostic;
use crate::compiler::generated::{self, Generated};
use crate::course::Kata;
use crate::read::Submission;
use crate::syntax::{self, Sources};
use std::cmp::Reverse;

/// Of several imports that the compiler offers, one from here is the likeliest.
const LIKELY_IMPORTS: [&str; 3] = ["use crate::", "use std::", "use rand_pcg::"];

/// A repair to make. `offset` is where the error is.
#[derive(PartialEq)]
pub enum Mend {
    Punctuation { file: String, offset: usize, mark: String },
    Import { file: String, offset: usize, line: String },
}

impl Mend {
    /// The repair for an error, if there is one.
    pub(crate) fn of(error: &Diagnostic, code: &Generated, working: &Sources) -> Option<Mend> {
        let blamed = code.written(&error.blamed)?;
        let text = working.get(&blamed.file)?;
        let mut imports = Vec::new();
        let suggestions = error.fixes.iter().flat_map(|fix| &fix.suggestions);
        for suggestion in suggestions.filter(|suggestion| suggestion.location.file == blamed.file) {
            let Some(location) = code.written(&suggestion.location) else { continue };
            let addition = generated::without_own_names(suggestion.replacement.trim());
            let adds_only = text.get(location.range.clone()).is_some_and(|old| old.trim().is_empty());
            if suggestion.is_sure && adds_only && matches!(addition.as_str(), ";" | ",") {
                return Some(Mend::Punctuation {
                    file: blamed.file,
                    offset: location.range.start,
                    mark: addition,
                });
            }
            if addition.starts_with("use ") && addition.ends_with(';') {
                imports.push(addition);
            }
        }
        // The compiler does not look in `rand_pcg` for a name, and every signature that draws needs this one.
        if error.message.starts_with("cannot find type `Pcg64`") {
            imports.push("use rand_pcg::Pcg64;".to_owned());
        }
        let line = imports
            .into_iter()
            .min_by_key(|line| !LIKELY_IMPORTS.iter().any(|start| line.starts_with(start)))?;
        Some(Mend::Import { file: blamed.file, offset: blamed.range.start, line })
    }

    fn place(&self) -> (&str, usize) {
        match self {
            Mend::Punctuation { file, offset, .. } | Mend::Import { file, offset, .. } => (file, *offset),
        }
    }
}

impl Draft {
    /// Makes the repairs, if the kata has any. False if nothing was changed.
    pub fn mend(&mut self, kata: &Kata, submission: &Submission, mut mends: Vec<Mend>) -> bool {
        if kata.repairs.is_none() {
            return false;
        }
        let before = self.working.clone();
        // From the end, so that an insertion moves no offset that is still to be used.
        mends.sort_by_key(|mend| Reverse(mend.place().1));
        mends.dedup();
        for mend in &mends {
            let (file, offset) = mend.place();
            let Some(old) = before.get(file) else { continue };
            let Some(unit) = Unit::at(file, &syntax::parse(old), offset.saturating_sub(1)) else { continue };
            // A package's draft holds the kata's tests too, and only the student's files are repaired.
            if unit.is_test || !self.repaired.contains_key(file) {
                continue;
            }
            let (addition, place) = match mend {
                Mend::Punctuation { mark, .. } => {
                    self.insert(file, offset, mark);
                    (mark, submission.place_at(file, old, offset, 1))
                }
                Mend::Import { line, .. } if has_line(old, line) => continue,
                Mend::Import { line, .. } => {
                    self.add_import(file, line);
                    (line, None)
                }
            };
            let article = if matches!(mend, Mend::Punctuation { .. }) { "a " } else { "" };
            self.note_that_build_fails(submission, file);
            self.repairs.push(Repair {
                file: file.to_owned(),
                function: if unit.is_graded(kata) { unit.name } else { None },
                place,
                message: format!("{article}`{addition}` is missing"),
            });
        }
        self.working != before
    }

    /// At the file's end, so that no line moves.
    fn add_import(&mut self, file: &str, line: &str) {
        if !has_line(&self.repaired[file], line) {
            self.insert(file, self.working[file].len(), &format!("\n{line}\n"));
        }
    }
}

fn has_line(text: &str, line: &str) -> bool {
    text.contains(&format!("\n{line}\n"))
}
