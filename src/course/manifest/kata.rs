//! Validates the top of `kata.toml`, and puts the kata together.

use super::entries::{Manifest, Name};
use super::error::{Checked, ManifestError};
use super::near_miss::{self, NearMissSettings};
use super::{feedback, package, parse, parts, rules, types};
use crate::course::package::{LIBRARY, PROGRAM, Package, SOURCE_FOLDER};
use crate::course::{CHECKS, GIVEN, Kata, KnownMistake, MANIFEST, Mistakes, RuleKind, ValueNames};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::syntax::{self, Signature};

/// The kata with this id, from its files. One of them must be its manifest.
pub(crate) fn load(id: &str, files: Files) -> Result<Kata> {
    let path = format!("checks/{id}/{MANIFEST}");
    let text = String::from_utf8_lossy(&files[&path]).into_owned();
    let manifest = parse::manifest(&text).map_err(|error| error.in_file(&path, &text))?;
    let mut kata = from_manifest(id, &manifest, files).map_err(|error| error.in_file(&path, &text))?;
    kata.types = types::used_by_functions(&kata);
    types::require_supported(&kata)?;
    kata.mistakes = recorded_mistakes(&kata)?;
    Ok(kata)
}

fn from_manifest(id: &str, manifest: &Manifest, files: Files) -> Checked<Kata> {
    let names = manifest.files.get_ref();
    let Some(first) = names.first() else {
        return Err(ManifestError::at(&manifest.files, "name at least one file for the student to edit"));
    };
    let mut kata = Kata {
        id: id.to_owned(),
        title: manifest.title.clone(),
        order: manifest.order,
        root_file: first.get_ref().clone(),
        student_files: names.iter().map(|name| name.get_ref().clone()).collect(),
        limits: manifest.limits,
        repairs: manifest.repairs,
        rules: Vec::new(),
        parts: Vec::new(),
        functions: Vec::new(),
        hooks: Vec::new(),
        types: Vec::new(),
        mistakes: Vec::new(),
        files,
    };
    if kata.is_package() {
        kata.root_file = package_root(manifest, &kata)?.to_owned();
    } else if let Some(lints) = &manifest.lints {
        return Err(ManifestError::at(lints, package::NEEDS_PACKAGE));
    } else {
        for name in names {
            require_student_file(name, &kata)?;
        }
    }
    let defined = defined_functions(&kata);
    if let Some(main) = defined.iter().find(|function| function.is_main() && !kata.is_package()) {
        kata.root_file = main.file.clone();
    }
    kata.hooks = signatures(CHECKS, kata.text("checks", CHECKS));
    kata.hooks.retain(|hook| hook.public);
    near_miss::settings(manifest)?;
    parts::add_all(&manifest.part, &mut kata, &defined)?;
    crate::course::manifest::feedback::require_valid(manifest, &kata)?;
    for entry in &manifest.rule {
        let rule = rules::rule(entry.get_ref(), &kata, &defined)?;
        kata.rules.push(rule);
    }
    if kata.is_package() {
        package::require_hidden_tests_can_hide(manifest, &package::package(manifest, &kata)?, &kata)?;
    }
    Ok(kata)
}

/// The package's library if it has one, or else its program.
fn package_root(manifest: &Manifest, kata: &Kata) -> Checked<&'static str> {
    if *manifest.format.get_ref() == 1 {
        return Err(ManifestError::at(&manifest.format, "a kata with files in src/ needs `format = 2`"));
    }
    for name in manifest.files.get_ref() {
        let file = name.get_ref();
        if !file.starts_with(SOURCE_FOLDER) || !file.ends_with(".rs") {
            return Err(ManifestError::at(name, "name a Rust file in src/"));
        }
        if kata.text("skeleton", file).is_none() {
            return Err(ManifestError::at(name, format!("create {}", kata.path("skeleton", file))));
        }
    }
    let root = [LIBRARY, PROGRAM].into_iter().find(|root| kata.student_files.iter().any(|file| file == root));
    root.ok_or_else(|| ManifestError::at(&manifest.files, format!("add {LIBRARY} or {PROGRAM}")))
}

/// The settings of a kata that is a package. `None` for any other kata.
pub(crate) fn package_of(kata: &Kata) -> Result<Option<Package>> {
    if !kata.is_package() {
        return Ok(None);
    }
    let text = kata.text("checks", MANIFEST).unwrap_or_default();
    let package = parse::manifest(text).and_then(|manifest| package::package(&manifest, kata));
    package.map(Some).map_err(|error| error.in_file(&kata.path("checks", MANIFEST), text))
}

/// The kind of a rule, and the kata's own advice on it. The released `Rule` has no room for either.
pub(crate) struct RuleSettings {
    pub id: String,
    pub kind: RuleKind,
    pub help: Option<String>,
}

/// What the manifest says that a [`Kata`] does not hold.
pub(crate) struct Settings {
    pub rules: Vec<RuleSettings>,
    pub package: Option<Package>,
    pub names: ValueNames,
    pub near_miss: NearMissSettings,
}

pub(crate) fn settings(kata: &Kata) -> Result<Settings> {
    let text = kata.text("checks", MANIFEST).unwrap_or_default();
    let settings = parse::manifest(text).and_then(|manifest| {
        Ok(Settings {
            rules: rule_settings(&manifest, kata)?,
            package: kata.is_package().then(|| package::package(&manifest, kata)).transpose()?,
            names: feedback::names_of(&manifest, kata)?,
            near_miss: near_miss::settings(&manifest)?,
        })
    });
    settings.map_err(|error| error.in_file(&kata.path("checks", MANIFEST), text))
}

fn rule_settings(manifest: &Manifest, kata: &Kata) -> Checked<Vec<RuleSettings>> {
    if kata.rules.is_empty() {
        return Ok(Vec::new());
    }
    let defined = defined_functions(kata);
    let mut settings = Vec::new();
    for entry in manifest.rule.iter().map(|entry| entry.get_ref()) {
        let kind = rules::kind(entry, kata, &defined)?;
        settings.push(RuleSettings { id: entry.id.get_ref().clone(), kind, help: entry.help.clone() });
    }
    Ok(settings)
}

/// Every function of the kata's own code.
fn defined_functions(kata: &Kata) -> Vec<Signature> {
    kata.source_files().flat_map(|file| signatures(file, kata.trusted(file))).collect()
}

/// A student file must be in the skeleton, and in the solutions if this copy has any.
fn require_student_file(name: &Name, kata: &Kata) -> Checked<()> {
    let file = name.get_ref();
    if !file.ends_with(".rs") || file.contains('/') || file == GIVEN || file == CHECKS {
        return Err(ManifestError::at(name, "name a Rust file that the student edits, without a folder"));
    }
    let missing_from = |folder: &str| ManifestError::at(name, format!("create {}", kata.path(folder, file)));
    if kata.text("skeleton", file).is_none() {
        return Err(missing_from("skeleton"));
    }
    let has_solutions = kata.folder("solutions").next().is_some();
    if has_solutions && kata.text("solutions", file).is_none() {
        return Err(missing_from("solutions"));
    }
    Ok(())
}

/// The functions of a file, or none if the kata does not have that file.
fn signatures(file: &str, text: Option<&str>) -> Vec<Signature> {
    let Some(text) = text else { return Vec::new() };
    let root = syntax::parse(text);
    syntax::functions(&root).map(|function| Signature::of(&function, file)).collect()
}

/// What `mistakes.json` holds, if the kata has one.
fn recorded_mistakes(kata: &Kata) -> Result<Vec<KnownMistake>> {
    let Some(json) = kata.text("checks", Mistakes::FILE) else { return Ok(Vec::new()) };
    if let Ok(file) = serde_json::from_str::<Mistakes>(json)
        && (1..=Mistakes::FORMAT).contains(&file.format)
    {
        return Ok(file.mistakes);
    }
    let path = kata.path("checks", Mistakes::FILE);
    Err(Error::Fault(format!("can't read {path}; delete it and run `kata verify --record`")))
}
