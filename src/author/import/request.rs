//! What an import is asked for, and what it tells the instructor.

use std::path::Path;

/// What to import, and where it will go.
pub(crate) struct Request<'a> {
    /// A package's folder, or one Rust file.
    pub exercise: &'a Path,
    pub solution: Option<&'a Path>,
    pub id: Option<&'a str>,
    pub course: &'a Path,
}

/// What the instructor should know about the new kata.
#[derive(Default)]
pub(crate) struct Notes {
    /// Each thing that the kata lacks, and why.
    pub left_out: Vec<String>,
    pub remarks: Vec<String>,
}

/// The name in the form that a kata's id must have.
pub(super) fn plain_id(name: &str) -> String {
    let id = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    if id.starts_with(|c: char| c.is_ascii_lowercase()) { id } else { format!("exercise-{id}") }
}
