//! What the cells of Moodle's worksheet say of a hand-in, in the language of the site.

use std::collections::BTreeMap;

/// Parts of the words for a draft or a reopened attempt. A language that is not here relies on [`Statuses::usual`].
const DRAFT_WORDS: [&str; 12] = [
    "draft",
    "reopened",
    "entwurf",
    "brouillon",
    "borrador",
    "bozza",
    "rascunho",
    "luonnos",
    "utkast",
    "concept",
    "kladde",
    "черновик",
];
const NO_WORDS: [&str; 11] = ["no", "nein", "non", "não", "nee", "nej", "nei", "ei", "nie", "ne", "нет"];

pub(crate) fn says_no(cell: &str) -> bool {
    NO_WORDS.contains(&cell.to_lowercase().as_str())
}

/// Whether the cell has a year and a time of day. In a status, only an extension has those.
pub(crate) fn has_date(cell: &str) -> bool {
    let mut numbers = cell.split(|c: char| !c.is_ascii_digit());
    numbers.any(|number| number.len() == 4 && number.starts_with("20"))
        && numbers.any(|number| !number.is_empty())
}

/// The start of a status, without what Moodle adds about lateness, marking or an extension.
fn state_of(status: &str) -> &str {
    status.split(" - ").next().unwrap_or_default().trim()
}

fn is_draft(state: &str) -> bool {
    DRAFT_WORDS.iter().any(|word| state.to_lowercase().contains(word))
}

/// The statuses of those who have work in the download.
pub(crate) struct Statuses {
    is_english: bool,
    /// The state that more than half of them have, which is taken to mean "submitted".
    usual: Option<String>,
}

impl Statuses {
    pub(crate) fn of<'a>(statuses: impl Iterator<Item = &'a str>, is_english: bool) -> Statuses {
        let mut counts = BTreeMap::<&str, usize>::new();
        for state in statuses.map(state_of).filter(|state| !is_draft(state)) {
            *counts.entry(state).or_default() += 1;
        }
        let all: usize = counts.values().sum();
        let usual = counts.into_iter().find(|(_, count)| 2 * count > all);
        Statuses { is_english, usual: usual.map(|(state, _)| state.to_owned()) }
    }

    /// The state in this status, if the work may not have been handed in for grading.
    pub(crate) fn unless_submitted<'a>(&self, status: &'a str) -> Option<&'a str> {
        let state = state_of(status);
        let is_unusual = !self.is_english && self.usual.as_deref() != Some(state);
        if is_draft(state) || is_unusual { Some(state) } else { None }
    }
}
