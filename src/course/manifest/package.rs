//! Validates what only a package has: its `Cargo.toml`, `[package]`, and the ids of its tests.

use super::entries::{Manifest, Name, PartEntry};
use super::lints::CargoLints;
use super::parse::{Checked, ManifestError};
use crate::course::package::{CARGO_TOML, Package};
use crate::course::{Action, Check, Kata, hidden};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

const EDITIONS: [&str; 3] = ["2018", "2021", "2024"];

/// The keys of `Cargo.toml` that decide how the code is compiled.
#[derive(Deserialize)]
struct CargoManifest {
    package: CargoPackage,
    #[serde(default)]
    lib: CargoLibrary,
    #[serde(default)]
    features: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    lints: CargoLints,
}

#[derive(Deserialize)]
struct CargoPackage {
    name: String,
    edition: String,
}

#[derive(Default, Deserialize)]
struct CargoLibrary {
    name: Option<String>,
}

/// The package's settings, and the levels of lints that its `Cargo.toml` sets.
pub(super) fn package(manifest: &Manifest, kata: &Kata) -> Checked<(Package, CargoLints)> {
    let cargo = cargo_manifest(manifest, kata)?;
    let settings = manifest.package.clone().unwrap_or_default();
    let package = Package {
        crate_name: cargo.lib.name.unwrap_or(cargo.package.name).replace('-', "_"),
        edition: cargo.package.edition,
        features: default_features(&cargo.features),
        allows_threads: settings.threads,
        allows_unsafe: settings.r#unsafe,
        hidden_files: skeleton_paths(&settings.hidden_files, kata)?,
        given_files: skeleton_paths(&settings.public_files, kata)?,
    };
    Ok((package, cargo.lints))
}

/// The paths, if the skeleton has each. A file that is misspelled in `hidden_files` would be handed out.
fn skeleton_paths(paths: &[Name], kata: &Kata) -> Checked<Vec<String>> {
    for path in paths {
        if !kata.folder("skeleton").any(|(name, _)| Path::new(name).starts_with(path.get_ref())) {
            let missing = kata.path("skeleton", path.get_ref());
            return Err(ManifestError::at(
                path,
                format!("there is no {missing}; fix the path, or remove it"),
            ));
        }
    }
    Ok(paths.iter().map(|path| path.get_ref().clone()).collect())
}

fn cargo_manifest(manifest: &Manifest, kata: &Kata) -> Checked<CargoManifest> {
    let path = kata.path("skeleton", CARGO_TOML);
    let refuse = |message: String| ManifestError::at(&manifest.files, message);
    let Some(text) = kata.text("skeleton", CARGO_TOML) else { return Err(refuse(format!("create {path}"))) };
    let cargo: CargoManifest =
        toml::from_str(text).map_err(|why| refuse(format!("fix {path}: {}", why.message())))?;
    if !EDITIONS.contains(&cargo.package.edition.as_str()) {
        return Err(refuse(format!("set the edition in {path} to one of {}", EDITIONS.join(", "))));
    }
    Ok(cargo)
}

/// The default features, and those that they turn on in turn.
pub(crate) fn default_features(all: &BTreeMap<String, Vec<String>>) -> Vec<String> {
    let mut on = Vec::new();
    let mut pending = vec!["default"];
    while let Some(name) = pending.pop() {
        if let Some(further) = all.get(name)
            && !on.iter().any(|known| known == name)
        {
            on.push(name.to_owned());
            pending.extend(further.iter().map(String::as_str));
        }
    }
    on
}

/// One check for each of a part's `tests` and `hidden_tests`.
pub(super) fn test_checks(entry: &PartEntry, kata: &Kata) -> Checked<Vec<Check>> {
    let public = entry.tests.iter().map(|id| (id, false));
    let hidden = entry.hidden_tests.iter().map(|id| (id, true));
    let mut checks: Vec<Check> = Vec::new();
    for (id, hidden) in public.chain(hidden) {
        let id = new_test_id(id, &checks, kata)?;
        checks.push(Check {
            title: id.rsplit("::").next().unwrap_or(&id).replace('_', " "),
            id,
            weight: 1.0,
            hidden,
            needs: Vec::new(),
            action: Action::Test,
        });
    }
    Ok(checks)
}

/// The test's path, if no other check runs that test. `earlier` are the checks of its own part.
pub(super) fn new_test_id(id: &Name, earlier: &[Check], kata: &Kata) -> Checked<String> {
    let mut taken = kata.checks().chain(earlier);
    if taken.any(|check| check.id == *id.get_ref()) {
        return Err(ManifestError::at(id, format!("`{}` is listed twice; remove one", id.get_ref())));
    }
    Ok(id.get_ref().clone())
}

/// A student's copy must hold no hidden test, so each one must be found in the files.
pub(super) fn require_hidden_tests_can_hide(manifest: &Manifest, kata: &Kata) -> Checked<()> {
    let Some(id) = hidden::test_that_cannot_hide(kata) else { return Ok(()) };
    let message = format!(
        "`{id}` can't be hidden, because no `fn` has that path; check its name. If a macro makes it, move it to \
         a file in tests/ whose tests are all hidden"
    );
    let parts = manifest.part.iter();
    let mut names = parts.flat_map(|part| part.hidden_tests.iter().chain(part.check.iter().map(|it| &it.id)));
    match names.find(|name| name.get_ref() == id) {
        Some(name) => Err(ManifestError::at(name, message)),
        None => Err(ManifestError::at(&manifest.files, message)),
    }
}
