//! The files of a new work folder.

use super::cargo::{self, EXAMPLES, EXAMPLES_BUILD_SCRIPT, Package};
use super::folder::settings_text;
use super::{SETTINGS, Work, examples};
use crate::course::{GIVEN, Kata, handout};
use crate::error::Result;
use crate::files::{Files, under, write_missing};
use std::path::Path;

const GIT_IGNORE: &str = "/target\n*.zip\n/.kata/progress.json\n/.kata/backups\n";

/// What is in one kata's folder, but for its `Cargo.toml`.
pub fn kata_files(kata: &Kata) -> Files {
    let mut files = handout::skeleton_files(kata);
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

/// All the files of a work folder. `course` is where the katas come from, as seen from that folder.
pub fn project_files(katas: &[&Kata], course: Option<&Path>) -> Files {
    let mut files = Files::new();
    files.insert("Cargo.toml".to_owned(), cargo::workspace_manifest(katas).into());
    files.insert("Cargo.lock".to_owned(), cargo::lock_file(katas).into());
    files.insert("README.md".to_owned(), include_str!("../../templates/work-readme.md").into());
    files.insert("rustfmt.toml".to_owned(), Vec::new());
    files.insert(".gitignore".to_owned(), GIT_IGNORE.into());
    files.insert(SETTINGS.to_owned(), settings_text(course).into());
    for (index, kata) in katas.iter().enumerate() {
        let package = Package { is_default: index == 0, ..package(kata) };
        let mut own = kata_files(kata);
        own.insert("Cargo.toml".to_owned(), package.manifest().into());
        files.extend(under(&kata.id, own));
    }
    files
}

/// Writes the files that are missing, and returns how many. The workspace learns of a kata that is new to it.
pub fn set_up(folder: &Path, katas: &[&Kata], course: Option<&Path>) -> Result<usize> {
    let mut files = project_files(katas, course);
    let manifest = folder.join("Cargo.toml");
    if Work::is_at(folder) && manifest.is_file() {
        for kata in cargo::add_members(&manifest, katas)? {
            // The workspace has its default package already.
            files.insert(format!("{}/Cargo.toml", kata.id), package(kata).manifest().into());
        }
    }
    write_missing(folder, &files)
}
