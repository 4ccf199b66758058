//! A package as cargo gets it from us: with an empty library in place of its code, which may not compile.

use super::builder::Builder;
use super::cache::BuildDir;
use super::cargo;
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files};
use crate::text::digest;
use cargo_metadata::Metadata;
use std::path::Path;
use toml::{Table, Value};

const MANIFEST: &str = "Cargo.toml";
const LOCK: &str = "Cargo.lock";
const EMPTY_LIBRARY: &str = "__kata_empty.rs";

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

pub(super) struct Project {
    pub files: Files,
    /// The package's own `[profile]`, which those files lack.
    pub profiles: Option<Value>,
    /// Whether there is anything for cargo to build: other crates, or a build script.
    pub needs_build: bool,
}

impl Project {
    /// `package` has a package's own files, with its `Cargo.toml`.
    pub fn of(package: &Files) -> Result<Project> {
        let mut manifest = manifest_in(package)?;
        let profiles = manifest.remove("profile");
        for key in ["bin", "test", "bench", "example", "lints"] {
            manifest.remove(key);
        }
        let mut has_build_script = package.contains_key("build.rs");
        if let Some(Value::Table(about)) = manifest.get_mut("package") {
            // A table inherits from a workspace.
            about.retain(|key, value| !["default-run", "workspace"].contains(&key) && !value.is_table());
            for key in ["autobins", "autotests", "autobenches", "autoexamples"] {
                about.insert(key.to_owned(), false.into());
            }
            if let Some(script) = about.get("build") {
                has_build_script = script.as_bool() != Some(false);
            }
        }
        manifest
            .insert("lib".to_owned(), Table::from_iter([("path".to_owned(), EMPTY_LIBRARY.into())]).into());
        manifest.entry("workspace").or_insert(Table::new().into());

        let mut files = package.clone();
        // A build script may read any file.
        if !has_build_script {
            let mut inner_packages: Vec<&str> =
                package.keys().filter_map(|it| it.strip_suffix(MANIFEST)).collect();
            inner_packages.retain(|folder| folder.ends_with('/'));
            files.retain(|name, _| {
                name == LOCK || inner_packages.iter().any(|folder| name.starts_with(folder))
            });
        }
        files.insert(MANIFEST.to_owned(), format!("{manifest}{PROFILE}").into_bytes());
        files.insert(EMPTY_LIBRARY.to_owned(), Vec::new());
        Ok(Project { files, profiles, needs_build: has_build_script || has_dependencies(&manifest) })
    }
}

impl Builder {
    /// Where cargo builds a package for this purpose. Packages with the same crates get the same folder.
    pub(super) fn target_for(&self, purpose: &str, metadata: &Metadata, files: &Files) -> Result<BuildDir> {
        let fetched = metadata.packages.iter().filter(|package| package.source.is_some());
        let mut facts: Vec<String> = fetched.map(|package| package.id.to_string()).collect();
        if facts.is_empty() {
            return self.cache.private_scratch().map(BuildDir::Fresh);
        }
        // What one build script has left must not be taken for the files of another.
        facts.extend(files.get("build.rs").map(|script| digest([script])));
        facts.extend([purpose.to_owned(), self.toolchain.identity()]);
        self.cache.cargo_target(&digest(facts))
    }

    /// The package's `Cargo.lock`, brought up to date with its `Cargo.toml`. `None` if it has no dependencies.
    pub(crate) fn lock_file(&self, files: &Files) -> Result<Option<Vec<u8>>> {
        if !has_dependencies(&manifest_in(files)?) {
            return Ok(None);
        }
        let scratch = self.cache.scratch()?;
        files::write_all(scratch.path(), &Project::of(files)?.files)?;
        self.fetch(scratch.path())?;
        let lock = scratch.path().join(LOCK);
        Ok(Some(std::fs::read(&lock).reading_back(&lock)?))
    }

    /// The JSON in which cargo describes a manifest and its workspace, or why it can't. It writes no file.
    pub(crate) fn describe_package(&self, manifest: &Path) -> std::result::Result<String, String> {
        let mut metadata = cargo::metadata(&self.toolchain, self.cache.root());
        cargo::run(metadata.args(["--no-deps", "--offline", "--manifest-path"]).arg(manifest))
    }

    /// Downloads what this machine lacks, and returns what cargo says of the project in this folder.
    pub(super) fn fetch(&self, project: &Path) -> Result<Metadata> {
        // Cargo keeps there what it has asked the compiler.
        let target = self.cache.cargo_target("metadata")?;
        let metadata = || {
            let mut metadata = cargo::metadata(&self.toolchain, project);
            metadata.args(["--filter-platform", &self.toolchain.host]);
            metadata.env("CARGO_TARGET_DIR", target.path()).env("CARGO_BUILD_BUILD_DIR", target.path());
            metadata
        };
        let json = cargo::run_offline_first(metadata).map_err(|why| {
            Error::Fault(format!(
                "cargo can't fetch the crates that this exercise uses ({why}); connect to the network and try \
                 again, or fix the crate's name and version in the exercise's Cargo.toml"
            ))
        })?;
        serde_json::from_str(&json).reading_back(Path::new("cargo's metadata"))
    }
}

fn manifest_in(files: &Files) -> Result<Table> {
    toml::from_slice(files.get(MANIFEST).map_or(&[], Vec::as_slice)).reading(Path::new(MANIFEST))
}

/// Whether a manifest names a crate, for all platforms or under `[target]` for some.
fn has_dependencies(manifest: &Table) -> bool {
    let table = |key: &str| manifest.get(key).and_then(Value::as_table);
    let lists = ["dependencies", "dev-dependencies", "build-dependencies"].map(table);
    if lists.into_iter().flatten().any(|list| !list.is_empty()) {
        return true;
    }
    table("target").into_iter().flat_map(Table::values).filter_map(Value::as_table).any(has_dependencies)
}
