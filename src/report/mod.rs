//! The **report** stage: words a [`Grade`] for a terminal or for another program.

pub(crate) mod cargo;
mod chart;
pub mod classroom50;
mod dialogue;
mod failure;
pub mod github;
pub mod gradescope;
pub mod junit;
pub(crate) mod page;
mod parts;
pub mod terminal;

pub(crate) use failure::tips;

use crate::error::{Error, Result};
use crate::result::Grade;
use serde::Serialize;

/// The value as indented JSON, with a line end.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

/// The text of `result.json`, and of `--format json`.
pub(crate) fn result_json(grade: &Grade) -> String {
    json(&grade.clone().with_documented_fields())
}

/// Fills a template. Values are escaped if the name ends in `.html` or `.xml`.
pub(crate) fn render(name: &str, template: &str, facts: &impl Serialize) -> Result<String> {
    let rendered =
        minijinja::Environment::new().render_named_str(name, template, minijinja::value::Serde(facts));
    rendered
        .map(|text| text + "\n")
        .map_err(|why| Error::Fault(format!("the grader's template {name} is broken: {why}")))
}
