//! The small edits of a function: what a teacher would call one small error, undone.

use super::kinds::{
    self, Kind, fits_its_operands, has_open_type, is_answer, is_stored, returns, takes_a_number,
};
use super::{mutations, names};
use crate::syntax::body::Body;
use crate::syntax::{self, span};
use ra_ap_syntax::ast::{self, BinaryOp, Expr, HasArgList};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};
use std::collections::BTreeMap;
use std::ops::Range;

/// Macros that can be read as a call or an array, once their name is out of the way.
const PLAIN_MACROS: [&str; 6] = ["print", "println", "format", "write", "writeln", "vec"];
/// Methods whose receiver and argument are of one type, and are easily taken for each other.
const ORDERED_METHODS: [&str; 8] = [
    "cmp",
    "partial_cmp",
    "total_cmp",
    "checked_sub",
    "saturating_sub",
    "checked_div",
    "starts_with",
    "ends_with",
];
const MOST_LETTERS: usize = 8;
/// Operators that can stand in each other's place.
const OPERATORS: [&[&str]; 7] = [
    &["<", "<=", ">", ">=", "==", "!="],
    &["+", "-", "*", "/", "%"],
    &["=", "+=", "-=", "*=", "/="],
    &["&&", "||"],
    &["&", "|", "^"],
    &["<<", ">>"],
    &["..", "..="],
];

/// One small edit.
#[derive(Clone)]
pub(crate) struct SmallEdit {
    pub sort: Sort,
    /// In the file.
    pub range: Range<usize>,
    pub replacement: String,
}

/// The sorts of edit, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sort {
    /// A bound, a number, a `bool`, or an operator for its usual opposite.
    Token,
    Swap,
    Name,
    /// `+ 1`, `- 1` or `!`.
    Addition,
    OtherOperator,
}

impl SmallEdit {
    pub fn overlaps(&self, other: &SmallEdit) -> bool {
        self.range.start < other.range.end && other.range.start < self.range.end
    }
}

/// The body's text with these edits, none of which overlaps another.
pub(crate) fn applied(edits: &[&SmallEdit], body: &Body) -> String {
    let mut last_first = edits.to_vec();
    last_first.sort_by_key(|edit| std::cmp::Reverse(edit.range.start));
    let mut text = body.text.clone();
    for edit in last_first {
        text.replace_range(edit.range.start - body.offset..edit.range.end - body.offset, &edit.replacement);
    }
    text
}

/// Every small edit of a body in the file that has this text. `given` is code whose constants and functions it may use.
pub(crate) fn small_edits(file: &str, given: &str, body: &Body) -> Vec<SmallEdit> {
    let root = syntax::parse(&format!("{}\n\n{given}", with_macros_opened(file)));
    let is_body =
        |node: &SyntaxNode| node.kind() == SyntaxKind::BLOCK_EXPR && span(node.text_range()) == body.range();
    let Some(block) = root.descendants().find(is_body) else { return Vec::new() };
    let mut found = Finder { file, function: block.parent().unwrap_or(block.clone()), edits: Vec::new() };
    let is_opaque = |node: SyntaxNode| matches!(node.kind(), SyntaxKind::TOKEN_TREE | SyntaxKind::ATTR);
    for token in syntax::tokens(&block).filter(|token| !token.parent_ancestors().any(is_opaque)) {
        found.change_token(&token);
    }
    for node in block.descendants() {
        found.swap(&node);
        found.swap_with_receiver(&node);
        if let Some(expression) = Expr::cast(node) {
            found.drop_one(&expression);
            found.add_one(&expression);
            found.negate(&expression);
        }
    }
    found.repeat(|offset| syntax::line_of(file, offset));
    found.repeat(|_| 0);
    found.edits
}

/// The same text and offsets, with `println!(..)` as a call and `vec![..]` as an array, so that their insides are parsed.
fn with_macros_opened(file: &str) -> String {
    let mut text = file.to_owned();
    let tokens: Vec<SyntaxToken> = syntax::tokens(&syntax::parse(file)).collect();
    for [name, bang, bracket] in tokens.array_windows() {
        if bang.kind() != T![!] || !PLAIN_MACROS.contains(&name.text()) {
            continue;
        }
        let bang = span(bang.text_range());
        match bracket.kind() {
            T!['('] => syntax::blank(&mut text, bang),
            T!['['] => syntax::blank(&mut text, span(name.text_range()).start..bang.end),
            _ => {}
        }
    }
    text
}

struct Finder<'a> {
    file: &'a str,
    function: SyntaxNode,
    edits: Vec<SmallEdit>,
}

impl Finder<'_> {
    fn add(&mut self, sort: Sort, range: Range<usize>, replacement: String) {
        let is_known = self.edits.iter().any(|edit| edit.range == range && edit.replacement == replacement);
        if !is_known && self.file[range.clone()] != replacement {
            self.edits.push(SmallEdit { sort, range, replacement });
        }
    }

    /// The node as it was written, macros and all.
    fn written(&self, node: &SyntaxNode) -> String {
        self.file[span(node.text_range())].to_owned()
    }

    fn change_token(&mut self, token: &SyntaxToken) {
        let range = span(token.text_range());
        let parent = token.parent().map(|parent| parent.kind());
        if token.kind() == SyntaxKind::STRING {
            return self.change_placeholders(token);
        }
        if parent == Some(SyntaxKind::NAME_REF) {
            for name in names::others(token, &self.function) {
                self.add(Sort::Name, range.clone(), name);
            }
            return;
        }
        let is_open_range = parent == Some(SyntaxKind::RANGE_EXPR)
            && token.parent().and_then(|range| range.last_token()).as_ref() == Some(token);
        if is_open_range {
            return;
        }
        let usual = match token.kind() {
            SyntaxKind::FLOAT_NUMBER => neighbouring_floats(token.text()),
            SyntaxKind::CHAR => self.letters(),
            _ if !fits_its_operands(token) => return,
            _ => mutations::replacements(token),
        };
        for replacement in usual {
            self.add(Sort::Token, range.clone(), replacement);
        }
        if parent == Some(SyntaxKind::BIN_EXPR) {
            for other in OPERATORS.iter().filter(|group| group.contains(&token.text())).copied().flatten() {
                self.add(Sort::OtherOperator, range.clone(), other.to_string());
            }
        }
    }

    /// The characters that the function names, such as `'A'`.
    fn letters(&self) -> Vec<String> {
        let letters = syntax::tokens(&self.function).filter(|token| token.kind() == SyntaxKind::CHAR);
        letters.map(|letter| letter.text().to_owned()).take(MOST_LETTERS).collect()
    }

    /// Makes one edit at each place where it fits, as for both bounds of `a > 15 || b > 15`.
    /// `stretch_of` tells which offsets belong together.
    fn repeat(&mut self, stretch_of: impl Fn(usize) -> usize) {
        let mut alike: BTreeMap<(usize, String, String), Vec<Range<usize>>> = BTreeMap::new();
        for edit in self.edits.iter().filter(|edit| edit.sort == Sort::Token) {
            let key = (
                stretch_of(edit.range.start),
                self.file[edit.range.clone()].to_owned(),
                edit.replacement.clone(),
            );
            alike.entry(key).or_default().push(edit.range.clone());
        }
        for ((_, _, new), mut ranges) in alike {
            ranges.sort_by_key(|range| range.start);
            let [first, .., last] = &ranges[..] else { continue };
            let mut text = self.file[first.start..last.end].to_owned();
            for range in ranges.iter().rev() {
                text.replace_range(range.start - first.start..range.end - first.start, &new);
            }
            self.add(Sort::Token, first.start..last.end, text);
        }
    }

    /// The name in `{wins}`, and the number in `{:.1}`.
    fn change_placeholders(&mut self, string: &SyntaxToken) {
        let Some(place) = string.parent() else { return };
        let text = string.text();
        let start = span(string.text_range()).start;
        for (open, _) in text.match_indices('{') {
            let Some((inside, _)) = text[open + 1..].split_once('}') else { continue };
            let (name, format) = inside.split_once(':').unwrap_or((inside, ""));
            let name_start = start + open + 1;
            for other in names::variables_like(name, &place) {
                self.add(Sort::Name, name_start..name_start + name.len(), other);
            }
            let Some(digit) = format.chars().last().and_then(|last| last.to_digit(10)) else { continue };
            let end = name_start + inside.len();
            for other in [digit.saturating_sub(1), digit + 1] {
                self.add(Sort::Token, end - 1..end, other.to_string());
            }
        }
    }

    /// Two arguments, two fields of a tuple, or the two sides of `-`, `/` or `%`.
    fn swap(&mut self, node: &SyntaxNode) {
        let can_swap = match ast::BinExpr::cast(node.clone()) {
            Some(binary) => binary.op_token().is_some_and(|sign| ["-", "/", "%"].contains(&sign.text())),
            None => matches!(
                node.kind(),
                SyntaxKind::ARG_LIST
                    | SyntaxKind::TUPLE_EXPR
                    | SyntaxKind::TUPLE_PAT
                    | SyntaxKind::TUPLE_STRUCT_PAT
            ),
        };
        if !can_swap {
            return;
        }
        let items: Vec<SyntaxNode> = node.children().filter(|item| item.kind() != SyntaxKind::PATH).collect();
        let kind = |item: &SyntaxNode| {
            Expr::cast(item.clone()).map_or(Kind::Unknown, |it| kinds::of_expression(&it))
        };
        for (position, first) in items.iter().enumerate() {
            // A macro's text must stay first, and an error about that would hide all other errors.
            if first.to_string().starts_with('"') && position < 2 && self.is_in_macro_call(node) {
                continue;
            }
            for second in &items[position + 1..] {
                let is_macro_text = second.to_string().starts_with('"') && self.is_in_macro_call(node);
                if is_macro_text || !kind(first).may_be(kind(second)) {
                    continue;
                }
                let (one, other) = (span(first.text_range()), span(second.text_range()));
                let between = &self.file[one.end..other.start];
                let swapped = format!("{}{between}{}", self.written(second), self.written(first));
                self.add(Sort::Swap, one.start..other.end, swapped);
            }
        }
    }

    /// `b.cmp(&a)` for `a.cmp(&b)`.
    fn swap_with_receiver(&mut self, node: &SyntaxNode) {
        let Some(call) = ast::MethodCallExpr::cast(node.clone()) else { return };
        let is_ordered =
            call.name_ref().is_some_and(|name| ORDERED_METHODS.contains(&name.to_string().as_str()));
        let argument = call.arg_list().and_then(|list| list.args().next()).filter(|_| is_ordered);
        let (Some(receiver), Some(mut argument)) = (call.receiver(), argument) else { return };
        if let Expr::RefExpr(borrow) = &argument {
            argument = borrow.expr().unwrap_or(argument);
        }
        let (one, other) = (span(receiver.syntax().text_range()), span(argument.syntax().text_range()));
        let between = &self.file[one.end..other.start];
        let swapped =
            format!("({}){between}{}", self.written(argument.syntax()), self.written(receiver.syntax()));
        self.add(Sort::Swap, one.start..other.end, swapped);
    }

    fn is_in_macro_call(&self, arguments: &SyntaxNode) -> bool {
        self.file[..span(arguments.text_range()).start].trim_end().ends_with('!')
    }

    /// Drops a `+ 1` or a `- 1`.
    fn drop_one(&mut self, expression: &Expr) {
        let Some(rest) = without_one(expression) else { return };
        self.add(Sort::Token, span(expression.syntax().text_range()), self.written(rest.syntax()));
    }

    /// Adds `+ 1` and `- 1` to a number that is worked out, where that is not the same as another edit.
    fn add_one(&mut self, expression: &Expr) {
        let is_a_number = matches!(
            expression,
            Expr::PathExpr(_)
                | Expr::BinExpr(_)
                | Expr::MethodCallExpr(_)
                | Expr::CallExpr(_)
                | Expr::CastExpr(_)
                | Expr::FieldExpr(_)
                | Expr::IndexExpr(_)
        );
        let may_be_integer = kinds::of_expression(expression).may_be(Kind::INTEGER);
        if !is_a_number
            || !may_be_integer
            || without_one(expression).is_some()
            || !takes_a_number(expression)
            || has_open_type(expression.syntax())
        {
            return;
        }
        let node = expression.syntax();
        for sign in ["+", "-"] {
            self.add(Sort::Addition, span(node.text_range()), format!("(({}) {sign} 1)", self.written(node)));
        }
    }

    /// Adds a `!`. A comparison needs none, since another operator does the same.
    fn negate(&mut self, expression: &Expr) {
        let node = expression.syntax();
        let can_take_one = match expression {
            Expr::BinExpr(binary) => matches!(binary.op_kind(), Some(BinaryOp::LogicOp(_))),
            Expr::PathExpr(_) | Expr::MethodCallExpr(_) | Expr::CallExpr(_) => true,
            Expr::FieldExpr(_) | Expr::IndexExpr(_) | Expr::MacroExpr(_) => true,
            _ => false,
        };
        let Some(parent) = node.parent().filter(|_| can_take_one) else { return };
        let is_condition = match Expr::cast(parent.clone()) {
            Some(Expr::IfExpr(_) | Expr::WhileExpr(_)) => true,
            Some(Expr::BinExpr(binary)) => matches!(binary.op_kind(), Some(BinaryOp::LogicOp(_))),
            _ => parent.kind() == SyntaxKind::MATCH_GUARD,
        };
        let kind = kinds::of_expression(expression);
        let may_be_answer = is_answer(node) && kind.may_be(Kind::Bool) && returns(node).may_be(Kind::Bool);
        let has_let = node.descendants().any(|inner| inner.kind() == SyntaxKind::LET_EXPR);
        if (is_condition || may_be_answer || (kind == Kind::Bool && is_stored(node))) && !has_let {
            self.add(Sort::Addition, span(node.text_range()), format!("!({})", self.written(node)));
        }
    }
}

fn neighbouring_floats(text: &str) -> Vec<String> {
    let Ok(value) = text.parse::<f64>() else { return Vec::new() };
    [value + 1.0, value - 1.0]
        .iter()
        .filter(|other| **other >= 0.0)
        .map(|other| format!("{other:?}"))
        .collect()
}

/// The `x` of `x + 1`, `1 + x` or `x - 1`.
fn without_one(expression: &Expr) -> Option<Expr> {
    let Expr::BinExpr(binary) = expression else { return None };
    let (left, right) = (binary.lhs()?, binary.rhs()?);
    let is_one = |side: &Expr| ["1", "1.0"].contains(&side.to_string().as_str());
    match binary.op_token()?.text() {
        "+" | "-" if is_one(&right) => Some(left),
        "+" if is_one(&left) => Some(right),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether one small edit of the first body gives the second, but for spaces and round brackets.
    fn leads_to(wrong: &str, right: &str) -> bool {
        let file = format!("fn f(a: u32, b: u32, list: &[u32], on: bool) -> T {{ {wrong} }}");
        let body = Body::of("f.rs", syntax::function(&syntax::parse(&file), "f").unwrap().syntax()).unwrap();
        let plain = |text: &str| text.replace([' ', '(', ')'], "");
        small_edits(&file, "const UP: u8 = 1;\nconst DOWN: u8 = 2;\n\nconst FAR: u8 = 3;", &body)
            .iter()
            .any(|edit| plain(&applied(&[edit], &body)) == plain(&format!("{{{right}}}")))
    }

    #[test]
    fn each_usual_error_is_one_edit() {
        for (wrong, right) in [
            ("for i in 1..a {}", "for i in 1..=a {}"),
            ("for i in 1..a {}", "for i in 0..a {}"),
            ("a < b", "a == b"),
            ("a > 15 || b > 15", "a >= 15 || b >= 15"),
            ("g('A', 'B')", "g('A', 'A')"),
            ("a % b", "a / b"),
            ("list[list.len()]", "list[list.len() - 1]"),
            ("list.len() - 1", "list.len()"),
            ("if on { true }", "if !on { true }"),
            ("if !on { true }", "if on { true }"),
            ("let c = a; c + a", "let c = a; c + b"),
            ("(b, a)", "(a, b)"),
            ("let (x, y) = g(); x", "let (y, x) = g(); x"),
            ("g(on, b, a)", "g(on, a, b)"),
            ("a - b", "b - a"),
            ("UP", "DOWN"),
            ("a.min(b)", "a.max(b)"),
            ("g(Turn::Left, Turn::Right)", "g(Turn::Left, Turn::Left)"),
            ("vec![0; a]", "vec![0; a + 1]"),
            (r#"println!("{a} {:.2}", b)"#, r#"println!("{b} {:.2}", b)"#),
            (r#"println!("{} {:.2}", a, b)"#, r#"println!("{} {:.1}", a, b)"#),
            (r#"println!("{} {}", a, b)"#, r#"println!("{} {}", b, a)"#),
        ] {
            assert!(leads_to(wrong, right), "{wrong} -> {right}");
        }
    }

    #[test]
    fn what_cannot_compile_or_is_not_small_is_left_out() {
        for (wrong, other) in [
            ("a + b", "a + list"),
            ("{ let c = 1; } a", "{ let c = 1; } c"),
            ("let c = a; 0", "let c = c; 0"),
            (r#"println!("{}", g())"#, r#"println!(g(), "{}")"#),
            ("a + 3", "a + 5"),
            ("UP", "FAR"),
            ("let n = list.len(); a", "let n = list.len(); n"),
            ("a < b", "b <= a"),
        ] {
            assert!(!leads_to(wrong, other), "{wrong} -> {other}");
        }
    }
}
