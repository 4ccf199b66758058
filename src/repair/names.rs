//! Repairs to what a function is called and how it is declared.

use super::Repair;
use crate::course::Kata;
use crate::read::Submission;
use crate::syntax::{self, Edits, Signature, Sources, span};
use ra_ap_syntax::ast::{self, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind, T};

const MOST_TYPOS: usize = 2;

fn typos(written: &str, meant: &str) -> usize {
    let bare = |name: &str| name.to_lowercase().replace('_', "");
    strsim::damerau_levenshtein(&bare(written), &bare(meant))
}

fn repair(
    submission: &Submission,
    (file, text): (&str, &str),
    function: Option<&str>,
    at: &ra_ap_syntax::SyntaxNode,
    message: String,
) -> Repair {
    let width = syntax::name_of(at).map_or(1, |name| name.chars().count());
    let place = submission.place_at(file, text, syntax::start_of(at), width);
    Repair { file: file.to_owned(), function: function.map(str::to_owned), place, message }
}

pub fn mend_spelling(kata: &Kata, submission: &Submission, sources: &mut Sources) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for wanted in kata.graded() {
        let Some(text) = sources.get(&wanted.file) else { continue };
        let root = syntax::parse(text);
        let candidates =
            syntax::functions(&root).map(|function| (Signature::of(&function, &wanted.file), function));
        let candidates = candidates.filter(|(found, _)| {
            let is_free = found.name == wanted.name || kata.function(&found.name).is_none();
            let may_differ = MOST_TYPOS.min(wanted.name.len() / 4);
            is_free
                && (found.name == wanted.name
                    || found.params.len() == wanted.params.len()
                        && typos(&found.name, &wanted.name) <= may_differ)
        });
        let nearest =
            candidates.min_by_key(|(found, _)| (found.name != wanted.name, typos(&found.name, &wanted.name)));
        let Some((found, function)) = nearest.filter(|(found, _)| found.name != wanted.name) else {
            continue;
        };
        let message = format!("`{}` should be spelled `{}`", found.name, wanted.name);
        repairs.push(repair(
            submission,
            (&wanted.file, text),
            Some(&wanted.name),
            function.syntax(),
            message,
        ));
        for text in sources.values_mut() {
            let mut edits = Edits::default();
            for token in syntax::tokens(&syntax::parse(text))
                .filter(|token| token.kind() == T![ident] && token.text() == found.name)
            {
                edits.replace(span(token.text_range()), &wanted.name);
            }
            *text = edits.apply(text);
        }
    }
    repairs
}

/// A missing `pub`, a renamed parameter, and a `main` in a file that is not the program's root.
pub fn mend_headers(kata: &Kata, submission: &Submission, sources: &mut Sources) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for (file, text) in sources {
        let mut edits = Edits::default();
        for function in syntax::functions(&syntax::parse(text)) {
            let found = Signature::of(&function, file);
            let mut note = |name: Option<&str>, at: &ra_ap_syntax::SyntaxNode, message: String| {
                repairs.push(repair(submission, (file, text), name, at, message));
            };
            if found.name == "main" && *file != kata.root_file {
                edits.replace(span(function.syntax().text_range()), "");
                note(
                    None,
                    function.syntax(),
                    format!("a stray `main`; the program's belongs in {}", kata.root_file),
                );
            }
            let Some(wanted) = kata.function(&found.name).filter(|wanted| wanted.file == *file) else {
                continue;
            };
            let mut own_tokens = function.syntax().children_with_tokens();
            let start =
                own_tokens.find(|child| !child.kind().is_trivia() && child.kind() != SyntaxKind::ATTR);
            if let Some(start) = start.filter(|_| wanted.public && function.visibility().is_none()) {
                edits.insert(start.text_range().start().into(), "pub ");
                note(Some(&wanted.name), function.syntax(), format!("`{}` needs `pub`", wanted.name));
            }
            let patterns = function
                .param_list()
                .into_iter()
                .flat_map(|list| list.params())
                .filter_map(|param| param.pat());
            for ((pattern, written), meant) in patterns.zip(&found.params).zip(&wanted.params) {
                let is_kept = matches!(pattern, ast::Pat::WildcardPat(_))
                    || written.name.trim_start_matches('_') == meant.name.trim_start_matches('_');
                if !is_kept && found.params.len() == wanted.params.len() {
                    let message =
                        format!("the parameter `{}` should keep its name, `{}`", written.name, meant.name);
                    note(Some(&wanted.name), pattern.syntax(), message);
                }
            }
        }
        *text = edits.apply(text);
    }
    repairs
}
