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

/// About one short statement.
const FEWEST_WORDS_OF_WORK: usize = 8;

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

    /// Whether work has begun on the `skeleton`: on one of its `todo!()`s or, if it has none, anywhere.
    pub fn is_begun_from(&self, skeleton: &Words) -> bool {
        let unfinished = skeleton.unfinished_items();
        if unfinished.is_empty() {
            return !self.code().map(|word| &word.text).eq(skeleton.code().map(|word| &word.text));
        }
        // A finished function may have an `unimplemented!()` of its own, for a case that never comes.
        let size =
            |words: &Words| words.code().filter(|word| unfinished.contains(&word.owner.as_str())).count();
        self.unfinished_items().len() < unfinished.len()
            || size(self) >= size(skeleton) + FEWEST_WORDS_OF_WORK
    }

    /// The words without comments and tests.
    fn code(&self) -> impl Iterator<Item = &Word> {
        self.0.values().flatten().filter(|word| !word.is_comment && !word.is_test)
    }

    /// For each `todo!()`, the name of the item that it is in.
    fn unfinished_items(&self) -> Vec<&str> {
        let mut owners = Vec::new();
        for (name, next) in self.code().zip(self.code().skip(1)) {
            if matches!(name.text.as_str(), "todo" | "unimplemented") && next.text == "!" {
                owners.push(name.owner.as_str());
            }
        }
        owners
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
