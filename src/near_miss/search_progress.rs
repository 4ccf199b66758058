//! How far the search for a small edit has got with each part. All workers share it, so none tries an edit in vain.
//!
//! Only edits that come earlier in the search's order can end it. So the result does not depend on who is faster.

use crate::result::Place;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// An edit that hangs in code whose steps are not counted takes the whole time limit.
const MOST_SLOW_STOPS: usize = 2;

/// What came of an edit, where that matters.
pub(super) enum Effect {
    Fixes(Option<Place>),
    /// It had to be stopped by the clock.
    Hangs,
}

/// The effects on one part, by the position of their edits.
type Effects = BTreeMap<usize, Effect>;

#[derive(Default)]
pub(super) struct Progress<'a> {
    by_part: Mutex<BTreeMap<&'a str, Effects>>,
}

impl<'a> Progress<'a> {
    fn by_part(&self) -> MutexGuard<'_, BTreeMap<&'a str, Effects>> {
        self.by_part.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note(&self, part: &'a str, position: usize, effect: Effect) {
        self.by_part().entry(part).or_default().insert(position, effect);
    }

    /// Whether the edit at this position can still matter for the part.
    pub fn is_open_at(&self, part: &str, position: usize) -> bool {
        match self.by_part().get(part).and_then(end_of_search) {
            Some((end, _)) => position < end,
            None => true,
        }
    }

    /// The place of the edit for each part that has one, by the part's id.
    pub fn found(&self) -> BTreeMap<&'a str, Option<Place>> {
        let mut found = BTreeMap::new();
        for (part, effects) in self.by_part().iter() {
            if let Some((_, Effect::Fixes(place))) = end_of_search(effects) {
                found.insert(*part, place.clone());
            }
        }
        found
    }
}

/// The first edit that fixes the part, or that is one hang too many.
fn end_of_search(effects: &Effects) -> Option<(usize, &Effect)> {
    let mut hangs = 0;
    for (position, effect) in effects {
        match effect {
            Effect::Fixes(_) => return Some((*position, effect)),
            Effect::Hangs => hangs += 1,
        }
        if hangs == MOST_SLOW_STOPS {
            return Some((*position, effect));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fix_ends_the_search_only_for_later_edits_of_its_part() {
        let progress = Progress::default();
        progress.note("a", 5, Effect::Fixes(None));
        assert!(progress.is_open_at("a", 4));
        assert!(!progress.is_open_at("a", 6));
        assert!(progress.is_open_at("b", 6));
        assert_eq!(Vec::from_iter(progress.found().into_keys()), ["a"]);
    }

    #[test]
    fn hangs_that_are_noted_late_still_come_before_a_fix() {
        let progress = Progress::default();
        progress.note("a", 5, Effect::Fixes(None));
        progress.note("a", 7, Effect::Hangs);
        progress.note("a", 3, Effect::Hangs);
        assert_eq!(progress.found().len(), 1);
        progress.note("a", 1, Effect::Hangs);
        assert!(progress.found().is_empty());
        assert!(!progress.is_open_at("a", 4));
    }
}
