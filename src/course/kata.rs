//! A kata, loaded and validated.

use super::{Check, Fault, Files, KnownMistake, Limits, Repairs, Rule};
use crate::error::{Error, Result};
use crate::syntax::{Signature, Sources};
use crate::text::{digest, suggestion};

pub const GIVEN: &str = "given.rs";
pub const CHECKS: &str = "checks.rs";
pub const DEFAULT_SEED: u64 = 0;

#[derive(Clone)]
pub struct Kata {
    pub id: String,
    pub title: String,
    pub order: Option<u32>,
    /// The files that a student edits; the first is the one that the kata is known by.
    pub student_files: Vec<String>,
    pub root_file: String,
    pub limits: Limits,
    pub repairs: Option<Repairs>,
    pub rules: Vec<Rule>,
    pub parts: Vec<Part>,
    /// The graded functions, and the given ones that parts use.
    pub functions: Vec<Signature>,
    /// The public functions of `checks.rs`.
    pub hooks: Vec<Signature>,
    /// The kata's own structs and enums that those functions take or return.
    pub types: Vec<TypeDefinition>,
    pub mistakes: Vec<KnownMistake>,
    /// All four folders, by their paths in the course.
    pub files: Files,
}

#[derive(Clone, Debug)]
pub struct TypeDefinition {
    pub name: String,
    pub file: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub id: String,
    pub points: f64,
    pub extra: bool,
    /// In a student's copy, the weight of the hidden checks that were taken out.
    pub withheld_weight: f64,
    pub subject: Subject,
    /// The functions that get stand-ins, with those that they use in turn.
    pub uses: Vec<String>,
    /// The function in `checks.rs` that says whether a caller's arguments are valid.
    pub accepts: Option<String>,
    pub hints: Vec<String>,
    pub faults: Vec<Fault>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// The function that has the part's id as its name.
    Function,
    Tests {
        of: String,
    },
    Manual {
        file: String,
    },
}

impl Part {
    pub fn points_for(&self, weight: f64) -> f64 {
        let total = self.checks.iter().map(|check| check.weight).sum::<f64>() + self.withheld_weight;
        self.points * weight / total
    }

    /// What this copy of the kata can award.
    pub fn public_points(&self) -> f64 {
        let weight = self.checks.iter().map(|check| check.weight).sum();
        crate::text::rounded(if self.is_manual() { self.points } else { self.points_for(weight) })
    }

    /// In a student's copy: all of the part's checks are hidden, so nothing here can tell whether it works.
    pub(crate) fn is_withheld(&self) -> bool {
        self.checks.is_empty() && !self.is_manual()
    }

    pub fn is_manual(&self) -> bool {
        matches!(self.subject, Subject::Manual { .. })
    }
}

impl Kata {
    pub fn path(&self, folder: &str, name: &str) -> String {
        format!("{folder}/{}/{name}", self.id)
    }

    pub fn text(&self, folder: &str, name: &str) -> Option<&str> {
        str::from_utf8(self.files.get(&self.path(folder, name))?).ok()
    }

    /// The files of one of the four folders, by their paths inside it.
    pub fn folder(&self, folder: &str) -> impl Iterator<Item = (&str, &[u8])> {
        let prefix = self.path(folder, "");
        self.files.iter().filter_map(move |(path, bytes)| Some((path.strip_prefix(&prefix)?, &bytes[..])))
    }

    /// The kata's own copy of a file. A student may have edited the skeleton, so it is the last resort.
    pub fn trusted(&self, name: &str) -> Option<&str> {
        self.text("solutions", name).or(self.text("skeleton", name))
    }

    fn sources(&self, folder: &str) -> Option<Sources> {
        self.student_files
            .iter()
            .map(|name| Some((name.clone(), self.text(folder, name)?.to_owned())))
            .collect()
    }

    pub fn skeleton(&self) -> Sources {
        self.sources("skeleton").unwrap_or_default()
    }

    /// `None` in a student's copy of a course.
    pub fn reference(&self) -> Option<Sources> {
        self.sources("solutions")
    }

    pub(crate) fn required_reference(&self) -> Result<Sources> {
        self.reference().ok_or_else(|| {
            Error::Usage(format!(
                "this copy of {} has no solutions; use the instructor's course, with --course",
                self.id
            ))
        })
    }

    /// Whether `mistakes.json` is of format 1, whose symptoms depend on the wording of the grader that wrote it.
    pub(crate) fn has_old_mistakes(&self) -> bool {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format: u32,
        }
        let json = self.text("checks", super::Mistakes::FILE).unwrap_or_default();
        serde_json::from_str::<Versioned>(json).is_ok_and(|file| file.format == 1)
    }

    /// Changes when a grade might.
    pub fn revision(&self) -> String {
        let graded_by = self.folder("checks").chain(self.folder("snapshots"));
        let code = self
            .student_files
            .iter()
            .map(String::as_str)
            .chain([GIVEN])
            .filter_map(|name| self.trusted(name));
        digest(graded_by.flat_map(|(name, bytes)| [name.as_bytes(), bytes]).chain(code.map(str::as_bytes)))
    }

    pub fn function(&self, name: &str) -> Option<&Signature> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// The functions that a student writes.
    pub fn graded(&self) -> impl Iterator<Item = &Signature> {
        self.functions.iter().filter(|function| function.file != GIVEN)
    }

    pub fn part(&self, id: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.id == id)
    }

    pub fn file_of<'a>(&'a self, part: &'a Part) -> &'a str {
        match &part.subject {
            Subject::Manual { file } => file,
            Subject::Function => self.function(&part.id).map_or("", |function| &function.file),
            Subject::Tests { of } => self.function(of).map_or("", |function| &function.file),
        }
    }

    /// The files that a person marks.
    pub fn documents(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter(|part| part.is_manual()).map(|part| self.file_of(part))
    }

    pub fn rules_of<'a>(&'a self, part: &'a Part) -> impl Iterator<Item = &'a Rule> {
        self.rules.iter().filter(|rule| rule.parts.contains(&part.id))
    }

    /// The kata's own advice to a student who breaks the rule.
    pub(crate) fn help_for_rule(&self, rule: &Rule) -> Option<String> {
        let manifest: super::manifest::Manifest = toml::from_str(self.text("checks", "kata.toml")?).ok()?;
        let mut entries = manifest.rule.into_iter().map(toml::Spanned::into_inner);
        entries.find(|entry| *entry.id.get_ref() == rule.id)?.help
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
