//! The **score** stage: turns verdicts, breaches and repairs into points. Nothing else adds or takes any.

mod deductions;
mod distance;
mod evidence;
mod hints;
mod lints;
pub(crate) mod part;
pub(crate) mod total;

pub(crate) use distance::{Bugs, Distance, apply as apply_distance};
pub(crate) use evidence::{Evidence, Ran};
pub(crate) use lints::lint_deductions;
pub(crate) use part::part;
pub(crate) use total::{note_on_withheld_checks, total};
