//! Which of the student's lines a check is about: the function that it calls, and that function's helpers.

use crate::build::Built;
use crate::course::{Action, Check, Part};
use crate::read::Submission;
use crate::result::Place;
use crate::syntax::{self, Definition, DefinitionIndex};
use ra_ap_syntax::{AstNode, ast};
use std::ops::RangeInclusive;

/// The code that one check runs.
pub(crate) enum TestedCode {
    Functions(Vec<FunctionLines>),
    /// The check runs a whole program, or a test whose text we can't find.
    All,
}

pub(crate) struct FunctionLines {
    /// The student's name for the file.
    file: String,
    lines: RangeInclusive<usize>,
}

impl TestedCode {
    pub fn contains(&self, place: &Place) -> bool {
        match self {
            TestedCode::All => true,
            TestedCode::Functions(functions) => functions
                .iter()
                .any(|function| function.file == place.file && function.lines.contains(&place.line)),
        }
    }
}

/// Follows names from a check into one submission.
pub(crate) struct CodeFinder<'a> {
    submission: &'a Submission,
    built: &'a Built,
    index: DefinitionIndex,
}

impl<'a> CodeFinder<'a> {
    pub fn new(submission: &'a Submission, built: &'a Built) -> CodeFinder<'a> {
        CodeFinder { submission, built, index: DefinitionIndex::with_tests(&built.draft.working) }
    }

    pub fn tested_by(&self, check: &Check, part: &Part) -> TestedCode {
        let starts: Vec<&Definition> = match &check.action {
            Action::Calls(calls) => {
                let wanted = &calls.function.signature;
                self.named(&wanted.name)
                    .filter(|found| found.file == wanted.file && !found.is_method())
                    .collect()
            }
            Action::Test => {
                let name = check.id.rsplit("::").next().unwrap_or_default();
                let tests: Vec<_> = self.named(name).filter(|found| !self.is_students(found)).collect();
                if tests.is_empty() {
                    return TestedCode::All;
                }
                tests
            }
            Action::Program(_) => return TestedCode::All,
            Action::Compiles | Action::Lint(_) | Action::StudentTests { .. } => Vec::new(),
        };
        let mut reached: Vec<&Definition> = Vec::new();
        for start in starts {
            reached.extend(self.index.reached(start, &part.helper_names()));
        }
        for method in self.methods_of_traits(&reached) {
            reached.extend(self.index.reached(method, &part.helper_names()));
        }
        reached.retain(|found| self.is_students(found));
        TestedCode::Functions(reached.into_iter().map(|found| self.lines(found)).collect())
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Definition> {
        self.index.definitions.iter().filter(move |found| found.name == name)
    }

    fn is_students(&self, definition: &Definition) -> bool {
        self.submission.sources.contains_key(&definition.file)
    }

    /// The methods that implement a trait for a type that the code names. `+`, `{}` and `for` call them by no name.
    fn methods_of_traits(&self, code: &[&Definition]) -> Vec<&Definition> {
        let mut methods = Vec::new();
        for method in self.index.definitions.iter().filter(|found| found.is_method()) {
            let Some(block) = method.node.ancestors().find_map(ast::Impl::cast) else { continue };
            let (Some(_), Some(ty)) = (block.trait_(), block.self_ty()) else { continue };
            let Some(name) = ty.syntax().descendants().find_map(ast::NameRef::cast) else { continue };
            if code.iter().any(|user| syntax::mentions_name(&user.node, &name.to_string())) {
                methods.push(method);
            }
        }
        methods
    }

    fn lines(&self, definition: &Definition) -> FunctionLines {
        FunctionLines {
            file: self.submission.name_of(&definition.file).to_owned(),
            lines: syntax::lines_of(&self.built.draft.working[&definition.file], &definition.node),
        }
    }
}
