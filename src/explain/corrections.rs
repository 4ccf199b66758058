//! Applies a fix that the compiler offers to a copy of the file, to show the student the corrected lines.

use super::common_errors;
use crate::compiler::generated::{self, Generated};
use crate::compiler::{Diagnostic, Fix, Location};
use crate::course::Kata;
use crate::repair::draft::Draft;
use crate::syntax;
use crate::text::shortened;
use ra_ap_syntax::AstNode;
use similar::ChangeTag;

const MOST_LINES: usize = 4;
const LONGEST_LINE: usize = 200;
/// New code with one of these makes the error go away, and is seldom what the student wants.
const MAKESHIFTS: [&str; 6] = [".clone()", "todo!()", "/*", "r#", "unsafe", "'static"];

/// One of the student's files, with a fix applied.
pub(crate) struct Correction {
    pub message: String,
    pub file: String,
    pub text: String,
    pub edits: Vec<(Location, String)>,
    quality: Quality,
}

/// How good a fix is likely to be, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Quality {
    Sure,
    Likely,
    Makeshift,
}

/// One change to the written code.
struct Edit {
    location: Location,
    replacement: String,
}

/// The fixes that the student can make, the best first.
pub(crate) fn of(diagnostic: &Diagnostic, kata: &Kata, draft: &Draft, code: &Generated) -> Vec<Correction> {
    let mut corrections: Vec<Correction> =
        diagnostic.fixes.iter().filter_map(|fix| apply(fix, kata, draft, code)).collect();
    corrections.sort_by_key(|correction| correction.quality);
    corrections
}

fn apply(fix: &Fix, kata: &Kata, draft: &Draft, code: &Generated) -> Option<Correction> {
    let mut edits = first_alternative(fix, code)?;
    let file = edits.first()?.location.file.clone();
    // The repaired copy has only the student's files, and not given.rs or the tests of a package.
    if !draft.repaired.contains_key(&file) {
        return None;
    }
    let mut text = draft.working.get(&file)?.clone();
    if edits.iter().any(|edit| edit.location.file != file || is_in_given_type(&edit.location, &text, kata)) {
        return None;
    }
    if edits.iter().any(|edit| cuts_a_number(edit, &text)) {
        return None;
    }
    edits.sort_by_key(|edit| (edit.location.range.start, edit.location.range.end));
    for edit in edits.iter().rev() {
        text.get(edit.location.range.clone())?;
        text.replace_range(edit.location.range.clone(), &edit.replacement);
    }
    let edits = edits.into_iter().map(|edit| (edit.location, edit.replacement)).collect();
    Some(Correction { message: fix.message.clone(), file, text, edits, quality: quality(fix) })
}

/// The compiler takes `10,000` for two arguments, and offers to remove the second.
fn cuts_a_number(edit: &Edit, text: &str) -> bool {
    let start = edit.location.range.start;
    edit.replacement.is_empty()
        && text.get(start..).is_some_and(|rest| common_errors::has_thousands(&text[..start], rest))
}

/// The edits up to the first that overlaps an earlier one. `None` if one of them is in the glue.
fn first_alternative(fix: &Fix, code: &Generated) -> Option<Vec<Edit>> {
    let mut edits: Vec<Edit> = Vec::new();
    for suggestion in &fix.suggestions {
        let location = code.written(&suggestion.location)?;
        let new = &location.range;
        let overlaps = |edit: &Edit| {
            let old = &edit.location.range;
            old == new || (old.start < new.end && new.start < old.end)
        };
        if edits.iter().any(overlaps) {
            break;
        }
        edits.push(Edit { location, replacement: generated::without_own_names(&suggestion.replacement) });
    }
    Some(edits)
}

/// Whether the place is in a type of a graded function's signature, which must stay as it is.
fn is_in_given_type(location: &Location, text: &str, kata: &Kata) -> bool {
    let root = syntax::parse(text);
    let at = location.range.start;
    for graded in kata.graded().filter(|graded| graded.file == location.file) {
        let Some(function) = syntax::function(&root, &graded.name) else { continue };
        let (Some(params), Some(body)) = (function.param_list(), function.body()) else { continue };
        let after_params = syntax::span(params.syntax().text_range()).end;
        let result = after_params..=syntax::span(body.syntax().text_range()).start;
        let types = params.params().filter_map(|param| param.ty());
        let mut ranges = types.map(|ty| syntax::span(ty.syntax().text_range()));
        let is_in_result = result.contains(&at) && !graded.is_main();
        if is_in_result || ranges.any(|ty| (ty.start..=ty.end).contains(&at)) {
            return true;
        }
    }
    false
}

fn quality(fix: &Fix) -> Quality {
    let is_makeshift = |code: &str| MAKESHIFTS.iter().any(|words| code.contains(words));
    if fix.suggestions.iter().any(|suggestion| is_makeshift(&suggestion.replacement)) {
        return Quality::Makeshift;
    }
    if fix.suggestions.iter().all(|suggestion| suggestion.is_sure) { Quality::Sure } else { Quality::Likely }
}

impl Correction {
    /// The lines that differ from `old`, as in `+ 12 | total`. The old text of the line `on_screen` is not repeated.
    pub fn changed_lines(&self, old: &str, on_screen: Option<usize>) -> Vec<String> {
        let [old, new] = [old, &self.text].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let steps = crate::text::diff(&old, &new);
        let mut changes: Vec<_> = steps.iter().flat_map(|step| step.iter_changes(&old, &new)).collect();
        changes.retain(|change| !change.value().trim().is_empty());
        let adds_a_line = changes.iter().any(|change| change.tag() == ChangeTag::Insert);
        let mut lines = Vec::new();
        for change in changes {
            let (sign, index) = match change.tag() {
                ChangeTag::Equal => continue,
                ChangeTag::Delete => ('-', change.old_index()),
                ChangeTag::Insert => ('+', change.new_index()),
            };
            let number = index.unwrap_or_default() + 1;
            if change.tag() == ChangeTag::Delete && adds_a_line && Some(number) == on_screen {
                continue;
            }
            let code = shortened(change.value().trim(), LONGEST_LINE);
            lines.push((change.tag(), format!("{sign} {number} | {code}")));
        }
        if lines.len() > MOST_LINES {
            lines.retain(|(tag, _)| *tag == ChangeTag::Insert);
        }
        let mut lines: Vec<String> = lines.into_iter().map(|(_, line)| line).collect();
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES);
            lines.push("…".to_owned());
        }
        lines
    }
}
