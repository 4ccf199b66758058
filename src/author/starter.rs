//! The files of a new kata: a copy of the starter, or of another kata, under a new id.

use crate::course::{Course, FOLDERS, Kata, MANIFEST};
use crate::error::{Error, Result};
use crate::files::Files;
use include_dir::{Dir, include_dir};
use std::path::Path;
use toml_edit::DocumentMut;

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/course");

/// Names that no kata may have. A work folder has a package and a program for each kata, and cargo refuses these.
const RESERVED: [&str; 14] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "target",
    "test",
    "std",
    "core",
    "alloc",
    "rand",
    "rand_pcg",
    "rand_mt",
    "given",
    "checks",
];

/// The small kata that `kata new` copies, unless it is given another.
pub fn starter() -> Result<Kata> {
    Course::of(crate::files::embedded(&STARTER)).kata("starter")
}

/// The files of `model`, with `id` wherever they name it.
pub fn copy(model: &Kata, id: &str) -> Result<Files> {
    require_package_name(id)?;
    let mut files = Files::new();
    for (path, bytes) in &model.files {
        let new_path = renamed(path, model, id);
        let Ok(text) = str::from_utf8(bytes) else {
            files.insert(new_path, bytes.clone());
            continue;
        };
        let mut text = renamed(text, model, id);
        if *path == model.path("checks", MANIFEST) && model.title == model.id {
            text = with_title(&text, id).map_err(|why| Error::Fault(format!("{path}: {why}")))?;
        }
        files.insert(new_path, text.into_bytes());
    }
    Ok(files)
}

/// Refuses an id that has a folder in the course already.
pub(crate) fn require_unused(course: &Path, id: &str) -> Result<()> {
    match FOLDERS.iter().map(|top| course.join(top).join(id)).find(|own| own.exists()) {
        Some(taken) => Err(Error::Usage(format!("{} is there already; choose another id", taken.display()))),
        None => Ok(()),
    }
}

pub(crate) fn require_package_name(id: &str) -> Result<()> {
    let is_plain = id.starts_with(|c: char| c.is_ascii_lowercase())
        && id.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'));
    if !is_plain || RESERVED.contains(&id) {
        return Err(Error::Usage(format!(
            "`{id}` can't name a Cargo package; use lower-case letters, digits and `-`, as in `word-count`"
        )));
    }
    Ok(())
}

/// The text with the model's folders, heading and root file named after `id`.
fn renamed(text: &str, model: &Kata, id: &str) -> String {
    let old = &model.id;
    let text = text.replace(&format!("/{old}/"), &format!("/{id}/"));
    let text = text.replace(&format!("# {old}\n"), &format!("# {id}\n"));
    // Any other file keeps its name, since code refers to it as a module.
    if model.root_file != format!("{old}.rs") {
        return text;
    }
    text.replace(&model.root_file, &format!("{id}.rs"))
}

/// The manifest with another title, and with all of its comments.
fn with_title(manifest: &str, title: &str) -> std::result::Result<String, toml_edit::TomlError> {
    let mut manifest: DocumentMut = manifest.parse()?;
    if let Some(value) = manifest["title"].as_value_mut() {
        let comments = value.decor().clone();
        *value = title.into();
        *value.decor_mut() = comments;
    }
    Ok(manifest.to_string())
}
