//! The **load** stage: finds the katas, in the binary or in a folder, and checks each one's settings.

pub(crate) mod backups;
mod catalog;
pub(crate) mod check;
pub(crate) mod doc_examples;
pub(crate) mod handout;
pub(crate) mod hidden;
mod kata;
mod manifest;
mod mistakes;
pub(crate) mod package;
mod part;
pub(crate) mod reference_facts;
pub(crate) mod samples;
mod value_names;

pub use catalog::Course;
pub use kata::Kata;

pub(crate) use catalog::{FOLDERS, Loaded};
pub(crate) use check::{
    Action, Calls, Check, CheckId, Comparison, Function, Hook, LintPrice, Linter, StandIn,
};
pub(crate) use kata::{CHECKS, DEFAULT_SEED, Form, GIVEN, MANIFEST, TypeDefinition};
pub(crate) use manifest::entries::Limits;
pub(crate) use mistakes::{KnownMistake, Mistakes, Symptom};
pub(crate) use part::{Helper, MethodGroup, Part, PlantedBug, Rule, RuleKind, Subject};
pub(crate) use reference_facts::{FixedWarnings, ReferenceFacts};
pub(crate) use value_names::ValueNames;
