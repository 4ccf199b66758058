//! The files of a new work folder.

use super::{FORMAT, SETTINGS, Settings, examples};
use crate::build::{LIBRARIES_LOCK, LIBRARIES_MANIFEST};
use crate::course::{Files, GIVEN, Kata, handout};
use crate::error::Result;
use std::path::Path;

/// The examples of a kata that has no given.rs. The folder is hidden, so it is never taken for the student's work.
const EXAMPLES: &str = ".examples/tests.rs";
const EXAMPLES_BUILD_SCRIPT: &str = ".examples/build.rs";

/// What is in one kata's folder.
pub fn kata_files(kata: &Kata) -> Files {
    let mut files = handout::skeleton_files(kata);
    if let Some(given) = kata.trusted(GIVEN) {
        files.insert(GIVEN.to_owned(), format!("{given}{}", examples::module(kata)).into_bytes());
    }
    if let Some(tests) = separate_examples(kata) {
        files.insert(EXAMPLES.to_owned(), tests.into_bytes());
        files.insert(
            EXAMPLES_BUILD_SCRIPT.to_owned(),
            include_bytes!("../../templates/examples-build.rs").into(),
        );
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

fn package(kata: &Kata, runs_from_root: bool) -> String {
    let (id, root) = (&kata.id, &kata.root_file);
    let mut manifest = format!("[package]\nname = \"{id}\"\nversion = \"0.0.0\"\nedition = \"2024\"\n");
    if runs_from_root {
        manifest += &format!("default-run = \"{id}\"\n");
    }
    if separate_examples(kata).is_some() {
        manifest += &format!("build = \"{EXAMPLES_BUILD_SCRIPT}\"\n");
        manifest += &format!("\n[[test]]\nname = \"worked_examples\"\npath = \"{EXAMPLES}\"\n");
    }
    manifest += &format!("\n[[bin]]\nname = \"{id}\"\npath = \"{root}\"\n");
    let tables = paragraphs(LIBRARIES_MANIFEST);
    let libraries = tables.iter().find(|table| table.starts_with("[dependencies]"));
    manifest +=
        &format!("\n# Grading has just these crates.\n{}\n", libraries.map_or("", |table| table.trim_end()));
    manifest
}

/// The pieces of a text, each with the empty line after it. The grader's source may have been checked out with CRLF.
fn paragraphs(text: &str) -> Vec<String> {
    text.replace("\r\n", "\n").split_inclusive("\n\n").map(str::to_owned).collect()
}

/// The grader's own versions, so that the first `cargo run` needs no network either.
fn lock_file(katas: &[&Kata]) -> String {
    let mut lock = String::new();
    for entry in paragraphs(LIBRARIES_LOCK) {
        if entry.contains("\"kata-libraries\"") {
            lock.extend(katas.iter().map(|kata| entry.replace("kata-libraries", &kata.id)));
        } else {
            lock += &entry;
        }
    }
    lock
}

/// `course` is where the katas come from, as seen from the work folder.
pub fn project_files(katas: &[&Kata], course: Option<&Path>) -> Files {
    let settings =
        toml::to_string(&Settings { format: FORMAT, course: course.map(Path::to_owned) }).unwrap_or_default();
    let members = crate::text::joined(katas.iter().map(|kata| format!("{:?}", kata.id)), ", ");
    let shared = [
        ("Cargo.toml", format!("[workspace]\nresolver = \"3\"\nmembers = [{members}]\n")),
        ("Cargo.lock", lock_file(katas)),
        ("README.md", include_str!("../../templates/work-readme.md").to_owned()),
        ("rustfmt.toml", String::new()),
        (".gitignore", "/target\n*.zip\n/.kata/progress.json\n/.kata/backups\n".to_owned()),
        (SETTINGS, settings),
    ];
    let mut files: Files =
        shared.into_iter().map(|(name, text)| (name.to_owned(), text.into_bytes())).collect();
    for (index, kata) in katas.iter().enumerate() {
        let manifest = ("Cargo.toml".to_owned(), package(kata, index == 0).into_bytes());
        files.extend(
            kata_files(kata)
                .into_iter()
                .chain([manifest])
                .map(|(name, bytes)| (format!("{}/{name}", kata.id), bytes)),
        );
    }
    files
}

/// Writes the files that are missing, and returns how many. The workspace learns of a kata that is new to it.
pub fn set_up(folder: &Path, katas: &[&Kata], course: Option<&Path>) -> Result<usize> {
    let (mut files, manifest) = (project_files(katas, course), folder.join("Cargo.toml"));
    if let Some(old) = std::fs::read_to_string(&manifest).ok().filter(|_| folder.join(SETTINGS).is_file()) {
        let mut new = old.clone();
        for kata in katas.iter().filter(|kata| !old.contains(&format!("{:?}", kata.id))) {
            new = new.replacen("members = [", &format!("members = [{:?}, ", kata.id), 1);
            files.insert(format!("{}/Cargo.toml", kata.id), package(kata, false).into_bytes());
        }
        crate::files::write(&manifest, new)?;
    }
    crate::files::write_missing(folder, &files)
}
