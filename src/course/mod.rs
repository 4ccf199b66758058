//! The **load** stage: finds the katas, in the binary or in a folder, and checks each one's settings.

pub(crate) mod backups;
mod catalog;
mod check;
#[doc(hidden)]
pub mod handout;
pub(crate) mod hidden;
mod kata;
pub(crate) mod lints;
mod manifest;
mod mistakes;
pub(crate) mod model_answer;
pub(crate) mod package;
mod part;
pub(crate) mod plan;
pub(crate) mod program;
mod rule;
pub(crate) mod samples;
mod saved_text;
#[doc(hidden)]
pub mod starter;
mod student_code;
pub(crate) mod test_crates;
mod validate;
mod value_names;
mod variations;

pub use catalog::Course;
pub use kata::Kata;

pub(crate) use catalog::Loaded;
pub(crate) use check::CheckKind;
pub(crate) use kata::MANIFEST;
pub(crate) use part::PlantedBug;
pub(crate) use rule::RuleKind;
pub(crate) use validate::{default_features, package_of, shows_solutions, value_names};
pub(crate) use value_names::ValueNames;

#[doc(hidden)]
pub use crate::files::Files;
#[doc(hidden)]
pub use catalog::FOLDERS;
#[doc(hidden)]
pub use check::{Cases, Check, Tests};
#[doc(hidden)]
pub use kata::{CHECKS, DEFAULT_SEED, GIVEN, TypeDefinition};
#[doc(hidden)]
pub use manifest::{Limits, Repairs};
#[doc(hidden)]
pub use mistakes::{KnownMistake, Mistakes, Symptom};
#[doc(hidden)]
pub use part::{Part, Subject};
#[doc(hidden)]
pub use rule::{Demand, MethodGroup, Rule};

// The names that these had in a release.
#[doc(hidden)]
pub use check::CheckKind as Kind;
#[doc(hidden)]
pub use part::PlantedBug as Fault;
