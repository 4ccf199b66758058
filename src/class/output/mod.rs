//! Makes what goes out: the tables, the uploads, the feedback and the overview page. It writes no file.

pub(crate) mod contents;
pub(super) mod differences;
mod page;
mod tables;
