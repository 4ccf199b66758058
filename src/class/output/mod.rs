//! Makes what goes out: the tables, the uploads, the feedback and the overview page. It writes no file.

mod check_counts;
pub(crate) mod contents;
pub(super) mod differences;
mod page;
mod tables;
