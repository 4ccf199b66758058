//! What a rule is given, and what it gives back.

use super::method_calls::OwnCalls;
use super::tokens::{FileToken, name_token};
use crate::course::Kata;
use crate::syntax::{self, Definition, DefinitionIndex};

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
