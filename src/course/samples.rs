//! The submissions whose grades are known beforehand: the reference, the skeleton, constants, `right/` and `wrong/`.

use crate::course::{Kata, Subject};
use crate::error::{Error, Result};
use crate::syntax::{self, Edits, Sources, Type, literal, span};
use crate::text::suggestion;
use crate::wire::Value;
use ra_ap_syntax::AstNode;
use serde::Deserialize;

const MOST_CONSTANTS: usize = 4;

#[derive(Clone)]
pub struct Sample {
    pub name: String,
    pub sources: Sources,
    pub expectation: Expectation,
}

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

pub fn samples(kata: &Kata) -> Result<Vec<Sample>> {
    let reference = kata.required_reference()?;
    let sample = |name: &str, sources: Sources, expectation: Expectation| Sample {
        name: name.to_owned(),
        sources,
        expectation,
    };
    let mut samples = vec![
        sample("the reference", reference.clone(), Expectation::FullMarks),
        sample("the skeleton", kata.skeleton(), Expectation::NextToNothing),
    ];
    samples.extend(constants(kata));
    for (name, bytes) in kata.folder("solutions") {
        let Some((folder @ ("right" | "wrong"), id)) =
            name.strip_suffix(".rs").and_then(|name| name.split_once('/'))
        else {
            continue;
        };
        let patch = String::from_utf8_lossy(bytes);
        let expectation =
            if folder == "right" { Ok(Expectation::FullMarks) } else { mistake(kata, id, &patch) };
        let expectation =
            expectation.map_err(|why| Error::Fault(format!("{}: {why}", kata.path("solutions", name))))?;
        samples.push(sample(name, patched(kata, &reference, &patch), expectation));
    }
    Ok(samples)
}

fn mistake(kata: &Kata, id: &str, patch: &str) -> std::result::Result<Expectation, String> {
    let header = crate::text::joined(patch.lines().map_while(|line| line.strip_prefix("//!")), "\n");
    let cure = "open the file with `//! part = \"..\"`, `//! mistake = \"..\"` and `//! hint = \"..\"`";
    let WrongHeader { part, mistake, hint } =
        toml::from_str(&header).map_err(|why| format!("{}; {cure}", why.message()))?;
    match kata.part(&part) {
        Some(_) => Ok(Expectation::Loses { id: id.to_owned(), part, mistake, hint }),
        None => Err(format!(
            "there is no part `{part}`; {}",
            suggestion(&part, kata.parts.iter().map(|part| part.id.as_str()))
        )),
    }
}

/// Each item replaces its namesake in the reference. New items go beside the first that does.
fn patched(kata: &Kata, reference: &Sources, patch: &str) -> Sources {
    let home = |item: &ra_ap_syntax::SyntaxNode| {
        let name = syntax::name_of(item)?;
        kata.student_files.iter().find(|file| {
            syntax::parse(&reference[*file])
                .children()
                .any(|old| syntax::name_of(&old).as_ref() == Some(&name))
        })
    };
    let items: Vec<_> = syntax::parse(patch)
        .children()
        .filter(|item| item.kind() != ra_ap_syntax::SyntaxKind::ATTR)
        .collect();
    let usual = items.iter().find_map(home).unwrap_or(&kata.student_files[0]);
    let files = reference.iter().map(|(file, text)| {
        let own = items.iter().filter(|item| home(item).unwrap_or(usual) == file);
        (file.clone(), syntax::overlay(text, &crate::text::joined(own, "\n")))
    });
    files.collect()
}

fn likely_values(ty: &Type) -> Vec<Value> {
    let name = ty.names().first().cloned().unwrap_or_default();
    match name.as_str() {
        _ if ty.text.starts_with(['(', '&', '[']) => Vec::new(),
        "bool" => vec![Value::Bool(true)],
        _ if name.starts_with('i') && name.len() <= 5 => vec![Value::Int(1), Value::Int(-1)],
        _ if name.starts_with(['u', 'f']) && name.len() <= 5 => vec![Value::Int(1)],
        _ => Vec::new(),
    }
}

/// Skeletons in which every function returns a constant: its type's default, a likely value, or an example's answer.
fn constants(kata: &Kata) -> Vec<Sample> {
    let sample = |round: usize| {
        let mut sources = kata.skeleton();
        for part in kata.parts.iter().filter(|part| part.subject == Subject::Function) {
            let Some((function, text)) = kata
                .function(&part.id)
                .and_then(|function| Some((function, sources.get_mut(&function.file)?)))
            else {
                continue;
            };
            let examples = part
                .checks
                .iter()
                .flat_map(|check| &check.cases.written)
                .filter_map(|case| case.returns.clone());
            let mut values = likely_values(&function.returns)
                .into_iter()
                .chain(examples)
                .map(|value| literal::expression(&value, Some(&function.returns)));
            let constant = round
                .checked_sub(1)
                .and_then(|index| values.nth(index))
                .unwrap_or("Default::default()".to_owned());
            let mut edits = Edits::default();
            if let Some(body) =
                syntax::function(&syntax::parse(text), &part.id).and_then(|found| found.body())
            {
                edits.replace(span(body.syntax().text_range()), &format!("{{ {constant} }}"));
            }
            *text = edits.apply(text);
        }
        Sample {
            name: format!("constant answers ({})", round + 1),
            sources,
            expectation: Expectation::NextToNothing,
        }
    };
    let mut samples: Vec<Sample> = (0..MOST_CONSTANTS).map(sample).collect();
    samples.dedup_by(|a, b| a.sources == b.sources);
    samples
}
