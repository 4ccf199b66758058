//! Builds the outside crates that a package depends on, once, and keeps them in the cache.

use super::builder::Builder;
use super::cargo::{self, Linkable};
use super::libraries::extern_file;
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files};
use crate::text::digest;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const MANIFEST: &str = "Cargo.toml";
const LOCK: &str = "Cargo.lock";
/// The file in a cache entry that lists its [`Extern`]s.
const EXTERNS: &str = "externs.json";

/// The checks are those of `cargo test`. The level differs from that of the runtime's crates, so cargo gives each
/// crate another hash, and a package's `rand` can be linked beside the runtime's.
const PROFILE: &str = r#"
[profile.kata]
inherits = "release"
opt-level = 1
debug = false
debug-assertions = true
overflow-checks = true
lto = false
panic = "unwind"
incremental = false
"#;

/// The built dependencies of one package.
#[derive(Default)]
pub(crate) struct Crates {
    /// The cache entry that holds them. `None` if the package has none.
    pub folder: Option<PathBuf>,
    /// The `--extern` arguments for `[dependencies]`.
    pub normal: Vec<OsString>,
    /// The `--extern` arguments that tests get too, for `[dev-dependencies]`.
    pub for_tests: Vec<OsString>,
}

/// One file of a crate that the package names.
#[derive(Serialize, Deserialize)]
struct Extern {
    known_as: String,
    file: PathBuf,
    only_for_tests: bool,
}

/// What `cargo metadata` says of the crates that each package names.
#[derive(Deserialize)]
struct Metadata {
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    /// The name that code uses, after any renaming.
    name: String,
    pkg: String,
    dep_kinds: Vec<DependencyKind>,
}

#[derive(Deserialize)]
struct DependencyKind {
    /// `dev` or `build`. `None` for `[dependencies]`.
    kind: Option<String>,
}

impl Builder {
    /// `files` are the package's own, with its `Cargo.toml` and `Cargo.lock`.
    pub(crate) fn crates(&self, files: &Files) -> Result<Crates> {
        let Some(project) = project_without_code(files)? else { return Ok(Crates::default()) };
        let identity = self.identity();
        let mut facts: Vec<&[u8]> = vec![identity.as_bytes(), include_bytes!("crates.rs")];
        for (name, bytes) in &project {
            facts.extend([name.as_bytes(), bytes]);
        }
        let key = format!("crates-{}", digest(facts));
        let entry = self.cache.entry(&key, |entry| self.build_crates(&project, entry))?;

        let list = entry.join(EXTERNS);
        let externs: Vec<Extern> =
            serde_json::from_slice(&fs::read(&list).reading_back(&list)?).reading_back(&list)?;
        let mut crates = Crates { folder: Some(entry.clone()), ..Crates::default() };
        for Extern { known_as, file, only_for_tests } in externs {
            let arguments = if only_for_tests { &mut crates.for_tests } else { &mut crates.normal };
            arguments.extend(extern_file(&known_as, &entry.join(file)));
        }
        Ok(crates)
    }

    /// The package's `Cargo.lock`, brought up to date with its `Cargo.toml`. `None` if it has no dependencies.
    pub(crate) fn lock_file(&self, files: &Files) -> Result<Option<Vec<u8>>> {
        let Some(project) = project_without_code(files)? else { return Ok(None) };
        let scratch = self.cache.scratch()?;
        files::write_all(scratch.path(), &project)?;
        self.fetch(scratch.path())?;
        let lock = scratch.path().join(LOCK);
        Ok(Some(fs::read(&lock).reading_back(&lock)?))
    }

    /// The JSON in which cargo describes a manifest and its workspace, or why it can't. It writes no file.
    pub(crate) fn describe_package(&self, manifest: &Path) -> std::result::Result<String, String> {
        let mut metadata = cargo::metadata(&self.toolchain, self.cache.root());
        cargo::run(metadata.args(["--no-deps", "--offline", "--manifest-path"]).arg(manifest))
    }

    /// Downloads what this machine lacks, and returns the dependencies of the project itself.
    fn fetch(&self, project: &Path) -> Result<Vec<Dependency>> {
        let metadata = || {
            let mut metadata = cargo::metadata(&self.toolchain, project);
            metadata.args(["--filter-platform", &self.toolchain.host]);
            metadata
        };
        let json = cargo::run_offline_first(metadata).map_err(|why| {
            Error::Fault(format!(
                "cargo can't fetch the crates that this exercise uses ({why}); connect to the network and try \
                 again, or fix the crate's name and version in the exercise's Cargo.toml"
            ))
        })?;
        let Metadata { resolve } = serde_json::from_str(&json).reading_back(Path::new("cargo's metadata"))?;
        let root = resolve.nodes.into_iter().find(|node| node.id == resolve.root);
        Ok(root.map(|node| node.deps).unwrap_or_default())
    }

    fn build_crates(&self, project: &Files, entry: &Path) -> Result<()> {
        let scratch = self.cache.scratch()?;
        files::write_all(scratch.path(), project)?;
        let dependencies = self.fetch(scratch.path())?;

        let target = scratch.path().join("target");
        let mut build = cargo::build(&self.toolchain, scratch.path(), &target);
        let messages = cargo::run(build.arg("--tests")).map_err(|why| {
            Error::Fault(format!(
                "cargo can't build the crates that this exercise uses ({why}); run `cargo build` in the \
                 exercise's folder to see what they need, such as a newer Rust or a C compiler"
            ))
        })?;
        let built = cargo::linkable_files(&messages, &target.join(&self.toolchain.host));
        cargo::copy(&built, entry)?;
        let list = serde_json::to_vec(&externs(&dependencies, &built)).writing(entry)?;
        fs::write(entry.join(EXTERNS), list).writing(entry)
    }
}

fn externs(dependencies: &[Dependency], built: &[Linkable]) -> Vec<Extern> {
    let mut externs = Vec::new();
    for dependency in dependencies {
        let has_kind = |kind: Option<&str>| dependency.dep_kinds.iter().any(|it| it.kind.as_deref() == kind);
        if !has_kind(None) && !has_kind(Some("dev")) {
            continue;
        }
        for linkable in built.iter().filter(|linkable| linkable.package == dependency.pkg) {
            externs.push(Extern {
                known_as: dependency.name.clone(),
                file: linkable.name().to_owned(),
                only_for_tests: !has_kind(None),
            });
        }
    }
    externs
}

/// The package with an empty library in place of its code, which may not compile. `None` if it has no dependencies.
fn project_without_code(files: &Files) -> Result<Option<Files>> {
    let Some(bytes) = files.get(MANIFEST) else { return Ok(None) };
    let mut manifest: Table = toml::from_slice(bytes).reading(Path::new(MANIFEST))?;
    if !has_dependencies(&manifest) {
        return Ok(None);
    }
    for key in ["lib", "bin", "test", "bench", "example", "profile", "lints"] {
        manifest.remove(key);
    }
    if let Some(Value::Table(package)) = manifest.get_mut("package") {
        package.retain(|key, _| ["name", "version", "edition", "resolver"].contains(&key));
    }
    manifest.entry("workspace").or_insert(Table::new().into());

    let mut project = Files::new();
    project.insert(MANIFEST.to_owned(), format!("{manifest}{PROFILE}").into_bytes());
    project.insert("src/lib.rs".to_owned(), Vec::new());
    let inner_packages: Vec<&str> = files.keys().filter_map(|name| name.strip_suffix(MANIFEST)).collect();
    for (name, bytes) in files {
        let is_in = |folder: &&str| folder.ends_with('/') && name.starts_with(folder);
        if name == LOCK || inner_packages.iter().any(is_in) {
            project.insert(name.clone(), bytes.clone());
        }
    }
    Ok(Some(project))
}

/// Whether a manifest names a crate, for all platforms or under `[target]` for some.
fn has_dependencies(manifest: &Table) -> bool {
    let table = |key: &str| manifest.get(key).and_then(Value::as_table);
    let lists = ["dependencies", "dev-dependencies"].map(table);
    if lists.into_iter().flatten().any(|list| !list.is_empty()) {
        return true;
    }
    table("target").into_iter().flat_map(Table::values).filter_map(Value::as_table).any(has_dependencies)
}
