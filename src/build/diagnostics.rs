//! Reads rustc's JSON messages, and keeps what concerns the files that it was given.

use super::Listing;
use crate::read::Submission;
use crate::result::Remark;
use crate::text::shortened;
use serde::Deserialize;
use std::ops::Range;

const LONGEST_MESSAGE: usize = 400;

#[derive(Deserialize)]
struct Message {
    message: String,
    code: Option<serde::de::IgnoredAny>,
    level: String,
    spans: Vec<Span>,
    children: Vec<Message>,
}

#[derive(Clone, Deserialize)]
pub struct Span {
    pub file_name: String,
    byte_start: usize,
    pub byte_end: usize,
    pub line_start: usize,
    line_end: usize,
    column_start: usize,
    column_end: usize,
    is_primary: bool,
    label: Option<String>,
    suggested_replacement: Option<String>,
    suggestion_applicability: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Clone, Deserialize)]
struct Expansion {
    span: Span,
}

#[derive(Clone)]
pub struct Diagnostic {
    pub message: String,
    /// An error without a code is of syntax, and can cause others.
    pub has_code: bool,
    pub shown: Span,
    /// Where the code is that is at fault: for a macro, its call.
    pub blamed: Span,
    label: String,
    help: Vec<String>,
    pub suggestions: Vec<Suggestion>,
}

#[derive(Clone)]
pub struct Suggestion {
    pub file: String,
    pub range: Range<usize>,
    pub replacement: String,
    pub is_sure: bool,
}

impl Span {
    /// The span, and the macro calls that it came from, as far as they are in the listing.
    fn within(&self, listing: &Listing) -> Vec<Span> {
        let outwards =
            std::iter::successors(Some(self), |span| span.expansion.as_ref().map(|call| &call.span));
        outwards.filter(|span| listing.files.contains_key(&span.file_name)).cloned().collect()
    }
}

/// The errors that have a place, and the text of the rest.
pub fn parse(output: &str, listing: &Listing) -> (Vec<Diagnostic>, String) {
    let (mut placed, mut unplaced) = (Vec::new(), String::new());
    for line in output.lines() {
        match serde_json::from_str::<Message>(line) {
            Ok(message) if !message.level.starts_with("error") => {}
            Ok(message) => match diagnostic(&message, listing) {
                Some(diagnostic) => placed.push(diagnostic),
                None => [&message]
                    .into_iter()
                    .chain(&message.children)
                    .for_each(|part| unplaced += &format!("{}\n", part.message)),
            },
            Err(_) => unplaced += &format!("{line}\n"),
        }
    }
    (placed, unplaced)
}

fn tidy(text: &str) -> String {
    let text = text.replace(&format!("::{}", super::glue::MODULE), "").replace(super::glue::OWN, "");
    // The compiler calls the generator by the name that `Pcg64` stands for.
    shortened(&text.replace("Lcg128Xsl64", "Pcg64"), LONGEST_MESSAGE)
}

fn diagnostic(message: &Message, listing: &Listing) -> Option<Diagnostic> {
    let mut spans: Vec<&Span> = message.spans.iter().collect();
    spans.sort_by_key(|span| !span.is_primary);
    let (primary, chain) =
        spans.iter().map(|span| (span, span.within(listing))).find(|(_, chain)| !chain.is_empty())?;
    let suggestions = message.children.iter().flat_map(|child| &child.spans).filter_map(|span| {
        Some(Suggestion {
            file: span.file_name.clone(),
            range: span.byte_start..span.byte_end,
            replacement: tidy(span.suggested_replacement.as_ref()?),
            is_sure: span.suggestion_applicability.as_deref() == Some("MachineApplicable"),
        })
    });
    Some(Diagnostic {
        message: tidy(&message.message),
        has_code: message.code.is_some(),
        shown: chain.first()?.clone(),
        blamed: chain.last()?.clone(),
        label: tidy(
            primary
                .label
                .as_ref()
                .or(spans.iter().find_map(|span| span.label.as_ref()))
                .map_or("", String::as_str),
        ),
        help: message.children.iter().filter_map(help).take(2).collect(),
        suggestions: suggestions.collect(),
    })
}

/// Advice that a student can follow: none about crates or about files of this machine.
fn help(child: &Message) -> Option<String> {
    let text = &child.message;
    let is_noise = text.contains('\n')
        || ["cargo add", "written to", "--verbose", "-Z"].iter().any(|sign| text.contains(sign));
    let is_advice = child.level == "help" || (child.spans.is_empty() && !text.starts_with('`'));
    let pieces: Vec<&str> =
        child.spans.iter().filter_map(|span| span.suggested_replacement.as_deref()).map(str::trim).collect();
    let advice = match &pieces[..] {
        [code] if !code.is_empty() && !code.contains('\n') && !text.contains(&format!("`{code}`")) => {
            format!("{text}: `{code}`")
        }
        [import, ..] if import.starts_with("use ") => format!("{text}: `{import}`"),
        [] if !child.spans.is_empty() => return None,
        _ => text.clone(),
    };
    (is_advice && !is_noise).then(|| tidy(&advice))
}

impl Diagnostic {
    pub fn blamed_offset(&self, text: &str) -> usize {
        crate::syntax::offset_of(text, self.blamed.line_start, self.blamed.column_start).unwrap_or(text.len())
    }

    pub fn remark(&self, submission: &Submission) -> Remark {
        let span = &self.shown;
        let width =
            (span.line_end == span.line_start).then(|| span.column_end.saturating_sub(span.column_start));
        Remark {
            message: self.message.clone(),
            place: submission.place(&span.file_name, span.line_start, span.column_start, width),
            label: self.label.clone(),
            help: self.help.clone(),
        }
    }

    pub fn for_author(&self, folder: &str) -> String {
        format!("{folder}{}:{}: {} {}", self.shown.file_name, self.shown.line_start, self.message, self.label)
    }
}
