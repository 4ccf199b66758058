//! The submissions whose grades are known beforehand: the reference, the skeleton, constants, `right/` and `wrong/`.

use super::variations::variations;
use crate::course::{Kata, Part};
use crate::error::{Error, Result};
use crate::syntax::{self, Edits, Sources, Type, literal, span};
use crate::text::{joined, suggestion};
use crate::wire::Value;
use ra_ap_syntax::AstNode;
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

/// Every sample of a kata. Only a package can do without a reference; for any other kata that is an error.
pub fn samples(kata: &Kata) -> Result<Vec<Sample>> {
    let skeleton = Sample::new("the skeleton", kata.skeleton.clone(), Expectation::NextToNothing);
    if kata.function_parts().next().is_none() && kata.reference.is_none() && variations(kata).is_empty() {
        return Ok(vec![skeleton]);
    }
    let reference = kata.required_reference()?;
    let mut samples = vec![Sample::new("the reference", reference.clone(), Expectation::FullMarks), skeleton];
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
