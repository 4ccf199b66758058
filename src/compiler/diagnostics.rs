//! Reads rustc's JSON messages, and keeps what concerns the files that it was given.

use crate::syntax::Sources;
use serde::Deserialize;
use std::ops::Range;

/// Advice with one of these is about crates or about files of this machine, so a student can't follow it.
const NOISE: [&str; 4] = ["cargo add", "written to", "--verbose", "-Z"];
/// A lint's advice with one of these is on how to turn it off, or is only a link.
const LINT_NOISE: [&str; 2] = ["#[allow(", "for further information"];
const UNKNOWN_LINT: &str = "E0602";
const MOST_HELP: usize = 2;

#[derive(Deserialize)]
struct Message {
    message: String,
    code: Option<Code>,
    level: String,
    spans: Vec<Span>,
    children: Vec<Message>,
}

/// The number of an error, or the name of a lint.
#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    label: Option<String>,
    suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

/// A range of bytes in a file.
#[derive(Clone)]
pub(crate) struct Location {
    pub file: String,
    pub range: Range<usize>,
}

/// One error of the compiler's.
#[derive(Clone)]
pub(crate) struct Diagnostic {
    pub message: String,
    /// An error without a code is of syntax, and can cause others.
    pub has_code: bool,
    /// The code to show.
    pub shown: Location,
    /// The code that is at fault. For an error inside a macro, that is the macro's call.
    pub blamed: Location,
    pub label: String,
    pub help: Vec<String>,
    pub suggestions: Vec<Suggestion>,
}

/// A change that the compiler offers.
#[derive(Clone)]
pub(crate) struct Suggestion {
    pub location: Location,
    pub replacement: String,
    pub is_sure: bool,
}

/// What one lint says of one place.
#[derive(Clone)]
pub(crate) struct Warning {
    pub lint: String,
    pub diagnostic: Diagnostic,
}

#[derive(Default)]
pub(super) struct Errors {
    pub placed: Vec<Diagnostic>,
    /// The text of the errors that have no place in the files.
    pub unplaced: String,
}

impl Span {
    fn location(&self) -> Location {
        Location { file: self.file_name.clone(), range: self.byte_start..self.byte_end }
    }

    /// The span, and then the macro calls that it came from, as far as they are in the files.
    fn outwards(&self, files: &Sources) -> Vec<Location> {
        let spans = std::iter::successors(Some(self), |span| span.expansion.as_ref().map(|call| &call.span));
        spans.filter(|span| files.contains_key(&span.file_name)).map(Span::location).collect()
    }
}

pub(super) fn parse(output: &str, files: &Sources) -> Errors {
    let mut errors = Errors::default();
    for line in output.lines() {
        let Ok(message) = serde_json::from_str::<Message>(line) else {
            errors.unplaced += &format!("{line}\n");
            continue;
        };
        if !message.level.starts_with("error") {
            continue;
        }
        if let Some(diagnostic) = diagnostic(&message, files) {
            errors.placed.push(diagnostic);
            continue;
        }
        for part in std::iter::once(&message).chain(&message.children) {
            errors.unplaced += &format!("{}\n", part.message);
        }
    }
    errors
}

fn messages(output: &str) -> impl Iterator<Item = Message> {
    output.lines().filter_map(|line| serde_json::from_str(line).ok())
}

/// The warnings that have a place in the files.
pub(super) fn warnings(output: &str, files: &Sources) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for mut message in messages(output).filter(|message| message.level == "warning") {
        message.children.retain(|note| !LINT_NOISE.iter().any(|words| note.message.contains(words)));
        if let Some(diagnostic) = diagnostic(&message, files)
            && let Some(Code { code }) = message.code
        {
            warnings.push(Warning { lint: code, diagnostic });
        }
    }
    warnings
}

/// The complaint about a flag that names no lint.
pub(super) fn unknown_lint(output: &str) -> Option<String> {
    let is_about_flag = |message: &Message| message.code.as_ref().is_some_and(|it| it.code == UNKNOWN_LINT);
    messages(output).find(is_about_flag).map(|message| message.message)
}

fn diagnostic(message: &Message, files: &Sources) -> Option<Diagnostic> {
    let mut spans: Vec<&Span> = message.spans.iter().collect();
    spans.sort_by_key(|span| !span.is_primary);
    let primary = spans.iter().find(|span| !span.outwards(files).is_empty())?;
    let chain = primary.outwards(files);
    let label = primary.label.clone().or_else(|| spans.iter().find_map(|span| span.label.clone()));
    Some(Diagnostic {
        message: message.message.clone(),
        has_code: message.code.is_some(),
        shown: chain.first()?.clone(),
        blamed: chain.last()?.clone(),
        label: label.unwrap_or_default(),
        help: message.children.iter().filter_map(help).take(MOST_HELP).collect(),
        suggestions: message.children.iter().flat_map(|child| &child.spans).filter_map(suggestion).collect(),
    })
}

fn suggestion(span: &Span) -> Option<Suggestion> {
    Some(Suggestion {
        location: span.location(),
        replacement: span.suggested_replacement.clone()?,
        is_sure: span.suggestion_applicability.as_deref() == Some("MachineApplicable"),
    })
}

/// The note as one line of advice, if a student can follow it.
fn help(note: &Message) -> Option<String> {
    let text = &note.message;
    if text.contains('\n') || NOISE.iter().any(|words| text.contains(words)) {
        return None;
    }
    let is_advice = note.level == "help" || (note.spans.is_empty() && !text.starts_with('`'));
    if !is_advice {
        return None;
    }
    let pieces: Vec<&str> =
        note.spans.iter().filter_map(|span| span.suggested_replacement.as_deref()).map(str::trim).collect();
    match &pieces[..] {
        [code] if !code.is_empty() && !code.contains('\n') && !text.contains(&format!("`{code}`")) => {
            Some(format!("{text}: `{code}`"))
        }
        [import, ..] if import.starts_with("use ") => Some(format!("{text}: `{import}`")),
        [] if !note.spans.is_empty() => None,
        _ => Some(text.clone()),
    }
}
