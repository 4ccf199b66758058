//! A grade, as data. Every report is made from this value, and `--format json` is the value itself.
//!
//! It holds no time and no absolute path, so two runs compare equal.

mod chart;
mod failure;
mod grade;

pub use grade::{CheckGrade, CheckStatus, Grade, PartGrade, PartStatus};

#[doc(hidden)]
pub use chart::{Bar, Chart};
#[doc(hidden)]
pub use failure::{Dialogues, Failure, Place, Remark};
#[doc(hidden)]
pub use grade::{Deduction, GRADER_VERSION, Mistake, Standing};
