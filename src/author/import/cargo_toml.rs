//! Writes a `Cargo.toml` that needs nothing outside the skeleton, pins its outside crates, and copies in
//! those that it names by path.

use super::metadata::{CargoPackage, Dependency};
use super::{Notes, folder, layout};
use crate::compiler::Builder;
use crate::course::package::{CARGO_TOML, CRATES_FOLDER, PROGRAM, rust_files};
use crate::error::{AtPath, Error, Result};
use crate::files::{self, Files, slashed, under};
use crate::syntax;
use std::collections::BTreeMap;
use std::path::Path;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

/// The manifest of the exercise itself, whose files are in their usual places.
pub(super) fn of_exercise(package: &CargoPackage) -> DocumentMut {
    let mut manifest = common(package, CRATES_FOLDER);
    if let Some(library) = package.library() {
        if library.name != package.name.replace('-', "_") {
            section(&mut manifest, "lib")["name"] = value(&library.name);
        }
        if !library.doctest {
            section(&mut manifest, "lib")["doctest"] = value(false);
        }
    }
    // A test may find the program by its name, under `cargo test`.
    if let Ok(Some(program)) = layout::program(package)
        && program.name != package.name
    {
        let entry = Table::from_iter([("name", program.name.as_str()), ("path", PROGRAM)]);
        manifest["bin"] = ArrayOfTables::from_iter([entry]).into();
    }
    for (key, table) in [("lints", package.lints()), ("profile", package.profiles())] {
        let Some(table) = table else { continue };
        let text = toml::Table::from_iter([(key.to_owned(), table)]).to_string();
        manifest = format!("{manifest}\n{text}").parse().expect("two TOML files with no key in common");
    }
    manifest
}

/// Adds a feature to the default ones.
pub(super) fn turn_on(manifest: &mut DocumentMut, feature: &str) {
    let default = section(manifest, "features").entry("default").or_insert(value(Array::new()));
    if let Some(list) = default.as_array_mut() {
        list.push(feature);
    }
}

/// The files of each crate that the package names by path, and of those that they name in turn.
pub(super) fn path_crates(builder: &Builder, package: &CargoPackage) -> Result<Files> {
    let mut files = Files::new();
    let mut pending = package.dependencies.clone();
    while let Some(dependency) = pending.pop() {
        let Some(path) = &dependency.path else { continue };
        let place = format!("{CRATES_FOLDER}{}", dependency.name);
        if files.contains_key(&format!("{place}/{CARGO_TOML}")) {
            continue;
        }
        let path = dunce::canonicalize(path).reading(path)?;
        if path == package.folder {
            return Err(Error::Usage(format!(
                "a crate that {0} uses depends on {0} in turn, so it can't be built before a student's code; \
                 move its code into tests/",
                package.name
            )));
        }
        let mut inner = CargoPackage::read(builder, &path)?;
        inner.dependencies.retain(|it| !it.is_for("dev"));
        let mut own = folder::read(&path, &["tests", "benches", "examples"].map(|top| path.join(top)))?.files;
        own.remove(LOCK);
        own.insert(CARGO_TOML.to_owned(), of_path_crate(&inner).to_string().into_bytes());
        files.extend(under(&place, own));
        pending.extend(inner.dependencies);
    }
    Ok(files)
}

/// The manifest of a crate in [`CRATES_FOLDER`], whose files stay where they were.
fn of_path_crate(package: &CargoPackage) -> DocumentMut {
    let mut manifest = common(package, "../");
    if let Some(library) = package.library() {
        let lib = section(&mut manifest, "lib");
        lib["name"] = value(&library.name);
        lib["path"] = inside(package, &library.src_path);
        if library.is("proc-macro") {
            lib["proc-macro"] = value(true);
        }
    }
    manifest
}

/// `crates` leads from the manifest's folder to the crates that are named by path.
fn common(package: &CargoPackage, crates: &str) -> DocumentMut {
    let mut manifest = DocumentMut::new();
    let about = section(&mut manifest, "package");
    about["name"] = value(&package.name);
    about["version"] = value(&package.version);
    about["edition"] = value(&package.edition);
    if !package.authors.is_empty() {
        about["authors"] = value(Array::from_iter(&package.authors));
    }
    for (key, text) in [
        ("description", &package.description),
        ("homepage", &package.homepage),
        ("repository", &package.repository),
        ("license", &package.license),
        ("rust-version", &package.rust_version),
    ] {
        if let Some(text) = text {
            about[key] = value(text);
        }
    }
    if let Some(script) = package.targets_of("custom-build").next() {
        about["build"] = inside(package, &script.src_path);
    }
    if let Some(links) = &package.links {
        about["links"] = value(links);
    }
    for dependency in &package.dependencies {
        let mut owner = manifest.as_table_mut();
        if let Some(platforms) = &dependency.target {
            owner = section(section(owner, "target"), platforms);
        }
        let list = match &dependency.kind {
            Some(kind) => format!("{kind}-dependencies"),
            None => "dependencies".to_owned(),
        };
        section(owner, &list)[dependency.key()] = entry(dependency, crates);
    }
    for (feature, turns_on) in &package.features {
        section(&mut manifest, "features")[feature] = value(Array::from_iter(turns_on));
    }
    manifest
}

/// The path of one of the package's files, from its folder.
fn inside(package: &CargoPackage, path: &Path) -> Item {
    value(slashed(path.strip_prefix(&package.folder).unwrap_or(path)))
}

/// The table with this key, which is made if it is missing.
fn section<'a>(owner: &'a mut Table, key: &str) -> &'a mut Table {
    let table =
        owner.entry(key).or_insert(toml_edit::table()).as_table_mut().expect("only tables have this key");
    table.set_implicit(true);
    table
}

fn entry(dependency: &Dependency, crates: &str) -> Item {
    let version = dependency.req.trim_start_matches('^');
    let git = dependency.source.as_deref().and_then(|source| source.strip_prefix("git+"));
    let mut entry = InlineTable::new();
    if dependency.path.is_some() {
        entry.insert("path", format!("{crates}{}", dependency.name).into());
    } else if let Some(git) = git {
        let (address, choice) = git.split_once('?').unwrap_or((git, ""));
        entry.insert("git", address.into());
        if let Some((branch_tag_or_rev, name)) = choice.split_once('=') {
            entry.insert(branch_tag_or_rev, name.replace("%2F", "/").into());
        }
    } else {
        entry.insert("version", version.into());
    }
    if let Some(index) = &dependency.registry {
        entry.insert("registry-index", index.into());
    }
    if dependency.rename.is_some() {
        entry.insert("package", (&dependency.name).into());
    }
    if !dependency.uses_default_features {
        entry.insert("default-features", false.into());
    }
    if !dependency.features.is_empty() {
        entry.insert("features", Array::from_iter(&dependency.features).into());
    }
    if dependency.optional {
        entry.insert("optional", true.into());
    }
    if entry.len() == 1 && entry.contains_key("version") { value(version) } else { value(entry) }
}

const LOCK: &str = "Cargo.lock";

/// The reference is built with the skeleton's manifest, which therefore needs the reference's crates.
pub(super) fn add_those_of_solution(
    package: &mut CargoPackage,
    solved: &CargoPackage,
    skeleton: &Files,
    notes: &mut Notes,
) -> Result<()> {
    for needed in solved.dependencies.iter().filter(|it| !it.is_for("build")) {
        let own =
            package.dependencies.iter_mut().find(|own| own.key() == needed.key() && own.kind == needed.kind);
        if let Some(own) = own {
            own.features.extend(needed.features.iter().cloned());
            own.features.sort();
            own.features.dedup();
        } else if needed.path.as_ref() != Some(&package.folder) {
            let is_listed = package.dependencies.iter().any(|own| own.key() == needed.key());
            if !is_listed && uses_crate(skeleton, &needed.key().replace('-', "_")) {
                return Err(Error::Usage(format!(
                    "the exercise's code uses the crate `{}`, which only the solution's Cargo.toml has. A kata can't \
                     ask a student to add a crate, since it is built with its own Cargo.toml. If there is more to do \
                     than that, add the crate to the exercise's Cargo.toml",
                    needed.key()
                )));
            }
            notes
                .remarks
                .push(format!("The solution uses the crate `{}`, so students may use it too.", needed.name));
            package.dependencies.push(needed.clone());
        }
    }
    Ok(())
}

/// Whether a path in the code starts with this name, and no module has it.
fn uses_crate(files: &Files, name: &str) -> bool {
    let words: Vec<String> =
        rust_files(files).values().flat_map(|text| syntax::words(&syntax::parse(text))).collect();
    let is_module = |three: &[String]| three[1] == name && matches!(three[0].as_str(), "mod" | "::");
    let starts_path =
        |three: &[String]| three[1] == name && (three[2] == "::" || ["use", "crate"].contains(&&*three[0]));
    words.windows(3).any(starts_path) && !words.windows(3).any(is_module)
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
    // Vendored crates have one version each, and the old lock file would send cargo to the registry for them.
    if old.is_absolute() && old.is_file() && !manifest.contains_key("patch") {
        files.insert(LOCK.to_owned(), files::read(&old)?);
    }
    if let Some(lock) = builder.lock_file(&files)? {
        skeleton.insert(LOCK.to_owned(), lock);
    }
    Ok(())
}

/// The default features, and those that they turn on in turn.
pub(super) fn default_features(all: &BTreeMap<String, Vec<String>>) -> Vec<String> {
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
