//! Turns `kata.toml` into a [`Kata`], or points at the line that is wrong.
//!
//! This file has the top of the manifest. Each table has a file of its own: `parts`, `checks`, `rules` and `package`.

mod checks;
pub(crate) mod entries;
mod keys;
mod package;
mod parse;
mod parts;
mod rules;
mod types;
mod value_names;

pub(crate) use parse::order_in;

use super::hidden::Split;
use super::package::{DRIVERS, LIBRARY, PROGRAM, SOURCE_FOLDER, TESTS_FOLDER, rust_files};
use super::{CHECKS, Form, GIVEN, Kata, MANIFEST, Mistakes, ValueNames};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::syntax::{self, Signature, Sources};
use entries::{Manifest, Name};
use parse::{Checked, ManifestError};

/// The kata with this id, from its files. One of them must be its manifest.
pub(super) fn load(id: &str, files: Files) -> Result<Kata> {
    let path = format!("checks/{id}/{MANIFEST}");
    let text = String::from_utf8_lossy(&files[&path]).into_owned();
    let mut kata = from_manifest(id, &text, files).map_err(|error| error.in_file(&path, &text))?;
    types::require_supported(&kata)?;
    add_recorded_mistakes(&mut kata)?;
    Ok(kata)
}

fn from_manifest(id: &str, text: &str, files: Files) -> Checked<Kata> {
    let (manifest, table) = parse::manifest(text)?;
    let mut kata = without_parts(id, &manifest, files)?;
    let lint_levels = if is_in_package(&kata.root_file) {
        lay_out_package(&manifest, &mut kata)?
    } else {
        lay_out_files(&manifest, &mut kata)?;
        package::CargoLints::default()
    };
    keys::require_supported(&table, &kata.form, *manifest.format.get_ref())?;
    let defined: Vec<Signature> =
        kata.callable_files.iter().flat_map(|file| signatures(file, kata.trusted(file))).collect();
    if let Some(main) = defined.iter().find(|it| it.is_main() && kata.student_files.contains(&it.file)) {
        kata.root_file = main.file.clone();
    }
    kata.hooks = signatures(CHECKS, kata.text("checks", CHECKS));
    kata.hooks.retain(|hook| hook.public);
    kata.lint_price = manifest.lints.as_ref().map(|entry| package::price(entry, &lint_levels)).transpose()?;
    kata.names = value_names::of(&manifest, &kata, &defined)?;
    parts::add_all(&manifest.part, &mut kata, &defined, &lint_levels)?;
    rules::add_all(&manifest.rule, &mut kata, &defined)?;
    kata.types = types::used_by_functions(&kata);
    add_students_code(&manifest, &mut kata)?;
    Ok(kata)
}

/// A kata with the plain settings at the top of its manifest.
fn without_parts(id: &str, manifest: &Manifest, files: Files) -> Checked<Kata> {
    let student_files: Vec<String> =
        manifest.files.get_ref().iter().map(|name| name.get_ref().clone()).collect();
    let Some(root_file) = student_files.first().cloned() else {
        return Err(ManifestError::at(&manifest.files, "name at least one file for the student to edit"));
    };
    if let Some(share) = &manifest.near_miss
        && !(0.0..1.0).contains(share.get_ref())
    {
        return Err(ManifestError::at(share, "write a share from 0 to less than 1, such as 0.6 for 60%"));
    }
    Ok(Kata {
        id: id.to_owned(),
        title: manifest.title.clone(),
        order: manifest.order,
        form: Form::Files,
        student_files,
        code_folder: "",
        root_file,
        callable_files: Vec::new(),
        limits: manifest.limits,
        repairs: manifest.repairs,
        lint_price: None,
        near_miss: manifest.near_miss.as_ref().map(|share| *share.get_ref()),
        shows_solutions: manifest.show_solutions.unwrap_or(true),
        names: ValueNames::default(),
        parts: Vec::new(),
        functions: Vec::new(),
        hooks: Vec::new(),
        types: Vec::new(),
        mistakes: Vec::new(),
        has_old_mistakes: false,
        split: Split::default(),
        skeleton: Sources::new(),
        reference: None,
        facts: std::sync::OnceLock::new(),
        is_shipped: false,
        files,
    })
}

/// Each student file must be in the skeleton, and in the solutions if this copy has any.
fn lay_out_files(manifest: &Manifest, kata: &mut Kata) -> Checked<()> {
    let has_solutions = kata.folder("solutions").next().is_some();
    for name in manifest.files.get_ref() {
        let file = name.get_ref();
        if !file.ends_with(".rs") || file.contains('/') || file == GIVEN || file == CHECKS {
            return Err(ManifestError::at(name, "name a Rust file that the student edits, without a folder"));
        }
        require_file("skeleton", name, kata)?;
        if has_solutions {
            require_file("solutions", name, kata)?;
        }
    }
    kata.callable_files = [&kata.student_files[..], &[GIVEN.to_owned()]].concat();
    Ok(())
}

/// Returns the levels of lints that the package's `Cargo.toml` sets.
fn lay_out_package(manifest: &Manifest, kata: &mut Kata) -> Checked<package::CargoLints> {
    if *manifest.format.get_ref() == 1 {
        return Err(ManifestError::at(&manifest.format, "a kata with files in src/ needs `format = 2`"));
    }
    for name in manifest.files.get_ref() {
        if !is_in_package(name.get_ref()) || !name.get_ref().ends_with(".rs") {
            return Err(ManifestError::at(name, "name a Rust file in src/ or tests/"));
        }
        require_file("skeleton", name, kata)?;
    }
    // The root may be given, when the work is one module of many.
    let roots = kata.crate_roots();
    let root = roots.iter().find(|root| kata.is_student_file(root) && root.starts_with(SOURCE_FOLDER));
    let root =
        root.or(roots.iter().find(|root| kata.text("skeleton", root).is_some())).map(|root| root.to_string());
    let Some(root) = root else {
        return Err(ManifestError::at(&manifest.files, format!("add {LIBRARY} or {PROGRAM}")));
    };
    let (package, lint_levels) = package::package(manifest, kata)?;
    kata.form = Form::Package(package);
    kata.code_folder = SOURCE_FOLDER;
    kata.root_file = root;
    kata.callable_files = vec![DRIVERS.to_owned()];
    Ok(lint_levels)
}

fn is_in_package(file: &str) -> bool {
    file.starts_with(SOURCE_FOLDER) || file.starts_with(TESTS_FOLDER)
}

fn require_file(folder: &str, name: &Name, kata: &Kata) -> Checked<()> {
    if kata.text(folder, name.get_ref()).is_none() {
        return Err(ManifestError::at(name, format!("create {}", kata.path(folder, name.get_ref()))));
    }
    Ok(())
}

/// Works out what students get, and their code as the skeleton and the reference have it.
fn add_students_code(manifest: &Manifest, kata: &mut Kata) -> Checked<()> {
    let mut solved =
        rust_files(&kata.folder("solutions").map(|(name, it)| (name.to_owned(), it.to_vec())).collect());
    kata.split = match &kata.form {
        Form::Files => Split { public_files: kata.skeleton_files(), ..Split::default() },
        Form::Package(package) => {
            package::require_hidden_tests_can_hide(manifest, kata)?;
            package.split(kata)
        }
    };
    let mut skeleton = rust_files(&kata.split.public_files);
    skeleton.retain(|name, _| kata.is_students_code(name));
    solved.retain(|name, _| kata.is_students_code(name));
    if !solved.is_empty() {
        kata.reference = Some(skeleton.clone().into_iter().chain(solved).collect());
    }
    kata.skeleton = skeleton;
    Ok(())
}

/// The functions of a file, or none if the kata does not have that file.
fn signatures(file: &str, text: Option<&str>) -> Vec<Signature> {
    let Some(text) = text else { return Vec::new() };
    syntax::functions(&syntax::parse(text)).map(|function| Signature::of(&function, file)).collect()
}

fn add_recorded_mistakes(kata: &mut Kata) -> Result<()> {
    let Some(json) = kata.text("checks", Mistakes::FILE) else { return Ok(()) };
    match serde_json::from_str::<Mistakes>(json) {
        Ok(file) if (1..=Mistakes::FORMAT).contains(&file.format) => {
            kata.has_old_mistakes = file.format == 1;
            kata.mistakes = file.mistakes;
            Ok(())
        }
        _ => {
            let path = kata.path("checks", Mistakes::FILE);
            Err(Error::Fault(format!("can't read {path}; delete it and run `kata verify --record`")))
        }
    }
}
