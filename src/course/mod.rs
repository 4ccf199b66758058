//! The **load** stage: finds the katas, in the binary or in a folder, and checks each one's settings.

pub(crate) mod backups;
mod catalog;
mod check;
pub(crate) mod handout;
pub(crate) mod hidden;
mod kata;
pub(crate) mod lints;
mod manifest;
mod mistakes;
pub(crate) mod package;
mod part;
pub(crate) mod plan;
pub(crate) mod program;
mod rule;
pub(crate) mod samples;
mod saved_text;
mod student_code;
pub(crate) mod test_crates;
pub(crate) mod value_names;
pub(crate) mod variations;

pub use catalog::Course;
pub use kata::Kata;

pub(crate) use catalog::Loaded;
pub(crate) use check::CheckKind;
pub(crate) use kata::MANIFEST;
pub(crate) use manifest::{default_features, package_of, shows_solutions, value_names};
pub(crate) use part::PlantedBug;
pub(crate) use rule::RuleKind;
pub(crate) use value_names::ValueNames;

pub(crate) use catalog::FOLDERS;
pub(crate) use check::{Cases, Check, Tests};
pub(crate) use kata::{CHECKS, DEFAULT_SEED, GIVEN, TypeDefinition};
pub(crate) use manifest::entries::Limits;
pub(crate) use mistakes::{KnownMistake, Mistakes, Symptom};
pub(crate) use part::{Part, Subject};
pub(crate) use rule::{Demand, MethodGroup, Rule};
