//! Finds code that is alike in a class. Start at `comparison`. Nothing here changes a score.

pub(crate) mod blocks;
mod chosen_names;
mod code_words;
pub(crate) mod comparison;
mod groups;
pub(crate) mod leads;
pub(crate) mod pairs;
