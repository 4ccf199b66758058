//! Finds the examples in a library's documentation that `cargo test` would run, and names them.

use super::package::{LIBRARY, rust_files};
use crate::files::Files;
use crate::syntax::{self, Module, span};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use ra_ap_syntax::{AstToken, SyntaxKind, SyntaxNode, SyntaxToken, ast};

/// The words after a fence that say how its example is tested.
const TEST_WORDS: [&str; 6] =
    ["rust", "should_panic", "no_run", "test_harness", "compile_fail", "standalone_crate"];

/// One block of code in the documentation.
#[derive(Clone)]
pub(crate) struct Example {
    /// The item that it is about, with a number if that has several.
    pub name: String,
    /// The file that has its text.
    pub file: String,
    /// The line of its opening fence, from 1. An indented block has none, and this is the line above it.
    pub line: usize,
    /// With the lines that are hidden from the reader.
    pub code: String,
    /// The `#[cfg(..)]` attributes around it, as they are for rustdoc.
    pub conditions: String,
    /// What follows the opening fence.
    words: Vec<String>,
    is_fenced_in_line_comment: bool,
}

impl Example {
    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    pub fn must_not_compile(&self) -> bool {
        self.has("compile_fail")
    }

    /// Whether the two test the same, whatever their layout.
    pub fn is_same_as(&self, other: &Example) -> bool {
        self.words == other.words && self.code.split_whitespace().eq(other.code.split_whitespace())
    }

    /// Any other first word, such as `text`, makes it prose.
    fn is_test(&self) -> bool {
        let is_rust = self.has("rust") || self.words.first().is_none_or(|word| is_test_word(word));
        is_rust && !self.has("ignore")
    }

    fn is_plain(&self) -> bool {
        self.is_fenced_in_line_comment
            && !self.must_not_compile()
            && self.words.iter().all(|it| is_test_word(it))
    }
}

fn is_test_word(word: &str) -> bool {
    TEST_WORDS.contains(&word) || word.starts_with("edition")
}

/// The examples of the library among a package's files.
pub(crate) fn examples(files: &Files) -> Vec<Example> {
    let modules = syntax::modules(&rust_files(files), LIBRARY);
    let mut found = Vec::new();
    for module in modules.iter().filter(|module| !module.is_inline() && !module.is_test) {
        for text in texts(module, files) {
            let around = text.start.parent_ancestors().chain(declarations_of(module, &modules));
            let conditions: String = around.map(|node| conditions_of(&node)).collect();
            found.extend(text.examples(&conditions).into_iter().filter(Example::is_test));
        }
    }
    // Plain examples get the first numbers, so that adding one of another form changes no id of theirs.
    let mut names = Vec::new();
    for is_plain in [true, false] {
        for example in found.iter_mut().filter(|example| example.is_plain() == is_plain) {
            let item = example.name.clone();
            let mut number = 1;
            while names.contains(&example.name) {
                number += 1;
                example.name = format!("{item}_{number}");
            }
            names.push(example.name.clone());
        }
    }
    found
}

/// The `mod` items that lead to the module.
fn declarations_of(module: &Module, all: &[Module]) -> Vec<SyntaxNode> {
    let mut found = Vec::new();
    for outer in all.iter().filter(|outer| module.path.starts_with(&outer.path)) {
        let name = module.path.get(outer.path.len());
        let is_it =
            |item: &SyntaxNode| item.kind() == SyntaxKind::MODULE && syntax::name_of(item).as_ref() == name;
        found.extend(outer.items.children().find(is_it));
    }
    found
}

fn conditions_of(node: &SyntaxNode) -> String {
    let mut conditions = String::new();
    for (attribute, text) in syntax::attributes(node) {
        if !text.starts_with("#[cfg(") && !text.starts_with("#![cfg(") {
            continue;
        }
        for word in syntax::words(&attribute) {
            conditions += match word.as_str() {
                "doc" | "doctest" => "all()",
                "test" => "any()",
                "!" => "",
                other => other,
            };
        }
    }
    conditions
}

/// The documentation of one item.
struct Text {
    start: SyntaxToken,
    is_inner: bool,
    lines: Vec<Line>,
}

struct Line {
    text: String,
    file: String,
    number: usize,
    written_as: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    LineComment,
    BlockComment,
    Attribute,
}

/// Comments are found by their place among the tokens, so those in a macro count too.
fn texts(module: &Module, files: &Files) -> Vec<Text> {
    let source = module.items.to_string();
    let mut texts: Vec<Text> = Vec::new();
    let mut is_open = false;
    let (mut line, mut counted) = (1, 0);
    for token in module.items.descendants_with_tokens().filter_map(|element| element.into_token()) {
        let start = span(token.text_range()).start;
        line += source[counted..start].matches('\n').count();
        counted = start;
        let attribute = token.parent_ancestors().take(6).find(|node| node.kind() == SyntaxKind::ATTR);
        let mut lines = lines_of_comment(token.text(), &module.file, line);
        if lines.is_empty() && attribute.is_some() {
            lines = lines_of_attribute(&token, &module.file, line, files).unwrap_or_default();
        }
        if lines.is_empty() {
            is_open &= token.kind().is_trivia() || attribute.is_some();
            continue;
        }
        let written = attribute.map_or(token.to_string(), |attribute| attribute.to_string());
        let is_inner = ["//!", "/*!", "#!"].iter().any(|start| written.starts_with(start));
        match texts.last_mut().filter(|last| is_open && last.is_inner == is_inner) {
            Some(text) => text.lines.extend(lines),
            None => texts.push(Text { start: token, is_inner, lines }),
        }
        is_open = true;
    }
    texts
}

fn lines(text: &str, file: &str, first: usize, written_as: Form) -> Vec<Line> {
    let line = |(text, number): (&str, usize)| Line {
        text: text.trim_end_matches('\r').to_owned(),
        file: file.to_owned(),
        number,
        written_as,
    };
    text.split('\n').zip(first..).map(line).collect()
}

fn lines_of_comment(token: &str, file: &str, first: usize) -> Vec<Line> {
    let Some((opening, text)) = token.split_at_checked(3) else { return Vec::new() };
    match opening {
        "///" if text.starts_with('/') => Vec::new(),
        "/**" if text.starts_with(['*', '/']) => Vec::new(),
        "///" | "//!" => lines(text, file, first, Form::LineComment),
        "/**" | "/*!" => {
            let mut lines = lines(text.strip_suffix("*/").unwrap_or(text), file, first, Form::BlockComment);
            if lines[1..].iter().all(|line| line.text.trim().is_empty() || line.text.trim().starts_with('*'))
            {
                for line in &mut lines[1..] {
                    line.text = line.text.trim_start().strip_prefix('*').unwrap_or_default().to_owned();
                }
            }
            lines
        }
        _ => Vec::new(),
    }
}

/// The text that this string gives, if it is that of `doc = ".."` or of `doc = include_str!("..")`.
fn lines_of_attribute(token: &SyntaxToken, file: &str, first: usize, files: &Files) -> Option<Vec<Line>> {
    let string = ast::String::cast(token.clone())?;
    let value = string.value().ok()?;
    let earlier = std::iter::successors(token.prev_token(), SyntaxToken::prev_token);
    let mut before: Vec<String> =
        earlier.filter(|it| !it.kind().is_trivia()).take(14).map(|it| it.to_string()).collect();
    before.reverse();
    let before = before.concat();
    if before.ends_with("doc=") {
        return Some(lines(&value, file, first, Form::Attribute));
    }
    let included = if before.ends_with("doc=include_str!(") {
        syntax::resolved(&format!("{}{value}", syntax::folder_of(file)))
    } else if before.ends_with("doc=include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"),") {
        value.trim_start_matches('/').to_owned()
    } else {
        return None;
    };
    Some(lines(&String::from_utf8_lossy(files.get(&included)?), &included, 1, Form::Attribute))
}

impl Text {
    fn examples(&self, conditions: &str) -> Vec<Example> {
        let markdown = self.markdown();
        let item = self.start.parent_ancestors().find_map(|node| syntax::name_of(&node));
        let mut found = Vec::new();
        let mut open: Option<Example> = None;
        for (event, range) in Parser::new_ext(&markdown, Options::ENABLE_FOOTNOTES).into_offset_iter() {
            match (event, &mut open) {
                (Event::Start(Tag::CodeBlock(kind)), _) => {
                    let first = &self.lines[syntax::line_of(&markdown, range.start) - 1];
                    let words = if let CodeBlockKind::Fenced(words) = &kind { words } else { "" };
                    let words = words.split([',', ' ', '\t']).filter(|word| !word.is_empty());
                    open = Some(Example {
                        name: item.clone().unwrap_or_else(|| "overview".to_owned()),
                        file: first.file.clone(),
                        line: first.number - usize::from(kind.is_indented()),
                        code: String::new(),
                        conditions: conditions.to_owned(),
                        words: words.map(str::to_owned).collect(),
                        is_fenced_in_line_comment: first.written_as == Form::LineComment
                            && first.text.trim_start().starts_with("```"),
                    });
                }
                (Event::Text(code), Some(example)) => example.code += &code,
                (Event::End(TagEnd::CodeBlock), Some(example)) => {
                    example.code = example.code.lines().map(with_hidden_code).collect::<Vec<_>>().join("\n");
                    found.extend(open.take());
                }
                _ => {}
            }
        }
        found
    }

    /// The lines, without the spaces that all of one form start with.
    fn markdown(&self) -> String {
        let indent = |line: &Line| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
        let common_indent = |form: Form| {
            let alike =
                self.lines.iter().filter(|line| line.written_as == form && !line.text.trim().is_empty());
            alike.map(indent).min().unwrap_or(0)
        };
        let indents = [Form::LineComment, Form::BlockComment, Form::Attribute].map(common_indent);
        let mut markdown = String::new();
        for line in &self.lines {
            markdown += &line.text[indents[line.written_as as usize].min(indent(line))..];
            markdown += "\n";
        }
        markdown
    }
}

/// A `#` hides a line from the reader, and the line still runs. `##` stands for one `#`.
fn with_hidden_code(line: &str) -> String {
    let trimmed = line.trim();
    if trimmed.starts_with("##") {
        return line.replacen("##", "#", 1);
    }
    if trimmed == "#" { "" } else { trimmed.strip_prefix("# ").unwrap_or(line) }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_example_is_found_on_its_own_line_and_prose_is_none() {
        let library = r##"#![doc = include_str!("../README.md")]
//! ```
//! # one();
//! ```

/// ```text
/// no
/// ```
/// Indented:
///
///     two();
///
/// ```should_panic
/// let text = "a
///   b";
/// ```
#[cfg(feature = "x")]
/// ~~~compile_fail,E0382
/// four();
/// ~~~
/// ```rust,ignore
/// no
/// ```
fn f() {}
/**
 * ```
 * five();
 * ```
 */
#[doc = "```\nsix();\n```"]
fn g() {}
"##;
        let files = [(LIBRARY, library), ("README.md", "# Title\n\n```rust\nzero();\n```\n")];
        let found = examples(&Files::from(files.map(|(name, text)| (name.to_owned(), text.into()))));
        let shown = |it: &Example| format!("{} {}:{} {}", it.name, it.file, it.line, it.code);
        assert_eq!(
            Vec::from_iter(found.iter().map(shown)),
            [
                "overview_2 README.md:3 zero();",
                "overview src/lib.rs:2 one();",
                "f_2 src/lib.rs:10 two();",
                "f src/lib.rs:13 let text = \"a\n  b\";",
                "f_3 src/lib.rs:18 four();",
                "g src/lib.rs:26 five();",
                "g_2 src/lib.rs:30 six();",
            ]
        );
        assert_eq!(found[2].conditions, "#[cfg(feature=\"x\")]");
    }
}
