//! What goes out: the output folder, its tables, the uploads and the overview page.

mod filled_worksheet;
pub(super) mod folder;
pub(super) mod page;
pub(super) mod run_options;
pub(super) mod similarity;
mod tables;
