//! Finds each student's hand-in in a folder, or in a course platform's download.

mod attempts;
mod blackboard;
mod brightspace;
mod canvas;
mod classroom;
pub(crate) mod handin;
pub(crate) mod items;
pub(crate) mod one_download;
mod platforms;
pub(crate) mod several_downloads;
mod teams;
mod text_box;
