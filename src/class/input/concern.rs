//! Why a student's row needs a person's eye.

use super::doubt::Doubt;

/// A reason for staff to look at a student's row. Its text is only ever shown.
#[derive(Clone, PartialEq)]
pub enum Concern {
    Doubt(Doubt),
    Fault(String),
    NoGrade(String),
    DoesNotCompile(String),
    BreaksRule(String),
    ChangedSinceMarked(String),
    UnexplainedOverride,
    LateByUnknownTime,
    ExtensionToEnter,
    NothingHandedIn,
    NotOnRoster,
    NoCanvasId,
    NotInWorksheet,
    LockedInMoodle,
    /// The hand-in with this id is matched to nobody, and could be theirs.
    MayHaveHandedIn(String),
}

/// What concerns are listed under, the most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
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

impl Heading {
    pub fn words(self) -> &'static str {
        match self {
            Heading::Fault => "the grader failed",
            Heading::NoGrade => "nothing to grade",
            Heading::SeveralCopies => "more than one copy of the work",
            Heading::Namesake => "not clear whose work it is",
            Heading::DoesNotCompile => "does not compile",
            Heading::BreaksRule => "works, but breaks a rule",
            Heading::ChangedSinceMarked => "changed since it was marked",
            Heading::UnexplainedOverride => "override without a comment",
            Heading::LateByUnknownTime => "late; enter the time as `submitted`",
            Heading::ExtensionToEnter => "late, but has an extension; enter it as `extension`",
            Heading::NoTime => "no time of hand-in, so no late penalty",
            Heading::NothingHandedIn => "handed in nothing",
            Heading::NotOnRoster => "not on the roster",
            Heading::NotInUpload => "the upload can't set this grade",
            Heading::AboveMaximum => "more points than the kata can give",
            Heading::OverrideOfExcused => "excused in Canvas, but has an override",
        }
    }
}

impl Concern {
    /// Its heading, and the details to show after that.
    pub fn shown(&self) -> (Heading, String) {
        match self {
            Concern::Doubt(doubt) => doubt.shown(),
            Concern::Fault(why) => (Heading::Fault, why.clone()),
            Concern::NoGrade(why) => (Heading::NoGrade, why.clone()),
            Concern::DoesNotCompile(parts) => (Heading::DoesNotCompile, parts.clone()),
            Concern::BreaksRule(parts) => (Heading::BreaksRule, parts.clone()),
            Concern::ChangedSinceMarked(changes) => (Heading::ChangedSinceMarked, changes.clone()),
            Concern::UnexplainedOverride => (Heading::UnexplainedOverride, String::new()),
            Concern::LateByUnknownTime => (Heading::LateByUnknownTime, String::new()),
            Concern::ExtensionToEnter => (Heading::ExtensionToEnter, String::new()),
            Concern::NothingHandedIn => (Heading::NothingHandedIn, String::new()),
            Concern::NotOnRoster => (Heading::NotOnRoster, String::new()),
            Concern::NoCanvasId => (Heading::NotInUpload, "no Canvas id".to_owned()),
            Concern::NotInWorksheet => (Heading::NotInUpload, "no row in the worksheet".to_owned()),
            Concern::LockedInMoodle => (Heading::NotInUpload, "it is locked in Moodle".to_owned()),
            Concern::MayHaveHandedIn(id) => (Heading::NotInUpload, format!("{id} may be their work")),
        }
    }

    pub fn heading(&self) -> Heading {
        self.shown().0
    }

    /// Whether the score would be wrong until a person has acted.
    pub fn holds_upload(&self) -> bool {
        matches!(self, Concern::Doubt(_) | Concern::LateByUnknownTime | Concern::ExtensionToEnter)
    }

    /// Whether it matters for an excused student too, who has no score that could be wrong.
    pub fn matters_if_excused(&self) -> bool {
        let is_listed =
            matches!(self.heading(), Heading::Fault | Heading::NotOnRoster | Heading::NotInUpload);
        is_listed && !matches!(self, Concern::Doubt(_))
    }
}
