//! What a rule is given and what it gives back, and the tokens that it looks at.

use super::method_calls::OwnCalls;
use crate::course::Kata;
use crate::syntax::{self, Definition, DefinitionIndex};
use ra_ap_syntax::{NodeOrToken, SyntaxKind, SyntaxNode, SyntaxToken, T, WalkEvent};

/// The student's code for one part.
pub(super) struct PartCode<'a> {
    pub(super) kata: &'a Kata,
    /// Every definition in the submission, without its tests.
    pub(super) index: &'a DefinitionIndex,
    /// The part's own function.
    pub(super) function: &'a Definition,
    /// That function, and the helpers that it leads to.
    pub(super) reached: Vec<&'a Definition>,
    /// The tokens of all of those.
    pub(super) tokens: Vec<FileToken<'a>>,
    pub(super) own_calls: &'a OwnCalls,
}

impl PartCode<'_> {
    /// Whether the function or one of its helpers uses this name.
    pub(super) fn mentions(&self, name: &str) -> bool {
        self.reached.iter().any(|definition| syntax::mentions_name(&definition.node, name))
    }
}

/// One place where code breaks a rule.
pub(super) struct Offence<'a> {
    pub(super) at: FileToken<'a>,
    /// What the student is told about this place.
    pub(super) remark: String,
    /// What `mistakes.json` records. It holds no wording, and is the same for all who break the rule
    /// in this way. It is empty where the rule's id says enough.
    pub(super) tag: String,
}

impl<'a> Offence<'a> {
    /// An offence by a whole definition, which is shown at its name.
    pub(super) fn by(definition: &'a Definition, remark: String, tag: String) -> Option<Offence<'a>> {
        let at = FileToken { file: &definition.file, token: name_token(&definition.node)? };
        Some(Offence { at, remark, tag })
    }
}

/// A token, and the file that it is in.
#[derive(Clone)]
pub(super) struct FileToken<'a> {
    pub(super) file: &'a str,
    pub(super) token: SyntaxToken,
}

/// The tokens of these definitions, without any test code inside them.
pub(super) fn tokens_of<'a>(definitions: &[&'a Definition]) -> Vec<FileToken<'a>> {
    let mut found = Vec::new();
    for definition in definitions.iter().filter(|definition| !syntax::in_test_code(&definition.node)) {
        let mut walk = definition.node.preorder_with_tokens();
        while let Some(event) = walk.next() {
            match event {
                WalkEvent::Enter(NodeOrToken::Node(node)) if syntax::is_test_code(&node) => {
                    walk.skip_subtree()
                }
                WalkEvent::Enter(NodeOrToken::Token(token)) if !token.kind().is_trivia() => {
                    found.push(FileToken { file: &definition.file, token });
                }
                _ => {}
            }
        }
    }
    found
}

/// Whether the token starts a loop. The `for` in `impl Trait for Type` does not.
pub(super) fn is_loop(token: &SyntaxToken) -> bool {
    let is_in_impl_header = token.parent().is_some_and(|parent| parent.kind() == SyntaxKind::IMPL);
    matches!(token.kind(), T![for] | T![while] | T![loop]) && !is_in_impl_header
}

/// The token that names an item.
pub(super) fn name_token(item: &SyntaxNode) -> Option<SyntaxToken> {
    let start = syntax::start_of(item);
    syntax::tokens(item).find(|token| usize::from(token.text_range().start()) == start)
}
