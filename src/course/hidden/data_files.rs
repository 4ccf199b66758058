//! Tells which files some code may open, from the strings that it has.
//!
//! A path may be put together while the test runs. So code names a file if the path can be made of its strings and
//! numbers: `"tests/data/{name}.txt"` and `"big"` name `tests/data/big.txt`.

use crate::files::Files;
use crate::syntax;
use ra_ap_syntax::{AstToken, SyntaxKind, SyntaxToken, ast};
use std::collections::BTreeSet;

/// A larger file is data, and no list of other files.
const LARGEST_LIST_BYTES: usize = 64 << 10;
/// Code with one of these words may open files that it does not name.
const LISTING_WORDS: [&str; 4] = ["read_dir", "WalkDir", "glob", "include_dir"];
/// Code with one of these words may make one file's name from another's.
const RENAMING_WORDS: [&str; 7] = [
    "with_extension",
    "set_extension",
    "with_file_name",
    "replace",
    "strip_suffix",
    "trim_end_matches",
    "parent",
];

/// What one side's code has to make paths of.
#[derive(Default)]
pub(super) struct Strings {
    /// Whole strings, and their parts between `{..}`.
    pieces: BTreeSet<String>,
    /// The words of longer texts. They may name a file, but a word such as "tests" in a message names no folder.
    words: BTreeSet<String>,
    numbers: Vec<std::ops::RangeInclusive<u64>>,
    /// The folders that a relative path may start from, other than the package's.
    starts: BTreeSet<String>,
    lists_folders: bool,
}

impl Strings {
    pub fn add_code(&mut self, file: &str, tokens: impl IntoIterator<Item = SyntaxToken>) {
        let tokens = Vec::from_iter(tokens);
        let has_word = |words: &[&str]| tokens.iter().any(|token| words.contains(&token.text()));
        self.starts.extend(folders_of(file).map(|folder| format!("{folder}/")));
        self.lists_folders |= has_word(&LISTING_WORDS);
        let renames = has_word(&RENAMING_WORDS);
        for token in &tokens {
            if let Some(string) = ast::String::cast(token.clone()) {
                let text = string.value().unwrap_or_default();
                self.add_text(&text);
                if renames {
                    self.add_parts_of(&text);
                }
            } else if token.kind() == SyntaxKind::CHAR {
                self.add_text(token.text().trim_matches('\''));
            } else if token.kind() == SyntaxKind::IDENT && is_argument_of_own_macro(token) {
                self.add_text(token.text());
            }
        }
        self.add_numbers(&tokens);
    }

    /// Adds a file of `src/`, with its doc tests and without its other tests.
    pub fn add_students_code(&mut self, file: &str, text: &str) {
        let root = syntax::parse(text);
        let all = root.descendants_with_tokens().filter_map(|element| element.into_token());
        let has_string = |token: &SyntaxToken| token.text().contains('"');
        for token in all.filter(has_string) {
            if token.parent().is_some_and(|parent| syntax::in_test_code(&parent)) {
                continue;
            }
            self.add_code(file, syntax::tokens(&syntax::parse(token.text().trim_start_matches(['/', '!']))));
        }
    }

    /// Adds a string: whole, and cut at its spaces, quotes and `{..}`.
    pub fn add_text(&mut self, text: &str) {
        let between_braces =
            text.split('{').map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest));
        self.pieces.extend(between_braces.map(|piece| plain_path(piece.split('*').next().unwrap_or(piece))));
        self.add_words(text);
    }

    pub fn add_words(&mut self, text: &str) {
        let words = text.split(|c: char| c.is_whitespace() || "\"'`,;:=*()[]".contains(c));
        self.words.extend(words.map(plain_path));
    }

    /// Adds the start and the end of a path, for each place where it can be cut.
    fn add_parts_of(&mut self, path: &str) {
        for (at, _) in path.match_indices(['/', '.', '_', '-']) {
            self.add_text(&path[..at]);
            self.add_text(&path[at..]);
        }
    }

    /// A range of two numbers gives those between them. Any other way to count may give any number.
    fn add_numbers(&mut self, tokens: &[SyntaxToken]) {
        let number =
            |index: usize| ast::IntNumber::cast(tokens.get(index)?.clone())?.value().ok()?.try_into().ok();
        let is_dot =
            |index: usize| tokens.get(index).is_some_and(|it| matches!(it.text(), "." | "=" | ".." | "..="));
        for (index, token) in tokens.iter().enumerate() {
            if matches!(token.text(), "enumerate" | "+=") {
                self.numbers.push(0..=u64::MAX);
            }
            let Some(first) = number(index) else { continue };
            let dots: String =
                (index + 1..).take_while(|at| is_dot(*at)).map(|at| tokens[at].text()).collect();
            let end = (index + 1..).find(|at| !is_dot(*at)).and_then(number);
            self.numbers.push(match (dots.as_str(), end) {
                ("..", Some(end)) => first..=u64::saturating_sub(end, 1),
                ("..=", Some(end)) => first..=end,
                (".." | "..=", None) => first..=u64::MAX,
                _ => first..=first,
            });
        }
    }

    /// Adds the text of the files that are named, since one may be code or a list of others.
    pub fn follow(&mut self, files: &Files) {
        let mut unread: Vec<(&String, &Vec<u8>)> =
            files.iter().filter(|(_, bytes)| bytes.len() <= LARGEST_LIST_BYTES).collect();
        loop {
            let named: Vec<_> = unread.extract_if(.., |(name, _)| self.names(name)).collect();
            if named.is_empty() {
                return;
            }
            for (name, bytes) in named {
                let text = String::from_utf8_lossy(bytes);
                if name.ends_with(".rs") {
                    self.add_code(name, syntax::tokens(&syntax::parse(&text)));
                    continue;
                }
                // A number in a file of data is hardly ever the name of a file.
                for word in text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)) {
                    self.add_words(word);
                }
                self.starts.insert(syntax::folder_of(name).to_owned());
            }
        }
    }

    pub fn names(&self, file: &str) -> bool {
        self.can_make(file, &|piece| {
            self.pieces.contains(piece) || self.words.contains(piece) || self.has_number(piece)
        })
    }

    fn has_number(&self, piece: &str) -> bool {
        piece.parse().is_ok_and(|number: u64| self.numbers.iter().any(|range| range.contains(&number)))
    }

    /// The folders that the code names, and in which it may open anything: because it lists folders, or because it
    /// names no file inside.
    pub fn opened_folders(&self, files: &Files) -> Vec<String> {
        let mut named: BTreeSet<&str> = files.keys().flat_map(|name| folders_of(name)).collect();
        named.retain(|folder| self.can_make(folder, &|piece| self.pieces.contains(piece)));
        // `Path::new("tests").join("open")` names `tests` only on its way to another folder.
        let mut passed: BTreeSet<&str> = named.iter().flat_map(|folder| folders_of(folder)).collect();
        if !self.lists_folders {
            passed.extend(files.keys().filter(|name| self.names(name)).flat_map(|name| folders_of(name)));
        }
        named.difference(&passed).map(|folder| (*folder).to_owned()).collect()
    }

    fn can_make(&self, path: &str, is_piece: &dyn Fn(&str) -> bool) -> bool {
        let inside = self.starts.iter().filter_map(|start| path.strip_prefix(start));
        [path].into_iter().chain(inside).any(|path| is_made_of(path, is_piece))
    }
}

/// Whether the path is some pieces in a row. `join` and `with_extension` add a `/` or a `.` between them.
fn is_made_of(path: &str, is_piece: &dyn Fn(&str) -> bool) -> bool {
    let cuts: Vec<usize> = (0..=path.len()).filter(|at| can_be_cut(path, *at)).collect();
    let mut reached = BTreeSet::from([0]);
    for start in cuts.iter().copied() {
        if !reached.contains(&start) {
            continue;
        }
        if path[start..].starts_with(['/', '.']) {
            reached.insert(start + 1);
        }
        reached.extend(cuts.iter().filter(|end| **end > start && is_piece(&path[start..**end])));
    }
    reached.contains(&path.len())
}

/// No piece ends inside a word or a number: `"a"` and `"b"` don't make `ab`.
fn can_be_cut(path: &str, at: usize) -> bool {
    let Some((before, after)) = path.split_at_checked(at) else { return false };
    let is_inside =
        |is_of_kind: fn(char) -> bool| before.ends_with(is_of_kind) && after.starts_with(is_of_kind);
    !is_inside(char::is_lowercase) && !is_inside(char::is_numeric)
}

fn plain_path(piece: &str) -> String {
    piece.replace('\\', "/").replace("../", "").replace("./", "").trim_matches(['/', '.']).to_owned()
}

/// The folders around a file, the outermost first, with no `/` at the end.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// A macro that makes tests may turn its arguments into paths, by `stringify!`.
fn is_argument_of_own_macro(token: &SyntaxToken) -> bool {
    let is_in = |kind: SyntaxKind| token.parent_ancestors().any(|node| node.kind() == kind);
    is_in(SyntaxKind::MACRO_CALL) && !is_in(SyntaxKind::FN)
}
