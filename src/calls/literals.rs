//! The values that a kata's own code names. Made-up arguments start from them.

use crate::course::Kata;
use crate::course::package::{SOURCE_FOLDER, TESTS_FOLDER, rust_files};
use crate::syntax::{self, literal};
use crate::wire::Value;
use ra_ap_syntax::{SyntaxKind, SyntaxNode};
use std::collections::BTreeSet;

/// The file of a package's skeleton that has the differences which were adopted.
pub(crate) const ADOPTED_TESTS: &str = "tests/adopted_differences.rs";
const LONGEST_LITERAL: usize = 600;

/// Whose code the calls may draw on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Knowledge {
    /// What a student has too: the skeleton and the public tests.
    Public,
    /// The hidden tests and the reference as well.
    All,
}

/// Each test, helper and call of a macro in a package's tests, with the words in it.
pub(super) struct Tests(Vec<(SyntaxNode, BTreeSet<String>)>);

#[derive(Clone, Default)]
pub(super) struct Literals {
    pub numbers: Vec<i128>,
    pub floats: Vec<f64>,
    pub chars: Vec<char>,
    pub texts: Vec<String>,
    pub lists: Vec<Value>,
}

impl Tests {
    /// Adopted tests are left out, so that adopting one difference changes no other.
    pub fn of(kata: &Kata, knowledge: Knowledge) -> Tests {
        let files = match knowledge {
            Knowledge::Public => rust_files(&kata.split.public_files),
            Knowledge::All => rust_files(&kata.skeleton_files()),
        };
        let mut all = Vec::new();
        for (file, text) in files.iter().filter(|(file, _)| *file != ADOPTED_TESTS) {
            let kinds = &[
                SyntaxKind::FN,
                SyntaxKind::CONST,
                SyntaxKind::STATIC,
                SyntaxKind::MACRO_CALL,
                SyntaxKind::MACRO_RULES,
            ];
            for item in syntax::outermost(&syntax::parse(text), kinds) {
                if (file.starts_with(TESTS_FOLDER) && !kata.is_student_file(file))
                    || (file.starts_with(SOURCE_FOLDER) && syntax::in_test_code(&item))
                {
                    all.push((item.clone(), syntax::words(&item).into_iter().collect()));
                }
            }
        }
        Tests(all)
    }

    pub fn name(&self, word: &str) -> bool {
        self.0.iter().any(|(_, words)| words.contains(word))
    }

    /// Whether code that names this function sorts something, so that the order of its answer may be free.
    pub fn sort_after(&self, function: &str) -> bool {
        let sorts =
            |words: &BTreeSet<String>| words.iter().any(|word| word == "sort" || word.starts_with("sort_"));
        self.0.iter().any(|(_, words)| words.contains(function) && sorts(words))
    }

    /// Whether a test looks at the words of an error that this function returns.
    pub fn read_errors_of(&self, function: &str) -> bool {
        let signs = ["Err(\"", "Err(String", "unwrap_err()", ".err()"];
        let reads = |code: &SyntaxNode| signs.iter().any(|sign| syntax::words(code).concat().contains(sign));
        self.0.iter().any(|(code, words)| words.contains(function) && reads(code))
    }

    /// Those of the tests that name this. If they have none, a helper stands in between, and all tests count.
    pub fn literals_for(&self, name: &str) -> Literals {
        let mut literals = Literals::default();
        self.0.iter().filter(|(_, words)| words.contains(name)).for_each(|(code, _)| literals.add_code(code));
        if literals.numbers.len() + literals.texts.len() < 2 {
            self.0.iter().for_each(|(code, _)| literals.add_code(code));
        }
        literals
    }
}

fn add_once<T: PartialEq>(known: &mut Vec<T>, new: T) {
    if !known.contains(&new) {
        known.push(new);
    }
}

impl Literals {
    /// Inside a macro's call there are only tokens, so it goes by their text.
    pub fn add_code(&mut self, code: &SyntaxNode) {
        for token in syntax::tokens(code)
            .filter(|token| token.parent_ancestors().all(|it| it.kind() != SyntaxKind::ATTR))
        {
            let text = match token.kind() {
                SyntaxKind::L_BRACK => token.parent().map(|list| list.to_string()),
                SyntaxKind::BYTE => token.text().strip_prefix('b').map(str::to_owned),
                kind if kind.is_literal() => Some(token.text().to_owned()),
                _ => None,
            };
            if let Some(value) =
                text.filter(|text| text.len() <= LONGEST_LITERAL).and_then(|it| literal::parse(&it))
            {
                self.add(&value);
            }
        }
    }

    pub fn add(&mut self, value: &Value) {
        match value {
            Value::Bool(_) | Value::Option(None) => {}
            Value::Int(number) => add_once(&mut self.numbers, *number),
            Value::Float(number) => add_once(&mut self.floats, *number),
            Value::Char(c) => add_once(&mut self.chars, *c),
            Value::Text(text) => add_once(&mut self.texts, text.clone()),
            Value::Option(Some(inner)) => self.add(inner),
            Value::Named(named) => named.fields.iter().for_each(|(_, field)| self.add(field)),
            Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => {
                items.iter().for_each(|item| self.add(item));
                if matches!(value, Value::List(_)) {
                    add_once(&mut self.lists, value.clone());
                }
            }
        }
    }
}
