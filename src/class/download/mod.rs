//! Finds each student's hand-in in a folder, or in a course platform's download.

mod blackboard;
mod canvas;
pub(crate) mod handin;
mod items;
pub(crate) mod one_download;
mod platforms;
pub(crate) mod several_downloads;
