//! Validates what only a package has: its `Cargo.toml`, `[package]`, its tests, the runs of its program, and lints.

use super::entries::{CheckEntry, LintsEntry, Manifest, Name, PartEntry};
use super::parse::{Checked, ManifestError};
use crate::course::check::ProgramRun;
use crate::course::package::{CARGO_TOML, PROGRAM, Package, rust_files, test_functions};
use crate::course::{Action, Check, Kata, LintPrice, Linter, hidden};
use serde::Deserialize;
use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use toml::Spanned;

const EDITIONS: [&str; 3] = ["2018", "2021", "2024"];

/// The keys of `Cargo.toml` that decide how the code is compiled.
#[derive(Deserialize)]
struct CargoManifest {
    package: CargoPackage,
    #[serde(default)]
    lib: CargoTarget,
    #[serde(default)]
    bin: Vec<CargoTarget>,
    #[serde(default)]
    lints: CargoLints,
}

#[derive(Deserialize)]
struct CargoPackage {
    name: String,
    edition: String,
}

#[derive(Default, Deserialize)]
struct CargoTarget {
    name: Option<String>,
    path: Option<String>,
}

/// The package's settings, and the levels of lints that its `Cargo.toml` sets.
pub(super) fn package(manifest: &Manifest, kata: &Kata) -> Checked<(Package, CargoLints)> {
    let cargo = cargo_manifest(manifest, kata)?;
    let settings = manifest.package.clone().unwrap_or_default();
    let program = cargo.bin.into_iter().find(|program| program.path.as_deref() == Some(PROGRAM));
    let package = Package {
        program_name: program.and_then(|it| it.name).unwrap_or_else(|| cargo.package.name.clone()),
        crate_name: cargo.lib.name.unwrap_or(cargo.package.name).replace('-', "_"),
        edition: cargo.package.edition,
        allows_threads: settings.threads,
        allows_unsafe: settings.r#unsafe,
        files_with_own_tests: files_of_tests(settings.tests_to_finish.keys(), kata)?,
        tests_to_finish: settings
            .tests_to_finish
            .into_iter()
            .map(|(id, lines)| (id.into_inner(), lines))
            .collect(),
        original_file: settings.original_file,
        hidden_files: skeleton_paths(&settings.hidden_files, kata)?,
        given_files: skeleton_paths(&settings.public_files, kata)?,
    };
    Ok((package, cargo.lints))
}

/// The files that these tests are in, each of which must be the student's.
fn files_of_tests<'a>(ids: impl Iterator<Item = &'a Name>, kata: &Kata) -> Checked<BTreeSet<String>> {
    let tests = LazyCell::new(|| test_functions(&rust_files(&kata.skeleton_files())));
    let file_of = |id: &Name| {
        let found = tests.iter().find(|(known, file, _)| known == id.get_ref() && kata.is_student_file(file));
        let missing = || ManifestError::at(id, "no file in `files` has a test with this id");
        found.map(|(_, file, _)| file.clone()).ok_or_else(missing)
    };
    ids.map(file_of).collect()
}

/// The paths, if the skeleton has each. A file that is misspelled in `hidden_files` would be handed out.
fn skeleton_paths(paths: &[Name], kata: &Kata) -> Checked<Vec<String>> {
    for path in paths {
        if !kata.folder("skeleton").any(|(name, _)| Path::new(name).starts_with(path.get_ref())) {
            let missing = kata.path("skeleton", path.get_ref());
            return Err(ManifestError::at(
                path,
                format!("there is no {missing}; fix the path, or remove it"),
            ));
        }
    }
    Ok(paths.iter().map(|path| path.get_ref().clone()).collect())
}

fn cargo_manifest(manifest: &Manifest, kata: &Kata) -> Checked<CargoManifest> {
    let path = kata.path("skeleton", CARGO_TOML);
    let refuse = |message: String| ManifestError::at(&manifest.files, message);
    let Some(text) = kata.text("skeleton", CARGO_TOML) else { return Err(refuse(format!("create {path}"))) };
    let cargo: CargoManifest =
        toml::from_str(text).map_err(|why| refuse(format!("fix {path}: {}", why.message())))?;
    if !EDITIONS.contains(&cargo.package.edition.as_str()) {
        return Err(refuse(format!("set the edition in {path} to one of {}", EDITIONS.join(", "))));
    }
    Ok(cargo)
}

/// One check for each of a part's `tests` and `hidden_tests`.
pub(super) fn test_checks(entry: &PartEntry, kata: &Kata) -> Checked<Vec<Check>> {
    let public = entry.tests.iter().map(|id| (id, false));
    let hidden = entry.hidden_tests.iter().map(|id| (id, true));
    let mut checks: Vec<Check> = Vec::new();
    for (id, hidden) in public.chain(hidden) {
        let id = new_test_id(id, &checks, kata)?;
        checks.push(Check {
            title: id.rsplit("::").next().unwrap_or(&id).replace('_', " "),
            id,
            weight: 1.0,
            hidden,
            needs: Vec::new(),
            action: Action::Test,
        });
    }
    Ok(checks)
}

/// The test's path, if no other check runs that test. `earlier` are the checks of its own part.
pub(super) fn new_test_id(id: &Name, earlier: &[Check], kata: &Kata) -> Checked<String> {
    let mut taken = kata.checks().chain(earlier);
    if taken.any(|check| check.id == *id.get_ref()) {
        return Err(ManifestError::at(id, format!("`{}` is listed twice; remove one", id.get_ref())));
    }
    Ok(id.get_ref().clone())
}

/// A student's copy must hold no hidden test, so each one must be found in the files.
pub(super) fn require_hidden_tests_can_hide(manifest: &Manifest, kata: &Kata) -> Checked<()> {
    let Some(id) = hidden::test_that_cannot_hide(kata) else { return Ok(()) };
    let message = format!(
        "`{id}` can't be hidden, because no `fn` has that path; check its name. If a macro makes it, move it to \
         a file in tests/ whose tests are all hidden"
    );
    let parts = manifest.part.iter();
    let mut names = parts.flat_map(|part| part.hidden_tests.iter().chain(part.check.iter().map(|it| &it.id)));
    match names.find(|name| name.get_ref() == id) {
        Some(name) => Err(ManifestError::at(name, message)),
        None => Err(ManifestError::at(&manifest.files, message)),
    }
}

pub(super) fn runs(entry: &CheckEntry, kata: &Kata) -> Checked<Vec<ProgramRun>> {
    if kata.text("skeleton", PROGRAM).is_none() {
        let message = format!("this check runs a program; create {}", kata.path("skeleton", PROGRAM));
        return Err(ManifestError::at(&entry.id, message));
    }
    if entry.run.is_empty() {
        return Err(ManifestError::at(&entry.id, "add a `[[part.check.run]]` to this check"));
    }
    let mut runs = Vec::new();
    for run in &entry.run {
        validate(run.get_ref(), kata).map_err(|message| ManifestError::at(run, message))?;
        runs.push(run.get_ref().clone());
    }
    Ok(runs)
}

fn validate(run: &ProgramRun, kata: &Kata) -> Result<(), String> {
    if !run.checks_something() {
        return Err(
            "this run checks nothing; add `output`, `output_contains`, `errors`, `errors_contains`, \
                    `exit` or `writes`"
                .to_owned(),
        );
    }
    if run.output_contains.iter().chain(&run.errors_contains).any(|piece| run.comparable(piece).is_empty()) {
        return Err("every output contains an empty text; remove it from the list".to_owned());
    }
    if run.args.iter().any(|arg| arg.contains('\0')) {
        return Err("an argument can't contain the character \\0".to_owned());
    }
    if let Some(name) = run.files.keys().chain(run.writes.keys()).find(|name| !stays_in_the_folder(name)) {
        return Err(format!(
            "{name:?} is not a file in the program's folder; write a path such as \"in.txt\" or \"data/in.txt\""
        ));
    }
    let skeleton = kata.folder("skeleton").map(|(name, _)| name);
    for other in skeleton.chain(run.files.keys().map(String::as_str)) {
        if let Some(name) = run.files.keys().find(|name| is_inside(name, other) || is_inside(other, name)) {
            return Err(format!(
                "{name:?} and {other:?} use one name for a file and for a folder; rename one"
            ));
        }
    }
    Ok(())
}

/// Whether a path is relative, and leads only down, on every system.
fn stays_in_the_folder(path: &str) -> bool {
    let is_plain = |name: &str| !matches!(name, "" | "." | "..") && !name.contains(['\\', ':', '\0']);
    path.split('/').all(is_plain)
}

fn is_inside(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// The `[lints]` table of a `Cargo.toml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CargoLints {
    rust: BTreeMap<String, CargoLevel>,
    clippy: BTreeMap<String, CargoLevel>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CargoLevel {
    Plain(String),
    Ranked {
        level: String,
        #[serde(default)]
        priority: i8,
    },
}

impl CargoLints {
    /// The flags that cargo would give to clippy, in its order: the lowest priority first, and then the last name.
    fn flags(&self) -> Vec<String> {
        let mut ranked = Vec::new();
        for (prefix, lints) in [("", &self.rust), ("clippy::", &self.clippy)] {
            for (name, setting) in lints {
                let (level, priority) = match setting {
                    CargoLevel::Plain(level) => (level, 0),
                    CargoLevel::Ranked { level, priority } => (level, *priority),
                };
                let flag = if level == "allow" { "-A" } else { "-W" };
                ranked.push((priority, Reverse(name), format!("{flag}{prefix}{name}")));
            }
        }
        ranked.sort();
        ranked.into_iter().map(|(_, _, flag)| flag).collect()
    }
}

/// Clippy with the package's own levels, and then these. `allow` comes last, so it can make exceptions to a group.
pub(super) fn clippy(cargo: &CargoLints, deny: &[Name], allow: &[Name]) -> Checked<Linter> {
    let mut flags = cargo.flags();
    for (flag, names) in [("-W", deny), ("-A", allow)] {
        for name in names {
            flags.push(format!("{flag}{}", lint_name(name)?));
        }
    }
    Ok(Linter::Clippy { flags })
}

fn lint_name(name: &Name) -> Checked<&str> {
    let text = name.get_ref();
    let own_name = text.strip_prefix("clippy::").unwrap_or(text);
    if own_name.is_empty() || !own_name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
        return Err(ManifestError::at(
            name,
            "name one lint, such as \"clippy::needless_return\" or \"dead_code\"",
        ));
    }
    Ok(text)
}

pub(super) fn price(spanned: &Spanned<LintsEntry>, cargo: &CargoLints) -> Checked<LintPrice> {
    let entry = spanned.get_ref();
    let refuse = |message: &str| Err(ManifestError::at(spanned, message));
    if ![entry.points, entry.most].iter().all(|points| (0.0..1e6).contains(points)) {
        return refuse("`points` and `most` must be numbers, 0 or more");
    }
    let mut linters = Vec::new();
    if entry.clippy != Some(false) {
        linters.push(clippy(cargo, &entry.deny, &entry.allow)?);
    } else if !entry.allow.is_empty() || !entry.deny.is_empty() {
        return refuse("`allow` and `deny` do nothing with `clippy = false`; remove them");
    }
    if entry.rustfmt != Some(false) {
        linters.push(Linter::Rustfmt);
    }
    if linters.is_empty() {
        return refuse("both tools are off; turn one on, or remove [lints]");
    }
    Ok(LintPrice { linters, points: entry.points, most: entry.most })
}

/// `catches` names wrong solutions, with or without their folder and `.rs`.
pub(super) fn own_tests(entry: &CheckEntry, kata: &Kata) -> Checked<Action> {
    let known = crate::course::samples::variations(kata);
    let mut wrong = Vec::new();
    for name in &entry.catches {
        let path = format!("wrong/{}", name.get_ref().trim_start_matches("wrong/").trim_end_matches(".rs"));
        let Some(found) = known.keys().find(|known| known.trim_end_matches(".rs") == path) else {
            return Err(ManifestError::at(name, format!("create {}.rs", kata.path("solutions", &path))));
        };
        wrong.push(found.clone());
    }
    Ok(Action::OwnTests { wrong })
}
