//! The **report** stage: words a [`Grade`](crate::result::Grade) for a terminal or for another program.

mod chart;
pub mod classroom50;
mod dialogue;
mod failure;
pub mod github;
pub mod gradescope;
pub mod junit;
mod page;
pub mod terminal;

use crate::error::{Error, Result};
use serde::Serialize;

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

/// Values are escaped if the name ends in `.html` or `.xml`.
pub(crate) fn render(name: &str, template: &str, facts: &impl Serialize) -> Result<String> {
    let rendered =
        minijinja::Environment::new().render_named_str(name, template, minijinja::value::Serde(facts));
    rendered
        .map(|text| text + "\n")
        .map_err(|why| Error::Fault(format!("the grader's template {name} is broken: {why}")))
}
