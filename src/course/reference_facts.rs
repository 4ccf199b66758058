//! What the reference does that would otherwise count against a student. What it does too never costs.
//!
//! A student's copy of a kata has no reference, and has these facts in a file.

use super::Kata;
use crate::syntax::outline::{Item, body_size, implements_trait};
use crate::syntax::{self, Outline, Sources};
use ra_ap_syntax::{SyntaxKind, ast};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The macros and the other names that tests use without importing them.
pub(crate) const PRELUDE_MACROS: [&str; 6] = ["vec", "format", "stringify", "concat", "write", "writeln"];
pub(crate) const PRELUDE_NAMES: [&str; 9] =
    ["Some", "None", "Ok", "Err", "Option", "Result", "Vec", "String", "Box"];

/// The whole file. Functions have their [full names](syntax::outline::full_name).
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ReferenceFacts {
    format: u32,
    /// The functions that a constant can't stand for.
    use_input: BTreeSet<String>,
    /// The skeleton's items that must stay.
    pub kept: BTreeSet<String>,
    /// For each of those that is a written function: the number of its tokens, in the shorter of its two forms.
    pub sizes: BTreeMap<String, usize>,
    /// The skeleton's items that the reference changes, so that to leave one as it is counts as the student's choice.
    #[serde(default)]
    pub rewritten: BTreeSet<String>,
    /// Those of `todo` and `unimplemented` that finished code may reach.
    pub allowed_stubs: BTreeSet<String>,
    /// The names of the prelude that the student's code is meant to define anew.
    pub own_prelude_names: BTreeSet<String>,
    /// Only the file has them. With a reference, clippy is asked.
    pub fixed_warnings: FixedWarnings,
}

/// The skeleton's warnings that the reference does not have: each by the item that it is in, and by its lint.
pub(crate) type FixedWarnings = BTreeSet<(String, String)>;

impl ReferenceFacts {
    pub const FILE: &str = "reference.json";
    const FORMAT: u32 = 1;

    pub(super) fn of(kata: &Kata) -> ReferenceFacts {
        if let Some(reference) = &kata.reference {
            return ReferenceFacts::of_code(&kata.skeleton, reference);
        }
        let stored =
            kata.text("checks", ReferenceFacts::FILE).and_then(|json| serde_json::from_str(json).ok());
        stored.unwrap_or_else(|| ReferenceFacts::guessed(&kata.skeleton))
    }

    fn of_code(skeleton: &Sources, reference: &Sources) -> ReferenceFacts {
        let (given, solved) = (Outline::of(skeleton), Outline::of(reference));
        let mut facts = ReferenceFacts { format: ReferenceFacts::FORMAT, ..ReferenceFacts::default() };
        for (item, _) in solved.functions() {
            if solved.functions_named(&item.name).all(|function| !syntax::ignores_input(&function)) {
                facts.use_input.insert(item.name.clone());
            }
        }
        for item in given.items.iter().filter(|item| !item.name.is_empty() && solved.has(&item.name)) {
            facts.kept.insert(item.name.clone());
            facts.rewritten.extend((!solved.has_same(&item.node)).then(|| item.name.clone()));
        }
        for (item, _) in given
            .functions()
            .filter(|(it, function)| solved.has(&it.name) && !syntax::is_unfinished(function))
        {
            let forms = given.functions_named(&item.name).chain(solved.functions_named(&item.name));
            facts
                .sizes
                .extend(forms.map(|function| body_size(&function)).min().map(|it| (item.name.clone(), it)));
        }
        facts.allowed_stubs = stubs_in(&solved);
        facts.own_prelude_names =
            prelude_names_in(skeleton).union(&prelude_names_in(reference)).cloned().collect();
        facts
    }

    /// With no reference, a function that has parameters is taken to need them.
    fn guessed(skeleton: &Sources) -> ReferenceFacts {
        let mut facts = ReferenceFacts::of_code(skeleton, skeleton);
        let given = Outline::of(skeleton);
        let has_parameters =
            |function: &ast::Fn| function.param_list().is_some_and(|it| it.params().next().is_some());
        let with_parameters = given.functions().filter(|(_, function)| has_parameters(function));
        facts.use_input = with_parameters.map(|(item, _)| item.name.clone()).collect();
        let marks_work = facts.allowed_stubs.contains("unimplemented");
        facts.allowed_stubs = BTreeSet::from_iter((!marks_work).then(|| "unimplemented".to_owned()));
        facts
    }

    /// Whether this function of a student's ignores an input that the reference needs.
    pub fn is_gutted(&self, item: &Item) -> bool {
        let is_constant = |function: ast::Fn| !syntax::is_stub(&function) && syntax::ignores_input(&function);
        self.use_input.contains(&item.name) && item.function().is_some_and(is_constant)
    }

    /// The file for a student's copy. It names none of the reference's own helpers.
    pub fn public_json(&self, kata: &Kata, fixed_warnings: FixedWarnings) -> String {
        let mut texts: Vec<String> = kata
            .split
            .public_files
            .values()
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
            .collect();
        texts.extend(kata.split.public_drivers.clone());
        let known: BTreeSet<&str> = texts.iter().flat_map(|text| syntax::split_into_words(text)).collect();
        let solved = Outline::of(kata.reference.as_ref().unwrap_or(&kata.skeleton));
        let is_known = |item: &Item| {
            let mut words: Vec<&str> = item.name.split("::").collect();
            if implements_trait(&item.node) {
                words.pop();
            }
            words.iter().all(|word| known.contains(word))
        };
        let mut public = ReferenceFacts { fixed_warnings, ..self.clone() };
        public.use_input.retain(|name| solved.named(name).any(is_known));
        format!("{}\n", serde_json::json!(public))
    }
}

fn stubs_in(code: &Outline) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for token in code.functions().flat_map(|(item, _)| syntax::tokens(&item.node)) {
        let is_macro = token.next_token().is_some_and(|next| next.text() == "!");
        for (name, message) in [("todo", "\"not yet implemented"), ("unimplemented", "\"not implemented")] {
            if (is_macro && token.text() == name) || token.text().starts_with(message) {
                found.insert(name.to_owned());
            }
        }
    }
    found
}

/// The names of the prelude that the code defines, or imports under another name.
pub(crate) fn prelude_names_in(sources: &Sources) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for text in sources.values() {
        let tokens = Vec::from_iter(syntax::tokens(&syntax::parse(text)));
        for [keyword, bang, token] in tokens.array_windows() {
            let is_macro = keyword.text() == "macro_rules" || bang.text() == "as";
            let is_declared = token.parent().is_some_and(|name| {
                let owner = name.parent().map(|owner| owner.kind());
                name.kind() == SyntaxKind::NAME && owner != Some(SyntaxKind::IDENT_PAT)
            });
            let name = token.text().trim_start_matches("r#");
            if (is_macro && PRELUDE_MACROS.contains(&name)) || (is_declared && PRELUDE_NAMES.contains(&name))
            {
                found.insert(name.to_owned());
            }
        }
    }
    found
}
