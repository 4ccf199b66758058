//! Writes some items of a solution as Rust source that a student can read.

use super::solution::Solution;
use crate::syntax::{self, Definition, mentions_name, span};
use crate::text::joined;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};

/// The items, which are in the order of their files, with the `use` lines that they need and `known` lacks.
pub(super) fn text(items: &[&Definition], solution: &Solution, known: &Solution) -> String {
    let mut pieces = Vec::new();
    for of_file in items.chunk_by(|a, b| a.file == b.file) {
        let file = &of_file[0].file;
        let source = &solution.sources[file];
        let mut own = new_imports(of_file, solution, known);
        for neighbours in of_file.chunk_by(|a, b| a.node.parent() == b.node.parent()) {
            own.extend(neighbours_text(neighbours, source));
        }
        pieces.push(format!("// {file}\n{}", own.join("\n\n")));
    }
    pieces.join("\n\n")
}

/// The text of items that have one parent. Methods are put inside their `impl`.
fn neighbours_text(items: &[&Definition], source: &str) -> Vec<String> {
    let items: Vec<_> = items.iter().filter(|item| item.node.kind() != SyntaxKind::USE_TREE).collect();
    let texts: Vec<String> = items.iter().map(|item| unindented(&item.node, source)).collect();
    let Some(block) = items.first().and_then(|item| item.node.ancestors().skip(1).find_map(ast::Impl::cast))
    else {
        return texts;
    };
    let pieces = block.syntax().children_with_tokens();
    let header = joined(pieces.filter(|piece| piece.kind() != SyntaxKind::ASSOC_ITEM_LIST), "");
    vec![format!("{header}{{\n{}\n}}", textwrap::indent(&texts.join("\n\n"), "    "))]
}

/// The node's text, moved to the left edge.
fn unindented(node: &SyntaxNode, source: &str) -> String {
    let before = &source[..span(node.text_range()).start];
    let line_so_far = before.rsplit('\n').next().unwrap_or_default();
    let indent = line_so_far.len() - line_so_far.trim_start().len();
    textwrap::dedent(&format!("{}{node}", &line_so_far[..indent]))
}

/// The `use` lines that these items of one file may need, unless `known` has them too.
fn new_imports(items: &[&Definition], solution: &Solution, known: &Solution) -> Vec<String> {
    let file = &items[0].file;
    let old = imports(known, file);
    let mut lines = Vec::new();
    for import in imports(solution, file) {
        let is_new = old.iter().all(|old| syntax::words(old) != syntax::words(&import));
        let names = imported_names(&import);
        let uses_it = |item: &Definition| names.iter().any(|name| mentions_name(&item.node, name));
        // A trait is imported for its methods, and then no code names it.
        let may_be_a_trait = !solution.items().iter().any(uses_it);
        if is_new && (may_be_a_trait || items.iter().any(|item| uses_it(item))) {
            lines.push(import.to_string());
        }
    }
    lines
}

fn imports(solution: &Solution, file: &str) -> Vec<SyntaxNode> {
    let Some(text) = solution.sources.get(file) else { return Vec::new() };
    syntax::parse(text).children().filter(|item| item.kind() == SyntaxKind::USE).collect()
}

/// The `b` and the `d` of `use a::{b, c::d};`.
fn imported_names(import: &SyntaxNode) -> Vec<String> {
    let trees = import.descendants().filter_map(ast::UseTree::cast);
    let ends = trees.filter(|tree| tree.use_tree_list().is_none());
    ends.filter_map(|tree| syntax::words(tree.syntax()).pop()).collect()
}
