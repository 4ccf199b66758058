//! The trace of one failing call, with all that a report needs.

use super::rows::Rows;
use crate::read::Submission;
use crate::result::{Failure, Remark};

pub(crate) struct TracedCall {
    pub part: String,
    /// The title of the check.
    pub check: String,
    pub failure: Failure,
    /// The panic that ended the call, if one did.
    pub panic: Option<Remark>,
    pub rows: Rows,
    /// The code that the rows point into.
    pub submission: Submission,
}
