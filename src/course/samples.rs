//! The submissions whose grades are known beforehand: the reference, the skeleton, constants, `right/` and `wrong/`.

use crate::course::{Kata, Part};
use crate::error::{Error, Result};
use crate::syntax::{self, Edits, Sources, Type, literal, span};
use crate::text::{joined, suggestion};
use crate::wire::Value;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};
use serde::Deserialize;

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

/// Every sample of a kata. It is an error if this copy has no solutions.
pub fn samples(kata: &Kata) -> Result<Vec<Sample>> {
    let reference = kata.required_reference()?;
    let mut samples = vec![
        Sample::new("the reference", reference.clone(), Expectation::FullMarks),
        Sample::new("the skeleton", kata.skeleton(), Expectation::NextToNothing),
    ];
    samples.extend(constant_samples(kata));
    for (name, bytes) in kata.folder("solutions") {
        let Some(stem) = name.strip_suffix(".rs") else { continue };
        let patch = String::from_utf8_lossy(bytes);
        let expectation = match stem.split_once('/') {
            Some(("right", _)) => Expectation::FullMarks,
            Some(("wrong", id)) => expected_loss(kata, id, &patch)
                .map_err(|why| Error::Fault(format!("{}: {why}", kata.path("solutions", name))))?,
            _ => continue,
        };
        samples.push(Sample::new(name, patched(kata, &reference, &patch), expectation));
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

/// The reference, in which each item of the patch replaces the one with its name.
/// New items go beside the first that replaces one.
fn patched(kata: &Kata, reference: &Sources, patch: &str) -> Sources {
    let items: Vec<SyntaxNode> =
        syntax::parse(patch).children().filter(|item| item.kind() != SyntaxKind::ATTR).collect();
    let home = |item: &SyntaxNode| file_that_defines(item, kata, reference);
    let home_of_new_items = items.iter().find_map(home).unwrap_or(&kata.student_files[0]);
    let mut sources = Sources::new();
    for (file, text) in reference {
        let own = items.iter().filter(|item| home(item).unwrap_or(home_of_new_items) == file);
        sources.insert(file.clone(), syntax::overlay(text, &joined(own, "\n")));
    }
    sources
}

/// The first file of the reference that has an item with this item's name.
fn file_that_defines<'a>(item: &SyntaxNode, kata: &'a Kata, reference: &Sources) -> Option<&'a String> {
    let name = syntax::name_of(item)?;
    let has_the_name = |old: SyntaxNode| syntax::name_of(&old).as_ref() == Some(&name);
    kata.student_files.iter().find(|file| syntax::parse(&reference[*file]).children().any(has_the_name))
}

/// Skeletons in which every function returns a constant.
fn constant_samples(kata: &Kata) -> Vec<Sample> {
    let mut samples = Vec::new();
    for round in 0..MOST_CONSTANTS {
        let mut sources = kata.skeleton();
        for part in kata.function_parts() {
            let Some(function) = kata.function(&part.id) else { continue };
            let Some(text) = sources.get_mut(&function.file) else { continue };
            *text = with_body(text, &part.id, &constant(part, &function.returns, round));
        }
        let name = format!("constant answers ({})", round + 1);
        samples.push(Sample::new(&name, sources, Expectation::NextToNothing));
    }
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
    let examples = part.checks.iter().flat_map(|check| &check.cases.written);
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
