//! Asks cargo how it would compile a package's tests, and has it build the package's other crates and run its build
//! script. That is done once, and kept in the cache.

use super::builder::Builder;
use super::cargo::{self, Linkable};
use super::libraries::extern_file;
use super::project::Project;
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files, slashed};
use crate::text::digest;
use cargo_metadata::{BuildScript, DependencyKind, Message, NodeDep, Package};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

const PLAN: &str = "plan.json";
/// Where in the package the files of its build script are, for the compiler and for the tests.
pub(super) const OUT_DIR: &str = "target/out";

/// What cargo gives the compiler for each crate of a package.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BuildPlan {
    /// The cache entry, which holds the built crates.
    #[serde(skip)]
    pub(super) folder: PathBuf,
    /// The features, and what the build script asks for.
    pub(super) flags: Vec<String>,
    pub(super) native_libraries: Vec<String>,
    pub variables: BTreeMap<String, String>,
    pub(super) profile: Profile,
    externs: Vec<Extern>,
    pub(super) has_build_script: bool,
    /// The paths in the package of the files that it made. The entry has each under its number.
    generated: Vec<String>,
}

/// The settings of a profile that change what the code does, or how fast.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Profile {
    pub opt_level: String,
    pub debug_assertions: bool,
    pub overflow_checks: bool,
}

/// One file of a crate that the package names.
#[derive(Clone, Serialize, Deserialize)]
struct Extern {
    known_as: String,
    file: PathBuf,
    only_for_tests: bool,
}

impl Profile {
    /// That of `cargo test`, where nothing says otherwise.
    pub fn usual() -> Profile {
        Profile { opt_level: "0".to_owned(), debug_assertions: true, overflow_checks: true }
    }
}

impl BuildPlan {
    /// The `--extern` arguments for `[dependencies]`, and for `[dev-dependencies]` if they are wanted.
    pub(super) fn externs(&self, for_tests: bool) -> Vec<OsString> {
        let wanted = self.externs.iter().filter(|it| for_tests || !it.only_for_tests);
        wanted.flat_map(|it| extern_file(&it.known_as, &self.folder.join(&it.file))).collect()
    }

    /// The files that the build script has made, by their paths in the package.
    pub fn generated_files(&self) -> Result<Files> {
        let mut files = Files::new();
        for (number, name) in self.generated.iter().enumerate() {
            let path = self.folder.join(number.to_string());
            files.insert(name.clone(), std::fs::read(&path).reading_back(&path)?);
        }
        Ok(files)
    }

    fn add_build_script(&mut self, script: &BuildScript) -> Result<()> {
        let out = script.out_dir.as_str();
        let in_our_folder = |text: &str| text.replace(out, OUT_DIR);
        self.has_build_script = true;
        self.flags.extend(script.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        self.flags
            .extend(script.linked_paths.iter().map(|path| format!("-L{}", in_our_folder(path.as_str()))));
        self.native_libraries.extend(script.linked_libs.iter().map(|library| format!("-l{library}")));
        self.variables.extend(script.env.iter().cloned());
        for entry in walkdir::WalkDir::new(out).sort_by_file_name() {
            let path = entry.reading_back(Path::new(out))?.into_path();
            if path.is_file() {
                std::fs::copy(&path, self.folder.join(self.generated.len().to_string()))
                    .writing(&self.folder)?;
                self.generated
                    .push(format!("{OUT_DIR}/{}", slashed(path.strip_prefix(out).unwrap_or(&path))));
            }
        }
        Ok(())
    }
}

impl Builder {
    /// `files` are the package's own, with its `Cargo.toml`.
    pub(crate) fn build_plan(&self, files: &Files) -> Result<BuildPlan> {
        let project = Project::of(files)?;
        let (identity, profiles) = (self.identity(), format!("{:?}", project.profiles));
        let mut facts: Vec<&[u8]> = vec![identity.as_bytes(), include_bytes!("plan.rs"), profiles.as_bytes()];
        facts.extend(project.files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]));
        let folder = self.cache.entry(&format!("plan-{}", digest(facts)), |entry| {
            let plan = self.ask_for_plan(&project, entry)?;
            files::write(&entry.join(PLAN), serde_json::to_vec(&plan).writing(entry)?)
        })?;
        let path = folder.join(PLAN);
        let plan = serde_json::from_slice(&std::fs::read(&path).reading_back(&path)?).reading_back(&path)?;
        Ok(BuildPlan { folder, ..plan })
    }

    fn ask_for_plan(&self, project: &Project, entry: &Path) -> Result<BuildPlan> {
        let scratch = self.cache.scratch()?;
        files::write_all(scratch.path(), &project.files)?;
        let metadata = self.fetch(scratch.path())?;
        let package = metadata.root_package().ok_or_else(Error::bug)?;
        let node = &metadata.resolve.as_ref().ok_or_else(Error::bug)?[&package.id];
        let mut plan = BuildPlan {
            folder: entry.to_owned(),
            flags: node.features.iter().map(|feature| format!("--cfg=feature=\"{feature}\"")).collect(),
            native_libraries: Vec::new(),
            variables: variables(package),
            profile: self.test_profile(package, project.profiles.clone())?,
            externs: Vec::new(),
            has_build_script: false,
            generated: Vec::new(),
        };
        if !project.needs_build {
            return Ok(plan);
        }
        let folder = self.target_for("plan", &metadata, &project.files)?;
        let target = folder.path();
        // Cargo tells what has changed by the times of the files, and another run may have built since.
        files::write_all(scratch.path(), &project.files)?;
        let mut build = cargo::build(&self.toolchain, scratch.path(), target, "kata");
        let messages = cargo::run(build.args(["--tests", "--offline"])).map_err(|why| {
            Error::Fault(format!(
                "cargo can't build the crates that this exercise uses, or run its build script ({why}); run \
                 `cargo build` in the exercise's folder to see what they need, such as a newer Rust or a C compiler"
            ))
        })?;
        let built = cargo::linkable_files(&messages, &target.join(&self.toolchain.host));
        cargo::copy(&built, entry)?;
        plan.externs = externs(&node.deps, &built);
        for message in cargo::messages(&messages) {
            if let Message::BuildScriptExecuted(script) = message
                && script.package_id == package.id
            {
                plan.add_build_script(&script)?;
            }
        }
        Ok(plan)
    }

    /// Cargo works out what the profile of tests inherits, for an empty library that has these profiles.
    /// They may single out the package by its name.
    fn test_profile(&self, package: &Package, profiles: Option<Value>) -> Result<Profile> {
        let Some(profiles) = profiles else { return Ok(Profile::usual()) };
        let profiles = Table::from_iter([("profile".to_owned(), profiles)]);
        let Package { name, version, .. } = package;
        let manifest = format!("[package]\nname = '{name}'\nversion = '{version}'\n[workspace]\n{profiles}");
        let scratch = self.cache.scratch()?;
        let project =
            [("Cargo.toml".to_owned(), manifest.into_bytes()), ("src/lib.rs".to_owned(), Vec::new())];
        files::write_all(scratch.path(), &Files::from(project))?;
        let mut build = cargo::build(&self.toolchain, scratch.path(), &scratch.path().join("target"), "test");
        let messages = cargo::run(build.arg("--offline")).map_err(|why| {
            Error::Fault(format!("cargo can't use the exercise's [profile] ({why}); fix its Cargo.toml"))
        })?;
        let profile = cargo::artifacts(&messages).next().ok_or_else(Error::bug)?.profile;
        Ok(Profile {
            opt_level: profile.opt_level,
            debug_assertions: profile.debug_assertions,
            overflow_checks: profile.overflow_checks,
        })
    }
}

fn externs(dependencies: &[NodeDep], built: &[Linkable]) -> Vec<Extern> {
    let mut externs = Vec::new();
    for dependency in dependencies {
        let has_kind = |kind: DependencyKind| dependency.dep_kinds.iter().any(|it| it.kind == kind);
        if !has_kind(DependencyKind::Normal) && !has_kind(DependencyKind::Development) {
            continue;
        }
        for linkable in built.iter().filter(|linkable| linkable.package == dependency.pkg) {
            externs.push(Extern {
                known_as: dependency.name.clone(),
                file: linkable.name().to_owned(),
                only_for_tests: !has_kind(DependencyKind::Normal),
            });
        }
    }
    externs
}

/// Cargo sets each of these, and leaves it empty if the manifest lacks its key.
fn variables(package: &Package) -> BTreeMap<String, String> {
    fn text(value: &Option<impl ToString>) -> String {
        value.as_ref().map(ToString::to_string).unwrap_or_default()
    }
    let version = &package.version;
    let values = [
        ("VERSION_MAJOR", version.major.to_string()),
        ("VERSION_MINOR", version.minor.to_string()),
        ("VERSION_PATCH", version.patch.to_string()),
        ("VERSION_PRE", version.pre.to_string()),
        ("VERSION", version.to_string()),
        ("NAME", package.name.to_string()),
        ("AUTHORS", package.authors.join(":")),
        ("DESCRIPTION", text(&package.description)),
        ("HOMEPAGE", text(&package.homepage)),
        ("REPOSITORY", text(&package.repository)),
        ("LICENSE", text(&package.license)),
        ("LICENSE_FILE", text(&package.license_file)),
        ("README", text(&package.readme)),
        ("RUST_VERSION", text(&package.rust_version)),
    ];
    values.into_iter().map(|(name, value)| (format!("CARGO_PKG_{name}"), value)).collect()
}
