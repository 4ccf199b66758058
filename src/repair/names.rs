//! Repairs to what a function is called and how it is declared.

use super::Repair;
use crate::course::Kata;
use crate::read::Submission;
use crate::syntax::{self, Edits, Signature, Sources, span};
use ra_ap_syntax::ast::{self, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxToken, T};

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

/// The function that is meant to be `wanted`, if that is missing: the nearest in spelling of those that `fit`.
fn misspelled(
    kata: &Kata,
    sources: &Sources,
    wanted: &Signature,
    fits: impl Fn(&Signature) -> bool,
) -> Option<(String, ast::Fn)> {
    let root = syntax::parse(sources.get(&wanted.file)?);
    let all = syntax::functions(&root).map(|function| (Signature::of(&function, &wanted.file), function));
    let candidates = all.filter(|(found, _)| {
        found.name == wanted.name || (kata.function(&found.name).is_none() && fits(found))
    });
    let (found, function) =
        candidates.min_by_key(|(found, _)| (found.name != wanted.name, typos(&found.name, &wanted.name)))?;
    (found.name != wanted.name).then_some((found.name, function))
}

fn rename(sources: &mut Sources, old: &str, new: &str, is_meant: impl Fn(&SyntaxToken) -> bool) {
    for text in sources.values_mut() {
        let mut edits = Edits::default();
        let mentions = syntax::tokens(&syntax::parse(text))
            .filter(|token| token.kind() == T![ident] && token.text() == old);
        mentions.filter(&is_meant).for_each(|token| edits.replace(span(token.text_range()), new));
        *text = edits.apply(text);
    }
}

pub fn mend_spelling(kata: &Kata, submission: &Submission, sources: &mut Sources) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for wanted in kata.graded() {
        let fits = |found: &Signature| {
            found.params.len() == wanted.params.len()
                && typos(&found.name, &wanted.name) <= MOST_TYPOS.min(wanted.name.len() / 4)
        };
        let Some((name, function)) = misspelled(kata, sources, wanted, fits) else { continue };
        let message = format!("`{name}` should be spelled `{}`", wanted.name);
        repairs.push(repair(
            submission,
            (&wanted.file, &sources[&wanted.file]),
            Some(&wanted.name),
            function.syntax(),
            message,
        ));
        rename(sources, &name, &wanted.name, |_| true);
    }
    repairs
}

/// Without repairs a misspelled function is missing. Its callers still get a stand-in, so that it costs points once.
pub fn redirect_callers(kata: &Kata, sources: &mut Sources) -> Vec<String> {
    let types = |function: &Signature| {
        Vec::from_iter(
            function
                .params
                .iter()
                .map(|param| &param.ty)
                .chain([&function.returns])
                .map(|ty| ty.text.clone()),
        )
    };
    let mut notes = Vec::new();
    for wanted in kata.graded() {
        let fits = |found: &Signature| {
            types(found) == types(wanted) && typos(&found.name, &wanted.name) <= wanted.name.len() / 4
        };
        let Some((name, _)) = misspelled(kata, sources, wanted, fits) else { continue };
        notes.push(format!("`{name}` should be spelled `{}`, and is not graded until it is.", wanted.name));
        let defines = |token: &SyntaxToken| {
            token.parent().and_then(|name| name.parent()).is_some_and(|owner| owner.kind() == SyntaxKind::FN)
        };
        rename(sources, &name, &wanted.name, |token| !defines(token));
    }
    notes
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
