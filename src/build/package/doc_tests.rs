//! Turns the examples in a file's doc comments into `#[test]` functions. Each line of code keeps its number.

use crate::syntax::{self, span};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

const FENCE: &str = "```";
/// The words after a fence that leave its block a test. Any other word, such as `text`, makes it prose.
const TEST_WORDS: [&str; 4] = ["rust", "should_panic", "no_run", "test_harness"];

/// One block of code in a doc comment.
struct Example {
    /// The item that the comment is about.
    item: String,
    /// What follows the opening fence.
    words: Vec<String>,
    /// The line of the opening fence, from 0.
    line: usize,
    code: Vec<String>,
}

/// Collects the doc tests of a library, and gives each a name of its own.
#[derive(Default)]
pub(super) struct DocTests {
    names: Vec<String>,
    /// The items that have an example which must not compile. Those are not run.
    pub left_out: Vec<String>,
}

impl DocTests {
    /// A file with a test for each example in `text`. `None` if it has none.
    pub fn of_file(&mut self, text: &str) -> Option<String> {
        let mut tests = String::new();
        for example in examples(text) {
            if example.has("compile_fail") {
                self.left_out.push(example.item);
            } else if example.is_test() {
                tests += &"\n".repeat(example.line.saturating_sub(tests.matches('\n').count()));
                tests += &example.as_test(&self.new_name(&example.item));
            }
        }
        if tests.is_empty() { None } else { Some(tests) }
    }

    fn new_name(&mut self, item: &str) -> String {
        let mut name = item.to_owned();
        let mut number = 1;
        while self.names.contains(&name) {
            number += 1;
            name = format!("{item}_{number}");
        }
        self.names.push(name.clone());
        name
    }
}

impl Example {
    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    fn is_test(&self) -> bool {
        self.words.iter().all(|word| TEST_WORDS.contains(&word.as_str()) || word.starts_with("edition"))
    }

    /// The test's opening takes the line of the first fence, and its end takes that of the second.
    fn as_test(&self, name: &str) -> String {
        let code = self.code.join("\n");
        let attribute = if self.has("should_panic") { "#[should_panic] " } else { "" };
        let runs = !self.has("no_run");
        let (returns, ending) = if syntax::function(&syntax::parse(&code), "main").is_some() {
            ("-> impl ::std::process::Termination", "main()")
        } else if code.trim_end().ends_with("(())") {
            ("-> ::std::result::Result<(), impl ::std::fmt::Debug>", "")
        } else {
            ("", ";")
        };
        format!(
            "#[test] {attribute}fn {name}() {{ fn example() {returns} {{\n{code}\n{ending} }} if {runs} {{ \
             assert!(::std::process::Termination::report(example()) == ::std::process::ExitCode::SUCCESS, \
             \"the example returned an error\"); }} }}"
        )
    }
}

fn examples(text: &str) -> Vec<Example> {
    let mut found = Vec::new();
    let mut open: Option<Example> = None;
    for token in syntax::parse(text).descendants_with_tokens().filter_map(|element| element.into_token()) {
        let Some(line) = doc_line(&token) else { continue };
        match (line.trim().strip_prefix(FENCE), &mut open) {
            (Some(_), Some(_)) => found.extend(open.take()),
            (Some(words), None) => {
                let words = words.split([',', ' ', '`']).filter(|word| !word.is_empty());
                open = Some(Example {
                    item: item_of(&token),
                    words: words.map(str::to_owned).collect(),
                    line: syntax::line_of(text, span(token.text_range()).start) - 1,
                    code: Vec::new(),
                });
            }
            (None, Some(example)) => example.code.push(code_line(line).to_owned()),
            (None, None) => {}
        }
    }
    found
}

fn doc_line(token: &SyntaxToken) -> Option<&str> {
    let text = token.text();
    if token.kind() == SyntaxKind::STRING || text.starts_with("////") {
        return None;
    }
    text.strip_prefix("///").or(text.strip_prefix("//!"))
}

/// A `#` hides a line from the reader, and the line still runs. The library's macros are imported already.
fn code_line(line: &str) -> &str {
    let line = if line.trim() == "#" { "" } else { line.trim_start().strip_prefix("# ").unwrap_or(line) };
    line.trim_start().strip_prefix("#[macro_use]").unwrap_or(line)
}

fn item_of(comment: &SyntaxToken) -> String {
    let named = |node: SyntaxNode| syntax::name_of(&node);
    comment.parent_ancestors().find_map(named).unwrap_or_else(|| "overview".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_is_a_test_on_its_own_lines_and_prose_is_none() {
        let text = "//! ```\n//! # one();\n//! ```\n\n/// ```text\n/// no\n/// ```\n/// ```should_panic\n/// two();\n/// ```\n\
                    /// ```\n/// three();\n/// ```\n/// ```compile_fail\n/// no\n/// ```\nfn f() {}";
        let mut docs = DocTests::default();
        let tests = docs.of_file(text).unwrap();
        let lines: Vec<&str> = tests.lines().map(str::trim).collect();
        assert_eq!([lines[1], lines[8], lines[11]], ["one();", "two();", "three();"]);
        assert!(lines[7].starts_with("#[test] #[should_panic] fn f()"), "{tests}");
        assert_eq!(
            (docs.names, docs.left_out),
            (["overview", "f", "f_2"].map(String::from).into(), vec!["f".into()])
        );
    }
}
