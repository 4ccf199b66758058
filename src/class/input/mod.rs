//! What comes in: the class's download, the roster and Moodle's worksheet.

mod blackboard;
mod canvas;
pub(super) mod canvas_gradebook;
pub(super) mod concern;
pub(super) mod download;
pub(super) mod handin;
pub(super) mod ignored;
mod items;
pub(super) mod moment;
pub(super) mod people;
mod platforms;
pub(super) mod roster;
pub(super) mod several_downloads;
pub(super) mod sheet;
mod workbook;
#[cfg(test)]
mod workbook_tests;
pub(super) mod worksheet;
mod worksheet_status;
