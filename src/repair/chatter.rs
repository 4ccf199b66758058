//! Takes printing and input out of the functions that should have none.

use super::Repair;
use crate::course::Kata;
use crate::read::Submission;
use crate::syntax::{self, Edits, Sources, span};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};

/// What a statement does with the console.
#[derive(PartialEq)]
enum Use {
    Prints,
    Reads,
    /// Gets a handle or flushes it, which comes free with the line that it serves.
    Prepares,
}

fn console_use(statement: &SyntaxNode, handles: &[String]) -> Option<Use> {
    let words = syntax::words(statement);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let opens = words
        .windows(2)
        .any(|pair| matches!(pair[0].as_str(), "stdin" | "stdout" | "stderr") && pair[1] == "(");
    if has(&["{"]) || !(opens || words.iter().any(|word| handles.contains(word))) {
        return None;
    }
    Some(match () {
        () if has(&["read_line", "lines", "read", "read_to_string", "bytes"]) => Use::Reads,
        () if has(&["write", "writeln", "write_all"]) => Use::Prints,
        () => Use::Prepares,
    })
}

fn declared(statement: &SyntaxNode) -> Option<String> {
    syntax::name_of(ast::LetStmt::cast(statement.clone())?.pat()?.syntax())
}

/// Returns each place that costs a point, with what was there.
fn silence(function: &ast::Fn, edits: &mut Edits) -> Vec<(SyntaxNode, String)> {
    let (mut found, mut removed, mut handles) = (Vec::new(), Vec::<SyntaxNode>::new(), Vec::new());
    let statements: Vec<SyntaxNode> = function
        .syntax()
        .descendants()
        .filter(|node| matches!(node.kind(), SyntaxKind::EXPR_STMT | SyntaxKind::LET_STMT))
        .collect();
    for statement in &statements {
        let Some(does) = console_use(statement, &handles) else { continue };
        match does {
            Use::Prints => found.push((statement.clone(), "a line that prints".to_owned())),
            Use::Reads => found.push((statement.clone(), "a line that reads input".to_owned())),
            Use::Prepares => handles.extend(declared(statement)),
        }
        removed.push(statement.clone());
    }
    for call in function.syntax().descendants().filter_map(ast::MacroCall::cast) {
        let name =
            call.path().and_then(|path| path.segment()).map(|last| last.to_string()).unwrap_or_default();
        let (node, Some(arguments)) = (call.syntax(), call.token_tree()) else { continue };
        let statement = node
            .parent()
            .and_then(|expression| expression.parent())
            .filter(|outer| outer.kind() == SyntaxKind::EXPR_STMT);
        match (name.as_str(), statement) {
            ("print" | "println" | "eprint" | "eprintln", Some(statement)) => removed.push(statement),
            ("print" | "println" | "eprint" | "eprintln", None) => {
                let is_tail = node
                    .parent()
                    .and_then(|expression| expression.parent())
                    .is_some_and(|outer| outer.kind() == SyntaxKind::STMT_LIST);
                edits.replace(span(node.text_range()), if is_tail { "" } else { "()" });
            }
            ("dbg", _) => {
                let inside = span(arguments.syntax().text_range());
                edits.replace(span(node.text_range()).start..inside.start + 1, "(");
                edits.replace(inside.end - 1..inside.end, ")");
            }
            _ => continue,
        }
        found.push((node.clone(), format!("`{name}!`")));
    }
    // The buffer of a line that is gone goes with it.
    for buffer in
        statements.iter().filter(|statement| syntax::words(statement).concat().ends_with("=String::new();"))
    {
        let mentions = |node: &SyntaxNode| {
            syntax::words(node).iter().filter(|word| Some(*word) == declared(buffer).as_ref()).count()
        };
        let in_removed: usize = removed.iter().map(mentions).sum();
        if in_removed > 0 && mentions(function.syntax()) == in_removed + 1 {
            edits.replace(span(buffer.text_range()), "");
        }
    }
    removed.iter().for_each(|statement| edits.replace(span(statement.text_range()), ""));
    found
}

/// A function should be quiet if one of its checks is `silent`.
pub fn remove(kata: &Kata, submission: &Submission, sources: &mut Sources) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for (file, text) in sources {
        let (root, mut edits) = (syntax::parse(text), Edits::default());
        let quiet = kata
            .parts
            .iter()
            .filter(|part| kata.file_of(part) == file && part.checks.iter().any(|check| check.silent));
        for (part, function) in quiet.filter_map(|part| Some((part, syntax::function(&root, &part.id)?))) {
            for (node, what) in
                silence(&function, &mut edits).into_iter().filter(|(node, _)| !syntax::in_test_code(node))
            {
                let width = node.to_string().lines().next().unwrap_or_default().chars().count();
                repairs.push(Repair {
                    file: file.clone(),
                    function: Some(part.id.clone()),
                    place: submission.place_at(file, text, syntax::start_of(&node), width),
                    message: format!(
                        "{what} does not belong in `{}`, so it was taken out for grading",
                        part.id
                    ),
                });
            }
        }
        *text = edits.apply(text);
    }
    repairs
}
