//! Tells whether two pieces of code solve their task in the same way.

use super::method_calls::{self, OwnCalls};
use super::method_groups;
use super::tokens::{FileToken, is_loop, tokens_of};
use crate::syntax::DefinitionIndex;
use ra_ap_syntax::SyntaxKind;
use std::collections::BTreeSet;

/// How code goes about its task, whatever its names and its layout.
#[derive(PartialEq)]
pub(super) struct Approach {
    /// The methods and the collections that it uses.
    tools: BTreeSet<String>,
    loops: usize,
}

impl Approach {
    pub(super) fn of(index: &DefinitionIndex, tokens: &[FileToken]) -> Approach {
        let mut approach = Approach { tools: BTreeSet::new(), loops: 0 };
        for call in method_calls::find(index, &OwnCalls::new(), tokens) {
            if !method_groups::is_incidental(call.name()) {
                approach.tools.insert(call.name().to_owned());
            }
        }
        for at in tokens {
            let word = at.token.text();
            if word.ends_with("Set") || word.ends_with("Map") {
                approach.tools.insert(word.to_owned());
            }
            if is_loop(&at.token) {
                approach.loops += 1;
            }
        }
        approach
    }

    /// Whether a function of this name in `index` has the same approach.
    /// Code with no tools and no loops is too plain to be called a copy.
    pub(super) fn copies(&self, index: &DefinitionIndex, name: &str) -> bool {
        if self.tools.is_empty() && self.loops == 0 {
            return false;
        }
        let mut models = index
            .definitions
            .iter()
            .filter(|found| found.name == name && found.node.kind() == SyntaxKind::FN);
        models.any(|model| *self == Approach::of(index, &tokens_of(&[model])))
    }
}
