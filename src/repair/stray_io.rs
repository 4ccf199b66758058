//! Takes printing and input out of the functions that should have none.

use super::draft::Repair;
use crate::course::{Kata, Part};
use crate::read::Submission;
use crate::syntax::{self, Edits, Sources, span};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};

const PRINTING_MACROS: [&str; 4] = ["print", "println", "eprint", "eprintln"];

/// What becomes of the printing macros. They are kept only for a build that shows a student what they print.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Prints {
    Removed,
    Kept,
}

/// What a statement does with the console.
enum ConsoleUse {
    Prints,
    Reads,
    /// Gets a handle or flushes it, which comes free with the line that it serves.
    Prepares,
}

/// A place that costs a point.
struct Stray {
    node: SyntaxNode,
    /// What is there, as in "a line that prints".
    what: String,
}

/// The work on one function.
struct Removal<'a> {
    edits: &'a mut Edits,
    found: Vec<Stray>,
    statements: Vec<SyntaxNode>,
}

/// The file's functions whose printing and input are removed: those with a `silent` check, if the kata has repairs.
pub(crate) fn silenced(kata: &Kata, file: &str) -> Vec<String> {
    if kata.repairs.is_none() {
        return Vec::new();
    }
    let is_silent = |part: &&Part| part.file.as_str() == file && part.calls().any(|(_, calls)| calls.silent);
    kata.parts.iter().filter(is_silent).map(|part| part.id.clone()).collect()
}

pub(super) fn remove(
    kata: &Kata,
    submission: &Submission,
    sources: &mut Sources,
    prints: Prints,
) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for (file, text) in sources {
        let root = syntax::parse(text);
        let mut edits = Edits::default();
        for name in silenced(kata, file) {
            let Some(function) = syntax::function(&root, &name) else { continue };
            for Stray { node, what } in silence(&function, &mut edits, prints) {
                let width = node.to_string().lines().next().unwrap_or_default().chars().count();
                repairs.push(Repair {
                    file: file.clone(),
                    function: Some(name.clone()),
                    place: submission.place_at(file, text, syntax::start_of(&node), width),
                    message: format!("{what} in `{name}`: remove this before you hand in"),
                });
            }
        }
        *text = edits.apply(text);
    }
    repairs
}

fn silence(function: &ast::Fn, edits: &mut Edits, prints: Prints) -> Vec<Stray> {
    let is_statement =
        |node: &SyntaxNode| matches!(node.kind(), SyntaxKind::EXPR_STMT | SyntaxKind::LET_STMT);
    let statements: Vec<SyntaxNode> = function.syntax().descendants().filter(is_statement).collect();
    let mut removal = Removal { edits, found: Vec::new(), statements: Vec::new() };
    removal.take_console_statements(&statements);
    if prints == Prints::Removed {
        for call in function.syntax().descendants().filter_map(ast::MacroCall::cast) {
            removal.take_macro(&call);
        }
    }
    for statement in &statements {
        removal.take_unused_buffer(statement, function);
    }
    for statement in &removal.statements {
        removal.edits.replace(span(statement.text_range()), "");
    }
    removal.found.retain(|stray| !syntax::in_test_code(&stray.node));
    removal.found
}

impl Removal<'_> {
    fn note(&mut self, node: &SyntaxNode, what: &str) {
        self.found.push(Stray { node: node.clone(), what: what.to_owned() });
    }

    fn take_console_statements(&mut self, statements: &[SyntaxNode]) {
        let mut handles = Vec::new();
        for statement in statements {
            match console_use(statement, &handles) {
                None => continue,
                Some(ConsoleUse::Prints) => self.note(statement, "a line that prints"),
                Some(ConsoleUse::Reads) => self.note(statement, "a line that reads input"),
                Some(ConsoleUse::Prepares) => handles.extend(declared_name(statement)),
            }
            self.statements.push(statement.clone());
        }
    }

    /// A print goes, and `dbg!(x)` becomes `(x)`.
    fn take_macro(&mut self, call: &ast::MacroCall) {
        let Some(name) = call.path().and_then(|path| path.segment()).map(|last| last.to_string()) else {
            return;
        };
        let Some(arguments) = call.token_tree() else { return };
        let whole = span(call.syntax().text_range());
        if name == "dbg" {
            let inside = span(arguments.syntax().text_range());
            self.edits.replace(whole.start..inside.start + 1, "(");
            self.edits.replace(inside.end - 1..inside.end, ")");
        } else if PRINTING_MACROS.contains(&name.as_str()) {
            match call.syntax().ancestors().nth(2) {
                Some(outer) if outer.kind() == SyntaxKind::EXPR_STMT => self.statements.push(outer),
                Some(outer) if outer.kind() == SyntaxKind::STMT_LIST => self.edits.replace(whole, ""),
                _ => self.edits.replace(whole, "()"),
            }
        } else {
            return;
        }
        self.note(call.syntax(), &format!("`{name}!`"));
    }

    /// The `String::new()` that only a removed line read into goes with that line.
    fn take_unused_buffer(&mut self, statement: &SyntaxNode, function: &ast::Fn) {
        if !syntax::words(statement).concat().ends_with("=String::new();") {
            return;
        }
        let Some(buffer) = declared_name(statement) else { return };
        let mentions = |node: &SyntaxNode| syntax::words(node).iter().filter(|word| **word == buffer).count();
        let in_removed: usize = self.statements.iter().map(mentions).sum();
        if in_removed > 0 && mentions(function.syntax()) == in_removed + 1 {
            self.edits.replace(span(statement.text_range()), "");
        }
    }
}

/// `handles` are the variables that hold a standard stream.
fn console_use(statement: &SyntaxNode, handles: &[String]) -> Option<ConsoleUse> {
    let words = syntax::words(statement);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let opens_stream = words
        .windows(2)
        .any(|pair| matches!(pair[0].as_str(), "stdin" | "stdout" | "stderr") && pair[1] == "(");
    let uses_handle = words.iter().any(|word| handles.contains(word));
    if has(&["{"]) || !(opens_stream || uses_handle) {
        None
    } else if has(&["read_line", "lines", "read", "read_to_string", "bytes"]) {
        Some(ConsoleUse::Reads)
    } else if has(&["write", "writeln", "write_all"]) {
        Some(ConsoleUse::Prints)
    } else {
        Some(ConsoleUse::Prepares)
    }
}

fn declared_name(statement: &SyntaxNode) -> Option<String> {
    syntax::name_of(ast::LetStmt::cast(statement.clone())?.pat()?.syntax())
}
