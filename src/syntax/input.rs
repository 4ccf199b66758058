//! Whether what a function does can depend on its input.

use super::definitions::split_into_words;
use super::tree::{name_of, tokens, words};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T, ast};

/// With one of these, code gets input that is no argument.
const READS_THE_WORLD: [&str; 9] =
    ["stdin", "env", "fs", "File", "now", "rand", "unsafe", "include", "await"];
const PRINT_MACROS: [&str; 5] = ["print", "println", "eprint", "eprintln", "dbg"];

/// Whether the function does the same in every call. Where that is not sure, it does not.
pub(crate) fn ignores_input(function: &ast::Fn) -> bool {
    let parameters = function.param_list().map(|list| variables_in(list.syntax())).unwrap_or_default();
    let Some(code) = code_with_effect(function) else { return false };
    let is_input = |token: &SyntaxToken| {
        token.kind() == T![self]
            || READS_THE_WORLD.contains(&token.text())
            || names_one_of(token, &parameters)
    };
    !code.iter().any(is_input) && !code.array_windows().any(may_fetch_input)
}

/// Whether a method ignores all its arguments but `self`.
pub(crate) fn ignores_arguments(function: &ast::Fn) -> bool {
    let parameters = function.param_list().map(|list| variables_in(list.syntax())).unwrap_or_default();
    code_with_effect(function).is_some_and(|code| !code.iter().any(|token| names_one_of(token, &parameters)))
}

fn variables_in(node: &SyntaxNode) -> Vec<String> {
    let patterns = node.descendants().filter(|inner| inner.kind() == SyntaxKind::IDENT_PAT);
    patterns.filter_map(|pattern| name_of(&pattern)).collect()
}

fn names_one_of(token: &SyntaxToken, names: &[String]) -> bool {
    if token.kind() != SyntaxKind::STRING {
        return names.iter().any(|name| name == token.text());
    }
    let placeholders = token.text().split('{').skip(1).filter_map(|rest| rest.split('}').next());
    placeholders.flat_map(split_into_words).any(|word| names.iter().any(|name| name == word))
}

/// A call of a free function, or of a method of a `static`.
fn may_fetch_input([before, name, next]: &[SyntaxToken; 3]) -> bool {
    if name.kind() != T![ident] {
        return false;
    }
    let owner = before.prev_token().filter(|_| before.kind() == T![::]);
    let is_of_type = owner.is_some_and(|it| it.text().starts_with(char::is_uppercase) || it.kind() == T![>]);
    let is_free = before.kind() != T![.] && !is_of_type && name.text().starts_with(char::is_lowercase);
    let is_static = name.text().len() > 1 && !name.text().contains(char::is_lowercase);
    (is_free && next.kind() == T!['(']) || (is_static && next.kind() == T![.])
}

/// The body's tokens, without the statements that only quiet a warning or show a value.
fn code_with_effect(function: &ast::Fn) -> Option<Vec<SyntaxToken>> {
    let list = function.body()?.stmt_list()?;
    let has_answer = function.ret_type().is_some();
    let mut code = Vec::from_iter(list.l_curly_token());
    for statement in list.syntax().children() {
        let is_last = statement.next_sibling().is_none();
        if is_last || !has_answer || !is_idle(&statement) {
            code.extend(tokens(&statement));
        }
    }
    Some(code)
}

fn is_idle(statement: &SyntaxNode) -> bool {
    let words = words(statement);
    let has_call = words.iter().any(|word| [".", "mut", "?"].contains(&word.as_str()));
    match &Vec::from_iter(words.iter().map(String::as_str))[..] {
        [name, "!", ..] => PRINT_MACROS.contains(name) && !has_call,
        ["let", "_", "=", _, ";"] | ["_", "=", _, ";"] | ["drop", "(", _, ")", ";"] => true,
        ["let", "_", "=", "(", ..] => !has_call,
        [_, ";"] => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_is_told_from_work() {
        for (code, is_constant) in [
            ("fn f(n: u32) -> bool { false }", true),
            ("fn f(n: u32) -> bool { let _ = n; println!(\"{n}\"); false }", true),
            ("fn f(&self) -> Option<Vec<u8>> { Some(Vec::new()) }", true),
            ("fn f(n: u32) -> String { \"n\".to_string() }", true),
            ("fn f(n: u32) -> String { format!(\"{n:>3}\") }", false),
            ("fn f(n: u32) { println!(\"{n}\"); }", false),
            ("fn f(&mut self) -> bool { let _ = self.0.pop(); true }", false),
            ("fn f() -> u32 { ask() }", false),
            ("fn f() -> u32 { COUNT.fetch_add(1, Relaxed) }", false),
        ] {
            let function = crate::syntax::function(&crate::syntax::parse(code), "f").unwrap();
            assert_eq!(ignores_input(&function), is_constant, "{code}");
        }
    }
}
