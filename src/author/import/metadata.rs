//! What cargo says of a package. It fills in inherited keys, and finds the targets that the manifest does not list.

use super::folder;
use crate::compiler::Builder;
use crate::course::package::CARGO_TOML;
use crate::error::{AtPath, Error, Result};
use crate::files;
use crate::text::joined;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<CargoPackage>,
    workspace_root: PathBuf,
}

/// One package, as `cargo metadata` describes it.
#[derive(Default, Deserialize)]
pub(super) struct CargoPackage {
    pub name: String,
    pub version: String,
    pub edition: String,
    pub authors: Vec<String>,
    pub description: Option<String>,
    pub homepage: Option<String>,
    pub repository: Option<String>,
    pub license: Option<String>,
    pub rust_version: Option<String>,
    pub default_run: Option<String>,
    pub links: Option<String>,
    pub dependencies: Vec<Dependency>,
    pub features: BTreeMap<String, Vec<String>>,
    pub targets: Vec<MetadataTarget>,
    pub manifest_path: PathBuf,
    #[serde(skip)]
    pub folder: PathBuf,
    /// The folder with the lock file.
    #[serde(skip)]
    pub workspace: PathBuf,
    /// The manifest as it is written, for the few keys that cargo does not report.
    #[serde(skip)]
    pub written: Table,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct Dependency {
    pub name: String,
    pub rename: Option<String>,
    pub req: String,
    /// `dev` or `build`. `None` for `[dependencies]`.
    pub kind: Option<String>,
    /// The platforms that have it, if not all do.
    pub target: Option<String>,
    pub optional: bool,
    pub uses_default_features: bool,
    pub features: Vec<String>,
    pub source: Option<String>,
    pub registry: Option<String>,
    pub path: Option<PathBuf>,
}

#[derive(Deserialize)]
pub(super) struct MetadataTarget {
    pub name: String,
    kind: Vec<String>,
    pub src_path: PathBuf,
    pub doctest: bool,
    #[serde(default, rename = "required-features")]
    pub required_features: Vec<String>,
}

impl Dependency {
    /// A dependency on this package, where it lies.
    pub fn by_path(package: &CargoPackage) -> Dependency {
        let path = Some(package.folder.clone());
        Dependency { name: package.name.clone(), path, uses_default_features: true, ..Dependency::default() }
    }

    /// Its key in the manifest.
    pub fn key(&self) -> &str {
        self.rename.as_deref().unwrap_or(&self.name)
    }

    pub fn is_for(&self, kind: &str) -> bool {
        self.kind.as_deref() == Some(kind)
    }
}

impl MetadataTarget {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }
}

impl CargoPackage {
    /// The package in this folder.
    pub fn read(builder: &Builder, folder: &Path) -> Result<CargoPackage> {
        let manifest = folder.join(CARGO_TOML);
        match describe(builder, folder) {
            Ok(workspace) => package_in(workspace, folder),
            // Cargo refuses a package that lies inside a workspace and is no member of it.
            Err(error) => CargoPackage::read_alone(builder, folder, &manifest).or(Err(error)),
        }
    }

    /// The package that the folder would be with this manifest, and outside any workspace.
    pub fn read_alone(builder: &Builder, folder: &Path, manifest: &Path) -> Result<CargoPackage> {
        let mut written = read_table(manifest)?;
        make_paths_absolute(&mut written, folder);
        written.insert("workspace".to_owned(), Table::new().into());
        let scratch = builder.cache.scratch()?;
        let copy = scratch.path();
        files::write_all(copy, &folder::read(folder, &[])?.files)?;
        files::write(&copy.join(CARGO_TOML), written.to_string())?;

        let mut package = package_in(describe(builder, copy)?, copy)?;
        for target in &mut package.targets {
            if let Ok(inside) = target.src_path.strip_prefix(copy) {
                target.src_path = folder.join(inside);
            }
        }
        package.folder = folder.to_owned();
        package.workspace = folder.to_owned();
        Ok(package)
    }

    /// Whether the folder's manifest has no `[package]`.
    pub fn is_only_a_workspace(folder: &Path) -> bool {
        read_table(&folder.join(CARGO_TOML)).is_ok_and(|manifest| !manifest.contains_key("package"))
    }

    pub fn library(&self) -> Option<&MetadataTarget> {
        let kinds = ["lib", "rlib", "dylib", "cdylib", "staticlib", "proc-macro"];
        self.targets.iter().find(|target| kinds.iter().any(|kind| target.is(kind)))
    }

    pub fn targets_of(&self, kind: &'static str) -> impl Iterator<Item = &MetadataTarget> {
        self.targets.iter().filter(move |target| target.is(kind))
    }

    /// Whether the manifest says `harness = false` of this test, which is then a program with no `#[test]`.
    pub fn has_own_harness(&self, test: &MetadataTarget) -> bool {
        let entries = self.written.get("test").and_then(Value::as_array);
        entries.into_iter().flatten().any(|entry| {
            entry.get("name").and_then(Value::as_str) == Some(&test.name)
                && entry.get("harness").and_then(Value::as_bool) == Some(false)
        })
    }

    /// The `[profile]` that counts for it, which is that of its workspace.
    pub fn profiles(&self) -> Option<Value> {
        let manifest = Some(self.workspace.join(CARGO_TOML)).filter(|path| path.is_absolute())?;
        read_table(&manifest).ok()?.remove("profile")
    }

    /// Its `[lints]`, or those of its workspace if it inherits them.
    pub fn lints(&self) -> Option<Value> {
        let own = self.written.get("lints")?;
        if own.get("workspace").is_none() {
            return Some(own.clone());
        }
        read_table(&self.workspace.join(CARGO_TOML)).ok()?.get("workspace")?.get("lints").cloned()
    }
}

pub(super) fn read_table(manifest: &Path) -> Result<Table> {
    toml::from_slice(&std::fs::read(manifest).reading(manifest)?)
        .map_err(|why| unreadable(manifest, why.message()))
}

fn unreadable(manifest: &Path, why: &str) -> Error {
    Error::Usage(format!(
        "cargo can't read {} ({why}); fix the package until `cargo metadata` works in its folder",
        manifest.display()
    ))
}

fn describe(builder: &Builder, folder: &Path) -> Result<Workspace> {
    let manifest = folder.join(CARGO_TOML);
    let json = builder.describe_package(&manifest).map_err(|why| unreadable(&manifest, &why))?;
    serde_json::from_str(&json).reading(&manifest)
}

fn package_in(workspace: Workspace, folder: &Path) -> Result<CargoPackage> {
    let manifest = folder.join(CARGO_TOML);
    let mut members = Vec::new();
    for mut package in workspace.packages {
        if package.manifest_path == manifest {
            package.folder = folder.to_owned();
            package.workspace = workspace.workspace_root;
            package.written = read_table(&manifest)?;
            return Ok(package);
        }
        members.extend(package.manifest_path.parent().map(|member| member.display().to_string()));
    }
    Err(Error::Usage(format!(
        "{} is a workspace, not one exercise; import its packages one at a time, such as {}",
        folder.display(),
        joined(members.iter().take(3), ", ")
    )))
}

/// Makes each dependency's `path` lead to the same place from a copy of the manifest.
fn make_paths_absolute(table: &mut Table, folder: &Path) {
    for (key, inner) in table.iter_mut() {
        let Some(inner) = inner.as_table_mut() else { continue };
        if !key.ends_with("dependencies") {
            make_paths_absolute(inner, folder);
            continue;
        }
        for (_, dependency) in inner.iter_mut() {
            if let Some(Value::String(path)) = dependency.get_mut("path") {
                *path = folder.join(&path).display().to_string();
            }
        }
    }
}
