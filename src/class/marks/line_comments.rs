//! Comments on lines of a student's code. A comment follows its line into a later hand-in.

use crate::syntax::Sources;
use crate::text::{joined, printable};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A comment as the page saves it. An empty text removes the line's comment.
#[derive(Clone, Deserialize)]
pub(super) struct EnteredComment {
    pub(super) student: String,
    pub(super) submission: String,
    pub(super) file: String,
    pub(super) line: usize,
    pub(super) code: String,
    pub(super) text: String,
}

/// A comment on a line, as `class.json` keeps it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LineComment {
    /// A key of `Graded::sources`.
    pub(crate) file: String,
    /// Counted from 1. Where the code is now, or where it was if it has changed.
    pub(crate) line: usize,
    /// The whole line, as the marker saw it.
    pub(crate) code: String,
    /// Empty once the comment is removed.
    pub(crate) text: String,
    /// Whether the hand-in no longer has that line.
    pub(crate) has_changed: bool,
    /// Its line in each hand-in, by which a file that was saved for an earlier one still finds it.
    lines: BTreeMap<String, usize>,
    /// `None` until the hand-in that it was written for has been read.
    surroundings: Option<Surroundings>,
    /// The hand-in for which a person has accepted that the code has changed.
    accepted_for: Option<String>,
}

/// What tells a line from others with the same code, such as `}`.
#[derive(Clone, Serialize, Deserialize)]
struct Surroundings {
    before: String,
    after: String,
    /// How many lines have this code, and how many of them are above this one.
    copies: usize,
    copies_above: usize,
}

/// A line without its layout, which a formatter may change.
fn plain_code(line: &str) -> String {
    printable(&joined(line.split_whitespace(), " "))
}

/// The lines of a file, without their layout. They are counted from 1.
struct Code(Vec<String>);

impl Code {
    fn of(source: &str) -> Code {
        Code(source.lines().map(plain_code).collect())
    }

    fn lines_with(&self, code: &str) -> Vec<usize> {
        let code = plain_code(code);
        (1..=self.0.len()).filter(|line| self.0[line - 1] == code).collect()
    }

    fn surroundings(&self, line: usize, copies: &[usize]) -> Surroundings {
        let before = self.0[..line - 1].iter().rfind(|code| !code.is_empty());
        let after = self.0[line..].iter().find(|code| !code.is_empty());
        Surroundings {
            before: before.cloned().unwrap_or_default(),
            after: after.cloned().unwrap_or_default(),
            copies: copies.len(),
            copies_above: copies.partition_point(|copy| *copy < line),
        }
    }
}

impl LineComment {
    pub(super) fn is_same_as(&self, entered: &EnteredComment) -> bool {
        let is_same_code = plain_code(&self.code) == plain_code(&entered.code);
        self.text == entered.text && (is_same_code || self.text.is_empty())
    }

    /// The line that has the comment's code now. `None` if none has, or if it is not clear which.
    fn find(&self, code: &Code, copies: &[usize], version: &str) -> Option<usize> {
        if let Some(line) = self.lines.get(version)
            && copies.contains(line)
            && !self.has_changed
        {
            return Some(*line);
        }
        let Some(then) = &self.surroundings else {
            return if let [only] = copies { Some(*only) } else { None };
        };
        let has_same_neighbours = |line: &usize| {
            let now = code.surroundings(*line, copies);
            now.before == then.before && now.after == then.after
        };
        let fitting: Vec<usize> = copies.iter().copied().filter(has_same_neighbours).collect();
        if let [only] = fitting[..] {
            return Some(only);
        }
        if copies.len() == then.copies {
            return copies.get(then.copies_above).copied();
        }
        None
    }

    fn follow(&mut self, source: &str, version: &str) {
        let code = Code::of(source);
        let copies = code.lines_with(&self.code);
        let found = self.find(&code, &copies, version);
        self.has_changed = found.is_none();
        if let Some(line) = found {
            self.line = line;
            self.surroundings = Some(code.surroundings(line, &copies));
        }
        self.lines.insert(version.to_owned(), self.line);
    }
}

/// The comments on one student's code.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct StoredComments(Vec<LineComment>);

impl StoredComments {
    /// The comment on the same line, and its place among these.
    pub(super) fn on_line_of(&self, entered: &EnteredComment) -> Option<(usize, &LineComment)> {
        let on_line = self.0.iter().enumerate().filter(|(_, comment)| {
            comment.file == entered.file && comment.lines.get(&entered.submission) == Some(&entered.line)
        });
        // A line that has moved may share its number with one that is gone.
        on_line.max_by_key(|(_, comment)| plain_code(&comment.code) == plain_code(&entered.code))
    }

    /// Stores a comment, in place of the one that its line has.
    pub(super) fn set(&mut self, entered: EnteredComment) {
        let place = self.on_line_of(&entered).map(|(at, _)| at);
        let EnteredComment { submission, file, line, code, text, .. } = entered;
        let mut lines = BTreeMap::from([(submission, line)]);
        if let Some(at) = place {
            lines = self.0.remove(at).lines;
        }
        self.0.push(LineComment {
            file,
            line,
            code,
            text,
            has_changed: false,
            lines,
            surroundings: None,
            accepted_for: None,
        });
    }

    /// Records that a person has seen the code of this hand-in. An empty `version` stands for the next that is read.
    pub(super) fn accept_changes(&mut self, version: &str) {
        for comment in &mut self.0 {
            comment.accepted_for = Some(version.to_owned());
        }
    }

    /// Finds each comment's line in the files of a hand-in.
    pub(super) fn follow(&mut self, sources: &Sources, version: &str) {
        for comment in &mut self.0 {
            comment.follow(sources.get(&comment.file).map_or("", String::as_str), version);
            if comment.accepted_for.as_deref() == Some("") {
                comment.accepted_for = Some(version.to_owned());
            }
        }
    }

    /// Those that were not removed, in the order of their files and lines.
    pub(crate) fn in_order(&self) -> Vec<LineComment> {
        let mut comments = Vec::from_iter(self.0.iter().filter(|comment| !comment.text.is_empty()));
        comments.sort_by_key(|comment| (&comment.file, comment.line));
        comments.into_iter().cloned().collect()
    }

    /// An item for `attention` for each comment whose code has changed, until a person has accepted that.
    pub(crate) fn to_recheck(&self, version: &str) -> Vec<String> {
        let mut items = Vec::new();
        for LineComment { file, line, has_changed, accepted_for, .. } in self.in_order() {
            if has_changed && accepted_for.as_deref() != Some(version) {
                items.push(format!("the code under a comment has changed: {file}, line {line}"));
            }
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a comment on this line of `old` is in `new`.
    fn followed(old: &str, line: usize, new: &str) -> Option<usize> {
        let mut comments = StoredComments::default();
        comments.set(EnteredComment {
            student: "s1".into(),
            submission: "v1".into(),
            file: "a.rs".into(),
            line,
            code: old.lines().nth(line - 1).unwrap().into(),
            text: "why?".into(),
        });
        let comment = &mut comments.0[0];
        comment.follow(old, "v1");
        assert_eq!((comment.line, comment.has_changed), (line, false));
        comment.follow(new, "v2");
        let first = (comment.line, comment.has_changed);
        comment.follow(new, "v2");
        assert_eq!((comment.line, comment.has_changed), first, "another run changes nothing");
        if comment.has_changed { None } else { Some(comment.line) }
    }

    #[test]
    fn a_comment_follows_its_own_line_and_no_other() {
        let old = "fn a() {\nx += 1;\n}\nfn b() {\nx += 1;\n}\n";
        assert_eq!(followed(old, 4, &format!("// new\r\n\r\n{}", old.replace("fn b", "\tfn  b"))), Some(6));
        assert_eq!(followed(old, 2, "fn b() {\nx += 1;\n}\nfn a() {\nx += 1;\n}\n"), Some(5));
        assert_eq!(followed(old, 5, "fn c() {\nx += 1;\n}\nfn d() {\n\nx += 1;\n}\n"), Some(6));
        assert_eq!(followed(old, 2, "fn a() {\nx += 2;\n}\nfn b() {\nx += 1;\n}\n"), None);
        assert_eq!(followed(old, 2, "fn b() {\nx += 1;\n}\n"), None);
        assert_eq!(followed(old, 1, ""), None);
    }
}
