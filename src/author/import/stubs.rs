//! Makes the skeleton of an exercise that comes solved: each function, closure and macro gets a `todo!()`, and private helpers go.

use crate::course::hidden::cutting::without;
use crate::course::package::rust_files;
use crate::files::Files;
use crate::repair::draft::type_after_panic;
use crate::syntax::outline::{Item, implements_trait};
use crate::syntax::{self, Edits, Outline, Sources, span};
use ra_ap_syntax::ast::{self, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind};
use std::collections::BTreeSet;

/// The `work` files of the package, as stubs.
pub(super) fn skeleton_of(package: &Files, work: &[String]) -> Files {
    let mut sources = rust_files(package);
    for (file, text) in sources.iter_mut().filter(|(file, _)| work.contains(file)) {
        *text = with_stubs(file, text);
    }
    // A helper that goes may have been all that used another.
    loop {
        let outline = Outline::of(&sources);
        let unused: Vec<&Item> =
            outline.items.iter().filter(|it| work.contains(&it.file) && is_private(it)).collect();
        let used = names_in_use(&sources);
        let unused: Vec<&Item> =
            unused.into_iter().filter(|it| !used.contains(syntax::last_name(&it.name))).collect();
        if unused.is_empty() {
            break;
        }
        for (file, text) in &mut sources {
            *text = without(text, unused.iter().filter(|it| it.file == *file).map(|it| &it.node));
        }
    }
    sources
        .into_iter()
        .filter(|(file, _)| work.contains(file))
        .map(|(file, text)| (file, text.into_bytes()))
        .collect()
}

fn with_stubs(file: &str, text: &str) -> String {
    let mut edits = Edits::default();
    let outline = Outline::of(&Sources::from([(file.to_owned(), text.to_owned())]));
    let macros = outline.items.iter().filter_map(|item| ast::MacroRules::cast(item.node.clone()));
    for rules in macros.filter_map(|it| it.token_tree()) {
        edits.replace(
            span(rules.syntax().text_range()),
            "{\n    ($($input:tt)*) => {\n        todo!()\n    };\n}",
        );
    }
    let values =
        outline.items.iter().filter(|it| matches!(it.node.kind(), SyntaxKind::CONST | SyntaxKind::STATIC));
    for closure in values.flat_map(|item| item.node.descendants()).filter_map(ast::ClosureExpr::cast) {
        let is_outermost =
            closure.syntax().ancestors().skip(1).all(|it| it.kind() != SyntaxKind::CLOSURE_EXPR);
        if is_outermost && let Some(body) = closure.body() {
            edits.replace(span(body.syntax().text_range()), "{ todo!() }");
        }
    }
    for (item, function) in outline.functions() {
        let Some(body) = function.body() else { continue };
        let line = text[..syntax::start_of(&item.node)].rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        // A panic while a value is dropped would end the program, and hide the first one.
        let is_drop = implements_trait(&item.node) && item.name.ends_with("::drop");
        let code = if is_drop {
            "// Your code goes here.".to_owned()
        } else {
            format!("todo!(){}", type_after_panic(&function))
        };
        edits.replace(span(body.syntax().text_range()), &format!("{{\n{indent}    {code}\n{indent}}}"));
    }
    edits.apply_and_move_lines(text)
}

fn is_private(item: &Item) -> bool {
    let is_code = matches!(
        item.node.kind(),
        SyntaxKind::FN | SyntaxKind::CONST | SyntaxKind::STATIC | SyntaxKind::MACRO_RULES
    );
    let is_public = ast::AnyHasVisibility::cast(item.node.clone())
        .is_some_and(|it| it.visibility().is_some())
        || syntax::attributes(&item.node).any(|(_, text)| text.starts_with("#[macro_export"));
    let is_of_trait =
        implements_trait(&item.node) || item.node.ancestors().any(|it| it.kind() == SyntaxKind::TRAIT);
    is_code && !is_public && !is_of_trait && item.name != "main"
}

/// Each name that the code has anywhere but where it is declared.
fn names_in_use(sources: &Sources) -> BTreeSet<String> {
    let tokens = sources.values().flat_map(|text| syntax::tokens(&syntax::parse(text)));
    let uses = tokens.filter(|token| token.parent().is_none_or(|parent| parent.kind() != SyntaxKind::NAME));
    uses.map(|token| token.text().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_closure_in_a_static_is_code_too() {
        let solved = "pub const MOST: u8 = 9;\npub static TWICE: fn(u8) -> u8 = |n| [n].map(|n| n * 2)[0];\n";
        let stubs = "pub const MOST: u8 = 9;\npub static TWICE: fn(u8) -> u8 = |n| { todo!() };\n";
        assert_eq!(super::with_stubs("src/lib.rs", solved), stubs);
    }
}
