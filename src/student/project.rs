//! The files of a new work folder, with the manifests and the lock file that make it a Cargo workspace.

use super::editor::{EDITOR_SETTINGS, editor_settings, running_grader};
use super::examples;
use super::folder::{SETTINGS, Work, settings_text};
use crate::compiler::{LIBRARIES_LOCK, LIBRARIES_MANIFEST};
use crate::course::package::CARGO_TOML;
use crate::course::{GIVEN, Kata, handout};
use crate::error::{AtPath, Error, Result};
use crate::files::{Files, under, write_missing};
use std::path::Path;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, table, value};

const GIT_IGNORE: &str = "/target\n/*/target\n*.zip\n/.kata/progress.json\n/.kata/backups\n";

/// What is in one kata's folder, but for its `Cargo.toml`.
pub fn kata_files(kata: &Kata) -> Files {
    let mut files = with_manifest(kata);
    files.remove(CARGO_TOML);
    files
}

fn with_manifest(kata: &Kata) -> Files {
    let mut files = handout::skeleton_files(kata);
    if kata.package().is_some() {
        files.remove(CARGO_TOML);
        files.insert(CARGO_TOML.to_owned(), standalone_manifest(kata, &files).into());
        return files;
    }
    files.insert(CARGO_TOML.to_owned(), member_manifest(kata, false).into());
    if let Some(given) = kata.trusted(GIVEN) {
        files.insert(GIVEN.to_owned(), format!("{given}{}", examples::module(kata)).into_bytes());
    }
    if let Some(tests) = separate_examples(kata) {
        let build_script = include_bytes!("../../templates/examples-build.rs");
        files.insert(EXAMPLES.to_owned(), tests.into_bytes());
        files.insert(EXAMPLES_BUILD_SCRIPT.to_owned(), build_script.into());
    }
    files
}

/// A test program for examples that have no given.rs to go in.
/// It includes a copy of the student's code, so that it can call private functions.
fn separate_examples(kata: &Kata) -> Option<String> {
    let module = examples::module(kata);
    if kata.trusted(GIVEN).is_some() || module.is_empty() {
        return None;
    }
    let root = &kata.root_file;
    Some(format!("#![allow(warnings)]\n\ninclude!(concat!(env!(\"OUT_DIR\"), \"/{root}\"));\n{module}"))
}

/// The katas of the work folder's workspace. A package stands alone, since it has crates and a lock file of its own.
fn members<'a>(katas: &[&'a Kata]) -> Vec<&'a Kata> {
    katas.iter().copied().filter(|kata| kata.package().is_none()).collect()
}

/// All the files of a work folder. `course` is where the katas come from, as seen from that folder.
pub fn project_files(katas: &[&Kata], course: Option<&Path>) -> Files {
    let members = members(katas);
    let mut files = Files::new();
    files.insert("Cargo.toml".to_owned(), workspace_manifest(&members).into());
    files.insert("Cargo.lock".to_owned(), lock_file(&members).into());
    files.insert("README.md".to_owned(), include_str!("../../templates/work-readme.md").into());
    files.insert("rustfmt.toml".to_owned(), Vec::new());
    files.insert(".gitignore".to_owned(), GIT_IGNORE.into());
    files.insert(SETTINGS.to_owned(), settings_text(course).into());
    for kata in katas {
        files.extend(joining_files(kata));
    }
    if let Some(first) = members.first() {
        files.insert(format!("{}/{CARGO_TOML}", first.id), member_manifest(first, true).into());
    }
    files
}

/// The folder of a kata that joins a work folder, which has its default package already.
pub(crate) fn joining_files(kata: &Kata) -> Files {
    under(&kata.id, with_manifest(kata))
}

/// Writes the files that are missing, and returns how many. The workspace learns of a kata that is new to it.
pub fn set_up(folder: &Path, katas: &[&Kata], course: Option<&Path>) -> Result<usize> {
    let mut files = project_files(katas, course);
    let manifest = folder.join("Cargo.toml");
    if Work::is_at(folder) && manifest.is_file() {
        let extended = with_members(&manifest, katas)?;
        crate::files::write(&manifest, extended.text)?;
        for kata in extended.added {
            // The workspace has its default package already.
            files.insert(format!("{}/Cargo.toml", kata.id), member_manifest(kata, false).into());
        }
    }
    files.retain(|path, _| moved_module(folder, path).is_none());
    Ok(write_missing(folder, &files)? + set_up_editor(folder, katas)?)
}

/// Returns how many files it wrote.
fn set_up_editor(folder: &Path, katas: &[&Kata]) -> Result<usize> {
    let path = folder.join(EDITOR_SETTINGS);
    let present = match std::fs::read_to_string(&path) {
        Ok(text) => Some(text),
        Err(why) if why.kind() == std::io::ErrorKind::NotFound => None,
        // A file that can't be read stays as it is.
        Err(_) => return Ok(0),
    };
    let settings = editor_settings(present.as_deref(), katas, &running_grader());
    if Some(&settings) == present.as_ref() {
        return Ok(0);
    }
    crate::files::write(&path, settings).map(|()| 1)
}

/// Where the student has moved a module of a package: `a.rs` can be `a/mod.rs` too, but Rust refuses both at once.
pub(super) fn moved_module(folder: &Path, file: &str) -> Option<String> {
    let other = match file.strip_suffix("/mod.rs") {
        Some(module) => format!("{module}.rs"),
        None => format!("{}/mod.rs", file.strip_suffix(".rs")?),
    };
    let is_in_package = other.split('/').any(|name| name == "src");
    (is_in_package && folder.join(&other).is_file()).then_some(other)
}

/// The test program for the examples of a kata that has no given.rs.
/// Its folder is hidden, so it is never taken for the student's work.
const EXAMPLES: &str = ".examples/tests.rs";
/// The build script that gives that program a copy of the student's code.
const EXAMPLES_BUILD_SCRIPT: &str = ".examples/build.rs";

/// The package that stands for a student's in the grader's own lock file.
const LIBRARIES_PACKAGE: &str = "kata-libraries";

/// The `Cargo.toml` of a kata of single files. `cargo run` at the top of the work folder runs the default one.
fn member_manifest(kata: &Kata, is_default: bool) -> String {
    let id = &kata.id;
    let mut manifest = DocumentMut::new();
    manifest["package"] = table();
    manifest["package"]["name"] = value(id);
    manifest["package"]["version"] = value("0.0.0");
    manifest["package"]["edition"] = value("2024");
    if is_default {
        manifest["package"]["default-run"] = value(id);
    }
    if separate_examples(kata).is_some() {
        manifest["package"]["build"] = value(EXAMPLES_BUILD_SCRIPT);
        manifest["test"] = target("worked_examples", EXAMPLES);
    }
    manifest["bin"] = target(id, &kata.root_file);
    manifest["dependencies"] = dependencies();
    manifest.to_string()
}

/// The `Cargo.toml` of a kata that is a package, as a workspace of its own. `files` are those that a student gets.
fn standalone_manifest(kata: &Kata, files: &Files) -> String {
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
fn workspace_manifest(katas: &[&Kata]) -> String {
    let mut manifest = DocumentMut::new();
    manifest["workspace"] = table();
    manifest["workspace"]["resolver"] = value("3");
    manifest["workspace"]["members"] = value(Array::from_iter(katas.iter().map(|kata| &kata.id)));
    manifest.to_string()
}

/// The text of `Cargo.lock`. It has the grader's own versions, so the first `cargo run` needs no network either.
fn lock_file(katas: &[&Kata]) -> String {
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
pub(crate) struct Extended<'a> {
    pub text: String,
    added: Vec<&'a Kata>,
}

/// The workspace's manifest with each kata that it does not name yet. The rest stays as the student left it.
pub(crate) fn with_members<'a>(path: &Path, katas: &[&'a Kata]) -> Result<Extended<'a>> {
    let damaged = |why: &str| {
        Error::Usage(format!(
            "{} is damaged ({why}); fix it, or delete it, and run this command again",
            path.display()
        ))
    };
    let text = std::fs::read_to_string(path).reading(path)?;
    let mut manifest = text.parse::<DocumentMut>().map_err(|why| damaged(why.message()))?;
    let mut new = members(katas);
    new.retain(|kata| !lists(&manifest, "members", &kata.id) && !lists(&manifest, "exclude", &kata.id));
    if new.is_empty() {
        return Ok(Extended { text, added: new });
    }
    let list = manifest.get_mut("workspace").and_then(|workspace| workspace.get_mut("members"));
    let Some(list) = list.and_then(Item::as_array_mut) else {
        return Err(damaged("it has no `members` under [workspace]"));
    };
    for kata in &new {
        list.push(&kata.id);
    }
    Ok(Extended { text: manifest.to_string(), added: new })
}

/// Whether the list with this key under `[workspace]` has the id.
fn lists(manifest: &DocumentMut, key: &str, id: &str) -> bool {
    let list = manifest.get("workspace").and_then(|workspace| workspace.get(key)?.as_array());
    list.is_some_and(|list| list.iter().any(|entry| entry.as_str() == Some(id)))
}
