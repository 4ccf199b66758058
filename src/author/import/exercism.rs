//! Finds the reference and the handout of an exercise from Exercism, which keeps them in hidden folders.

use super::metadata::CargoPackage;
use super::solution::Solution;
use crate::compiler::Builder;
use crate::error::{AtPath, Result};
use serde::Deserialize;
use std::fs;
use std::path::Path;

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
    let config: Config = serde_json::from_slice(&fs::read(&path).reading(&path)?).reading(&path)?;
    Ok(config.files)
}

/// The files that a student edits. Empty if the folder is not from Exercism.
pub(super) fn edited_files(folder: &Path) -> Result<Vec<String>> {
    Ok(roles(folder)?.solution)
}

/// `None` if the folder is not from Exercism, or has no reference.
pub(super) fn solution(builder: &Builder, folder: &Path) -> Result<Option<Solution>> {
    let roles = roles(folder)?;
    let is_rust = |name: &&String| name.ends_with(".rs");
    let solved = roles.example.iter().chain(&roles.exemplar).filter(is_rust);
    let mut solution = Solution::default();
    for (place, name) in roles.solution.iter().filter(is_rust).zip(solved) {
        let file = folder.join(name);
        solution.files.insert(place.clone(), fs::read(&file).reading(&file)?);
    }
    let manifest = folder.join(".meta/Cargo-example.toml");
    if manifest.is_file() {
        solution.package = Some(CargoPackage::read_alone(builder, folder, &manifest)?);
    }
    Ok(if solution.files.is_empty() { None } else { Some(solution) })
}

/// `None` if the folder is not from Exercism.
pub(super) fn handout(folder: &Path) -> Result<Option<Vec<u8>>> {
    let mut parts = Vec::new();
    for path in DOCUMENTS.map(|name| folder.join(".docs").join(name)) {
        if path.is_file() {
            parts.push(fs::read(&path).reading(&path)?);
        }
    }
    Ok(if parts.is_empty() { None } else { Some(parts.join(&b'\n')) })
}
