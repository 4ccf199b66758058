//! Brings a repository that was handed out up to date, and changes nothing that someone has written in it.
//!
//! The copy of the course in the repository tells what was handed out last time. A file that still equals that has
//! not been edited, and only such a file is replaced.

use super::changes::{self, Change, OWN_FILES, files_below, read_if_there};
use super::grader_source::{self, READY, ReadyBinary};
use super::repository::{self, CONTAINER, WORKFLOW, public_copies, top_files};
use super::{COURSE, GRADER, folders_of_kata, needed_by, secrets};
use crate::compiler::Builder;
use crate::course::package::CARGO_TOML;
use crate::course::{Course, FOLDERS, Kata};
use crate::error::Result;
use crate::files::{Files, under};
use crate::student::{self, EDITOR_SETTINGS, Work};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Cargo keeps this file up to date itself, so one that differs is not worth a message.
const CARGO_LOCK: &str = "Cargo.lock";

/// What an update did.
#[derive(Default)]
pub(crate) struct Update {
    pub(crate) added_katas: Vec<String>,
    pub(crate) changed_katas: Vec<String>,
    /// The katas of the repository that this run did not name.
    pub(crate) unnamed_katas: Vec<String>,
    pub(crate) has_new_grader: bool,
    pub(crate) binary: BinaryChange,
    /// Files outside `.kata`, other than those of the added katas.
    pub(crate) written_files: Vec<String>,
    pub(crate) removed_files: Vec<String>,
    /// Files that a student has worked in, and whose skeleton has changed. They stay as they are.
    pub(crate) kept_student_files: Vec<String>,
    /// Other files that have a new version, and stay as they are because someone has edited them.
    pub(crate) kept_edited_files: Vec<String>,
}

/// What became of the repository's ready binary.
#[derive(Default)]
pub(crate) enum BinaryChange {
    #[default]
    None,
    Written,
    /// It was of the old grader.
    Removed,
}

/// Whether `kata export student` has made this folder. A folder of `kata init` has no course inside it.
pub(crate) fn is_student_repository(root: &Path) -> Result<bool> {
    if !Work::is_at(root) {
        return Ok(false);
    }
    let course = root.join(COURSE);
    Ok(course.is_dir() && Work::open(root)?.course == Some(course))
}

/// Adds or renews these katas in the repository at `root`, and renews its grader.
pub(crate) fn update_repository(
    builder: &Builder,
    katas: &[&Kata],
    binary: Option<&ReadyBinary>,
    root: &Path,
) -> Result<Update> {
    let course = Course::open(&root.join(COURSE))?;
    let is_named = |id: &str| katas.iter().any(|kata| kata.id == id);
    let unnamed = course.load(|id| !is_named(id));
    if let Some(error) = unnamed.errors.into_iter().next() {
        return Err(error);
    }
    // A named kata that does not load is replaced as if it were new.
    let old = course.load(is_named).katas;
    let new = public_copies(builder, katas)?;

    let unnamed_katas = unnamed.katas.iter().map(|kata| kata.id.clone()).collect();
    let update = Update { unnamed_katas, ..Update::default() };
    let mut plan =
        Plan { root: root.to_owned(), own_files: changes::read(root)?, changes: Vec::new(), update };
    plan.renew_top_files(&in_teaching_order(&unnamed.katas, &old), &in_teaching_order(&unnamed.katas, &new))?;
    plan.renew_grader(binary)?;
    for kata in &new {
        plan.renew_kata(old.iter().find(|old| old.id == kata.id), kata)?;
    }
    plan.renew_list_of_own_files()?;
    secrets::require_none(katas, &plan.files_afterwards(katas)?)?;
    changes::apply(root, &plan.changes)?;
    Ok(plan.update)
}

fn in_teaching_order<'a>(some: &'a [Kata], others: &'a [Kata]) -> Vec<&'a Kata> {
    let mut all: Vec<&Kata> = some.iter().chain(others).collect();
    all.sort_by_key(|kata| (kata.order.unwrap_or(u32::MAX), &kata.id));
    all
}

/// The files that were written for students to work in. Version 0.1 handed out backups too.
fn handed_out_files(copy: &Kata) -> Files {
    let mut files = student::joining_files(copy);
    for (name, bytes) in copy.folder("skeleton").filter(|(name, _)| copy.is_backup(name)) {
        files.insert(format!("{}/{name}", copy.id), bytes.to_vec());
    }
    files
}

/// Whether students write in this file of the kata's folder.
fn is_students(kata: &Kata, path: &str) -> bool {
    let Some(file) = path.strip_prefix(&format!("{}/", kata.id)) else { return false };
    kata.is_in_code_folder(file) || kata.is_students_work(file)
}

/// Whether two files are the same, or both missing. Git may have changed their line ends.
fn is_same(one: Option<&Vec<u8>>, other: Option<&Vec<u8>>) -> bool {
    let without_returns =
        |bytes: &Vec<u8>| Vec::from_iter(bytes.iter().copied().filter(|byte| *byte != b'\r'));
    one.map(without_returns) == other.map(without_returns)
}

/// The changes that an update is going to make. Nothing is written until all are known.
struct Plan {
    root: PathBuf,
    /// The files in `.kata` that an export has written, or is going to.
    own_files: BTreeSet<String>,
    changes: Vec<Change>,
    update: Update,
}

impl Plan {
    fn renew_top_files(&mut self, old_katas: &[&Kata], new_katas: &[&Kata]) -> Result<()> {
        let mut old = top_files(old_katas)?;
        let mut new = top_files(new_katas)?;
        let mut added = new_katas.to_vec();
        added.retain(|kata| old_katas.iter().all(|old| old.id != kata.id));
        // These two files gain the new katas, whatever else has been written in them.
        let manifest = self.root.join(CARGO_TOML);
        if let Some(present) = read_if_there(&manifest)? {
            new.insert(CARGO_TOML.to_owned(), student::with_members(&manifest, &added)?.text.into());
            old.insert(CARGO_TOML.to_owned(), present);
        }
        let ids: Vec<&str> = added.iter().map(|kata| kata.id.as_str()).collect();
        let components = Vec::from_iter(needed_by(new_katas));
        if let Some(present) = read_if_there(&self.root.join(WORKFLOW))?
            && !is_same(Some(&present), old.get(WORKFLOW))
            && let Ok(text) = str::from_utf8(&present)
            && let Some(extended) = repository::with_steps(text, &ids, &components)
        {
            new.insert(WORKFLOW.to_owned(), extended.into());
            old.insert(WORKFLOW.to_owned(), present);
        }
        // An older grader did not write these two. The settings gain the new katas too.
        old.retain(|path, _| {
            ![CONTAINER, EDITOR_SETTINGS].contains(&path.as_str()) || self.root.join(path).exists()
        });
        if let Some(present) = read_if_there(&self.root.join(EDITOR_SETTINGS))?
            && let Ok(text) = str::from_utf8(&present)
        {
            new.insert(EDITOR_SETTINGS.to_owned(), repository::settings_for(Some(text), new_katas).into());
            old.insert(EDITOR_SETTINGS.to_owned(), present);
        }
        self.renew_files(&old, &new, |_| false)?;
        self.update.kept_edited_files.retain(|path| path != CARGO_LOCK);
        Ok(())
    }

    /// A ready binary stays for as long as the source that it was built from does.
    fn renew_grader(&mut self, binary: Option<&ReadyBinary>) -> Result<()> {
        let ready = format!("{GRADER}/{READY}");
        let mut old_source = files_below(&self.root, GRADER)?;
        old_source.retain(|path, _| self.own_files.contains(path));
        let old_binary =
            Files::from_iter(old_source.extract_if(.., |path, _| Path::new(path).starts_with(&ready)));
        let mut files = under(GRADER, grader_source::files());
        self.update.has_new_grader = files != old_source;
        let new_binary = match binary {
            Some(binary) => binary.files(GRADER),
            None if self.update.has_new_grader => Files::new(),
            None => old_binary.clone(),
        };
        if new_binary != old_binary {
            self.update.binary =
                if new_binary.is_empty() { BinaryChange::Removed } else { BinaryChange::Written };
        }
        files.extend(new_binary);
        self.replace_folder(GRADER, &files).map(drop)
    }

    /// The course's copy comes last, so that the next run can finish one that was killed.
    fn renew_kata(&mut self, old: Option<&Kata>, new: &Kata) -> Result<()> {
        let old_files = old.map(handed_out_files).unwrap_or_default();
        let is_own = |path: &str| is_students(new, path) || old.is_some_and(|old| is_students(old, path));
        self.renew_files(&old_files, &student::joining_files(new), is_own)?;
        let copy = under(COURSE, new.files.clone());
        let mut has_changed = false;
        for folder in FOLDERS {
            has_changed |= self.replace_folder(&format!("{COURSE}/{folder}/{}", new.id), &copy)?;
        }
        if old.is_none() {
            self.update.added_katas.push(new.id.clone());
            self.update.written_files.retain(|path| !Path::new(path).starts_with(&new.id));
        } else if has_changed {
            self.update.changed_katas.push(new.id.clone());
        }
        Ok(())
    }

    /// Takes each file from its `old` version to its `new` one, unless it has been edited.
    fn renew_files(&mut self, old: &Files, new: &Files, is_students: impl Fn(&str) -> bool) -> Result<()> {
        let paths: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
        for path in paths {
            let (old, new) = (old.get(path), new.get(path));
            if is_same(old, new) {
                continue;
            }
            let present = read_if_there(&self.root.join(path))?;
            if is_same(present.as_ref(), new) {
                continue;
            }
            let is_untouched = is_same(present.as_ref(), old);
            // A student's file that is missing may have been moved. Any other is written again.
            if !is_untouched && is_students(path) {
                self.update.kept_student_files.push(path.clone());
                continue;
            }
            if !is_untouched && present.is_some() {
                self.update.kept_edited_files.push(path.clone());
                continue;
            }
            if new.is_some() {
                self.update.written_files.push(path.clone());
            } else {
                self.update.removed_files.push(path.clone());
            }
            self.changes.push(Change { path: path.clone(), before: present, after: new.cloned() });
        }
        Ok(())
    }

    /// Puts those of `files` that are in a folder of `.kata` in place of our old ones. Returns whether that changes it.
    fn replace_folder(&mut self, folder: &str, files: &Files) -> Result<bool> {
        let mut present = files_below(&self.root, folder)?;
        let changes_before = self.changes.len();
        for (path, bytes) in files.iter().filter(|(path, _)| Path::new(path).starts_with(folder)) {
            self.own_files.insert(path.clone());
            let before = present.remove(path);
            if before.as_ref() != Some(bytes) {
                self.changes.push(Change { path: path.clone(), before, after: Some(bytes.clone()) });
            }
        }
        for (path, bytes) in present {
            if self.own_files.remove(&path) {
                self.changes.push(Change { path, before: Some(bytes), after: None });
            }
        }
        Ok(self.changes.len() > changes_before)
    }

    fn renew_list_of_own_files(&mut self) -> Result<()> {
        let before = read_if_there(&self.root.join(OWN_FILES))?;
        let after = Some(changes::text(&self.own_files)?);
        if !is_same(before.as_ref(), after.as_ref()) {
            self.changes.push(Change { path: OWN_FILES.to_owned(), before, after });
        }
        Ok(())
    }

    /// All that the folders of these katas will hold, whoever has written it.
    fn files_afterwards(&self, katas: &[&Kata]) -> Result<Files> {
        let mut files = Files::new();
        for folder in katas.iter().flat_map(|kata| folders_of_kata(&kata.id)) {
            files.extend(files_below(&self.root, &folder)?);
        }
        for Change { path, after, .. } in &self.changes {
            match after {
                Some(bytes) => files.insert(path.clone(), bytes.clone()),
                None => files.remove(path),
            };
        }
        Ok(files)
    }
}
