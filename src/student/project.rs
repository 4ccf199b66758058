//! The files of a new work folder.

use super::cargo::{self, EXAMPLES, EXAMPLES_BUILD_SCRIPT, Package};
use super::examples;
use super::folder::{SETTINGS, Work, settings_text};
use crate::course::package::CARGO_TOML;
use crate::course::{GIVEN, Kata, handout};
use crate::error::Result;
use crate::files::{Files, under, write_missing};
use std::path::Path;

const GIT_IGNORE: &str = "/target\n/*/target\n*.zip\n/.kata/progress.json\n/.kata/backups\n";

/// What is in one kata's folder, but for its `Cargo.toml`.
pub fn kata_files(kata: &Kata) -> Files {
    let mut files = with_manifest(kata);
    files.remove(CARGO_TOML);
    files
}

fn with_manifest(kata: &Kata) -> Files {
    let mut files = handout::skeleton_files(kata);
    if kata.package().is_some() {
        files.remove(CARGO_TOML);
        files.insert(CARGO_TOML.to_owned(), cargo::standalone_manifest(kata, &files).into());
        return files;
    }
    files.insert(CARGO_TOML.to_owned(), package(kata).manifest().into());
    if let Some(given) = kata.trusted(GIVEN) {
        files.insert(GIVEN.to_owned(), format!("{given}{}", examples::module(kata)).into_bytes());
    }
    if let Some(tests) = separate_examples(kata) {
        let build_script = include_bytes!("../../templates/examples-build.rs");
        files.insert(EXAMPLES.to_owned(), tests.into_bytes());
        files.insert(EXAMPLES_BUILD_SCRIPT.to_owned(), build_script.into());
    }
    files
}

/// A test program for examples that have no given.rs to go in.
/// It includes a copy of the student's code, so that it can call private functions.
fn separate_examples(kata: &Kata) -> Option<String> {
    let module = examples::module(kata);
    if kata.trusted(GIVEN).is_some() || module.is_empty() {
        return None;
    }
    let root = &kata.root_file;
    Some(format!("#![allow(warnings)]\n\ninclude!(concat!(env!(\"OUT_DIR\"), \"/{root}\"));\n{module}"))
}

fn package(kata: &Kata) -> Package<'_> {
    Package { kata, is_default: false, has_separate_examples: separate_examples(kata).is_some() }
}

/// The katas of the work folder's workspace. A package stands alone, since it has crates and a lock file of its own.
fn members<'a>(katas: &[&'a Kata]) -> Vec<&'a Kata> {
    katas.iter().copied().filter(|kata| kata.package().is_none()).collect()
}

/// All the files of a work folder. `course` is where the katas come from, as seen from that folder.
pub fn project_files(katas: &[&Kata], course: Option<&Path>) -> Files {
    let members = members(katas);
    let mut files = Files::new();
    files.insert("Cargo.toml".to_owned(), cargo::workspace_manifest(&members).into());
    files.insert("Cargo.lock".to_owned(), cargo::lock_file(&members).into());
    files.insert("README.md".to_owned(), include_str!("../../templates/work-readme.md").into());
    files.insert("rustfmt.toml".to_owned(), Vec::new());
    files.insert(".gitignore".to_owned(), GIT_IGNORE.into());
    files.insert(SETTINGS.to_owned(), settings_text(course).into());
    for kata in katas {
        files.extend(joining_files(kata));
    }
    if let Some(first) = members.first() {
        let manifest = Package { is_default: true, ..package(first) }.manifest();
        files.insert(format!("{}/{CARGO_TOML}", first.id), manifest.into());
    }
    files
}

/// The folder of a kata that joins a work folder, which has its default package already.
pub(crate) fn joining_files(kata: &Kata) -> Files {
    under(&kata.id, with_manifest(kata))
}

/// The text of the workspace's manifest at this path, with these katas in it too.
pub(crate) fn workspace_with(manifest: &Path, katas: &[&Kata]) -> Result<String> {
    Ok(cargo::with_members(manifest, &members(katas))?.text)
}

/// Writes the files that are missing, and returns how many. The workspace learns of a kata that is new to it.
pub fn set_up(folder: &Path, katas: &[&Kata], course: Option<&Path>) -> Result<usize> {
    let mut files = project_files(katas, course);
    let manifest = folder.join("Cargo.toml");
    if Work::is_at(folder) && manifest.is_file() {
        let extended = cargo::with_members(&manifest, &members(katas))?;
        crate::files::write(&manifest, extended.text)?;
        for kata in extended.added {
            // The workspace has its default package already.
            files.insert(format!("{}/Cargo.toml", kata.id), package(kata).manifest().into());
        }
    }
    files.retain(|path, _| moved_module(folder, path).is_none());
    write_missing(folder, &files)
}

/// Where the student has moved a module of a package: `a.rs` can be `a/mod.rs` too, but Rust refuses both at once.
pub(super) fn moved_module(folder: &Path, file: &str) -> Option<String> {
    let other = match file.strip_suffix("/mod.rs") {
        Some(module) => format!("{module}.rs"),
        None => format!("{}/mod.rs", file.strip_suffix(".rs")?),
    };
    let is_in_package = other.split('/').any(|name| name == "src");
    (is_in_package && folder.join(&other).is_file()).then_some(other)
}
