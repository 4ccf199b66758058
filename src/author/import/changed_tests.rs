//! A test that the solution changes. If the skeleton's copy passes with the solution's code, the solution's copy is the
//! check, since it may assert more. If not, the work is inside that test, and the student's own copy runs.

use super::checks;
use super::exercise::Exercise;
use super::kata_toml::{Settings, Test};
use super::own_names::own_names;
use super::trial::{Code, Failures, Trial};
use super::{Notes, Skipped};
use crate::compiler::Builder;
use crate::course::hidden::cutting::without;
use crate::course::package::{rust_files, test_functions};
use crate::error::Result;
use crate::judge::finished_tests::{
    ANY_ASSERTION, MAY_BRANCH, SHOULD_PANIC, always_runs, assertions_in, expects_a_panic, without_layout,
};
use crate::syntax::{self, Edits, span};
use crate::text::{counted, joined};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use std::collections::BTreeSet;

/// A test that both have.
struct Pair {
    id: String,
    file: String,
    given: SyntaxNode,
    solved: SyntaxNode,
}

impl Pair {
    fn differs(&self) -> bool {
        let body = |test: &SyntaxNode| test.last_child().as_ref().map(without_layout);
        body(&self.given) != body(&self.solved)
            || expects_a_panic(&self.given) != expects_a_panic(&self.solved)
    }

    /// Whether the solution has changed the imports or the helpers beside it.
    fn has_other_surroundings(&self) -> bool {
        let beside = |test: &SyntaxNode| {
            let items = test.parent().into_iter().flat_map(|list| list.children());
            let helpers = items.filter(|item| syntax::in_test_code(item) && !syntax::is_test_function(item));
            Vec::from_iter(helpers.map(|item| without_layout(&item)))
        };
        beside(&self.given) != beside(&self.solved)
    }

    /// What a student's copy must have: the assertions that both have, or else the statements.
    fn lines_to_keep(&self) -> Vec<String> {
        let (given, solved) = (assertions_in(&self.given), assertions_in(&self.solved));
        let count = given.len().min(solved.len());
        let mut lines = if self.differs() && count > 0 {
            shared(given, &solved)
        } else {
            shared(statements(&self.given), &statements(&self.solved))
        };
        let missing =
            count.saturating_sub(lines.iter().filter(|line| line.starts_with(ANY_ASSERTION)).count());
        lines.extend(vec![ANY_ASSERTION.to_owned(); missing]);
        let mut pieces = assertions_in(&self.solved).into_iter().chain(statements(&self.solved));
        lines.extend(pieces.any(|piece| !always_runs(&piece, &self.solved)).then(|| MAY_BRANCH.to_owned()));
        lines.extend(expects_a_panic(&self.solved).then(|| SHOULD_PANIC.to_owned()));
        lines
    }
}

fn statements(test: &SyntaxNode) -> Vec<SyntaxNode> {
    let list = ast::Fn::cast(test.clone()).and_then(|test| test.body()?.stmt_list());
    list.into_iter()
        .flat_map(|list| list.syntax().children())
        .filter(|it| it.kind() != SyntaxKind::ATTR)
        .collect()
}

/// Each on one line, without its comments.
fn shared(given: Vec<SyntaxNode>, solved: &[SyntaxNode]) -> Vec<String> {
    let one_line = |code: SyntaxNode| {
        let tokens = code.descendants_with_tokens().filter_map(|it| it.into_token());
        let pieces =
            tokens.map(|it| if it.kind().is_trivia() { " ".to_owned() } else { it.text().to_owned() });
        let mut pieces = Vec::from_iter(pieces);
        pieces.dedup_by(|a, b| a == " " && b == " ");
        pieces.concat().trim().to_owned()
    };
    given
        .into_iter()
        .filter(|it| solved.iter().any(|other| without_layout(other) == without_layout(it)))
        .map(one_line)
        .collect()
}

pub(super) fn settle(
    builder: &Builder,
    id: &str,
    exercise: &mut Exercise,
    skipped: &Skipped,
    notes: &mut Notes,
) -> Result<()> {
    let all = pairs(exercise);
    let changed: Vec<&Pair> = all
        .iter()
        .filter(|it| (it.differs() || it.has_other_surroundings()) && !skipped.has(&it.id))
        .collect();
    if changed.is_empty() {
        return Ok(());
    }
    let failures = failures_of(&Trial { builder, id, exercise }, &changed)?;
    let own_files: BTreeSet<&String> =
        changed.iter().filter(|it| failures.contains_key(&it.id)).map(|it| &it.file).collect();
    for file in &own_files {
        if !exercise.student_files.contains(file) {
            exercise.student_files.push(file.to_string());
        }
        // A test that the solution adds is no student's to finish. It becomes a hidden one.
        let solved = String::from_utf8_lossy(&exercise.all_of_solution[*file]).into_owned();
        let is_added = |test: &SyntaxNode| {
            let is_given =
                all.iter().any(|it| it.file == **file && it.solved.text_range() == test.text_range());
            syntax::is_test_function(test) && !is_given
        };
        let added = Vec::from_iter(syntax::parse(&solved).descendants().filter(is_added));
        exercise.solution.insert(file.to_string(), without(&solved, added.iter()).into_bytes());
        notes.remarks.push(format!(
            "The work is inside a test of {file}, so the student's copy of those tests runs. Each must keep its lines under `tests_to_finish`."
        ));
    }
    let own = all.iter().filter(|it| own_files.contains(&it.file));
    exercise.tests_to_finish = own.map(|it| (it.id.clone(), it.lines_to_keep())).collect();

    let of_solution = own_names(&exercise.skeleton, &exercise.solution);
    let mut better: Vec<&Pair> =
        changed.into_iter().filter(|it| it.differs() && !own_files.contains(&it.file)).collect();
    let count = better.len();
    better.retain(|it| syntax::words(&it.solved).iter().all(|word| !of_solution.contains(word)));
    if !better.is_empty() {
        let failures =
            failures_of(&Trial { builder, id, exercise: &with_solved_copies(exercise, &better) }, &better)?;
        better.retain(|it| !failures.contains_key(&it.id));
        *exercise = with_solved_copies(exercise, &better);
    }
    if !better.is_empty() {
        let ids = joined(better.iter().take(3).map(|it| format!("`{}`", it.id)), ", ");
        notes.remarks.push(format!(
            "The skeleton now has the solution's copy of {}, such as {ids}.",
            counted(better.len(), "test")
        ));
    }
    if better.len() < count {
        notes.left_out.push(format!(
            "the solution's copy of {}: it needs code that only the solution has",
            counted(count - better.len(), "test")
        ));
    }
    Ok(())
}

fn pairs(exercise: &Exercise) -> Vec<Pair> {
    let mut solved = rust_files(&exercise.skeleton);
    solved.extend(rust_files(&exercise.all_of_solution));
    let solved = test_functions(&solved);
    let pair = |(id, file, given): (String, String, SyntaxNode)| {
        let (.., solved) = solved.iter().find(|other| other.0 == id && other.1 == file)?.clone();
        Some(Pair { id, file, given, solved })
    };
    test_functions(&rust_files(&exercise.skeleton)).into_iter().filter_map(pair).collect()
}

/// Those of the skeleton's tests that the solution's code fails.
fn failures_of(trial: &Trial, tests: &[&Pair]) -> Result<Failures> {
    let ids: BTreeSet<&String> = tests.iter().map(|it| &it.id).collect();
    let tests = ids.into_iter().map(|id| Test::public(id.clone())).collect();
    trial.failures(&Settings { tests, ..checks::first_settings(trial.id, trial.exercise) }, Code::Reference)
}

fn with_solved_copies(exercise: &Exercise, tests: &[&Pair]) -> Exercise {
    let mut exercise = exercise.clone();
    for (file, text) in rust_files(&exercise.skeleton) {
        let mut edits = Edits::default();
        for test in tests.iter().filter(|it| it.file == file) {
            edits.replace(span(test.given.text_range()), &test.solved.to_string());
        }
        exercise.skeleton.insert(file, edits.apply_and_move_lines(&text).into_bytes());
    }
    exercise
}
