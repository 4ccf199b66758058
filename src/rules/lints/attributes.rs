//! Takes the effect out of a student's `#[allow(..)]`, `#[rustfmt::skip]` and their like, unless the skeleton has them.
//!
//! Every byte keeps its offset. An attribute is emptied and not removed, since an empty line in its place is a lint
//! of its own. `--force-warn` is no way to do this: it also overrides the skeleton, and the code that macros write.

use super::skeleton::{Word, Words};
use crate::syntax;
use std::ops::Range;

/// The attributes that set a lint's level. A student who asks for more warnings does not pay for them.
const LEVELS: [&str; 5] = ["allow", "expect", "warn", "deny", "forbid"];
/// An attribute that does nothing, and is no longer than the word `clippy`.
const NO_EFFECT: &str = "warn()";

/// A file as clippy gets it.
pub(super) struct ForClippy {
    pub text: String,
    /// The attributes that were changed. A warning about one of them is not the student's doing.
    pub changed: Vec<Range<usize>>,
}

/// The attributes that the student added to a file. They are found by their words, so those in macros count too.
pub(super) fn added<'a>(file: &str, student: &'a Words, skeleton: &Words) -> Vec<&'a [Word]> {
    let mut attributes = Vec::new();
    let mut rest = student.in_file(file);
    while let Some(start) = rest.iter().position(|word| word.text == "#") {
        rest = &rest[start..];
        let opening = if is_at(rest, 1, "!") { 2 } else { 1 };
        let length = if is_at(rest, opening, "[") { closing_bracket(rest, opening) + 1 } else { 1 };
        if length > 1 && !skeleton.has(file, &rest[..length]) {
            attributes.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    if student.has_own_macro() {
        attributes
            .extend(in_macro_calls(student.in_file(file)).into_iter().filter(|it| !skeleton.has(file, it)));
    }
    attributes
}

/// The words in macro calls that a macro could make such an attribute of, as in `with!(allow(clippy::all), fn ..)`.
fn in_macro_calls(words: &[Word]) -> Vec<&[Word]> {
    let mut found = Vec::new();
    let mut end_of_call = 0;
    for (index, word) in words.iter().enumerate() {
        if word.text == "!" && ["(", "[", "{"].iter().any(|opening| is_at(words, index + 1, opening)) {
            end_of_call = end_of_call.max(closing_bracket(words, index + 1));
        }
        let is_setting = [&LEVELS[..], &["clippy", "automatically_derived"]].concat().contains(&&*word.text);
        if index >= end_of_call || !is_setting || is_at(words, index - 1, ".") || is_at(words, index + 1, "!")
        {
            continue;
        }
        let is_last = |at: &usize| is_at(words, *at, ",") || is_at(words, *at, ")") || *at == end_of_call;
        let last = match words[index + 1].text.as_str() {
            "(" => closing_bracket(words, index + 1),
            _ => (index + 1..).find(is_last).unwrap_or(end_of_call),
        };
        found.push(&words[index..=last]);
    }
    found
}

pub(super) fn for_clippy(text: &str, added: &[&[Word]]) -> ForClippy {
    let mut file = ForClippy { text: text.to_owned(), changed: Vec::new() };
    for attribute in added {
        let range = attribute[0].range.start..attribute[attribute.len() - 1].range.end;
        for (index, word) in attribute.iter().enumerate() {
            if LEVELS.contains(&word.text.as_str()) && is_at(attribute, index + 1, "(") {
                let closing = &attribute[closing_bracket(attribute, index + 1)];
                syntax::blank(&mut file.text, attribute[index + 1].range.end..closing.range.start);
            } else if index == 0 && ["allow", "expect"].contains(&word.text.as_str()) {
                file.text.replace_range(word.range.clone(), &format!("{:1$}", "warn", word.text.len()));
            }
        }
        for hiding in settings_that_hide(attribute) {
            syntax::blank(&mut file.text, hiding.clone());
            file.text.replace_range(hiding.start..hiding.start + NO_EFFECT.len(), NO_EFFECT);
        }
        for (index, word) in attribute.iter().enumerate() {
            // `#[cfg(not(clippy))]` would hide an item. Under another name, the condition is as the compiler sees it.
            let is_left = file.text.get(word.range.clone()) == Some("clippy");
            if is_left && (is_at(attribute, index + 1, ")") || is_at(attribute, index + 1, ",")) {
                file.text.replace_range(word.range.clone(), "no_cfg");
            }
        }
        if file.text[range.clone()] != text[range.clone()] {
            file.changed.push(range);
        }
    }
    file
}

/// Where the attribute has `automatically_derived`, or one of clippy's own settings, such as `clippy::msrv = "1.40"`.
fn settings_that_hide(attribute: &[Word]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (index, word) in attribute.iter().enumerate() {
        if word.text == "automatically_derived" {
            found.push(word.range.clone());
        } else if word.text == "clippy" {
            let rest =
                attribute[index..].iter().take_while(|it| !matches!(it.text.as_str(), "," | ")" | "]"));
            if let Some(last) = rest.clone().last().filter(|_| rest.clone().any(|it| it.text == "=")) {
                found.push(word.range.start..last.range.end);
            }
        }
    }
    found
}

/// The text, with the tool's name spelled so that rustfmt does not know it.
pub(super) fn for_rustfmt(text: &str, added: &[&[Word]]) -> String {
    let mut changed = text.to_owned();
    for word in added.iter().copied().flatten() {
        if word.text == "rustfmt" || word.text == "rustfmt_skip" {
            changed.replace_range(word.range.clone(), &word.text.to_uppercase());
        }
    }
    changed
}

fn is_at(words: &[Word], index: usize, text: &str) -> bool {
    words.get(index).is_some_and(|word| word.text == text)
}

/// The index of the bracket that closes the one at `opening`, or else of the last word.
fn closing_bracket(words: &[Word], opening: usize) -> usize {
    let mut depth = 0;
    for (index, word) in words.iter().enumerate().skip(opening) {
        match word.text.as_str() {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return index;
        }
    }
    words.len() - 1
}
