//! What goes out: the results folder, its tables, the uploads and the overview page.

mod blocks;
mod code_words;
pub(crate) mod comparison;
pub(crate) mod contents;
mod filled_worksheet;
pub(crate) mod first_format;
pub(crate) mod folder;
mod group_pairs;
mod groups;
pub(crate) mod leads;
pub(crate) mod lock;
pub(crate) mod own_files;
pub(crate) mod page;
pub(crate) mod run_options;
pub(crate) mod section_sheets;
pub(crate) mod similarity;
mod stored_path;
pub(crate) mod summary;
mod tables;
