//! What a file's name and text say of whether it is one of a kata's, and which of several such files is taken.

use super::doubt::ReadDoubt;
use super::encoding::{Decoded, decode};
use super::refusal::{ReadError, ReadResult, SizeLimits};
use super::upload::Entry;
use crate::course::Kata;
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
    pub doubts: Vec<ReadDoubt>,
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

impl Source {
    pub fn is_untouched(&self, kata: &Kata) -> bool {
        is_untouched(&self.decoded.text, kata.skeleton.get(&self.file).map(String::as_str))
    }
}

/// The file with this path, or else with the same in another letter case, as Windows and macOS find it.
pub(super) fn entry_at<'a>(entries: &'a [Entry], path: &str) -> Option<&'a Entry> {
    let exact = entries.iter().find(|entry| entry.path == path);
    exact.or_else(|| entries.iter().find(|entry| entry.path.eq_ignore_ascii_case(path)))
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
    text_within(entry, SizeLimits::USUAL)
}

pub(super) fn text_within(entry: &Entry, limits: SizeLimits) -> ReadResult<Decoded> {
    let decoded = decode(&entry.bytes(limits.largest_source())?);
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

/// How well a file fits one of the kata's, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    ExactName,
    AlteredName,
    Contents,
}

/// The file's extension with its dot, or empty.
pub(super) fn extension_of(file: &str) -> &str {
    &file[file.rfind('.').unwrap_or(file.len())..]
}

pub(super) fn stem_of(file: &str) -> &str {
    &file[..file.len() - extension_of(file).len()]
}

/// Whether the name is that of a Rust file, however an editor saved it.
pub(super) fn may_be_code(name: &str) -> bool {
    let name = name.trim().to_lowercase();
    name.contains(".rs") || name.ends_with(".txt")
}

pub(super) fn is_editors_backup(path: &str) -> bool {
    [".bak", ".orig", ".bk", "~"].iter().any(|end| path.ends_with(end))
}

/// Whether `name` is `file` with what browsers, editors and course platforms add, as `Game (1).rs.txt` is `game.rs`.
fn is_altered(name: &str, file: &str) -> bool {
    let name = name.trim().to_lowercase();
    let file = file.to_lowercase();
    let (stem, extension) = (stem_of(&file), extension_of(&file));
    let Some(added) = name.trim_start_matches("copy of ").strip_prefix(stem) else { return false };
    let is_digit = |c: char| c.is_ascii_digit();
    // `part12.rs` is not a copy of `part1.rs`.
    if stem.ends_with(is_digit) && added.starts_with(is_digit) {
        return false;
    }
    let has_extension = added.contains(extension) || (extension == ".rs" && added.ends_with(".txt"));
    let rest = added.trim_end_matches(".txt").replace(extension, "").replace("copy", "");
    has_extension && rest.chars().all(|c| is_digit(c) || " ()-_.".contains(c))
}

pub(super) fn fit_by_name(name: &str, file: &str) -> Option<Fit> {
    if name == file {
        Some(Fit::ExactName)
    } else if is_altered(name, file) {
        Some(Fit::AlteredName)
    } else {
        None
    }
}

/// The one of `files` that `name` is named after. The longest wins, so `part2.rs` is not a copy of `part.rs`.
pub(super) fn named_after<'a>(name: &str, files: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fitting = files.into_iter().filter(|file| fit_by_name(name, file).is_some());
    fitting.max_by_key(|file| (*file == name, file.len()))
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

    #[test]
    fn decorations_come_off_a_name() {
        for name in [
            "Lotto (1).rs",
            "lotto.rs.txt",
            "LOTTO.RS",
            "lotto-2.rs",
            "lotto - Copy (2).rs",
            "Copy of lotto.rs",
            "lotto.rs.rs",
            "lotto.txt",
            "lotto.rs (1).txt",
        ] {
            assert!(is_altered(name, "lotto.rs"), "{name}");
        }
        for name in ["lotto", "lotto.zip", "lotto.rs.bak", "lotto_test.rs"] {
            assert!(!is_altered(name, "lotto.rs"), "{name}");
        }
    }

    #[test]
    fn a_number_in_a_katas_own_name_counts() {
        let owner = |name| named_after(name, ["part1.rs", "part2.rs", "task.rs", "task2.rs"]);
        assert_eq!(owner("part2.rs"), Some("part2.rs"));
        assert_eq!(owner("Part1-2.rs"), Some("part1.rs"));
        assert_eq!(owner("task2 (1).rs"), Some("task2.rs"));
        assert_eq!((owner("part12.rs"), owner("part3.rs")), (None, None));
    }
}
