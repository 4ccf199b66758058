//! Panics: those that a case expects, and those that a plain program has written to standard error.

use super::stops;
use crate::sandbox::Stop;
use crate::sandbox::platform::source_name;
use crate::wire::{Case, Halt, UNFINISHED};

/// The message of a panic that the code means. `None` if the code is unfinished, or does not compile.
pub(super) fn real_panic(stop: &Stop) -> Option<&str> {
    let Stop::Halted(Halt::Panicked { message, .. }) = stop else { return None };
    let before_colon = message.split(':').next().unwrap_or_default();
    if UNFINISHED.contains(&before_colon) || stops::broken_body(stop).is_some() {
        return None;
    }
    Some(message)
}

/// Whether the call ended with the panic that its case expects.
pub(super) fn is_expected(case: &Case, stop: &Stop) -> bool {
    match (case.expected_panic(), real_panic(stop)) {
        (Some(words), Some(message)) => message.contains(words),
        _ => false,
    }
}

/// An expected panic as a report shows it.
pub(super) fn shown(words: &str) -> String {
    if words.is_empty() {
        return "a panic".to_owned();
    }
    format!("a panic whose message contains {words:?}")
}

/// Stands between the thread's name and the place, in the first line that `std` prints for a panic.
const PANICKED_AT: &str = " panicked at ";
const BACKTRACE_NOTE: &str = "note: run with `RUST_BACKTRACE";

/// The panics, in their order. Each starts with a line `thread 'NAME' (ID) panicked at FILE:LINE:COLUMN:`.
pub(crate) fn printed(errors: &str) -> Vec<Halt> {
    errors.split("\nthread '").skip(1).filter_map(parse).collect()
}

fn parse(text: &str) -> Option<Halt> {
    let (heading, rest) = text.split_once('\n')?;
    let (_thread, place) = heading.split_once(PANICKED_AT)?;
    let (place, _column) = place.strip_suffix(':')?.rsplit_once(':')?;
    let (file, line) = place.rsplit_once(':')?;
    let message = rest.split(BACKTRACE_NOTE).next()?.trim_end();
    Some(Halt::Panicked { message: message.to_owned(), file: source_name(file), line: line.parse().ok()? })
}

/// The text without the threads' ids, which differ from run to run.
pub(super) fn without_thread_ids(errors: &str) -> String {
    let mut text = String::new();
    for line in errors.split_inclusive('\n') {
        if let Some((thread, place)) = line.split_once(PANICKED_AT)
            && let Some((name, _id)) = thread.rsplit_once("' (")
        {
            text += &format!("{name}'{PANICKED_AT}{place}");
        } else {
            text += line;
        }
    }
    text
}
