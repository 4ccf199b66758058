//! Reads a failed assertion in a test's source: which of its values is the student's, and which call gave it.

use crate::syntax::outline::Outline;
use crate::syntax::{self, last_name, span};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, T, ast};

/// How many `let`s a value is followed through.
const DEEPEST: usize = 6;
const LONGEST_CALL: usize = 300;

/// What a failed `assert_eq!` or `assert_ne!` says.
pub(crate) struct Compared<'a> {
    pub headline: &'a str,
    pub left: &'a str,
    pub right: &'a str,
}

impl Compared<'_> {
    pub fn in_panic(message: &str) -> Option<Compared<'_>> {
        let (headline, values) = message.split_once("\n  left: ")?;
        let (left, right) = values.split_once("\n right: ")?;
        Some(Compared { headline, left, right })
    }

    pub fn should_be_equal(&self) -> bool {
        self.headline.contains("left == right")
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Side {
    Left,
    Right,
}

/// What the source alone tells of an `assert_eq!`.
#[derive(PartialEq, Debug)]
pub(crate) struct Assertion {
    /// Where the value of the student's code is.
    pub side: Side,
    /// The code that gives that value, if it has only literals and calls.
    pub call: Option<String>,
}

/// `None` unless an `assert_eq!` starts on this line, and just one of its sides comes from the student's code.
pub(crate) fn read(source: &str, line: usize, student: &Outline) -> Option<Assertion> {
    let start = syntax::offset_of(source, line, 1)?;
    let end = syntax::offset_of(source, line + 1, 1).unwrap_or(source.len());
    let root = syntax::parse(source);
    let is_here = |call: &ast::MacroCall| (start..end).contains(&span(call.syntax().text_range()).start);
    let mut calls = root.descendants().filter_map(ast::MacroCall::cast).filter(is_here);
    let is_assertion =
        |call: &ast::MacroCall| call.path().is_some_and(|path| path.to_string().ends_with("assert_eq"));
    let assertion = calls.find(is_assertion).filter(|_| !calls.any(|other| is_assertion(&other)))?;
    let [left, right] = arguments(&assertion)?;
    let test = Test { at: assertion.syntax().clone(), student };
    let (side, value) = match (test.is_students(&left, DEEPEST), test.is_students(&right, DEEPEST)) {
        (true, false) if !test.may_be_expected(&left, &right) => (Side::Left, left),
        (false, true) if !test.may_be_expected(&right, &left) => (Side::Right, right),
        _ => return None,
    };
    Some(Assertion {
        side,
        call: test.written_out(&value, DEEPEST).filter(|call| call.len() <= LONGEST_CALL),
    })
}

/// The macro's first two arguments, parsed.
fn arguments(call: &ast::MacroCall) -> Option<[SyntaxNode; 2]> {
    let text = call.token_tree()?.to_string();
    let as_call = syntax::parse(&format!("fn f() {{ f({}) }}", text.get(1..text.len() - 1)?));
    let mut values = as_call.descendants().find_map(ast::ArgList::cast)?.args().map(|it| it.syntax().clone());
    Some([values.next()?, values.next()?])
}

/// A place in a test.
struct Test<'a> {
    at: SyntaxNode,
    student: &'a Outline,
}

impl Test<'_> {
    /// The `let` that gives this name its value here. `None` for a loop's variable too.
    fn binding(&self, name: &str) -> Option<ast::LetStmt> {
        let function = self.at.ancestors().find(|node| node.kind() == SyntaxKind::FN)?;
        let patterns = function.descendants().filter(|node| node.kind() == SyntaxKind::IDENT_PAT);
        let is_before = |node: &SyntaxNode| node.text_range().end() <= self.at.text_range().start();
        let latest =
            patterns.filter(|it| is_before(it) && syntax::name_of(it).as_deref() == Some(name)).last()?;
        let binding = latest.parent().and_then(ast::LetStmt::cast)?;
        let block = binding.syntax().parent()?;
        self.at.ancestors().any(|outer| outer == block).then_some(binding)
    }

    fn at(&self, binding: &ast::LetStmt) -> Test<'_> {
        Test { at: binding.syntax().clone(), student: self.student }
    }

    /// Whether this is one of the student's functions. `before` are the words that lead up to its name.
    fn is_students_function(&self, before: &[String], name: &str) -> bool {
        match before {
            [.., value, dot] if dot == "." && name == "to_string" => {
                let is_literal = value.starts_with(|c: char| c == '"' || c.is_ascii_digit());
                !is_literal && self.is_students_function(std::slice::from_ref(dot), "fmt")
            }
            [.., dot] if dot == "." => {
                self.student.functions().any(|(it, _)| it.name != name && last_name(&it.name) == name)
            }
            [.., owner, colons] if colons == "::" && owner.starts_with(char::is_uppercase) => {
                self.student.has(&format!("{owner}::{name}"))
            }
            _ => self.student.functions_named(name).next().is_some(),
        }
    }

    fn is_students(&self, value: &SyntaxNode, depth: usize) -> bool {
        let words = syntax::words(value);
        words.iter().enumerate().any(|(at, word)| {
            if words.get(at + 1).is_some_and(|next| next == "(") {
                return self.is_students_function(&words[..at], word)
                    || self.is_helper_of_student(&words[..at], word, depth);
            }
            let Some(binding) = self.binding(word).filter(|_| depth > 0) else { return false };
            binding.initializer().is_some_and(|it| self.at(&binding).is_students(it.syntax(), depth - 1))
                || self.is_lent_to_student(word)
        })
    }

    /// Whether this is a helper of the tests that may call the student's code. One in another file always may.
    fn is_helper_of_student(&self, before: &[String], name: &str, depth: usize) -> bool {
        let is_method = matches!(before, [.., dot] if dot == ".");
        let is_of_type =
            matches!(before, [.., owner, colons] if colons == "::" && owner.starts_with(char::is_uppercase));
        if is_method || is_of_type || !name.starts_with(char::is_lowercase) {
            return false;
        }
        let mut functions = self
            .at
            .ancestors()
            .last()
            .into_iter()
            .flat_map(|root| root.descendants())
            .filter_map(ast::Fn::cast);
        match functions
            .find(|it| syntax::name_of(it.syntax()).as_deref() == Some(name))
            .and_then(|it| it.body())
        {
            Some(body) if depth > 0 => self.is_students(body.syntax(), 0),
            _ => true,
        }
    }

    /// Whether the value only makes one of the student's types, as an expected value may, while the other comes from outside.
    fn may_be_expected(&self, value: &SyntaxNode, other: &SyntaxNode) -> bool {
        let is_constructor =
            value.kind() == SyntaxKind::CALL_EXPR && value.to_string().starts_with(char::is_uppercase);
        is_constructor && other.kind() == SyntaxKind::PATH_EXPR && self.binding(&other.to_string()).is_none()
    }

    /// Whether the test has had one of the student's functions change the variable, as in `sort(&mut list)`.
    fn is_lent_to_student(&self, name: &str) -> bool {
        let calls =
            self.at.ancestors().take_while(|it| it.kind() != SyntaxKind::FN).flat_map(|it| it.children());
        let mut earlier = calls.filter(|it| it.text_range().end() <= self.at.text_range().start());
        earlier.any(|statement| {
            syntax::words(&statement).windows(3).any(|three| three == ["&", "mut", name])
                && self.is_students(&statement, 0)
        })
    }

    /// The value with that of each variable in its place. `None` if it has anything that a reader would have to work out.
    fn written_out(&self, value: &SyntaxNode, depth: usize) -> Option<String> {
        let (tokens, words) = (Vec::from_iter(syntax::tokens(value)), syntax::words(value));
        let mut text = String::new();
        for (at, token) in tokens.iter().enumerate() {
            let (word, next) = (token.text(), words.get(at + 1).map_or("", String::as_str));
            let last = at.checked_sub(1).map_or("(", |before| words[before].as_str());
            let is_name_of_type = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
            let is_known = is_name_of_type
                || ["::", ":"].contains(&next)
                || (word, next) == ("vec", "!")
                || (next == "("
                    && ([".", "::"].contains(&last) || self.is_students_function(&words[..at], word)));
            match token.kind() {
                T![ident] if is_known => text += word,
                T![ident] => text += &self.variable(word, depth, tokens.len() == 1)?,
                T![,] if [")", "]", "}"].contains(&next) => {}
                T![,] | T![:] | T![mut] => text += &format!("{word} "),
                T![-] if ["(", "[", ",", ":"].contains(&last) => text += word,
                T![!] if last == "vec" => text += word,
                T![&] | T![.] | T![::] | T![true] | T![false] | T!['('] | T![')'] | T!['['] | T![']'] => {
                    text += word
                }
                kind if kind.is_literal() => text += word,
                _ => return None,
            }
        }
        Some(text.replace(": : ", "::"))
    }

    /// `is_whole` says that the value is this variable and nothing else.
    fn variable(&self, name: &str, depth: usize, is_whole: bool) -> Option<String> {
        let binding = self.binding(name).filter(|_| depth > 0)?;
        let is_fixed = !syntax::words(binding.pat()?.syntax()).iter().any(|word| word == "mut");
        let value = binding.initializer().filter(|_| is_fixed)?;
        let text = self.at(&binding).written_out(value.syntax(), depth - 1)?;
        // The student's own value may have changed since, through a `RefCell` or a method that took it.
        (is_whole || !self.at(&binding).is_students(value.syntax(), DEEPEST)).then_some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Sources;

    fn read_last(body: &str) -> Option<(Side, Option<String>)> {
        let own = "fn twice() {} struct Bag; impl Bag { fn new() {} fn size() {} }";
        let student = Outline::of(&Sources::from([("lib.rs".to_owned(), own.to_owned())]));
        read(&format!("fn test() {{ {body} }}"), 1, &student).map(|it| (it.side, it.call))
    }

    #[test]
    fn the_students_side_is_found_and_its_call_is_written_out() {
        let call = |side, text: &str| Some((side, Some(text.to_owned())));
        assert_eq!(
            read_last("assert_eq!(twice(&[1, -2,]), Vec::new())"),
            call(Side::Left, "twice(&[1, -2])")
        );
        assert_eq!(
            read_last("let a = \"x\"; let b = twice(a); assert_eq!(8, b)"),
            call(Side::Right, "twice(\"x\")")
        );
        assert_eq!(read_last("assert_eq!(Bag::new().size(), 0)"), call(Side::Left, "Bag::new().size()"));
    }

    #[test]
    fn what_the_source_does_not_tell_is_left_open() {
        for body in [
            "let n = 1; for n in 0..3 { assert_eq!(twice(n), 2) }",
            "assert_eq!(twice(1 + 2), 6)",
            "let mut bag = Bag::new(); bag.add(); assert_eq!(bag.size(), 1)",
            "let bag = Bag::new(); bag.add(); assert_eq!(bag.size(), 1)",
            "let mut list = vec![1]; twice(&mut list); assert_eq!(list, [2])",
        ] {
            assert_eq!(read_last(body), Some((Side::Left, None)), "{body}");
        }
        for body in [
            "assert_eq!(twice(1), twice(2))",
            "fn full() -> Bag { Bag::new() } assert_eq!(Bag::new(), full())",
            "fn check(got: Bag) { assert_eq!(got, Bag::new()) }",
        ] {
            assert_eq!(read_last(body), None, "{body}");
        }
    }
}
