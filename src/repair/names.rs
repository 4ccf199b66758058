//! Repairs to what a function is called and how it is declared.

use super::draft::Repair;
use crate::course::Kata;
use crate::read::Submission;
use crate::syntax::{self, Edits, Signature, Sources, span};
use ra_ap_syntax::ast::{self, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T};

const MOST_TYPOS: usize = 2;

/// Something wrong with a declaration, before it has a place in the student's file.
struct Flaw {
    node: SyntaxNode,
    /// The graded function that it is in.
    function: Option<String>,
    message: String,
}

impl Flaw {
    fn into_repair(self, submission: &Submission, file: &str, text: &str) -> Repair {
        let width = syntax::name_of(&self.node).map_or(1, |name| name.chars().count());
        let place = submission.place_at(file, text, syntax::start_of(&self.node), width);
        Repair { file: file.to_owned(), function: self.function, place, message: self.message }
    }
}

/// How many edits lie between two names, not counting letter case and `_`.
fn typos(written: &str, meant: &str) -> usize {
    let bare = |name: &str| name.to_lowercase().replace('_', "");
    strsim::damerau_levenshtein(&bare(written), &bare(meant))
}

/// The function that is meant to be `wanted`, if that is missing: the nearest in spelling of those that fit.
fn misspelled(
    kata: &Kata,
    sources: &Sources,
    wanted: &Signature,
    fits: impl Fn(&Signature) -> bool,
) -> Option<ast::Fn> {
    let root = syntax::parse(sources.get(&wanted.file)?);
    if syntax::function(&root, &wanted.name).is_some() {
        return None;
    }
    let signature = |function: &ast::Fn| Signature::of(function, &wanted.file);
    let candidates = syntax::functions(&root).filter(|function| {
        let found = signature(function);
        kata.function(&found.name).is_none() && fits(&found)
    });
    candidates.min_by_key(|function| typos(&signature(function).name, &wanted.name))
}

/// Renames each mention that `is_meant` accepts, in every file.
fn rename(sources: &mut Sources, old: &str, new: &str, is_meant: impl Fn(&SyntaxToken) -> bool) {
    for text in sources.values_mut() {
        let mut edits = Edits::default();
        for token in syntax::tokens(&syntax::parse(text)) {
            if token.kind() == T![ident] && token.text() == old && is_meant(&token) {
                edits.replace(span(token.text_range()), new);
            }
        }
        *text = edits.apply(text);
    }
}

/// The files with a function that another file names and can't reach, since it is misspelled or lacks `pub`.
pub(super) fn files_that_hide_a_function<'a>(kata: &'a Kata, sources: &Sources) -> Vec<&'a str> {
    let mut files = Vec::new();
    for wanted in kata.graded().filter(|wanted| wanted.public && wanted.file != kata.root_file) {
        let Some(text) = sources.get(&wanted.file) else { continue };
        let is_hidden = match syntax::function(&syntax::parse(text), &wanted.name) {
            Some(function) => function.visibility().is_none(),
            None => misspelled(kata, sources, wanted, |found| is_misspelling(found, wanted)).is_some(),
        };
        let mut others = sources.iter().filter(|(file, _)| **file != wanted.file);
        if is_hidden && others.any(|(_, text)| syntax::mentions_name(&syntax::parse(text), &wanted.name)) {
            files.push(wanted.file.as_str());
        }
    }
    files
}

/// Whether a function is near enough to `wanted` that a repair may rename it.
fn is_misspelling(found: &Signature, wanted: &Signature) -> bool {
    let most_typos = MOST_TYPOS.min(wanted.name.len() / 4);
    found.params.len() == wanted.params.len() && typos(&found.name, &wanted.name) <= most_typos
}

pub(super) fn fix_spelling(kata: &Kata, submission: &Submission, sources: &mut Sources) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for wanted in kata.graded() {
        let fits = |found: &Signature| is_misspelling(found, wanted);
        let Some(function) = misspelled(kata, sources, wanted, fits) else { continue };
        let name = syntax::name_of(function.syntax()).unwrap_or_default();
        let flaw = Flaw {
            node: function.syntax().clone(),
            function: Some(wanted.name.clone()),
            message: format!("`{name}` should be spelled `{}`", wanted.name),
        };
        repairs.push(flaw.into_repair(submission, &wanted.file, &sources[&wanted.file]));
        rename(sources, &name, &wanted.name, |_| true);
    }
    repairs
}

/// For a kata without repairs, where a misspelled function is missing. Returns a note for each.
///
/// Its callers get the right name, and so a stand-in, so that the mistake costs points once.
pub(super) fn redirect_callers(kata: &Kata, sources: &mut Sources) -> Vec<String> {
    let mut notes = Vec::new();
    for wanted in kata.graded() {
        let fits = |found: &Signature| {
            types(found) == types(wanted) && typos(&found.name, &wanted.name) <= wanted.name.len() / 4
        };
        let Some(function) = misspelled(kata, sources, wanted, fits) else { continue };
        let name = syntax::name_of(function.syntax()).unwrap_or_default();
        notes.push(format!("`{name}` should be spelled `{}`, and is not graded until it is.", wanted.name));
        rename(sources, &name, &wanted.name, |token| !declares_function(token));
    }
    notes
}

/// The types of the parameters, and then that of the result.
fn types(function: &Signature) -> Vec<&str> {
    let params = function.params.iter().map(|param| &param.ty);
    params.chain([&function.returns]).map(|ty| ty.text.as_str()).collect()
}

fn declares_function(name: &SyntaxToken) -> bool {
    name.parent_ancestors().nth(1).is_some_and(|owner| owner.kind() == SyntaxKind::FN)
}

/// A missing `pub`, a renamed parameter, and a `main` in a file that is not the program's root.
pub(super) fn fix_headers(kata: &Kata, submission: &Submission, sources: &mut Sources) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for (file, text) in sources {
        let mut edits = Edits::default();
        let mut flaws = Vec::new();
        for function in syntax::functions(&syntax::parse(text)) {
            let found = Signature::of(&function, file);
            if found.is_main() && *file != kata.root_file && kata.callable_files.contains(file) {
                edits.replace(span(function.syntax().text_range()), "");
                let message = format!("a stray `main`; the program's belongs in {}", kata.root_file);
                flaws.push(Flaw { node: function.syntax().clone(), function: None, message });
            }
            if let Some(wanted) = kata.function(&found.name).filter(|wanted| wanted.file == *file) {
                flaws.extend(add_missing_pub(&function, wanted, &mut edits));
                flaws.extend(renamed_parameters(&function, &found, wanted));
            }
        }
        repairs.extend(flaws.into_iter().map(|flaw| flaw.into_repair(submission, file, text)));
        *text = edits.apply(text);
    }
    repairs
}

fn add_missing_pub(function: &ast::Fn, wanted: &Signature, edits: &mut Edits) -> Option<Flaw> {
    if !wanted.public || function.visibility().is_some() {
        return None;
    }
    let mut children = function.syntax().children_with_tokens();
    let start = children.find(|child| !child.kind().is_trivia() && child.kind() != SyntaxKind::ATTR)?;
    edits.insert(span(start.text_range()).start, "pub ");
    let message = format!("`{}` needs `pub`", wanted.name);
    Some(Flaw { node: function.syntax().clone(), function: Some(wanted.name.clone()), message })
}

/// A leading `_` is free, since the compiler asks for one.
fn renamed_parameters(function: &ast::Fn, found: &Signature, wanted: &Signature) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    if found.params.len() != wanted.params.len() {
        return flaws;
    }
    let params = function.param_list().into_iter().flat_map(|list| list.params());
    for (at, pattern) in params.filter_map(|param| param.pat()).enumerate() {
        let written = &found.params[at].name;
        let meant = &wanted.params[at].name;
        let is_kept = written.trim_start_matches('_') == meant.trim_start_matches('_');
        if !is_kept && !matches!(pattern, ast::Pat::WildcardPat(_)) {
            let message = format!("the parameter `{written}` should keep its name, `{meant}`");
            flaws.push(Flaw { node: pattern.syntax().clone(), function: Some(wanted.name.clone()), message });
        }
    }
    flaws
}
