//! The gradebook: each student's score, from the grader's result, the manual marks and the deadline.

pub(super) mod book;
pub(super) mod changes;
mod current_work;
pub(super) mod details;
pub(super) mod field;
pub(super) mod handin_result;
pub(super) mod intake;
pub(super) mod late;
pub(super) mod line_comments;
pub(super) mod marks;
mod marks_sheet;
mod page_file;
pub(super) mod row;
mod score_under;
mod sheet_students;
mod total;
