//! A student's work folder: an ordinary Cargo workspace with a package for each kata, and a `.kata` folder.

mod editor;
mod examples;
mod folder;
pub(crate) mod model_answer;
mod progress;
mod project;
mod reset;
pub(crate) mod skeleton_edits;

pub(crate) use editor::{EDITOR_SETTINGS, editor_settings};
pub use folder::{DEFAULT_FOLDER, SETTINGS, Work};
pub use progress::{Attempt, Progress, next_hint};
pub(crate) use project::{joining_files, with_members};
pub use project::{kata_files, project_files, set_up};
