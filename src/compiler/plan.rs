//! Asks cargo how it would compile a package's tests, once, and keeps the answer in the cache.

use super::builder::Builder;
use super::cargo;
use super::crates::{MANIFEST, PackageFacts, project_without_code};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files};
use crate::text::digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use toml::{Table, Value};

const PLAN: &str = "plan.json";

/// What cargo gives the compiler for each crate of a package.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BuildPlan {
    pub(super) features: Vec<String>,
    pub variables: BTreeMap<String, String>,
    pub(super) profile: Profile,
}

/// The settings of a profile that change what the code does, or how fast.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Profile {
    pub opt_level: String,
    pub debug_assertions: bool,
    pub overflow_checks: bool,
}

impl Profile {
    /// That of `cargo test`, where nothing says otherwise.
    pub fn usual() -> Profile {
        Profile { opt_level: "0".to_owned(), debug_assertions: true, overflow_checks: true }
    }
}

/// A `compiler-artifact` line of `cargo build --message-format=json`.
#[derive(Deserialize)]
struct Artifact {
    profile: Profile,
}

impl Builder {
    /// `files` are the package's own, with its `Cargo.toml`.
    pub(crate) fn build_plan(&self, files: &Files) -> Result<BuildPlan> {
        let manifest = files.get(MANIFEST).ok_or_else(Error::bug)?;
        let project = project_without_code(files)?;
        let identity = self.identity();
        let mut facts: Vec<&[u8]> = vec![identity.as_bytes(), include_bytes!("plan.rs"), manifest];
        facts.extend(project.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]));
        let entry = self.cache.entry(&format!("plan-{}", digest(facts)), |entry| {
            let plan = self.ask_for_plan(manifest, &project)?;
            files::write(&entry.join(PLAN), serde_json::to_vec(&plan).writing(entry)?)
        })?;
        let path = entry.join(PLAN);
        serde_json::from_slice(&std::fs::read(&path).reading_back(&path)?).reading_back(&path)
    }

    fn ask_for_plan(&self, manifest: &[u8], project: &Files) -> Result<BuildPlan> {
        let scratch = self.cache.scratch()?;
        files::write_all(scratch.path(), project)?;
        let (package, node) = self.fetch(scratch.path())?;
        let mut manifest: Table = toml::from_slice(manifest).reading(Path::new(MANIFEST))?;
        let profile = match manifest.remove("profile") {
            Some(profiles) => self.test_profile(&package, profiles)?,
            None => Profile::usual(),
        };
        Ok(BuildPlan { features: node.features, variables: variables(package), profile })
    }

    /// Cargo works out what the profile of tests inherits, for an empty library that has these profiles.
    /// They may single out the package by its name.
    fn test_profile(&self, package: &PackageFacts, profiles: Value) -> Result<Profile> {
        let profiles = Table::from_iter([("profile".to_owned(), profiles)]);
        let PackageFacts { name, version, .. } = package;
        let manifest = format!("[package]\nname = {name:?}\nversion = {version:?}\n[workspace]\n{profiles}");
        let scratch = self.cache.scratch()?;
        let project = [(MANIFEST.to_owned(), manifest.into_bytes()), ("src/lib.rs".to_owned(), Vec::new())];
        files::write_all(scratch.path(), &Files::from(project))?;
        let mut build = cargo::build(&self.toolchain, scratch.path(), &scratch.path().join("target"), "test");
        let messages = cargo::run(build.arg("--offline")).map_err(|why| {
            Error::Fault(format!("cargo can't use the exercise's [profile] ({why}); fix its Cargo.toml"))
        })?;
        let artifact = messages.lines().find_map(|line| serde_json::from_str::<Artifact>(line).ok());
        Ok(artifact.ok_or_else(Error::bug)?.profile)
    }
}

/// Cargo sets each of these, and leaves it empty if the manifest lacks its key.
fn variables(package: PackageFacts) -> BTreeMap<String, String> {
    let without_build = package.version.split('+').next().unwrap_or_default();
    let (numbers, pre) = without_build.split_once('-').unwrap_or((without_build, ""));
    let mut numbers = numbers.split('.').map(str::to_owned);
    let values = [
        ("VERSION_MAJOR", numbers.next()),
        ("VERSION_MINOR", numbers.next()),
        ("VERSION_PATCH", numbers.next()),
        ("VERSION_PRE", Some(pre.to_owned())),
        ("VERSION", Some(package.version.clone())),
        ("NAME", Some(package.name)),
        ("AUTHORS", Some(package.authors.join(":"))),
        ("DESCRIPTION", package.description),
        ("HOMEPAGE", package.homepage),
        ("REPOSITORY", package.repository),
        ("LICENSE", package.license),
        ("LICENSE_FILE", package.license_file),
        ("README", package.readme),
        ("RUST_VERSION", package.rust_version),
    ];
    values.into_iter().map(|(name, value)| (format!("CARGO_PKG_{name}"), value.unwrap_or_default())).collect()
}
