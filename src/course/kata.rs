//! A kata, as it is made once at load. Nothing reads `kata.toml` after that.

use super::check::{Action, Check, LintPrice, Linter};
use super::hidden::Split;
use super::manifest::entries::{Limits, Repairs};
use super::package::{LIBRARY, PROGRAM, Package, TESTS_FOLDER};
use super::{KnownMistake, Part, ReferenceFacts, Subject, ValueNames};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::syntax::{Signature, Sources};
use crate::text::{digest, suggestion};
use std::sync::OnceLock;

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
    pub(crate) form: Form,
    /// The files that a student edits; the first is the one that the kata is known by.
    pub(crate) student_files: Vec<String>,
    /// The folder of those files, such as `src/`, in which a student may add more. Empty if there is none.
    pub(crate) code_folder: &'static str,
    /// The file that has `main` or a package's library, or else the first student file.
    pub(crate) root_file: String,
    /// The files whose functions a check can call: the student's and then `given.rs`, or a package's drivers.
    pub(crate) callable_files: Vec<String>,
    pub(crate) limits: Limits,
    pub(crate) repairs: Option<Repairs>,
    pub(crate) lint_price: Option<LintPrice>,
    /// The share of its points that a near miss keeps.
    pub(crate) near_miss: Option<f64>,
    /// Whether `kata solution` may show its model answers.
    pub(crate) shows_solutions: bool,
    pub(crate) names: ValueNames,
    pub(crate) parts: Vec<Part>,
    /// The functions that checks call, and the given ones that parts use.
    pub(crate) functions: Vec<Signature>,
    /// The public functions of `checks.rs`.
    pub(crate) hooks: Vec<Signature>,
    /// The kata's own structs and enums that those functions take or return.
    pub(crate) types: Vec<TypeDefinition>,
    pub(crate) mistakes: Vec<KnownMistake>,
    /// Whether `mistakes.json` is of format 1, whose symptoms depend on the wording of the grader that wrote it.
    pub(crate) has_old_mistakes: bool,
    /// What students get of the kata's files, and what is kept from them.
    pub(crate) split: Split,
    /// The student's code as it is handed out.
    pub(crate) skeleton: Sources,
    /// The same, solved. `None` in a student's copy of a course, and in a package that has no solution.
    pub(crate) reference: Option<Sources>,
    /// See [`Kata::facts`].
    pub(crate) facts: OnceLock<ReferenceFacts>,
    /// Whether it is built into the grader.
    pub(crate) is_shipped: bool,
    /// All four folders, by their paths in the course.
    pub(crate) files: Files,
}

/// How a kata's code is laid out and built. `manifest/keys.rs` says which keys each form has.
#[derive(Clone)]
pub(crate) enum Form {
    /// Single files with free functions, which the grader calls one by one.
    Files,
    /// An ordinary Cargo package.
    Package(Package),
}

/// A struct, an enum or a type alias of the kata's own.
#[derive(Clone, Debug)]
pub struct TypeDefinition {
    pub name: String,
    pub file: String,
    pub text: String,
}

impl Kata {
    /// `None` for a kata of single files. Ask this only where the two forms need different code.
    pub(crate) fn package(&self) -> Option<&Package> {
        match &self.form {
            Form::Files => None,
            Form::Package(package) => Some(package),
        }
    }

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
        if name == DRIVERS && !self.has_module(name) {
            "checks"
        } else if self.text("solutions", name).is_some() {
            "solutions"
        } else {
            "skeleton"
        }
    }

    /// Whether the path is in the folder in which a student may add files.
    pub(crate) fn is_in_code_folder(&self, path: &str) -> bool {
        !self.code_folder.is_empty() && path.starts_with(self.code_folder)
    }

    /// Whether the file is compiled with the student's code, though it may be given.
    pub(crate) fn is_students_code(&self, path: &str) -> bool {
        self.is_in_code_folder(path) || self.is_student_file(path)
    }

    /// The root file of each crate of a package that may have the student's code.
    pub(crate) fn crate_roots(&self) -> Vec<&str> {
        let beside_tests = self.student_files.iter().filter(|file| file.starts_with(TESTS_FOLDER));
        [LIBRARY, PROGRAM].into_iter().chain(beside_tests.map(String::as_str)).collect()
    }

    /// Whether the file is one of the student's or `given.rs`, and not a crate of its own as the drivers are.
    pub(crate) fn has_module(&self, file: &str) -> bool {
        file == GIVEN || self.is_student_file(file)
    }

    pub(crate) fn is_student_file(&self, file: &str) -> bool {
        self.student_files.iter().any(|own| own == file)
    }

    /// Whether a student writes this file: as code, or for a person to mark.
    pub(crate) fn is_students_work(&self, file: &str) -> bool {
        self.is_student_file(file) || self.documents().any(|own| own == file)
    }

    /// Whether one of the student's files has this name, in whatever folder.
    pub(crate) fn has_student_file_named(&self, name: &str) -> bool {
        self.student_files.iter().any(|file| file.rsplit('/').next() == Some(name))
    }

    /// The skeleton's files, by their paths in it. They include the hidden tests, and no backup.
    pub(crate) fn skeleton_files(&self) -> Files {
        let files = self.folder("skeleton").filter(|(name, _)| !self.is_backup(name));
        files.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect()
    }

    /// The paths of the skeleton's files that students don't get.
    pub(crate) fn withheld_files(&self) -> Vec<String> {
        self.skeleton_files().into_keys().filter(|name| !self.split.public_files.contains_key(name)).collect()
    }

    /// What the reference does, in a student's copy too.
    pub(crate) fn facts(&self) -> &ReferenceFacts {
        self.facts.get_or_init(|| ReferenceFacts::of(self))
    }

    /// The code that earns a student nothing, because they got it.
    ///
    /// A shipped kata has none. Its skeleton passes no check, and in a clone it may hold the student's own edits.
    pub(crate) fn starting_code(&self) -> &Sources {
        static NONE: Sources = Sources::new();
        if self.is_shipped { &NONE } else { &self.skeleton }
    }

    /// The reference, or an error that says where to get one.
    pub(crate) fn required_reference(&self) -> Result<&Sources> {
        self.reference.as_ref().ok_or_else(|| {
            Error::Usage(format!(
                "this copy of {} has no solutions; use the instructor's course, with --course, or put a reference \
                 solution in {}",
                self.id,
                self.path("solutions", self.code_folder)
            ))
        })
    }

    /// A digest of all that grading depends on, which is every file but the handout. It changes when a grade might.
    pub(crate) fn revision(&self) -> String {
        let is_handout = |path: &str| path.starts_with(&self.path("skeleton", "README"));
        let files = self.files.iter().filter(|(path, _)| !is_handout(path));
        digest(files.flat_map(|(path, bytes)| [path.as_bytes(), bytes]))
    }

    /// The checks of every part.
    pub(crate) fn checks(&self) -> impl Iterator<Item = &Check> {
        self.parts.iter().flat_map(|part| &part.checks)
    }

    /// The checks that run one of the instructor's tests.
    pub(crate) fn tests(&self) -> impl Iterator<Item = &Check> {
        self.checks().filter(|check| matches!(check.action, Action::Test))
    }

    /// The linters of the checks, and then those of the deduction.
    pub(crate) fn linters(&self) -> Vec<&Linter> {
        let of_deduction = self.lint_price.iter().flat_map(|price| &price.linters);
        self.checks().filter_map(Check::linter).chain(of_deduction).collect()
    }

    /// The parts that grade one function of the student's.
    pub(crate) fn function_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.subject == Subject::Function)
    }

    /// The graded or given function with this name.
    pub fn function(&self, name: &str) -> Option<&Signature> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// The functions that a student writes.
    pub fn graded(&self) -> impl Iterator<Item = &Signature> {
        self.functions.iter().filter(|function| self.student_files.contains(&function.file))
    }

    /// The part with this id.
    pub fn part(&self, id: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.id == id)
    }

    /// The files that a person marks.
    pub fn documents(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(Part::document)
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
