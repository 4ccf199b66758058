//! Decides which outside crates the kata has, and pins their versions.

use super::folder;
use super::metadata::CargoPackage;
use super::request::Notes;
use crate::compiler::Builder;
use crate::course::package::{CARGO_TOML, rust_files};
use crate::error::{AtPath, Result};
use crate::files::Files;
use std::fs;
use toml_edit::DocumentMut;

const LOCK: &str = "Cargo.lock";

/// The reference is built with the skeleton's manifest, which therefore needs the reference's crates.
pub(super) fn add_those_of_solution(package: &mut CargoPackage, solved: &CargoPackage, notes: &mut Notes) {
    for needed in solved.dependencies.iter().filter(|it| !it.is_for("build")) {
        let own =
            package.dependencies.iter_mut().find(|own| own.key() == needed.key() && own.kind == needed.kind);
        if let Some(own) = own {
            own.features.extend(needed.features.iter().cloned());
            own.features.sort();
            own.features.dedup();
        } else if needed.path.as_ref() != Some(&package.folder) {
            notes
                .remarks
                .push(format!("The solution uses the crate `{}`, so students may use it too.", needed.name));
            package.dependencies.push(needed.clone());
        }
    }
}

/// A package that holds many exercises has the crates of all of them.
pub(super) fn keep_those_named(package: &mut CargoPackage, code: [&Files; 2]) {
    package.dependencies.retain(|dependency| {
        let name = dependency.key().replace('-', "_");
        code.iter().any(|files| folder::mentions(files, &[&name]))
    });
    for dependency in &mut package.dependencies {
        dependency.optional = false;
    }
}

/// Every student would have to build a crate such as `criterion`, though the kata has no benchmark.
pub(super) fn drop_those_of_unused_files(package: &mut CargoPackage, unused: &Files, skeleton: &Files) {
    let code = rust_files(skeleton);
    package.dependencies.retain(|dependency| {
        let name = dependency.key().replace('-', "_");
        let is_still_named = code.values().any(|text| text.contains(&name));
        !dependency.is_for("dev") || is_still_named || !folder::mentions(unused, &[&name])
    });
}

/// Gives the skeleton a lock file if it has dependencies. The versions that the exercise had pinned stay.
pub(super) fn pin_versions(
    builder: &Builder,
    package: &CargoPackage,
    manifest: &DocumentMut,
    skeleton: &mut Files,
) -> Result<()> {
    skeleton.remove(LOCK);
    skeleton.remove(CARGO_TOML);
    let mut files = skeleton.clone();
    files.insert(CARGO_TOML.to_owned(), manifest.to_string().into_bytes());
    let old = package.workspace.join(LOCK);
    if old.is_absolute() && old.is_file() {
        files.insert(LOCK.to_owned(), fs::read(&old).reading(&old)?);
    }
    if let Some(lock) = builder.lock_file(&files)? {
        skeleton.insert(LOCK.to_owned(), lock);
    }
    Ok(())
}
