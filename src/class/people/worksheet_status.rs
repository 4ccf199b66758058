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
const NO_WORDS: [&str; 28] = [
    "no",
    "nein",
    "non",
    "não",
    "nee",
    "nej",
    "nei",
    "ei",
    "nie",
    "ne",
    "nem",
    "nu",
    "nē",
    "ez",
    "hayır",
    "tidak",
    "không",
    "нет",
    "ні",
    "не",
    "όχι",
    "לא",
    "لا",
    "خیر",
    "否",
    "いいえ",
    "아니오",
    "ไม่",
];

/// The word for "no" in a column of yes and no. In a language that is not known, it is the rarer of the two.
pub(crate) fn word_for_no<'a>(cells: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for cell in cells.filter(|cell| !cell.is_empty()) {
        *counts.entry(cell).or_default() += 1;
    }
    let known = counts.keys().find(|word| NO_WORDS.contains(&word.to_lowercase().as_str()));
    let rarer = counts.iter().min_by_key(|(_, count)| **count).filter(|_| counts.len() == 2);
    known.or(rarer.map(|(word, _)| word)).copied()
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

    /// Whether Moodle has some work of a student with this status.
    pub(crate) fn tells_of_work(&self, status: &str) -> bool {
        let state = state_of(status);
        let is_submitted = if self.is_english {
            state.starts_with("Submitted")
        } else {
            self.usual.as_deref() == Some(state)
        };
        is_submitted || is_draft(state)
    }

    /// The state in this status, if the work may not have been handed in for grading.
    pub(crate) fn unless_submitted<'a>(&self, status: &'a str) -> Option<&'a str> {
        let state = state_of(status);
        let is_unusual = !self.is_english && self.usual.as_deref() != Some(state);
        if is_draft(state) || is_unusual { Some(state) } else { None }
    }
}
