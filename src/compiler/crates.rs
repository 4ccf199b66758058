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

pub(super) const MANIFEST: &str = "Cargo.toml";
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
    packages: Vec<PackageFacts>,
    resolve: Resolve,
}

#[derive(Deserialize)]
pub(super) struct PackageFacts {
    id: String,
    pub name: String,
    pub version: String,
    pub authors: Vec<String>,
    pub description: Option<String>,
    pub homepage: Option<String>,
    pub repository: Option<String>,
    pub license: Option<String>,
    pub license_file: Option<String>,
    pub readme: Option<String>,
    pub rust_version: Option<String>,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    id: String,
    /// Those that are on.
    pub features: Vec<String>,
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
        if !has_dependencies(&manifest_in(files)?) {
            return Ok(Crates::default());
        }
        let project = project_without_code(files)?;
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
        if !has_dependencies(&manifest_in(files)?) {
            return Ok(None);
        }
        let scratch = self.cache.scratch()?;
        files::write_all(scratch.path(), &project_without_code(files)?)?;
        self.fetch(scratch.path())?;
        let lock = scratch.path().join(LOCK);
        Ok(Some(fs::read(&lock).reading_back(&lock)?))
    }

    /// The JSON in which cargo describes a manifest and its workspace, or why it can't. It writes no file.
    pub(crate) fn describe_package(&self, manifest: &Path) -> std::result::Result<String, String> {
        let mut metadata = cargo::metadata(&self.toolchain, self.cache.root());
        cargo::run(metadata.args(["--no-deps", "--offline", "--manifest-path"]).arg(manifest))
    }

    /// Downloads what this machine lacks, and returns what cargo says of the project itself.
    pub(super) fn fetch(&self, project: &Path) -> Result<(PackageFacts, Node)> {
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
        let Metadata { packages, resolve } =
            serde_json::from_str(&json).reading_back(Path::new("cargo's metadata"))?;
        let package = packages.into_iter().find(|package| package.id == resolve.root);
        let node = resolve.nodes.into_iter().find(|node| node.id == resolve.root);
        package.zip(node).ok_or_else(Error::bug)
    }

    fn build_crates(&self, project: &Files, entry: &Path) -> Result<()> {
        let scratch = self.cache.scratch()?;
        files::write_all(scratch.path(), project)?;
        let (_, root) = self.fetch(scratch.path())?;

        let target = scratch.path().join("target");
        let mut build = cargo::build(&self.toolchain, scratch.path(), &target, "kata");
        let messages = cargo::run(build.arg("--tests")).map_err(|why| {
            Error::Fault(format!(
                "cargo can't build the crates that this exercise uses ({why}); run `cargo build` in the \
                 exercise's folder to see what they need, such as a newer Rust or a C compiler"
            ))
        })?;
        let built = cargo::linkable_files(&messages, &target.join(&self.toolchain.host));
        cargo::copy(&built, entry)?;
        let list = serde_json::to_vec(&externs(&root.deps, &built)).writing(entry)?;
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

fn manifest_in(files: &Files) -> Result<Table> {
    toml::from_slice(files.get(MANIFEST).map_or(&[], Vec::as_slice)).reading(Path::new(MANIFEST))
}

/// The package with an empty library in place of its code, which may not compile.
pub(super) fn project_without_code(files: &Files) -> Result<Files> {
    let mut manifest = manifest_in(files)?;
    for key in ["lib", "bin", "test", "bench", "example", "profile", "lints"] {
        manifest.remove(key);
    }
    if let Some(Value::Table(package)) = manifest.get_mut("package") {
        // These need the package's other files, and a table inherits from a workspace.
        package.retain(|key, value| {
            !["build", "links", "default-run", "workspace"].contains(&key) && !value.is_table()
        });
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
    Ok(project)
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
