//! Has `vec!`, `Some` and their like mean Rust's own in the kata's tests, where a student's code defines those names.

use crate::compiler::generated::Generated;
use crate::course::Kata;
use crate::course::reference_facts::{PRELUDE_MACROS, prelude_names_in};
use crate::repair::draft::Draft;
use crate::syntax::{self, Sources, span};

pub(super) fn keep_for_tests(code: &mut Generated, kata: &Kata, draft: &Draft) {
    let mut taken = prelude_names_in(&draft.repaired);
    taken.retain(|name| !kata.facts().own_prelude_names.contains(name));
    if taken.is_empty() {
        return;
    }
    for (file, text) in draft.working.iter().filter(|(file, _)| !draft.repaired.contains_key(*file)) {
        let own = prelude_names_in(&Sources::from([(file.clone(), text.clone())]));
        let tokens = Vec::from_iter(syntax::tokens(&syntax::parse(text)));
        let imported: Vec<String> = syntax::parse(text)
            .descendants()
            .filter(|node| node.kind() == ra_ap_syntax::SyntaxKind::USE)
            .flat_map(|import| syntax::words(&import))
            .collect();
        for [second_last, last, token, next] in tokens.array_windows() {
            let name = token.text().to_owned();
            let is_qualified =
                ["::", "."].contains(&last.text()) || (last.text() == ":" && second_last.text() == ":");
            if is_qualified || !taken.contains(&name) || own.contains(&name) || imported.contains(&name) {
                continue;
            }
            let start = span(token.text_range()).start;
            if !PRELUDE_MACROS.contains(&token.text()) {
                code.insert(file, start, " ::std::prelude::v1::");
            } else if next.text() == "!" {
                code.insert(file, start, " ::std::");
            }
        }
    }
}
