//! The tokens that rules look at.

use crate::syntax::{self, Definition};
use ra_ap_syntax::{NodeOrToken, SyntaxKind, SyntaxNode, SyntaxToken, T, WalkEvent};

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
