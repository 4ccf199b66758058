//! What goes out: the output folder, its tables, the uploads and the overview page.

mod blocks;
mod code_words;
pub(super) mod comparison;
mod filled_worksheet;
pub(super) mod folder;
mod groups;
pub(super) mod leads;
pub(super) mod page;
pub(super) mod run_options;
pub(super) mod section_sheets;
pub(super) mod similarity;
pub(super) mod summary;
mod tables;
