//! Finds the function or the type that each test is about, so that a student's report reads like their file.

use super::exercise::Exercise;
use super::kata_toml::Test;
use super::trial::Reached;
use crate::course::package::rust_files;
use crate::syntax::outline::{Item, owner_of};
use crate::syntax::{self, Outline};
use ra_ap_syntax::SyntaxKind;
use std::collections::BTreeMap;

/// A function or a type that the student writes.
#[derive(Clone, PartialEq)]
struct Subject {
    name: String,
    /// Only a function has one, since a type's methods may be in any file.
    file: Option<String>,
}

impl Subject {
    fn of(item: &Item) -> Option<Subject> {
        match (owner_of(&item.node), item.node.kind()) {
            (Some(name), _) => Some(Subject { name, file: None }),
            (None, SyntaxKind::STRUCT | SyntaxKind::ENUM) => {
                Some(Subject { name: item.name.clone(), file: None })
            }
            (None, SyntaxKind::FN | SyntaxKind::MACRO_RULES) => {
                Some(Subject { name: item.name.clone(), file: Some(item.file.clone()) })
            }
            _ => None,
        }
    }
}

/// Gives each test the name of its part, and that part's place.
pub(super) fn name_parts(tests: &mut [Test], reached: &BTreeMap<String, Reached>, exercise: &Exercise) {
    let subjects = subjects(exercise);
    let among = |items: &[Item]| {
        let named = Vec::from_iter(items.iter().filter_map(Subject::of));
        Vec::from_iter((0..subjects.len()).filter(|number| named.contains(&subjects[*number])))
    };
    let candidates_of = |test: &Test| {
        let Some(reached) = reached.get(&test.id) else { return Vec::new() };
        // A method goes by its name alone, so it counts only with its type.
        let has_type = |it: &Item| {
            owner_of(&it.node).is_none_or(|owner| reached.named.iter().any(|other| other.name == owner))
        };
        let surely = among(&Vec::from_iter(reached.named.iter().filter(|it| has_type(it)).cloned()));
        [surely, among(&reached.named), among(&reached.all)]
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    };
    let candidates: Vec<Vec<usize>> = tests.iter().map(candidates_of).collect();
    let counts = Vec::from_iter(
        (0..subjects.len()).map(|number| candidates.iter().filter(|it| it.contains(&number)).count()),
    );
    for (test, own) in tests.iter_mut().zip(&candidates) {
        // The test's name tells best. Or else, what many tests use is only there to set them up.
        let id = test.id.to_lowercase().replace('_', "");
        let rank = |number: &&usize| {
            let Subject { name, file } = &subjects[**number];
            let is_in_name = syntax::last_name(&id).contains(&name.to_lowercase().replace('_', ""));
            (std::cmp::Reverse(if is_in_name { name.len() } else { 0 }), file.is_none(), counts[**number])
        };
        test.part =
            own.iter().min_by_key(rank).map(|&number| (number, name_of(&subjects[number], &subjects)));
    }
}

/// In the order of the files: those that the solution changes, or else those that are not written yet, or else all.
fn subjects(exercise: &Exercise) -> Vec<Subject> {
    let mut given = rust_files(&exercise.skeleton);
    given.retain(|file, _| exercise.student_files.contains(file));
    let (given, solved) = (Outline::of(&given), Outline::of(&rust_files(&exercise.solution)));
    let mut work: Vec<&Item> = solved.items.iter().filter(|it| !given.has_same(&it.node)).collect();
    work.sort_by_key(|it| given.items.iter().position(|known| known.name == it.name).unwrap_or(usize::MAX));
    if work.is_empty() {
        work = given
            .items
            .iter()
            .filter(|it| syntax::has_word(&it.node.to_string(), &["todo", "unimplemented"]))
            .collect();
    }
    if work.is_empty() {
        work = given.items.iter().collect();
    }
    let mut subjects = Vec::new();
    for subject in work.into_iter().filter_map(Subject::of) {
        if !subjects.contains(&subject) {
            subjects.push(subject);
        }
    }
    subjects
}

/// Functions of one name get that of their module too.
fn name_of(subject: &Subject, all: &[Subject]) -> String {
    match &subject.file {
        Some(file)
            if all.iter().any(|other| other != subject && other.name.eq_ignore_ascii_case(&subject.name)) =>
        {
            format!("{}-{}", syntax::module_name(file), subject.name)
        }
        _ => subject.name.clone(),
    }
}
