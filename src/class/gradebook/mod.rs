//! The gradebook: each student's score, from the grader's result, the manual marks and the deadline.

pub(crate) mod book;
pub(crate) mod changes;
mod current_work;
pub(crate) mod details;
pub(crate) mod field;
pub(crate) mod handin_result;
pub(crate) mod intake;
pub(crate) mod late;
pub(crate) mod line_comments;
pub(crate) mod marks;
mod marks_sheet;
mod page_file;
pub(crate) mod row;
mod score_under;
mod sheet_students;
mod total;
