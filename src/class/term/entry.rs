//! What one results folder says of one student.

use crate::class::output::summary::StudentSummary;

/// One row of a results folder.
pub(super) struct Entry {
    pub(super) id: String,
    pub(super) score: Option<f64>,
    pub(super) student: StudentSummary,
    /// Why the stored score can't be used, whatever its state.
    pub(super) held: Option<String>,
}
