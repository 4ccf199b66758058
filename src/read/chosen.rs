//! What a search of an upload finds, and what each kind of search asks about a file.

use super::encoding::{Decoded, decode};
use super::limits::LARGEST_SOURCE;
use super::limits::{ReadError, ReadResult};
use super::names::Fit;
use super::upload::Entry;
use crate::text::joined;

/// How many files or folders are opened to see what they define.
pub(super) const MOST_INSPECTED: usize = 100;
pub(super) const MOST_RIVALS: usize = 3;

/// The code that an upload holds for one kata.
#[derive(Default)]
pub(super) struct Work {
    pub sources: Vec<Source>,
    pub notes: Vec<String>,
    /// How sure it is that the code is for this kata. `None` if nothing says so.
    pub fit: Option<Fit>,
}

/// A file to grade.
pub(super) struct Source {
    /// The kata's name for it.
    pub file: String,
    pub path: String,
    pub decoded: Decoded,
    /// Other files that could have been meant, and that differ.
    pub rivals: Vec<String>,
}

/// A file of the upload that could be one of the kata's.
pub(super) struct Candidate<Rank> {
    pub source: Source,
    /// The least wins.
    pub rank: Rank,
}

/// The best candidate for one file, with its rivals. It is an error if another that differs is just as good.
///
/// `usual_path` says where the upload would normally have a file. One that is found elsewhere gets a note.
pub(super) fn best_of<Rank: Ord + Copy>(
    mut others: Vec<Candidate<Rank>>,
    is_untouched: fn(Rank) -> bool,
    usual_path: impl Fn(&str) -> String,
    notes: &mut Vec<String>,
) -> ReadResult<Option<Candidate<Rank>>> {
    if others.is_empty() {
        return Ok(None);
    }
    others.sort_by_key(|found| found.rank);
    let Candidate { source: mut best, rank } = others.remove(0);
    others.retain(|other| other.source.decoded.text.trim() != best.decoded.text.trim());
    if !is_untouched(rank)
        && let Some(equal) = others.iter().find(|other| other.rank == rank)
    {
        return Err(ReadError::Refused(format!(
            "{} and {} could both be {}, and they differ; keep only the one to grade",
            best.path, equal.source.path, best.file
        )));
    }
    others.truncate(MOST_RIVALS);
    if !others.is_empty() {
        let paths = joined(others.iter().map(|other| &other.source.path), " or ");
        notes.push(format!("{} was graded, and not {paths}, which differs.", best.path));
    } else if best.path != usual_path(&best.file) {
        notes.push(format!("{} was graded as {}.", best.path, best.file));
    }
    others.retain(|other| !is_untouched(other.rank));
    best.rivals = others.into_iter().map(|other| other.source.path).collect();
    Ok(Some(Candidate { source: best, rank }))
}

/// A file or an archive that may hold the work, and can't be read.
pub(super) struct Unread {
    pub path: String,
    pub why: String,
}

pub(super) fn text_of(entry: &Entry) -> ReadResult<Decoded> {
    let decoded = decode(&entry.bytes(LARGEST_SOURCE)?);
    let is_document = ["{\\rtf", "%PDF", "PK\u{3}\u{4}"].iter().any(|magic| decoded.text.starts_with(magic));
    if is_document || decoded.text.matches('\0').count() > 8 {
        return Err(ReadError::Refused(format!(
            "{} is not plain text; save the code from a code editor",
            entry.path
        )));
    }
    Ok(decoded)
}

/// Whether the text is empty, or is the skeleton but for its layout and its lines of comment.
///
/// An older copy of the skeleton may have other `allow`s, and other words in a `todo!()`.
pub(super) fn is_untouched(text: &str, skeleton: Option<&str>) -> bool {
    let code_of = |text: &str| -> String {
        let mut code = String::new();
        for line in text.lines().map(str::trim) {
            if line.starts_with("todo!(") && line.ends_with(')') {
                code += "todo!()";
            } else if !line.starts_with("//") && !is_allow(line) {
                code.extend(line.split_whitespace());
            }
        }
        code
    };
    let code = code_of(text);
    code.is_empty() || skeleton.is_some_and(|skeleton| code_of(skeleton) == code)
}

fn is_allow(line: &str) -> bool {
    let line = line.replacen("#![", "#[", 1);
    line.starts_with("#[allow(") && line.ends_with(")]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_skeleton_is_untouched_too() {
        let skeleton = Some("fn f(x: u32) {\n    todo!(\"use {x}\")\n}\n");
        assert!(is_untouched("#[allow(dead_code)]\nfn f(x: u32) {\n    todo!()\n}\n", skeleton));
        assert!(!is_untouched("fn f(x: u32) {\n    g(x);\n    todo!()\n}\n", skeleton));
    }
}
