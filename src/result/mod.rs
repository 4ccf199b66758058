//! A grade, as data. Every report is made from this value.
//!
//! It holds no time and no absolute path, so two runs compare equal.

mod failure;
mod grade;

pub use failure::{Bar, Chart, Dialogues, Failure, Place, Remark};
pub use grade::{CheckGrade, CheckStatus, Deduction, Grade, Mistake, PartGrade, PartStatus, Standing};

pub(crate) use failure::RemarkKind;
pub(crate) use grade::{GRADER_VERSION, Hold, first_to_show};
