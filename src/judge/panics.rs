//! Cases that expect a panic: which panics count, and the words for one that is missing.

use super::stops;
use crate::sandbox::Stop;
use crate::wire::{Case, Halt};

/// The message of a panic that the code means. `None` if the code is unfinished, or does not compile.
pub(super) fn real_panic(stop: &Stop) -> Option<&str> {
    let Stop::Halted(Halt::Panicked { message, .. }) = stop else { return None };
    let before_colon = message.split(':').next().unwrap_or_default();
    if stops::UNFINISHED.contains(&before_colon) || stops::broken_body(stop).is_some() {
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
