//! What comes in: the class's download, the roster and Moodle's worksheet.

mod blackboard;
mod canvas;
pub(crate) mod canvas_gradebook;
pub(crate) mod concern;
pub(crate) mod doubt;
pub(crate) mod download;
pub(crate) mod handin;
pub(crate) mod ignored;
mod items;
pub(crate) mod moment;
pub(crate) mod people;
mod platforms;
pub(crate) mod roster;
pub(crate) mod several_downloads;
pub(crate) mod sheet;
mod workbook;
#[cfg(test)]
mod workbook_tests;
pub(crate) mod worksheet;
mod worksheet_status;
