//! Reads rustc's JSON messages, and keeps what concerns the files that it was given.

use crate::sandbox::platform::source_name;
use crate::syntax::Sources;
use crate::text::joined;
use serde::Deserialize;
use std::ops::Range;

/// Advice with one of these is about crates or about files of this machine, so a student can't follow it.
const NOISE: [&str; 5] = ["cargo add", "missing a crate", "written to", "--verbose", "-Z"];
/// Advice with one of these is on a lint's level, or is only a link.
const LINT_NOISE: [&str; 4] = ["#[allow(", "#[warn(", "#[deny(", "for further information"];
/// A note that starts like this is about the inside of a library, or about our command line.
const NOISY_STARTS: [&str; 5] =
    ["required ", "the following other", "this error originates", "requested on", "`-"];
const UNKNOWN_LINT: &str = "E0602";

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

/// One error or warning of the compiler's.
#[derive(Clone)]
pub(crate) struct Diagnostic {
    pub message: String,
    /// Such as `E0308`, or the name of a lint. An error without one is of syntax, and can cause others.
    pub code: Option<String>,
    /// The code to show.
    pub shown: Location,
    /// The code that is at fault. For an error inside a macro, that is the macro's call.
    pub blamed: Location,
    pub label: String,
    pub other_places: Vec<OtherPlace>,
    /// Facts with no place in the files, such as the expected and the found type.
    pub notes: Vec<String>,
    /// Advice that comes without code.
    pub help: Vec<String>,
    pub fixes: Vec<Fix>,
}

/// Code that explains a diagnostic, such as the line where a value was moved.
#[derive(Clone)]
pub(crate) struct OtherPlace {
    pub location: Location,
    pub label: String,
}

/// Advice that comes with code.
#[derive(Clone)]
pub(crate) struct Fix {
    pub message: String,
    /// Those that overlap are alternatives, and the others belong together.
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
        Location { file: source_name(&self.file_name), range: self.byte_start..self.byte_end }
    }

    /// The span, and then the macro calls that it came from, as far as they are in the files.
    fn outwards(&self, files: &Sources) -> Vec<Location> {
        let spans = std::iter::successors(Some(self), |span| span.expansion.as_ref().map(|call| &call.span));
        spans.map(Span::location).filter(|location| files.contains_key(&location.file)).collect()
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
    for message in messages(output).filter(|message| message.level == "warning") {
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
    let mut diagnostic = Diagnostic {
        message: message.message.clone(),
        code: message.code.as_ref().map(|it| it.code.clone()),
        shown: chain.first()?.clone(),
        blamed: chain.last()?.clone(),
        label: primary.label.clone().unwrap_or_default(),
        other_places: Vec::new(),
        notes: Vec::new(),
        help: Vec::new(),
        fixes: Vec::new(),
    };
    for span in spans.iter().filter(|span| !std::ptr::eq(**span, *primary)) {
        if let Some(label) = &span.label {
            diagnostic.other_places.extend(other_place(span, label, files));
        }
    }
    for child in message.children.iter().filter(|child| !is_noise(&child.message)) {
        add_child(&mut diagnostic, child, files);
    }
    Some(diagnostic)
}

fn other_place(span: &Span, label: &str, files: &Sources) -> Option<OtherPlace> {
    let location = span.outwards(files).into_iter().next()?;
    Some(OtherPlace { location, label: label.to_owned() })
}

/// Whether a student can do nothing with this note. One of several lines is a list, unless it compares two types.
fn is_noise(text: &str) -> bool {
    let is_list = text.contains('\n') && !text.trim_start().starts_with("expected");
    is_list
        || NOISE.iter().chain(&LINT_NOISE).any(|words| text.contains(words))
        || NOISY_STARTS.iter().any(|words| text.starts_with(words))
}

/// Files a `note:` or a `help:` under what it is.
fn add_child(diagnostic: &mut Diagnostic, child: &Message, files: &Sources) {
    let text = joined(child.message.lines().map(str::trim), ", ");
    let suggestions: Vec<Suggestion> = child.spans.iter().filter_map(suggestion).collect();
    if !suggestions.is_empty() {
        diagnostic.fixes.push(Fix { message: text, suggestions });
        return;
    }
    let mut primary_spans = child.spans.iter().filter(|span| span.is_primary);
    if let Some(place) = primary_spans.find_map(|span| other_place(span, &text, files)) {
        diagnostic.other_places.push(place);
        return;
    }
    let points_into_library = !child.spans.is_empty() && text.ends_with(" here");
    if points_into_library {
        return;
    }
    // "the trait `X` is not implemented for `Y`" is called help, but is a fact.
    if child.level == "help" && !text.starts_with("the trait ") {
        diagnostic.help.push(text);
    } else {
        diagnostic.notes.push(text);
    }
}

fn suggestion(span: &Span) -> Option<Suggestion> {
    Some(Suggestion {
        location: span.location(),
        replacement: span.suggested_replacement.clone()?,
        is_sure: span.suggestion_applicability.as_deref() == Some("MachineApplicable"),
    })
}
