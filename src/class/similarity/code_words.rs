//! Code as it is compared between students: item by item, without its names, comments and layout.

pub(super) use super::chosen_names::Methods;

use super::chosen_names::ChosenNames;
use crate::course::package::{SOURCE_FOLDER, TESTS_FOLDER};
use crate::syntax::{self, Sources};
use ra_ap_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, T};
use std::hash::{DefaultHasher, Hash, Hasher};

const ITEMS: [SyntaxKind; 6] = [
    SyntaxKind::MACRO_RULES,
    SyntaxKind::FN,
    SyntaxKind::CONST,
    SyntaxKind::STATIC,
    SyntaxKind::STRUCT,
    SyntaxKind::ENUM,
];

/// A function, a constant or a type.
pub(super) struct ComparedItem<'a> {
    pub(super) file: &'a String,
    pub(super) node: SyntaxNode,
    pub(super) tokens: Vec<SyntaxToken>,
    /// For each token, a hash of the word that it counts as.
    pub(super) words: Vec<u64>,
}

/// The token at this place as it is compared. All names that the student chose count as one, in a format string too.
fn word(tokens: &[SyntaxToken], at: usize, chosen: &ChosenNames) -> u64 {
    let token = &tokens[at];
    match token.kind() {
        T![ident] if chosen.has(&tokens[..at], token.text(), &tokens[at + 1..]) => hash_of("$"),
        SyntaxKind::LIFETIME_IDENT => hash_of("'$"),
        SyntaxKind::STRING => {
            let pieces = token.text().split('{');
            let text: String =
                pieces.map(|piece| piece.split_once('}').map_or(piece, |(_, after)| after)).collect();
            hash_of(&text)
        }
        _ => hash_of(token.text()),
    }
}

/// Whether the token at this place is the `x` of `Point { x: left }`. It is not written where the two names are the same.
fn is_field_label(tokens: &[SyntaxToken], at: usize) -> bool {
    let kind_at = |place: usize| tokens.get(place).map(SyntaxToken::kind);
    let starts_an_entry = at > 0 && matches!(kind_at(at - 1), Some(T!['{'] | T![,]));
    if !starts_an_entry || kind_at(at + 1) != Some(T![:]) || kind_at(at + 2) == Some(T![:]) {
        return false;
    }
    tokens[at + 1].parent().is_some_and(|parent| match parent.kind() {
        SyntaxKind::RECORD_EXPR_FIELD | SyntaxKind::RECORD_PAT_FIELD => true,
        // A macro's arguments are not parsed.
        SyntaxKind::TOKEN_TREE => parent.first_token().is_some_and(|first| first.kind() == T!['{']),
        _ => false,
    })
}

fn is_compared(tokens: &[SyntaxToken], at: usize) -> bool {
    match tokens[at].kind() {
        // A formatter adds and removes these.
        T![,] | T!['{'] | T!['}'] => false,
        T![ident] => !is_field_label(tokens, at),
        T![:] => at == 0 || !is_field_label(tokens, at - 1),
        _ => true,
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The items of all the files, in their order.
pub(super) fn compared_items<'a>(sources: &'a Sources, methods: &Methods) -> Vec<ComparedItem<'a>> {
    let roots: Vec<(&String, SyntaxNode)> =
        sources.iter().map(|(file, text)| (file, syntax::parse(text))).collect();
    let chosen = ChosenNames::of(roots.iter().map(|(_, root)| root), methods);
    let mut items = Vec::new();
    for (file, root) in &roots {
        for node in syntax::outermost(root, &ITEMS) {
            // The tests in a package are the kata's, whatever file a student has copied them to.
            if (file.starts_with(SOURCE_FOLDER) || file.starts_with(TESTS_FOLDER))
                && syntax::in_test_code(&node)
            {
                continue;
            }
            let all: Vec<SyntaxToken> = syntax::tokens(&node).collect();
            let compared = (0..all.len()).filter(|at| is_compared(&all, *at));
            let (tokens, words) = compared.map(|at| (all[at].clone(), word(&all, at, &chosen))).unzip();
            items.push(ComparedItem { file, node, tokens, words });
        }
    }
    items
}

/// A hash of each run of `length` words, in their order.
pub(super) fn run_hashes(words: &[u64], length: usize) -> Vec<u64> {
    words.windows(length).map(hash_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CODE: &str = r#"
        mod MODULE {
            pub enum TYPE<'LIFE, GENERIC> { VARIANT(&'LIFE GENERIC), Other { FIELD: u32 } }
            pub fn FUNCTION(LOCAL: u32) -> u32 { std::cmp::min(LOCAL, u32::MAX) }
        }
        macro_rules! MACRO { ($BOUND:expr) => { $BOUND + 1 }; }
        struct Pile { FIELD: u32, all: Vec<u32> }
        impl Pile {
            fn CONSTRUCTOR(PARAMETER: u32) -> Self { Self { FIELD: PARAMETER, all: Vec::new() } }
            fn METHOD(&mut self) { self.all.push(self.FIELD); self.FIELD = self.all.iter().count() as u32; }
        }
        fn run(PARAMETER: u32) -> std::fmt::Result {
            let mut piles = vec![Pile { FIELD: PARAMETER, all: vec![] }, Pile::CONSTRUCTOR(1)];
            'LABEL: for LOCAL in 0..MODULE::FUNCTION(3) {
                piles[0].METHOD();
                let Pile { FIELD: PARAMETER, .. } = piles[0];
                println!("{LOCAL:PARAMETER$} {NAMED}", NAMED = piles.iter().all(|BOUND| BOUND.FIELD > 0));
                if matches!(read(), MODULE::TYPE::VARIANT(BOUND) if MACRO!(BOUND) > 2) { break 'LABEL; }
            }
            Ok(())
        }"#;
    const PLACES: [&str; 15] = [
        "MODULE",
        "TYPE",
        "LIFE",
        "GENERIC",
        "VARIANT",
        "FIELD",
        "FUNCTION",
        "LOCAL",
        "MACRO",
        "BOUND",
        "CONSTRUCTOR",
        "PARAMETER",
        "METHOD",
        "LABEL",
        "NAMED",
    ];

    fn named(names: &str) -> String {
        PLACES
            .iter()
            .zip(names.split(' '))
            .fold(CODE.to_owned(), |code, (place, name)| code.replace(place, name))
    }

    fn are_alike(one: &str, other: &str) -> bool {
        let class = [one, other].map(|code| Sources::from([("a.rs".to_owned(), code.to_owned())]));
        let methods = Methods::of(&[&class[0], &class[1]]).unwrap();
        let words =
            |sources| Vec::from_iter(compared_items(sources, &methods).into_iter().map(|item| item.words));
        words(&class[0]) == words(&class[1])
    }

    #[test]
    fn code_is_the_same_whatever_was_renamed() {
        let plain = named("util Kind a T One total least i next x start first add outer ok");
        // Each of these names is also one of the standard library's that the code uses.
        let like_std = named("helpers Result b U MAX count min fmt inc vec new count push rows iter");
        assert!(are_alike(&plain, &like_std));
        assert!(are_alike(&plain, &like_std.replace("count: count", "count")));
    }

    #[test]
    fn another_function_or_type_of_the_standard_library_is_other_code() {
        let code = named("util Kind a T One total least i next x start first add outer ok");
        for (old, new) in
            [("cmp::min", "cmp::max"), (".count()", ".len()"), ("as u32", "as u8"), ("println", "print")]
        {
            assert!(!are_alike(&code, &code.replace(old, new)), "{new}");
        }
    }
}
