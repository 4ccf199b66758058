//! A kata, loaded and validated.

use super::manifest::entries::{Limits, Repairs};
use super::{KnownMistake, Mistakes, Part, Rule, Subject};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::syntax::Signature;
use crate::text::{digest, suggestion};

/// The name of the file with the code that students get and do not edit.
pub const GIVEN: &str = "given.rs";
/// The name of the file with the instructor's code for the checks.
pub const CHECKS: &str = "checks.rs";
/// The file in `checks/` whose public functions call the student's code for the checks.
pub(crate) const DRIVERS: &str = "drivers.rs";
/// The name of the file in `checks/` with the settings of a kata.
pub(crate) const MANIFEST: &str = "kata.toml";
/// The seed of the generated cases, unless `--seed` gives another.
pub const DEFAULT_SEED: u64 = 0;

/// One exercise, loaded and validated.
#[derive(Clone)]
pub struct Kata {
    /// The name of its folders, and what commands call it.
    pub id: String,
    /// The name that reports show.
    pub title: String,
    /// Its place in the teaching order.
    pub(crate) order: Option<u32>,
    /// The files that a student edits; the first is the one that the kata is known by.
    pub(crate) student_files: Vec<String>,
    /// The file that has `main`, or else the first student file.
    pub(crate) root_file: String,
    pub(crate) limits: Limits,
    pub(crate) repairs: Option<Repairs>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) parts: Vec<Part>,
    /// The graded functions, and the given ones that parts use.
    pub(crate) functions: Vec<Signature>,
    /// The public functions of `checks.rs`.
    pub(crate) hooks: Vec<Signature>,
    /// The kata's own structs and enums that those functions take or return.
    pub(crate) types: Vec<TypeDefinition>,
    pub(crate) mistakes: Vec<KnownMistake>,
    /// All four folders, by their paths in the course.
    pub(crate) files: Files,
}

/// A struct, an enum or a type alias of the kata's own.
#[derive(Clone, Debug)]
pub struct TypeDefinition {
    pub name: String,
    pub file: String,
    pub text: String,
}

impl Kata {
    /// The path in the course of a file in one of the four folders.
    pub(crate) fn path(&self, folder: &str, name: &str) -> String {
        format!("{folder}/{}/{name}", self.id)
    }

    /// The text of a file in one of the four folders.
    pub(crate) fn text(&self, folder: &str, name: &str) -> Option<&str> {
        str::from_utf8(self.files.get(&self.path(folder, name))?).ok()
    }

    /// The files of one of the four folders, by their paths inside it.
    pub(crate) fn folder(&self, folder: &str) -> impl Iterator<Item = (&str, &[u8])> {
        let prefix = self.path(folder, "");
        self.files.iter().filter_map(move |(path, bytes)| Some((path.strip_prefix(&prefix)?, &bytes[..])))
    }

    /// The kata's own copy of a file. A student may have edited the skeleton, so it is the last resort.
    pub(crate) fn trusted(&self, name: &str) -> Option<&str> {
        self.text(self.trusted_folder(name), name)
    }

    /// The folder that the [`trusted`](Self::trusted) copy of a file is in.
    pub(crate) fn trusted_folder(&self, name: &str) -> &'static str {
        if self.is_package() && name == DRIVERS {
            "checks"
        } else if self.text("solutions", name).is_some() {
            "solutions"
        } else {
            "skeleton"
        }
    }

    /// Whether one of the student's files has this name, in whatever folder.
    pub(crate) fn has_student_file_named(&self, name: &str) -> bool {
        self.student_files.iter().any(|file| file.rsplit('/').next() == Some(name))
    }

    /// Whether `mistakes.json` is of format 1, whose symptoms depend on the wording of the grader that wrote it.
    pub(crate) fn has_old_mistakes(&self) -> bool {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format: u32,
        }
        let Some(json) = self.text("checks", Mistakes::FILE) else { return false };
        serde_json::from_str::<Versioned>(json).is_ok_and(|file| file.format == 1)
    }

    /// A digest of all that grading depends on. It changes when a grade might.
    pub(crate) fn revision(&self) -> String {
        let mut pieces: Vec<&[u8]> = Vec::new();
        for (name, bytes) in self.folder("checks").chain(self.folder("snapshots")) {
            pieces.push(name.as_bytes());
            pieces.push(bytes);
        }
        for name in self.source_files() {
            if let Some(code) = self.trusted(name) {
                pieces.push(code.as_bytes());
            }
        }
        if self.is_package() {
            let code = self.folder("skeleton").chain(self.folder("solutions"));
            for (name, bytes) in code.filter(|(name, _)| *name != "README.md") {
                pieces.push(name.as_bytes());
                pieces.push(bytes);
            }
        }
        digest(pieces)
    }

    /// The files whose functions a check can call: the student's and then `given.rs`, or a package's drivers.
    pub(crate) fn source_files(&self) -> impl Iterator<Item = &str> {
        let (own, last) =
            if self.is_package() { (&[][..], DRIVERS) } else { (&self.student_files[..], GIVEN) };
        own.iter().map(String::as_str).chain([last])
    }

    /// The parts that grade one function of the student's. A package has none.
    pub(crate) fn function_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.subject == Subject::Function && !self.is_package())
    }

    /// The graded or given function with this name.
    pub fn function(&self, name: &str) -> Option<&Signature> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// The functions that a student writes.
    pub fn graded(&self) -> impl Iterator<Item = &Signature> {
        self.functions.iter().filter(|function| function.file != GIVEN && !self.is_package())
    }

    /// The part with this id.
    pub fn part(&self, id: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.id == id)
    }

    /// The file that holds a part's work. It panics if the part is of another kata.
    pub fn file_of<'a>(&'a self, part: &'a Part) -> &'a str {
        let name = match &part.subject {
            Subject::Manual { file } => return file,
            _ if self.is_package() => return &self.root_file,
            Subject::Function => &part.id,
            Subject::Tests { of } => of,
        };
        &self.function(name).expect("a kata is loaded only if it has the function of each part").file
    }

    /// The files that a person marks.
    pub fn documents(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter(|part| part.is_manual()).map(|part| self.file_of(part))
    }

    /// The rules that apply to a part.
    pub fn rules_of<'a>(&'a self, part: &'a Part) -> impl Iterator<Item = &'a Rule> {
        self.rules.iter().filter(|rule| rule.parts.contains(&part.id))
    }

    /// The named parts in teaching order, or all of them if none is named.
    pub fn select(&self, only: &[String]) -> Result<Vec<&Part>> {
        if let Some(unknown) = only.iter().find(|id| self.part(id).is_none()) {
            let cure = suggestion(unknown, self.parts.iter().map(|part| part.id.as_str()));
            return Err(Error::Usage(format!("{} has no part `{unknown}`; {cure}", self.id)));
        }
        Ok(self.parts.iter().filter(|part| only.is_empty() || only.contains(&part.id)).collect())
    }

    /// A recorded dialogue, without insta's header.
    pub fn snapshot(&self, name: &str) -> Option<&str> {
        let text = self.text("snapshots", &format!("{name}.snap"))?;
        Some(text.strip_prefix("---\n")?.split_once("---\n")?.1)
    }
}
