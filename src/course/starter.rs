//! The files of a new kata: a copy of the starter, or of another kata, under a new id.

use super::{Course, Files, Kata};
use crate::error::{Error, Result};
use include_dir::{Dir, include_dir};

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/course");

/// Cargo refuses these as the name of a package or a program, and a work folder has one of each for a kata.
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

pub fn starter() -> Result<Kata> {
    Course { folder: None, files: crate::files::embedded(&STARTER) }.kata("starter")
}

pub fn copy(model: &Kata, id: &str) -> Result<Files> {
    let is_plain = id.starts_with(|c: char| c.is_ascii_lowercase())
        && id.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'));
    if !is_plain || RESERVED.contains(&id) {
        return Err(Error::Usage(format!(
            "`{id}` can't name a Cargo package; use small letters, digits and `-`, as in `word-count`"
        )));
    }
    let old = &model.id;
    let mut renamings = vec![
        (format!("/{old}/"), format!("/{id}/")),
        (format!("# {old}\n"), format!("# {id}\n")),
        (format!("title = \"{old}\""), format!("title = \"{id}\"")),
    ];
    // A module keeps its name, since code refers to it.
    renamings.extend(
        (model.root_file == format!("{old}.rs")).then(|| (model.root_file.clone(), format!("{id}.rs"))),
    );
    let renamed =
        |text: &str| renamings.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    let files = model.files.iter().map(|(path, bytes)| {
        (
            renamed(path),
            str::from_utf8(bytes).map_or_else(|_| bytes.clone(), |text| renamed(text).into_bytes()),
        )
    });
    Ok(files.collect())
}
