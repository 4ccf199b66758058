//! Tells the code that the skeleton gave from the code that the student wrote, also among the lines that rustfmt would change.

use crate::syntax::{self, Sources, span};
use crate::text::diff;
use ra_ap_syntax::{NodeOrToken, SyntaxKind, SyntaxNode, WalkEvent};
use similar::DiffTag;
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

    /// Whether the code defines a macro that takes arguments.
    pub fn has_own_macro(&self) -> bool {
        self.0.values().flatten().any(|word| word.text == "$")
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

    /// The name of the item that has this offset.
    pub fn owner_at(&self, file: &str, offset: usize) -> &str {
        self.in_file(file).iter().find(|word| word.range.end > offset).map_or("", |word| &word.owner)
    }

    pub fn is_unfinished(&self) -> bool {
        !self.unfinished_items().is_empty()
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

/// One stretch of lines that rustfmt would write differently.
pub(super) struct Change {
    /// The first line, from 1.
    pub line: usize,
    /// The first line that rustfmt would put there. `None` if it only takes lines out.
    pub wanted: Option<String>,
}

/// The first change on the way from `written` to `formatted`, outside the lines that are as in `skeleton`.
pub(super) fn first_change(skeleton: &str, written: &str, formatted: &str) -> Option<Change> {
    let written: Vec<&str> = written.lines().collect();
    let formatted: Vec<&str> = formatted.lines().collect();
    let mut is_given = vec![false; written.len()];
    for step in diff(&Vec::from_iter(skeleton.lines()), &written) {
        if step.tag() == DiffTag::Equal {
            is_given[step.new_range()].fill(true);
        }
    }
    for step in diff(&written, &formatted).iter().filter(|step| step.tag() != DiffTag::Equal) {
        let (old, new) = (step.old_range(), step.new_range());
        let Some(own) = lines_at_fault(old.clone(), written.len()).find(|line| !is_given[*line]) else {
            continue;
        };
        // Where lines are joined or split, there is no telling which new one takes an old one's place.
        let offset = if old.len() == new.len() { own - old.start } else { 0 };
        let wanted = formatted[new].get(offset).map(|line| (*line).to_owned());
        return Some(Change { line: own + 1, wanted });
    }
    None
}

/// The lines that are replaced. If some are only added, the two around them.
fn lines_at_fault(old: Range<usize>, length: usize) -> Range<usize> {
    if old.is_empty() { old.start.saturating_sub(1)..length.min(old.start + 1) } else { old }
}
