//! Reads the solved copy of an exercise: a package, a folder, a file, or the example of an exercise from Exercism.

use super::folder::{self, CrateFiles};
use super::layout::{self, is_student_file};
use super::marking;
use super::metadata::CargoPackage;
use super::runs::is_file_of_a_run;
use crate::compiler::Builder;
use crate::course::backups::has_backup_name;
use crate::course::package::{CARGO_TOML, LIBRARY, PROGRAM, SOURCE_FOLDER, TESTS_FOLDER, rust_files};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files, slashed, under};
use serde::Deserialize;
use std::path::Path;

/// A solved copy of an exercise.
#[derive(Default)]
pub(super) struct Solution {
    /// By their paths in the package.
    pub files: Files,
    /// `None` if it has no manifest of its own.
    pub package: Option<CargoPackage>,
}

/// `library` is the name by which the exercise's code knows its library.
pub(super) fn read(builder: &Builder, path: &Path, skeleton: &Files, library: &str) -> Result<Solution> {
    let mut solution = Solution::default();
    if path.is_file() {
        let is_program =
            !skeleton.contains_key(LIBRARY) || (skeleton.contains_key(PROGRAM) && path.ends_with("main.rs"));
        let name = path.file_name().unwrap_or_default();
        let namesake = skeleton.keys().find(|file| file.ends_with(".rs") && Path::new(file).ends_with(name));
        let place = namesake.map_or(if is_program { PROGRAM } else { LIBRARY }, String::as_str);
        solution.files = CrateFiles::read(path)?.moved_to(place);
    } else if path.join(CARGO_TOML).is_file() {
        let package = CargoPackage::read(builder, path)?;
        let layout = layout::of_package(&package, &[])?;
        // A solved copy of a package of tests leads to the solved crate.
        let tested =
            marking::tested_crate(&package, &layout.files).filter(|it| it.name.replace('-', "_") == library);
        if let Some(folder) = tested.and_then(|it| dunce::canonicalize(it.path.as_ref()?).ok()) {
            return read(builder, &folder, skeleton, library);
        }
        solution.files = layout.files;
        if let Some(own) = package.library().filter(|own| own.name != library) {
            folder::rename_crate(&mut solution.files, &own.name, library);
        }
        solution.package = Some(package);
    } else if path.join(SOURCE_FOLDER).is_dir()
        || (path.join(TESTS_FOLDER).is_dir()
            && !path.join("main.rs").exists()
            && !path.join("lib.rs").exists())
    {
        solution.files = folder::read(path, &[])?.files;
    } else {
        let (runs, code): (Files, Files) =
            folder::read(path, &[])?.files.into_iter().partition(|(name, _)| is_file_of_a_run(name));
        solution.files = under("src", code).into_iter().chain(runs).collect();
    }
    if !solution.files.keys().any(|name| name.ends_with(".rs")) {
        return Err(Error::Usage(format!(
            "{} has no Rust file; point --solution at a solved copy of the package, or at one solved file",
            path.display()
        )));
    }
    Ok(solution)
}

/// Adds the files that only the solution has, and returns their names: those in `tests/`, and the data elsewhere
/// that those name.
pub(super) fn add_missing_tests(skeleton: &mut Files, solution: &Files) -> Vec<String> {
    let mut added = solution.clone();
    added.retain(|name, _| !skeleton.contains_key(name) && !is_student_file(name) && name != CARGO_TOML);
    added.retain(|name, _| !(name.contains(".rs") && has_backup_name(name)));
    let mut tests = rust_files(&added);
    tests.retain(|name, _| name.starts_with(TESTS_FOLDER));
    let is_named = |path: &str| {
        let mut starts = Path::new(path).ancestors().map(slashed).filter(|it| !it.is_empty() && it != "src");
        starts.any(|start| {
            let forms = [format!("\"{start}"), format!("/{start}")];
            tests.values().any(|text| forms.iter().any(|form| text.contains(form)))
        })
    };
    added.retain(|name, _| name.starts_with(TESTS_FOLDER) || is_named(name));
    let names = added.keys().cloned().collect();
    skeleton.extend(added);
    names
}

/// The parts of the handout, in the order in which the site shows them.
const DOCUMENTS: [&str; 4] =
    ["introduction.md", "introduction.append.md", "instructions.md", "instructions.append.md"];

/// `.meta/config.json`.
#[derive(Deserialize)]
struct Config {
    files: Roles,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Roles {
    /// The files that a student edits.
    solution: Vec<String>,
    /// The reference of a practice exercise.
    example: Vec<String>,
    /// The reference of a concept exercise.
    exemplar: Vec<String>,
}

/// No file has a role if the folder is not from Exercism.
fn roles(folder: &Path) -> Result<Roles> {
    let path = folder.join(".meta/config.json");
    if !path.is_file() {
        return Ok(Roles::default());
    }
    let config: Config = serde_json::from_slice(&files::read(&path)?).reading(&path)?;
    Ok(config.files)
}

/// The files that a student edits. Empty if the folder is not from Exercism.
pub(super) fn edited_files(folder: &Path) -> Result<Vec<String>> {
    Ok(roles(folder)?.solution)
}

/// It has no files if the folder is not from Exercism, or has no reference.
pub(super) fn of_exercism(builder: &Builder, folder: &Path) -> Result<Solution> {
    let roles = roles(folder)?;
    let is_rust = |name: &&String| name.ends_with(".rs");
    let solved = roles.example.iter().chain(&roles.exemplar).filter(is_rust);
    let mut solution = Solution::default();
    for (place, name) in roles.solution.iter().filter(is_rust).zip(solved) {
        solution.files.insert(place.clone(), files::read(&folder.join(name))?);
    }
    let manifest = folder.join(".meta/Cargo-example.toml");
    if manifest.is_file() {
        solution.package = Some(CargoPackage::read_alone(builder, folder, &manifest)?);
    }
    Ok(if solution.files.is_empty() { Solution::default() } else { solution })
}

/// `None` if the folder is not from Exercism.
pub(super) fn handout(folder: &Path) -> Result<Option<Vec<u8>>> {
    let mut parts = Vec::new();
    for path in DOCUMENTS.map(|name| folder.join(".docs").join(name)) {
        if path.is_file() {
            parts.push(files::read(&path)?);
        }
    }
    Ok(if parts.is_empty() { None } else { Some(parts.join(&b'\n')) })
}
