//! The submissions whose grades are known beforehand: the reference, the skeleton, an emptied file, constants, `right/` and `wrong/`.
//!
//! A solution in those two folders says only how it differs from the reference.

use super::package::SOURCE_FOLDER;
use crate::course::{Kata, Part};
use crate::error::{Error, Result};
use crate::syntax::{self, Edits, Sources, Type, literal, span};
use crate::text::{joined, suggestion};
use crate::wire::Value;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, ast};
use serde::Deserialize;
use std::collections::BTreeMap;

const MOST_CONSTANTS: usize = 4;

/// A submission whose grade is known beforehand.
#[derive(Clone)]
pub struct Sample {
    pub name: String,
    pub sources: Sources,
    pub expectation: Expectation,
}

/// The grade that a sample should get.
#[derive(Clone)]
pub enum Expectation {
    FullMarks,
    Nothing,
    NextToNothing,
    Loses { id: String, part: String, mistake: String, hint: String },
}

/// The `//!` lines that open a file of `wrong/`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrongHeader {
    part: String,
    mistake: String,
    hint: String,
}

impl Sample {
    fn new(name: &str, sources: Sources, expectation: Expectation) -> Sample {
        Sample { name: name.to_owned(), sources, expectation }
    }
}

/// Every sample of a kata. Only a package can do without a reference; for any other kata that is an error.
pub fn samples(kata: &Kata) -> Result<Vec<Sample>> {
    let skeleton = Sample::new("the skeleton", kata.skeleton.clone(), Expectation::Nothing);
    let mut emptied = kata.skeleton.clone();
    emptied.extend(kata.student_files.iter().map(|file| (file.clone(), String::new())));
    let emptied = Sample::new("an emptied file", emptied, Expectation::Nothing);
    if kata.function_parts().next().is_none() && kata.reference.is_none() && variations(kata).is_empty() {
        return Ok(vec![skeleton, emptied]);
    }
    let reference = kata.required_reference()?;
    let mut samples =
        vec![Sample::new("the reference", reference.clone(), Expectation::FullMarks), skeleton, emptied];
    samples.extend(constant_samples(kata));
    for (name, variation) in variations(kata) {
        let expectation = match name.strip_prefix("wrong/") {
            Some(id) => expected_loss(kata, id.trim_end_matches(".rs"), variation.opening())
                .map_err(|why| Error::Fault(format!("{}: {why}", kata.path("solutions", &name))))?,
            None => Expectation::FullMarks,
        };
        samples.push(Sample::new(&name, variation.applied_to(reference, kata), expectation));
    }
    Ok(samples)
}

/// What the header of a file in `wrong/` says, or what is wrong with that header.
fn expected_loss(kata: &Kata, id: &str, patch: &str) -> std::result::Result<Expectation, String> {
    let header = joined(patch.lines().map_while(|line| line.strip_prefix("//!")), "\n");
    let advice = "open the file with `//! part = \"..\"`, `//! mistake = \"..\"` and `//! hint = \"..\"`";
    let WrongHeader { part, mistake, hint } =
        toml::from_str(&header).map_err(|why| format!("{}; {advice}", why.message()))?;
    if kata.part(&part).is_none() {
        let advice = suggestion(&part, kata.parts.iter().map(|part| part.id.as_str()));
        return Err(format!("there is no part `{part}`; {advice}"));
    }
    Ok(Expectation::Loses { id: id.to_owned(), part, mistake, hint })
}

/// Skeletons in which every function returns a constant.
fn constant_samples(kata: &Kata) -> Vec<Sample> {
    let mut samples = Vec::new();
    for round in 0..MOST_CONSTANTS {
        let mut sources = kata.skeleton.clone();
        for part in kata.function_parts() {
            let Some(function) = kata.function(&part.id) else { continue };
            let Some(text) = sources.get_mut(&function.file) else { continue };
            *text = with_body(text, &part.id, &constant(part, &function.returns, round));
        }
        let name = format!("constant answers ({})", round + 1);
        samples.push(Sample::new(&name, sources, Expectation::NextToNothing));
    }
    samples.retain(|sample| sample.sources != kata.skeleton);
    samples.dedup_by(|a, b| a.sources == b.sources);
    samples
}

/// The constant to try in this round: first the type's default, then likely values, then the examples' answers.
fn constant(part: &Part, returns: &Type, round: usize) -> String {
    const DEFAULT: &str = "Default::default()";
    if round == 0 {
        return DEFAULT.to_owned();
    }
    let mut values = likely_values(returns);
    let examples = part.calls().flat_map(|(_, calls)| &calls.examples);
    values.extend(
        examples.filter(|case| case.expected_panic().is_none()).filter_map(|case| case.returns.clone()),
    );
    match values.get(round - 1) {
        Some(value) => literal::expression(value, Some(returns)),
        None => DEFAULT.to_owned(),
    }
}

/// The values of a number or a `bool` that a student might return as a guess.
fn likely_values(ty: &Type) -> Vec<Value> {
    if ty.text.starts_with(['(', '&', '[']) {
        return Vec::new();
    }
    match ty.names().first().map(String::as_str) {
        Some("bool") => vec![Value::Bool(true)],
        Some("i8" | "i16" | "i32" | "i64" | "i128" | "isize") => vec![Value::Int(1), Value::Int(-1)],
        Some("u8" | "u16" | "u32" | "u64" | "u128" | "usize" | "f32" | "f64") => vec![Value::Int(1)],
        _ => Vec::new(),
    }
}

/// The source, with one expression as the body of the named function.
fn with_body(text: &str, function: &str, expression: &str) -> String {
    let mut edits = Edits::default();
    if let Some(body) = syntax::function(&syntax::parse(text), function).and_then(|found| found.body()) {
        edits.replace(span(body.syntax().text_range()), &format!("{{ {expression} }}"));
    }
    edits.apply(text)
}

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
