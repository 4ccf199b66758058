//! Tells the code that the skeleton gave from the code that a student wrote.
//!
//! Code is compared word by word within items of the same name, so it stays given when it is moved or formatted.

use crate::syntax::{self, Sources, span};
use ra_ap_syntax::{NodeOrToken, SyntaxKind, SyntaxNode, WalkEvent};
use std::collections::BTreeMap;
use std::ops::Range;

/// The items whose names say where a word is.
const OWNERS: [SyntaxKind; 7] = [
    SyntaxKind::FN,
    SyntaxKind::STRUCT,
    SyntaxKind::ENUM,
    SyntaxKind::CONST,
    SyntaxKind::STATIC,
    SyntaxKind::TRAIT,
    SyntaxKind::MODULE,
];

/// One token or comment.
pub(super) struct Word {
    pub text: String,
    pub range: Range<usize>,
    /// The name of the nearest item around it. It is empty at the top of a file.
    owner: String,
    is_comment: bool,
    is_test: bool,
}

/// The words of each file.
pub(super) struct Words(BTreeMap<String, Vec<Word>>);

impl Words {
    pub fn of(sources: &Sources) -> Words {
        Words(sources.iter().map(|(file, text)| (file.clone(), words_of(text))).collect())
    }

    pub fn in_file(&self, file: &str) -> &[Word] {
        self.0.get(file).map_or(&[], Vec::as_slice)
    }

    /// Whether the file has these words in a row. For a file that is not here, any file may have them.
    pub fn has(&self, file: &str, wanted: &[Word]) -> bool {
        let is_same = |(a, b): (&Word, &Word)| a.text == b.text && a.owner == b.owner;
        let is_in =
            |words: &Vec<Word>| words.windows(wanted.len()).any(|run| run.iter().zip(wanted).all(is_same));
        if wanted.is_empty() {
            return false;
        }
        match self.0.get(file) {
            Some(words) => is_in(words),
            None => self.0.values().any(is_in),
        }
    }

    /// The words by which to recognise a place: up to its first `{`, since a given function may have a new body.
    /// The word before comes too, which tells a new `let x` from a given parameter `x`.
    pub fn at(&self, file: &str, place: &Range<usize>) -> &[Word] {
        let words = self.in_file(file);
        let first = words.partition_point(|word| word.range.end <= place.start);
        let Some(first_word) = words.get(first) else { return &[] };
        let belongs = |word: &&Word| word.range.start < place.end && word.text != "{";
        let end = first + 1 + words[first + 1..].iter().take_while(belongs).count();
        let is_one_word = end == first + 1;
        if is_one_word && first > 0 && words[first - 1].owner == first_word.owner {
            return &words[first - 1..end];
        }
        &words[first..end]
    }

    /// Whether work has begun on the `skeleton`: a `todo!()` is gone or, if it has none, the code differs.
    pub fn is_begun_from(&self, skeleton: &Words) -> bool {
        match skeleton.unfinished_places() {
            0 => self.code() != skeleton.code(),
            given => self.unfinished_places() < given,
        }
    }

    /// The words without comments and tests.
    fn code(&self) -> Vec<&str> {
        let words = self.0.values().flatten().filter(|word| !word.is_comment && !word.is_test);
        words.map(|word| word.text.as_str()).collect()
    }

    fn unfinished_places(&self) -> usize {
        self.code().windows(2).filter(|pair| matches!(pair, ["todo" | "unimplemented", "!"])).count()
    }
}

fn words_of(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    // The nodes around the walk, each with what its own tokens inherit. The outermost comes first.
    let mut scopes = vec![Scope { owner: String::new(), is_test: false }];
    for event in syntax::parse(text).preorder_with_tokens() {
        let Some(scope) = scopes.last() else { break };
        match event {
            WalkEvent::Enter(NodeOrToken::Node(node)) => scopes.push(scope.inside(&node)),
            WalkEvent::Leave(NodeOrToken::Node(_)) => drop(scopes.pop()),
            WalkEvent::Enter(NodeOrToken::Token(token)) if token.kind() != SyntaxKind::WHITESPACE => {
                words.push(Word {
                    text: token.text().trim_end().to_owned(),
                    range: span(token.text_range()),
                    owner: scope.owner.clone(),
                    is_comment: token.kind() == SyntaxKind::COMMENT,
                    is_test: scope.is_test,
                });
            }
            _ => {}
        }
    }
    words
}

/// What the words of a node have in common.
struct Scope {
    owner: String,
    is_test: bool,
}

impl Scope {
    fn inside(&self, node: &SyntaxNode) -> Scope {
        if !OWNERS.contains(&node.kind()) {
            return Scope { owner: self.owner.clone(), is_test: self.is_test };
        }
        Scope {
            owner: syntax::name_of(node).unwrap_or_default(),
            is_test: self.is_test || syntax::is_test_code(node),
        }
    }
}
