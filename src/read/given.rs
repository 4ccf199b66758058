//! Notices code that a student has added to `given.rs`, which grading does not use.

use super::chosen::text_of;
use super::limits::DEEPEST_NESTING;
use super::upload::Entry;
use crate::course::{GIVEN, Kata};
use crate::syntax;
use crate::text::{joined, shortened};

const LONGEST_LIST: usize = 100;

/// A note that names what was added, if anything was.
pub(super) fn note_on_additions(entries: &[Entry], kata: &Kata) -> Option<String> {
    let original = kata.trusted(GIVEN)?;
    let copy = text_of(entries.iter().find(|entry| entry.name() == GIVEN)?).ok()?.text;
    // The parser recurses, and nothing else has checked this file.
    if syntax::balance::depth(&copy) > DEEPEST_NESTING {
        return None;
    }
    let known = item_names(original);
    let mut added = item_names(&copy);
    added.retain(|name| !known.contains(name));
    if added.is_empty() {
        return None;
    }
    let names = shortened(&joined(added.iter().map(|name| format!("`{name}`")), ", "), LONGEST_LIST);
    Some(format!(
        "Grading uses the original {GIVEN}, which does not have {names}. Put your own code in your own file."
    ))
}

/// The names of a file's items, without its tests.
fn item_names(text: &str) -> Vec<String> {
    let items = syntax::parse(text).children().filter(|item| !syntax::is_test_code(item));
    items.filter_map(|item| syntax::name_of(&item)).collect()
}
