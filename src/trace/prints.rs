//! Finds the printing macros, and replaces them by ones that make notes.

use crate::syntax::{self, Edits, span};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

/// What a print is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PrintKind {
    /// It goes to the standard output, where a check can see it.
    Output,
    /// No check sees it.
    Debugging,
}

/// A call of a printing macro.
struct Print {
    /// Where its path starts.
    start: usize,
    /// The bracket before its arguments.
    bracket: SyntaxToken,
    /// The macro of `runtime/tracer.rs` that takes its place.
    replacement: &'static str,
    kind: PrintKind,
}

/// It reads tokens, so that it finds a `dbg!` inside another macro too.
fn prints(node: &SyntaxNode) -> Vec<Print> {
    let tokens: Vec<SyntaxToken> = syntax::tokens(node).collect();
    let mut prints = Vec::new();
    for (index, window) in tokens.windows(3).enumerate() {
        let [name, bang, bracket] = window else { continue };
        if bang.text() != "!" || !matches!(bracket.text(), "(" | "[" | "{") {
            continue;
        }
        let (replacement, kind) = match name.text() {
            "print" => ("__trace_print", PrintKind::Output),
            "println" => ("__trace_println", PrintKind::Output),
            "eprint" => ("__trace_print", PrintKind::Debugging),
            "eprintln" => ("__trace_println", PrintKind::Debugging),
            "dbg" => ("__trace_dbg", PrintKind::Debugging),
            _ => continue,
        };
        let start = span(path_start(&tokens[..index]).unwrap_or(name).text_range()).start;
        prints.push(Print { start, bracket: bracket.clone(), replacement, kind });
    }
    prints
}

/// The first token of a `std::` or `::std::` that these tokens end with.
fn path_start(before: &[SyntaxToken]) -> Option<&SyntaxToken> {
    let mut path = String::new();
    let mut start = None;
    for token in before.iter().rev().take(5) {
        path.insert_str(0, token.text());
        if path == "std::" || path == "::std::" {
            start = Some(token);
        }
    }
    start
}

/// The kind of each print in the code.
pub(crate) fn print_kinds(node: &SyntaxNode) -> Vec<PrintKind> {
    prints(node).iter().map(|print| print.kind).collect()
}

/// The text with notes in place of prints. In the `silenced` functions, every print is for debugging.
pub(super) fn redirected(text: &str, silenced: &[String]) -> String {
    let mut edits = Edits::default();
    for print in prints(&syntax::parse(text)) {
        let around = || print.bracket.parent_ancestors();
        let is_silenced = around()
            .filter(|node| node.kind() == SyntaxKind::FN)
            .any(|function| silenced.contains(&super::variables::function_name(&function)));
        let kind = if is_silenced || print.kind == PrintKind::Debugging { "debugging" } else { "output" };
        let root =
            if around().any(|node| node.kind() == SyntaxKind::MACRO_RULES) { "$crate" } else { "crate" };
        let opening = format!(" {root}::{}!{}{kind} ", print.replacement, print.bracket.text());
        edits.replace(print.start..span(print.bracket.text_range()).end, &opening);
    }
    edits.apply(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_are_found_by_a_path_and_inside_other_macros_but_not_in_text() {
        let text = r#"fn a() { ::std::println!("dbg!({})", dbg!(1)); } fn b() { print!("x"); }"#;
        assert_eq!(
            redirected(text, &["b".to_owned()]),
            r#"fn a() {  crate::__trace_println!(output "dbg!({})",  crate::__trace_dbg!(debugging 1)); } "#
                .to_owned()
                + r#"fn b() {  crate::__trace_print!(debugging "x"); }"#
        );
    }
}
