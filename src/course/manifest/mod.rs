//! Turns `kata.toml` into a [`Kata`](crate::course::Kata), or points at the line that is wrong.
//!
//! There is a file for each table of the manifest: `kata` for the top, then `parts`, `checks` and `rules`.

mod checks;
pub(crate) mod entries;
mod error;
mod examples;
mod feedback;
pub(crate) mod kata;
mod lints;
mod names;
mod near_miss;
mod package;
mod parse;
mod parts;
mod program;
mod rules;
mod types;

pub(crate) use feedback::{shows_solutions, value_names};
pub(crate) use kata::package_of;
pub(super) use kata::{Settings, load, settings};
pub(crate) use package::default_features;
pub(crate) use parse::order_in;
