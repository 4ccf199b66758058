//! The manifests and the lock file that make a work folder a Cargo workspace.

use crate::compiler::{LIBRARIES_LOCK, LIBRARIES_MANIFEST};
use crate::course::Kata;
use crate::course::package::CARGO_TOML;
use crate::error::{AtPath, Error, Result};
use crate::files::Files;
use std::path::Path;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, table, value};

/// The test program for the examples of a kata that has no given.rs.
/// Its folder is hidden, so it is never taken for the student's work.
pub(super) const EXAMPLES: &str = ".examples/tests.rs";
/// The build script that gives that program a copy of the student's code.
pub(super) const EXAMPLES_BUILD_SCRIPT: &str = ".examples/build.rs";

/// The package that stands for a student's in the grader's own lock file.
const LIBRARIES_PACKAGE: &str = "kata-libraries";

/// The package of one kata.
pub(super) struct Package<'a> {
    pub(super) kata: &'a Kata,
    /// Whether `cargo run` at the top of the work folder runs this kata.
    pub(super) is_default: bool,
    /// Whether it has the test program [`EXAMPLES`].
    pub(super) has_separate_examples: bool,
}

impl Package<'_> {
    /// The text of its `Cargo.toml`.
    pub(super) fn manifest(&self) -> String {
        let id = &self.kata.id;
        let mut manifest = DocumentMut::new();
        manifest["package"] = table();
        manifest["package"]["name"] = value(id);
        manifest["package"]["version"] = value("0.0.0");
        manifest["package"]["edition"] = value("2024");
        if self.is_default {
            manifest["package"]["default-run"] = value(id);
        }
        if self.has_separate_examples {
            manifest["package"]["build"] = value(EXAMPLES_BUILD_SCRIPT);
            manifest["test"] = target("worked_examples", EXAMPLES);
        }
        manifest["bin"] = target(id, &self.kata.root_file);
        manifest["dependencies"] = dependencies();
        manifest.to_string()
    }
}

/// The `Cargo.toml` of a kata that is a package, as a workspace of its own. `files` are those that a student gets.
pub(super) fn standalone_manifest(kata: &Kata, files: &Files) -> String {
    let text = kata.text("skeleton", CARGO_TOML).unwrap_or_default();
    let Ok(mut manifest) = text.parse::<DocumentMut>() else { return text.to_owned() };
    manifest.entry("workspace").or_insert(table());
    // Cargo refuses a `[[test]]` whose file is missing, as that of hidden tests is.
    if let Some(tests) = manifest.get_mut("test").and_then(Item::as_array_of_tables_mut) {
        tests.retain(|test| {
            let text = |key: &str| test.get(key).and_then(Item::as_str).unwrap_or_default();
            let name = text("name");
            let paths =
                [text("path").to_owned(), format!("tests/{name}.rs"), format!("tests/{name}/main.rs")];
            paths.iter().any(|path| files.contains_key(path))
        });
    }
    manifest.to_string()
}

/// One `[[bin]]` or `[[test]]`.
fn target(name: &str, path: &str) -> Item {
    let mut target = Table::new();
    target["name"] = value(name);
    target["path"] = value(path);
    ArrayOfTables::from_iter([target]).into()
}

/// The `[dependencies]` that grading builds with.
fn dependencies() -> Item {
    let libraries: DocumentMut = LIBRARIES_MANIFEST.parse().expect("the libraries' manifest is TOML");
    let mut dependencies = libraries["dependencies"].as_table().expect("it has dependencies").clone();
    dependencies.decor_mut().set_prefix("\n# Grading has just these crates.\n");
    dependencies.into()
}

/// The text of the workspace's `Cargo.toml`.
pub(super) fn workspace_manifest(katas: &[&Kata]) -> String {
    let mut manifest = DocumentMut::new();
    manifest["workspace"] = table();
    manifest["workspace"]["resolver"] = value("3");
    manifest["workspace"]["members"] = value(Array::from_iter(katas.iter().map(|kata| &kata.id)));
    manifest.to_string()
}

/// The text of `Cargo.lock`. It has the grader's own versions, so the first `cargo run` needs no network either.
pub(super) fn lock_file(katas: &[&Kata]) -> String {
    let mut lock: DocumentMut = LIBRARIES_LOCK.parse().expect("the libraries' lock file is TOML");
    let mut packages = ArrayOfTables::new();
    for package in lock["package"].as_array_of_tables().expect("it has packages") {
        if package["name"].as_str() != Some(LIBRARIES_PACKAGE) {
            packages.push(package.clone());
            continue;
        }
        for kata in katas {
            let mut own = package.clone();
            own["name"] = value(&kata.id);
            packages.push(own);
        }
    }
    lock["package"] = packages.into();
    lock.to_string()
}

/// A workspace's manifest that has gained members.
pub(super) struct Extended<'a> {
    pub(super) text: String,
    pub(super) added: Vec<&'a Kata>,
}

/// The workspace's manifest with each kata that it does not name yet. The rest stays as the student left it.
pub(super) fn with_members<'a>(path: &Path, katas: &[&'a Kata]) -> Result<Extended<'a>> {
    let damaged = |why: &str| {
        Error::Usage(format!(
            "{} is damaged ({why}); fix it, or delete it, and run this command again",
            path.display()
        ))
    };
    let text = std::fs::read_to_string(path).reading(path)?;
    let mut manifest = text.parse::<DocumentMut>().map_err(|why| damaged(why.message()))?;
    let mut new = katas.to_vec();
    new.retain(|kata| !lists(&manifest, "members", &kata.id) && !lists(&manifest, "exclude", &kata.id));
    if new.is_empty() {
        return Ok(Extended { text, added: new });
    }
    let members = manifest.get_mut("workspace").and_then(|workspace| workspace.get_mut("members"));
    let Some(members) = members.and_then(Item::as_array_mut) else {
        return Err(damaged("it has no `members` under [workspace]"));
    };
    for kata in &new {
        members.push(&kata.id);
    }
    Ok(Extended { text: manifest.to_string(), added: new })
}

/// Whether the list with this key under `[workspace]` has the id.
fn lists(manifest: &DocumentMut, key: &str, id: &str) -> bool {
    let list = manifest.get("workspace").and_then(|workspace| workspace.get(key)?.as_array());
    list.is_some_and(|list| list.iter().any(|entry| entry.as_str() == Some(id)))
}
