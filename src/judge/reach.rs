//! Which of the student's functions each check reaches.
//!
//! It follows names in the source, and knows no types. So it may count a function that never runs, such as another
//! type's `new`, and each rule that uses it must be safe with that.

use crate::build::{Built, BuiltTest};
use crate::course::package::{PROGRAM, TESTS_FOLDER};
use crate::course::{Action, Check, Part};
use crate::read::Submission;
use crate::result::Place;
use crate::syntax::outline::{self, Item};
use crate::syntax::{self, Definition, DefinitionIndex};
use ra_ap_syntax::{SyntaxKind, SyntaxNode};
use std::cell::OnceCell;
use std::ops::RangeInclusive;

/// Follows the checks into one submission.
pub(crate) struct Reach<'a> {
    submission: &'a Submission,
    built: &'a Built,
    public: OnceCell<Graph<'a>>,
    hidden: OnceCell<Graph<'a>>,
}

/// The student's code with the kata's code of one build.
struct Graph<'a> {
    built: &'a Built,
    index: DefinitionIndex,
    /// For each definition, the numbers of those that it leads to.
    leads_to: Vec<OnceCell<Vec<usize>>>,
}

/// The lines that one check runs.
pub(crate) enum TestedCode {
    Functions(Vec<FunctionLines>),
    /// The check runs a whole program.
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

impl<'a> Reach<'a> {
    pub fn new(submission: &'a Submission, built: &'a Built) -> Reach<'a> {
        Reach { submission, built, public: OnceCell::new(), hidden: OnceCell::new() }
    }

    /// The student's functions that the check reaches, as they were written. Those that get stand-ins are left out.
    pub fn functions(&self, part: &Part, check: &Check) -> Vec<Item> {
        let mut found = self.items(part, check);
        found.retain(|item| item.node.kind() == SyntaxKind::FN);
        found
    }

    /// Those of the student's items that the check names itself, or through the kata's own helpers.
    pub fn named_by(&self, check: &Check) -> Vec<Item> {
        let found = self.graph(check).reached_through(check, &|it| !self.is_students(it), &[]);
        found.into_iter().filter(|it| self.is_students(it)).map(Item::of).collect()
    }

    /// The text of the kata's test that is this check, with that of its helpers.
    pub fn test_code(&self, part: &Part, check: &Check) -> Vec<SyntaxNode> {
        let graph = self.graph(check);
        let mut code = graph.tests(check);
        let helpers = graph.reached(part, check).into_iter().filter(|it| !self.is_students(it));
        code.extend(helpers.map(|helper| helper.node.clone()));
        code
    }

    pub fn tested_by(&self, check: &Check, part: &Part) -> TestedCode {
        if matches!(check.action, Action::Program(_)) {
            return TestedCode::All;
        }
        let lines = |item: Item| FunctionLines {
            file: self.submission.name_of(&item.file).to_owned(),
            lines: syntax::lines_of(&self.built.draft.repaired[&item.file], &item.node),
        };
        TestedCode::Functions(self.items(part, check).into_iter().map(lines).collect())
    }

    /// The same as [`functions`](Self::functions), with the constants, macros and types.
    pub fn items(&self, part: &Part, check: &Check) -> Vec<Item> {
        let reached = self.graph(check).reached(part, check).into_iter().filter(|it| self.is_students(it));
        reached.map(Item::of).collect()
    }

    fn is_students(&self, definition: &Definition) -> bool {
        self.built.draft.repaired.contains_key(&definition.file) && !is_katas(self.built, &definition.file)
    }

    fn graph(&self, check: &Check) -> &Graph<'a> {
        match self.built.for_hidden_checks().filter(|_| check.hidden) {
            Some(built) => self.hidden.get_or_init(|| Graph::of(built)),
            None => self.public.get_or_init(|| Graph::of(self.built)),
        }
    }
}

fn is_katas(built: &Built, file: &str) -> bool {
    built.package.as_ref().is_some_and(|package| package.kata_files.contains(file))
}

impl<'a> Graph<'a> {
    fn of(built: &'a Built) -> Graph<'a> {
        // The working copy lacks the code that does not compile.
        let mut sources = built.draft.repaired.clone();
        if let Some(package) = &built.package {
            let of_kata = package.submission.sources.iter().filter(|(file, _)| is_katas(built, file));
            sources.extend(of_kata.map(|(file, text)| (file.clone(), text.clone())));
        }
        let mut index = DefinitionIndex::with_types(&sources);
        index.definitions.retain(|it| is_katas(built, &it.file) || !syntax::in_test_code(&it.node));
        Graph { built, leads_to: vec![OnceCell::new(); index.definitions.len()], index }
    }

    fn reached(&self, part: &Part, check: &Check) -> Vec<&Definition> {
        self.reached_through(check, &|_| true, &part.helper_names())
    }

    fn reached_through(
        &self,
        check: &Check,
        is_followed: &dyn Fn(&Definition) -> bool,
        stand_ins: &[String],
    ) -> Vec<&Definition> {
        let can_see = |number: &usize| !self.is_in_other_crate(&self.index.definitions[*number], check);
        let mut numbers = self.starts(check);
        numbers.retain(can_see);
        numbers.sort_unstable();
        numbers.dedup();
        let mut next = 0;
        while let Some(&from) = numbers.get(next) {
            next += 1;
            if !is_followed(&self.index.definitions[from]) {
                continue;
            }
            for &to in self.leads_to[from].get_or_init(|| self.named_in(&self.index.definitions[from])) {
                let is_stand_in = stand_ins.contains(&self.index.definitions[to].name);
                if !numbers.contains(&to) && !is_stand_in && can_see(&to) {
                    numbers.push(to);
                }
            }
        }
        numbers.into_iter().map(|number| &self.index.definitions[number]).collect()
    }

    /// Each file in `tests/` is a crate of its own, and gives its name to its tests.
    fn is_in_other_crate(&self, definition: &Definition, check: &Check) -> bool {
        let file = &definition.file;
        if syntax::folder_of(file) != TESTS_FOLDER || is_katas(self.built, file) {
            return false;
        }
        let start_of_id = format!("{}::", syntax::module_name(file));
        !check.id.replace('-', "_").starts_with(&start_of_id.replace('-', "_"))
    }

    fn starts(&self, check: &Check) -> Vec<usize> {
        let function =
            |file: &str, name: &str| self.numbers(|it| it.file == file && it.name == name && !it.is_method());
        match &check.action {
            Action::Calls(calls) => function(&calls.function.signature.file, calls.function.name()),
            Action::Program(_) => function(PROGRAM, "main"),
            Action::Compiles | Action::Lint(_) | Action::StudentTests { .. } | Action::OwnTests { .. } => {
                Vec::new()
            }
            Action::Test => {
                let mut starts = Vec::new();
                for test in self.built_tests(check) {
                    if let Some(node) = self.source_of(test) {
                        starts.extend(self.named_in(&Definition {
                            name: String::new(),
                            file: test.file.clone(),
                            node,
                        }));
                    }
                    if test.program.is_some() {
                        starts.extend(function(PROGRAM, "main"));
                    }
                }
                starts
            }
        }
    }

    fn built_tests(&self, check: &Check) -> impl Iterator<Item = &'a BuiltTest> {
        self.built.package.iter().flat_map(|package| &package.tests).filter(|test| test.id == check.id)
    }

    fn tests(&self, check: &Check) -> Vec<SyntaxNode> {
        self.built_tests(check).filter_map(|test| self.source_of(test)).collect()
    }

    /// The test's function, or else the call of the macro that makes it, or else its whole file.
    fn source_of(&self, test: &BuiltTest) -> Option<SyntaxNode> {
        let text = self.built.package.as_ref()?.submission.sources.get(&test.file)?;
        let name = test.id.rsplit("::").next()?.split('#').next()?;
        let is_on_line = |node: &SyntaxNode| syntax::lines_of(text, node).contains(&test.line);
        let mut functions =
            self.index.definitions.iter().filter(|it| it.file == test.file && it.name == name);
        if let Some(function) = functions.find(|it| is_on_line(&it.node)) {
            return Some(function.node.clone());
        }
        let root = syntax::parse(text);
        let mut makers = syntax::outermost(&root, &[SyntaxKind::FN, SyntaxKind::MACRO_CALL]);
        Some(makers.find(is_on_line).unwrap_or(root))
    }

    /// A method leads to its type, and a type to the methods of its traits: `+`, `{}` and `for` call those by no name.
    fn named_in(&self, from: &Definition) -> Vec<usize> {
        let named = self.index.named_in(from);
        let owner = outline::owner_of(&from.node);
        self.numbers(|to| {
            let is_type = |it: &Definition| matches!(it.node.kind(), SyntaxKind::STRUCT | SyntaxKind::ENUM);
            named.iter().any(|it| std::ptr::eq(*it, to))
                || (owner.as_ref() == Some(&to.name) && is_type(to))
                || (is_type(from)
                    && outline::implements_trait(&to.node)
                    && outline::owner_of(&to.node).as_ref() == Some(&from.name))
        })
    }

    fn numbers(&self, is_wanted: impl Fn(&Definition) -> bool) -> Vec<usize> {
        (0..self.index.definitions.len())
            .filter(|number| is_wanted(&self.index.definitions[*number]))
            .collect()
    }
}
