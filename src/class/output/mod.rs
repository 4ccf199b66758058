//! What goes out: the results folder, its tables, the uploads and the overview page.

mod blocks;
mod code_words;
pub(super) mod comparison;
pub(super) mod contents;
mod filled_worksheet;
pub(super) mod first_format;
pub(super) mod folder;
mod group_pairs;
mod groups;
pub(super) mod leads;
pub(super) mod lock;
pub(super) mod own_files;
pub(super) mod page;
pub(super) mod run_options;
pub(super) mod section_sheets;
pub(super) mod similarity;
mod stored_path;
pub(super) mod summary;
mod tables;
