//! Takes along the crates that an exercise has vendored, so that the kata needs no network either.

use super::folder;
use super::metadata::{CargoPackage, read_table};
use crate::course::package::{CARGO_TOML, CRATES_FOLDER};
use crate::error::{AtPath, Result};
use crate::files::{Files, under};
use std::path::{Path, PathBuf};
use toml::Value;
use toml_edit::{DocumentMut, InlineTable, Item, Table, value};

/// The folder that cargo's settings put in place of the usual registry, for a package in this folder.
pub(super) fn folder_for(package: &Path) -> Result<Option<PathBuf>> {
    for folder in package.ancestors() {
        let paths = [".cargo/config", ".cargo/config.toml"].map(|name| folder.join(name));
        let Some(path) = paths.iter().find(|path| path.is_file()) else { continue };
        let config = read_table(path)?;
        let source =
            |name: &str, key: &str| config.get("source")?.get(name)?.get(key).and_then(Value::as_str);
        if let Some(replacement) = source("crates-io", "replace-with") {
            return Ok(source(replacement, "directory").map(|vendor| folder.join(vendor)));
        }
    }
    Ok(None)
}

/// Returns the files of the vendored crates that the package may need, and has its manifest use them by `[patch]`.
pub(super) fn take(
    vendor: &Path,
    package: &CargoPackage,
    skeleton: &Files,
    manifest: &mut DocumentMut,
) -> Result<Files> {
    let mut all = Vec::new();
    for entry in vendor.read_dir().reading(vendor)? {
        let folder = entry.reading(vendor)?.path();
        if folder.join(CARGO_TOML).is_file() {
            all.push((read_table(&folder.join(CARGO_TOML))?, folder));
        }
    }
    all.sort_by(|a, b| a.1.cmp(&b.1));
    let about =
        |manifest: &toml::Table, key: &str| Some(manifest.get("package")?.get(key)?.as_str()?.to_owned());
    let mut wanted: Vec<String> = package.dependencies.iter().map(|it| it.name.clone()).collect();
    for (_, bytes) in skeleton.iter().filter(|(name, _)| name.ends_with("/Cargo.toml")) {
        wanted.extend(toml::from_slice(bytes).iter().flat_map(needed_by));
    }
    let (mut files, mut patches) = (Files::new(), Table::new());
    while let Some(name) = wanted.pop() {
        for (its_manifest, folder) in all.extract_if(.., |(it, _)| about(it, "name").as_ref() == Some(&name))
        {
            let key = format!("{name}-{}", about(&its_manifest, "version").unwrap_or_default())
                .replace(['.', '+'], "_");
            let place = format!("{CRATES_FOLDER}{key}");
            files.extend(under(&place, folder::read(&folder, &[])?.files));
            patches[&key] = value(InlineTable::from_iter([("package", &name), ("path", &place)]));
            wanted.extend(needed_by(&its_manifest));
        }
    }
    if !patches.is_empty() {
        let mut patch = Table::from_iter([("crates-io", Item::Table(patches))]);
        patch.set_implicit(true);
        manifest["patch"] = Item::Table(patch);
    }
    Ok(files)
}

/// The names of the crates that a manifest needs for a build, on any platform.
fn needed_by(manifest: &toml::Table) -> Vec<String> {
    let table = |key: &str| manifest.get(key).and_then(Value::as_table).into_iter().flatten();
    let mut names = Vec::new();
    for (key, entry) in table("dependencies").chain(table("build-dependencies")) {
        names.push(entry.get("package").and_then(Value::as_str).unwrap_or(key).to_owned());
    }
    names.extend(table("target").filter_map(|(_, platform)| platform.as_table()).flat_map(needed_by));
    names
}
