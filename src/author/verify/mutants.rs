//! Small changes to the reference. One that keeps full marks shows a gap in the checks, unless it changes nothing.

use super::expectation::does_not_compile;
use crate::calls::{Comparer, Difference};
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::judge::key::Key;
use crate::judge::{self, Options};
use crate::near_miss::edits::mutations::{self, Action, Mutation};
use crate::pipeline::Grader;
use crate::read::Submission;
use crate::result::{Grade, PartStatus};
use crate::syntax::{self, Sources};
use crate::text::{joined, shortened};
use ra_ap_syntax::SyntaxKind;
use serde::Deserialize;

/// The name of the file in `solutions/` that says why some mutants keep full marks.
pub const EXPLANATIONS: &str = "survivors.toml";
const FORMAT: u32 = 1;

/// The reference with one small change.
pub struct Mutant {
    /// The function or the constant that it is in.
    pub item: String,
    pub file: String,
    pub line: usize,
    /// The line as it has become, or the statement that is gone. It names the mutant wherever the code moves.
    pub change: String,
    sources: Sources,
}

/// What became of a mutant when it was graded.
#[derive(PartialEq)]
pub enum Fate {
    Caught,
    DoesNotCompile,
    Explained,
    Survives,
}

/// The whole of `survivors.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explanations {
    format: u32,
    #[serde(default)]
    survivor: Vec<Explanation>,
}

/// One `[[survivor]]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Explanation {
    function: String,
    /// The change that it explains. Without it, it explains all the mutants of the function.
    change: Option<String>,
    why: String,
}

impl Explanation {
    /// What a message calls it.
    fn label(&self) -> String {
        let change = self.change.as_deref().unwrap_or_default();
        format!("{} {change}", self.function).trim_end().to_owned()
    }

    fn covers(&self, mutant: &Mutant) -> bool {
        !self.why.trim().is_empty()
            && self.function == mutant.item
            && self.change.as_ref().is_none_or(|change| *change == mutant.change)
    }
}

impl Mutant {
    /// The reference with one mutation, in the named item of this file.
    fn new(reference: &Sources, file: &str, item: &str, mutation: Mutation) -> Mutant {
        let text = &reference[file];
        let line = syntax::line_of(text, mutation.range.start);
        let changed = mutation.applied_to(text);
        let change = match mutation.action {
            Action::ReplaceToken(_) => changed.lines().nth(line - 1).unwrap_or_default().trim().to_owned(),
            Action::RemoveStatement => {
                let statement = joined(text[mutation.range].split_whitespace(), " ");
                format!("without {}", shortened(&statement, 80))
            }
        };
        let mut sources = reference.clone();
        sources.insert(file.to_owned(), changed);
        Mutant { item: item.to_owned(), file: file.to_owned(), line, change, sources }
    }
}

/// Every mutant of the kata's reference.
pub fn mutants(kata: &Kata) -> Result<Vec<Mutant>> {
    let reference = kata.required_reference()?;
    let mut mutants = Vec::new();
    for (file, text) in reference.iter().filter(|(file, _)| is_graded_code(kata, reference, file)) {
        let items =
            syntax::outermost(&syntax::parse(text), &[SyntaxKind::FN, SyntaxKind::CONST, SyntaxKind::STATIC]);
        for item in items.filter(|item| !syntax::in_test_code(item)) {
            let name = syntax::name_of(&item).unwrap_or_default();
            for mutation in mutations::of(&item) {
                mutants.push(Mutant::new(reference, file, &name, mutation));
            }
        }
    }
    Ok(mutants)
}

/// Whether a student writes the file. A package may also have files of tests, and modules that are given.
fn is_graded_code(kata: &Kata, reference: &Sources, file: &str) -> bool {
    if kata.graded().any(|function| function.file == file) {
        return true;
    }
    let is_given = kata.text("skeleton", file).is_some() && !kata.is_student_file(file);
    let mut modules = kata
        .crate_roots()
        .into_iter()
        .chain([kata.root_file.as_str()])
        .flat_map(|root| syntax::modules(reference, root));
    !is_given && modules.any(|module| module.file == file && !module.is_test)
}

fn explanations(kata: &Kata) -> Result<Vec<Explanation>> {
    let Some(text) = kata.text("solutions", EXPLANATIONS) else { return Ok(Vec::new()) };
    let path = kata.path("solutions", EXPLANATIONS);
    let file: Explanations = toml::from_str(text).map_err(|why| {
        let line = syntax::line_of(text, why.span().unwrap_or_default().start);
        Error::Fault(format!("{path}:{line}: {}", why.message()))
    })?;
    if file.format != FORMAT {
        return Err(Error::Fault(format!("{path} is from a newer kata; upgrade the grader")));
    }
    Ok(file.survivor)
}

/// Grades the mutants. Returns each one's fate, and the explanations that no survivor needs.
pub fn try_mutants(
    builder: &Builder,
    kata: &Kata,
    mutants: &[Mutant],
    tick: &(dyn Fn() + Sync),
) -> Result<(Vec<Fate>, Vec<String>)> {
    let explanations = explanations(kata)?;
    // A mutant must be caught by what it does. A rule or a repair would only notice its shape.
    let mut lenient = Kata { repairs: None, ..kata.clone() };
    lenient.parts.iter_mut().for_each(|part| part.rules.clear());
    let grader = Grader::new(builder, &lenient);
    let options = Options { workers: 1, ..Options::default() };
    let fates = judge::on_every_core(mutants, |mutant| {
        let submission = Submission::of(mutant.sources.clone());
        let mut grade = grader.run_checks(&submission, &options)?.grade;
        forgive_style(&mut grade, kata);
        tick();
        Ok(fate(mutant, &grade, &explanations))
    })?;
    let explained = || mutants.iter().zip(&fates).filter(|(_, fate)| **fate == Fate::Explained);
    let is_needless = |explanation: &&Explanation| !explained().any(|(mutant, _)| explanation.covers(mutant));
    let needless = explanations.iter().filter(is_needless).map(Explanation::label).collect();
    Ok((fates, needless))
}

/// For each mutant, a generated call that tells it from the reference, if there is one.
pub(crate) fn catching_calls(
    builder: &Builder,
    kata: &Kata,
    mutants: &[&Mutant],
) -> Result<Vec<Option<Difference>>> {
    if mutants.is_empty() {
        return Ok(Vec::new());
    }
    let key = Key::new(builder, kata);
    let comparer = Comparer::new(&key)?;
    judge::on_every_core(mutants, |mutant| {
        let found = comparer.differences(&Submission::of(mutant.sources.clone()))?;
        Ok(found.into_iter().map(|(difference, _)| difference).min_by_key(|it| it.calls.len()))
    })
}

/// Passes each part in which only checks of style object. They too notice only a mutant's shape.
fn forgive_style(grade: &mut Grade, kata: &Kata) {
    for graded in grade.parts.iter_mut().filter(|graded| graded.status == PartStatus::Fail) {
        let Some(part) = kata.part(&graded.id) else { continue };
        let is_style =
            |id: &String| part.checks.iter().any(|check| check.id == *id && check.is_about_style());
        if graded.failed().all(|check| is_style(&check.id)) {
            graded.status = PartStatus::Pass;
        }
    }
}

fn fate(mutant: &Mutant, grade: &Grade, explanations: &[Explanation]) -> Fate {
    if does_not_compile(grade) {
        return Fate::DoesNotCompile;
    }
    if grade.parts.iter().any(|part| part.status == PartStatus::Fail) {
        return Fate::Caught;
    }
    if explanations.iter().any(|explanation| explanation.covers(mutant)) {
        return Fate::Explained;
    }
    Fate::Survives
}
