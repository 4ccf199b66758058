//! The solutions in `right/` and `wrong/`. Each says only how it differs from the reference.

use super::Kata;
use super::package::SOURCE_FOLDER;
use crate::syntax::{self, Sources, span};
use crate::text::joined;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use std::collections::BTreeMap;

/// How a solution differs from the reference.
pub(crate) enum Variation {
    /// `NAME.rs`: items and methods, each in place of the one with its name.
    Items(String),
    /// `NAME/src/..`, in a package: whole files, each in place of the one with its path.
    Files(Sources),
}

/// Each variation, by its path in the kata's `solutions/`.
pub(crate) fn variations(kata: &Kata) -> BTreeMap<String, Variation> {
    let mut found = BTreeMap::new();
    for (path, bytes) in kata.folder("solutions") {
        if !path.ends_with(".rs") || !(path.starts_with("right/") || path.starts_with("wrong/")) {
            continue;
        }
        let text = String::from_utf8_lossy(bytes).into_owned();
        let in_package = path.split_once(&format!("/{SOURCE_FOLDER}"));
        let Some((name, file)) = in_package else {
            found.insert(path.to_owned(), Variation::Items(text));
            continue;
        };
        if let Variation::Files(files) =
            found.entry(name.to_owned()).or_insert(Variation::Files(Sources::new()))
        {
            files.insert(format!("{SOURCE_FOLDER}{file}"), text);
        }
    }
    found
}

impl Variation {
    /// The text whose first lines say what a wrong solution's mistake is.
    pub fn opening(&self) -> &str {
        match self {
            Variation::Items(text) => text,
            Variation::Files(files) => {
                let names_a_part = |text: &&String| text.lines().any(|line| line.starts_with("//! part"));
                files.values().find(names_a_part).map_or("", String::as_str)
            }
        }
    }

    /// The whole solution.
    pub fn applied_to(&self, reference: &Sources, kata: &Kata) -> Sources {
        match self {
            Variation::Items(patch) => patched(kata, reference.clone(), patch),
            Variation::Files(files) => reference.clone().into_iter().chain(files.clone()).collect(),
        }
    }
}

/// The sources, in which each item of the patch replaces the one with its name.
/// New items go beside the first that replaces one.
fn patched(kata: &Kata, mut sources: Sources, patch: &str) -> Sources {
    let mut items = Vec::new();
    let mut home_of_methods = None;
    for item in syntax::parse(patch).children().filter(|item| item.kind() != SyntaxKind::ATTR) {
        match ast::Impl::cast(item.clone()).and_then(|block| merge_impl(&mut sources, &block)) {
            Some(file) => home_of_methods = home_of_methods.or(Some(file)),
            None => items.push(item),
        }
    }
    let home = |item: &SyntaxNode| file_that_defines(item, kata, &sources);
    let home_of_new_items =
        items.iter().find_map(home).or(home_of_methods.as_ref()).unwrap_or(&kata.student_files[0]);
    let mut patched = Sources::new();
    for (file, text) in &sources {
        let own = items.iter().filter(|item| home(item).unwrap_or(home_of_new_items) == file);
        patched.insert(file.clone(), syntax::overlay(text, &joined(own, "\n")));
    }
    patched
}

/// The first file that has an item with this item's name. The student's files come first, in the kata's order.
fn file_that_defines<'a>(item: &SyntaxNode, kata: &'a Kata, sources: &'a Sources) -> Option<&'a String> {
    let name = syntax::name_of(item)?;
    let has_the_name = |old: SyntaxNode| syntax::name_of(&old).as_ref() == Some(&name);
    let mut files = kata.student_files.iter().chain(sources.keys());
    files.find(|file| syntax::parse(&sources[*file]).children().any(has_the_name))
}

/// Puts the block's methods into the `impl` that has one of them, in place of their namesakes. Returns its file.
fn merge_impl(sources: &mut Sources, block: &ast::Impl) -> Option<String> {
    let new = members(block);
    let is_replaced = |old: &SyntaxNode| {
        syntax::name_of(old).is_some() && new.iter().any(|it| syntax::name_of(it) == syntax::name_of(old))
    };
    for (file, text) in sources {
        let blocks = syntax::parse(text).descendants().filter_map(ast::Impl::cast);
        let same = blocks.filter(|old| header(old) == header(block));
        let replaced: Vec<SyntaxNode> = same.flat_map(|old| members(&old)).filter(is_replaced).collect();
        let Some((first, others)) = replaced.split_first() else { continue };
        for old in others.iter().rev() {
            text.replace_range(span(old.text_range()), "");
        }
        text.replace_range(span(first.text_range()), &joined(&new, "\n\n    "));
        return Some(file.clone());
    }
    None
}

fn members(block: &ast::Impl) -> Vec<SyntaxNode> {
    block.assoc_item_list().map_or(Vec::new(), |list| list.syntax().children().collect())
}

/// The words of the block's trait and of its type.
fn header(block: &ast::Impl) -> [Option<Vec<String>>; 2] {
    [block.trait_(), block.self_ty()].map(|ty| Some(syntax::words(ty?.syntax())))
}
