//! Why a student's row needs a person's eye, the most urgent first.

/// A reason for staff to look at a student's row. Stored marks know each by its place, so add new ones at the end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Fault,
    NoGrade,
    SeveralCopies,
    Namesake,
    DoesNotCompile,
    BreaksRule,
    ChangedSinceMarked,
    UnexplainedOverride,
    LateByUnknownTime,
    ExtensionToEnter,
    NoTime,
    NothingHandedIn,
    NotOnRoster,
    NotInUpload,
    AboveMaximum,
    OverrideOfExcused,
}

impl Concern {
    pub fn words(self) -> &'static str {
        match self {
            Concern::Fault => "the grader failed",
            Concern::NoGrade => "nothing to grade",
            Concern::SeveralCopies => "more than one copy of the work",
            Concern::Namesake => "not clear whose work it is",
            Concern::DoesNotCompile => "does not compile",
            Concern::BreaksRule => "works, but breaks a rule",
            Concern::ChangedSinceMarked => "changed since it was marked",
            Concern::UnexplainedOverride => "override without a comment",
            Concern::LateByUnknownTime => "late; enter the time as `submitted`",
            Concern::ExtensionToEnter => "late, but has an extension; enter it as `extension`",
            Concern::NoTime => "no time of hand-in, so no late penalty",
            Concern::NothingHandedIn => "handed in nothing",
            Concern::NotOnRoster => "not on the roster",
            Concern::NotInUpload => "the upload can't set this grade",
            Concern::AboveMaximum => "more points than the kata can give",
            Concern::OverrideOfExcused => "excused in Canvas, but has an override",
        }
    }

    /// Whether an override answers this doubt. It says what the score is, but not whose, and it may be a slip itself.
    pub(crate) fn is_settled_by_override(self) -> bool {
        !matches!(self, Concern::Namesake | Concern::AboveMaximum | Concern::OverrideOfExcused)
    }

    /// Whether the score would be wrong until a person has acted.
    pub fn holds_upload(self) -> bool {
        matches!(
            self,
            Concern::SeveralCopies
                | Concern::Namesake
                | Concern::LateByUnknownTime
                | Concern::ExtensionToEnter
                | Concern::NoTime
        )
    }
}

/// Starts the details of a `NotInUpload` that lasts only until a person has looked.
const WAITS: &str = "it waits, because ";

/// A concern that holds a row back for a reason that has no variant of its own.
pub(crate) fn waits_because(why: &str) -> (Concern, String) {
    (Concern::NotInUpload, format!("{WAITS}{why}"))
}

/// Whether the concern is a guess of the grader's, which `ok` in the column `recheck` accepts.
pub(crate) fn is_doubt(concern: Concern, details: &str) -> bool {
    match concern {
        Concern::SeveralCopies | Concern::Namesake | Concern::NoTime => true,
        Concern::AboveMaximum | Concern::OverrideOfExcused => true,
        Concern::NotInUpload => details.starts_with(WAITS),
        _ => false,
    }
}
