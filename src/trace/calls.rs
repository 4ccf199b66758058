//! Reads from the notes of a run which calls a test made, and which functions a recursion goes through.

use super::notes::{Note, Notes};
use super::rows::{RESULT, Site, is_asked_for};
use crate::syntax::last_name;
use crate::text::joined;

/// A call that a test has made.
pub(crate) struct MadeCall {
    pub site: Site,
    /// The name and the value of each parameter.
    arguments: Vec<(String, String)>,
    pub answer: Option<String>,
    pub has_panicked: bool,
}

impl MadeCall {
    /// As Rust. A value that can't be shown has its parameter's name.
    pub fn text(&self) -> String {
        let function = self.site.function.as_deref().unwrap_or_default();
        let owner = function.split("::").next().unwrap_or_default();
        let shown = |(name, value): &(String, String)| match (name.as_str(), value.as_str()) {
            ("self", "?") => format!("{owner} {{ .. }}"),
            (_, "?") => name.clone(),
            _ => value.clone(),
        };
        let mut values: Vec<String> = self.arguments.iter().map(shown).collect();
        if self.arguments.first().is_some_and(|(name, _)| name == "self") {
            let receiver = values.remove(0);
            return format!("{receiver}.{}({})", last_name(function), joined(values, ", "));
        }
        format!("{function}({})", joined(values, ", "))
    }
}

/// The calls in their order, from notes of [`OuterCalls`](super::Detail::OuterCalls).
pub(crate) fn made_calls(notes: Notes, sites: &[Site]) -> Vec<MadeCall> {
    let mut calls: Vec<MadeCall> = Vec::new();
    for note in notes.notes {
        match (note, calls.last_mut()) {
            (Note::Call(site), _) => calls.extend(sites.get(site).map(|site| MadeCall {
                site: site.clone(),
                arguments: Vec::new(),
                answer: None,
                has_panicked: false,
            })),
            (Note::Value { name, text }, Some(call)) if name == RESULT => {
                call.answer = Some(text).filter(|it| it != "?")
            }
            (Note::Value { name, text }, Some(call)) => call.arguments.push((name, text)),
            (Note::Panic, Some(call)) => call.has_panicked = true,
            _ => {}
        }
    }
    // That is `Display`, which gets a formatter and writes its answer there.
    for call in
        calls.iter_mut().filter(|call| call.arguments.len() == 2 && call.text().contains(".to_string("))
    {
        call.arguments.truncate(1);
        call.answer = None;
    }
    calls.retain(|call| call.site.function.as_deref().is_some_and(is_asked_for));
    calls
}

/// The functions that are entered again and again, from notes of [`DeepCalls`](super::Detail::DeepCalls).
pub(crate) fn recursion(notes: Notes, sites: &[Site]) -> Vec<Site> {
    let mut open = Vec::new();
    for note in notes.notes {
        match note {
            Note::Call(site) => open.push(site),
            Note::Leave | Note::Panic => drop(open.pop()),
            _ => {}
        }
    }
    open.sort_unstable();
    let repeated = open.chunk_by(|a, b| a == b).filter(|calls| calls.len() > 1);
    repeated.filter_map(|calls| sites.get(calls[0]).cloned()).collect()
}
