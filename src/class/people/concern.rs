//! Why a student's row needs a person's eye.
//!
//! A [`Doubt`] is a guess of the grader's. It holds the row until a person enters `ok` under `recheck`.

use crate::read::ReadDoubt;
use crate::result::{Grade, Hold};
use crate::text::joined;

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
    /// With `--at-deadline`, their repository has no commit up to their deadline.
    NoCommitInTime,
    /// This hand-in is in no row of theirs, and could be their work.
    MayHaveHandedIn(String),
}

/// What concerns are listed under, the most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
    Fault,
    NoGrade,
    SeveralCopies,
    WorkElsewhere,
    Namesake,
    UnsureScore,
    DoesNotCompile,
    BreaksRule,
    ChangedSinceMarked,
    UnexplainedOverride,
    LateByUnknownTime,
    ExtensionToEnter,
    NoTime,
    UnsureDate,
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
            Heading::WorkElsewhere => "this may not be the work that was meant",
            Heading::Namesake => "not clear whose work it is",
            Heading::UnsureScore => "the score may be wrong",
            Heading::DoesNotCompile => "does not compile",
            Heading::BreaksRule => "works, but breaks a rule",
            Heading::ChangedSinceMarked => "changed since it was marked",
            Heading::UnexplainedOverride => "override without a comment",
            Heading::LateByUnknownTime => "late; enter the time as `submitted`",
            Heading::ExtensionToEnter => "late, but has an extension; enter it as `extension`",
            Heading::NoTime => "no time of hand-in, so no late penalty",
            Heading::UnsureDate => "the time of hand-in is unsure; enter it as `submitted`",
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
            Concern::NoCommitInTime => {
                (Heading::NothingHandedIn, "no commit is from before the deadline".to_owned())
            }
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

/// A guess, with the facts that it rests on. An `ok` is for those facts alone.
#[derive(Clone, PartialEq)]
pub enum Doubt {
    Reading(Vec<ReadDoubt>),
    /// There is code in a platform's text box, whose editor may have changed it.
    PastedCode,
    /// Other work, by the branch and the commit that have it.
    OtherBranch(String),
    /// The path of a repository that was inside the student's, and that a clone does not get.
    NestedRepository(String),
    /// The name of another clone that may be the same student's.
    SecondRepository(String),
    /// With the cause.
    HistoryNotRead(String),
    /// Why the dates of the commits don't tell when the work came.
    UnsureDate(String),
    LockedInMoodle,
    OtherAttempts {
        files: Vec<String>,
        graded: String,
    },
    UnsureScore(Hold),
    SharedId,
    NotInGradescopesIndex,
    OtherNameInWorksheet(String),
    InSeveralDownloads {
        downloads: Vec<String>,
        id: String,
    },
    NoTime,
    TwoCanvasIds,
    MarkAbovePoints {
        part: String,
        mark: f64,
        points: f64,
    },
    MoodlesDueDate(String),
    TeamsDueDatesDiffer,
    DueDatesNotRead,
    StatusInMoodle(String),
    AboveMaximum {
        score: f64,
        most: f64,
    },
    OverrideOfExcused,
}

impl Doubt {
    /// Whether an override answers it. That says what the score is, but not whose, and it may be a slip itself.
    pub(crate) fn is_settled_by_override(&self) -> bool {
        *self != Doubt::LockedInMoodle
            && !matches!(
                self.shown().0,
                Heading::Namesake | Heading::AboveMaximum | Heading::OverrideOfExcused
            )
    }

    /// Whether the grade answers it. No other work could earn more than full marks, and another assignment's earns nothing.
    pub(crate) fn is_settled_by(&self, grade: &Grade) -> bool {
        match self {
            Doubt::PastedCode
            | Doubt::OtherBranch(_)
            | Doubt::NestedRepository(_)
            | Doubt::HistoryNotRead(_) => grade.is_complete(),
            Doubt::Reading(doubts) => doubts.iter().all(|doubt| match doubt {
                ReadDoubt::OtherAssignment { .. } => grade.score > 0.0,
                ReadDoubt::InGivenFile { .. } => grade.is_complete(),
                ReadDoubt::Code { .. } | ReadDoubt::WriteUp { .. } | ReadDoubt::BesideSkeleton { .. } => {
                    false
                }
            }),
            _ => false,
        }
    }

    /// Its heading, and the details to show after that.
    pub(super) fn shown(&self) -> (Heading, String) {
        let namesake = |why: &str| (Heading::Namesake, why.to_owned());
        let waits = |why: &str| (Heading::NotInUpload, format!("it waits, because {why}"));
        match self {
            Doubt::Reading(doubts) => {
                let is_wrong_work =
                    doubts.iter().any(|it| !matches!(it, ReadDoubt::Code { .. } | ReadDoubt::WriteUp { .. }));
                (
                    if is_wrong_work { Heading::WorkElsewhere } else { Heading::SeveralCopies },
                    joined(doubts, ", "),
                )
            }
            Doubt::PastedCode => {
                (Heading::WorkElsewhere, "there is code in the platform's text box".to_owned())
            }
            Doubt::OtherBranch(branch) => (Heading::WorkElsewhere, format!("{branch} has other work")),
            Doubt::NestedRepository(path) => (
                Heading::WorkElsewhere,
                format!("{path} was a repository of its own, and is not in the clone"),
            ),
            Doubt::SecondRepository(name) => {
                namesake(&format!("{name} may be a second repository of one student"))
            }
            Doubt::HistoryNotRead(why) => {
                (Heading::WorkElsewhere, format!("the history can't be read ({why})"))
            }
            Doubt::UnsureDate(why) => (Heading::UnsureDate, why.clone()),
            Doubt::LockedInMoodle => {
                waits("it is locked in Moodle; unlock it, and download the worksheet again")
            }
            Doubt::OtherAttempts { files, graded } => {
                (Heading::SeveralCopies, format!("{} (graded: the attempt of {graded})", files.join(", ")))
            }
            Doubt::UnsureScore(Hold::Race) => {
                (Heading::UnsureScore, "a test passes in some runs only".to_owned())
            }
            Doubt::UnsureScore(Hold::CompilerLimit) => {
                (Heading::UnsureScore, "the code met the grader's limits for the compiler".to_owned())
            }
            Doubt::UnsureScore(Hold::ChangedTest) => {
                (Heading::UnsureScore, "the work changes the tests, or lists their inputs".to_owned())
            }
            Doubt::UnsureScore(Hold::Upgrade) => {
                (Heading::UnsureScore, "it is lower only because the grader was upgraded".to_owned())
            }
            Doubt::SharedId => namesake("two submissions with one id"),
            Doubt::NotInGradescopesIndex => namesake("Gradescope's index has no student for it"),
            Doubt::OtherNameInWorksheet(name) => namesake(&format!("the worksheet has {name} under this id")),
            Doubt::InSeveralDownloads { downloads, id } => {
                namesake(&format!("{} have different hand-ins of {id}", downloads.join(" and ")))
            }
            Doubt::NoTime => (Heading::NoTime, String::new()),
            Doubt::TwoCanvasIds => {
                waits("the file's name fits two Canvas ids; pass Canvas's gradebook with --roster")
            }
            Doubt::MarkAbovePoints { part, mark, points } => {
                waits(&format!("{part} has {mark} points, and is now worth {points}"))
            }
            Doubt::MoodlesDueDate(due) => waits(&format!(
                "Moodle's due date {due} was used, and nobody there has the date of --deadline"
            )),
            Doubt::TeamsDueDatesDiffer => waits("the team's members have different due dates"),
            Doubt::DueDatesNotRead => waits(
                "the worksheet has due dates in another language; enter any of this student's as `extension`",
            ),
            Doubt::StatusInMoodle(state) => waits(&format!("its status in Moodle is `{state}`")),
            Doubt::AboveMaximum { score, most } => {
                (Heading::AboveMaximum, format!("{score}, and the most is {most}"))
            }
            Doubt::OverrideOfExcused => (Heading::OverrideOfExcused, String::new()),
        }
    }

    /// What stored marks know it by. Nobody sees these texts, and a change to one would void every `ok` for it.
    /// A new doubt needs only a word of its own, and its facts.
    pub(crate) fn stored_key(&self) -> String {
        let key_of_copy = |copy: &ReadDoubt| match copy {
            ReadDoubt::Code { rivals, graded } => format!("{} (graded: {graded})", rivals.join(", ")),
            ReadDoubt::WriteUp { rivals, used } => format!("{} (the write-up is {used})", rivals.join(", ")),
            ReadDoubt::InGivenFile { name, file } => format!("in-given-file {name} {file}"),
            ReadDoubt::BesideSkeleton { files } => format!("beside-skeleton {}", files.join(", ")),
            ReadDoubt::OtherAssignment { graded } => format!("other-assignment {graded}"),
        };
        let key_13 = |rest: &str| format!("13 it waits, because {rest}");
        match self {
            Doubt::PastedCode => "pasted-code".to_owned(),
            Doubt::OtherBranch(branch) => format!("other-branch {branch}"),
            Doubt::NestedRepository(path) => format!("nested-repository {path}"),
            Doubt::SecondRepository(name) => format!("second-repository {name}"),
            Doubt::HistoryNotRead(_) => "history-not-read".to_owned(),
            Doubt::UnsureDate(_) => "unsure-date".to_owned(),
            Doubt::LockedInMoodle => "locked".to_owned(),
            Doubt::Reading(copies) => format!("2 {}", joined(copies.iter().map(key_of_copy), ", ")),
            Doubt::OtherAttempts { files, graded } => {
                format!("2 {} (graded: the attempt of {graded})", files.join(", "))
            }
            Doubt::UnsureScore(Hold::Race) => "race".to_owned(),
            Doubt::UnsureScore(Hold::CompilerLimit) => "compiler-limit".to_owned(),
            Doubt::UnsureScore(Hold::ChangedTest) => "changed-test".to_owned(),
            Doubt::UnsureScore(Hold::Upgrade) => "upgrade".to_owned(),
            Doubt::SharedId => "3 two submissions with one id".to_owned(),
            Doubt::NotInGradescopesIndex => "3 Gradescope's index has no student for it".to_owned(),
            Doubt::OtherNameInWorksheet(name) => format!("3 the worksheet has {name} under this id"),
            Doubt::InSeveralDownloads { downloads, id } => {
                format!("3 {} have different hand-ins of {id}", downloads.join(" and "))
            }
            Doubt::NoTime => "10 ".to_owned(),
            Doubt::TwoCanvasIds => {
                key_13("the file's name fits two Canvas ids; pass Canvas's gradebook with --roster")
            }
            Doubt::MarkAbovePoints { part, mark, points } => {
                key_13(&format!("{part} has {mark} points, and is now worth {points}"))
            }
            Doubt::MoodlesDueDate(due) => key_13(&format!(
                "Moodle's due date {due} was used, and nobody there has the date of --deadline"
            )),
            Doubt::TeamsDueDatesDiffer => key_13("the team's members have different due dates"),
            Doubt::DueDatesNotRead => key_13(
                "the worksheet has due dates in another language; enter any of this student's as `extension`",
            ),
            Doubt::StatusInMoodle(state) => key_13(&format!("its status in Moodle is `{state}`")),
            Doubt::AboveMaximum { score, most } => format!("14 {score}, and the most is {most}"),
            Doubt::OverrideOfExcused => "15 ".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_doubt_keeps_the_key_that_results_folders_have_stored() {
        let (a, both) = (|| "a".to_owned(), || vec!["b".to_owned(), "c".to_owned()]);
        let copies = vec![
            ReadDoubt::Code { rivals: both(), graded: a() },
            ReadDoubt::WriteUp { rivals: both(), used: a() },
        ];
        for (doubt, digest) in [
            (Doubt::Reading(copies), "da692c7a1cf7b00e438673df66d20462"),
            (Doubt::OtherAttempts { files: both(), graded: a() }, "eb9d1f6df3c12a73429586a6f7395949"),
            (Doubt::SharedId, "e02fdb6704dcacc615346f2e63c2c529"),
            (Doubt::NotInGradescopesIndex, "aa60476ccc31c4edb91d87dfdd166092"),
            (Doubt::OtherNameInWorksheet(a()), "a3ad47c461a41efa942f9f65cd6ce306"),
            (Doubt::InSeveralDownloads { downloads: both(), id: a() }, "1a5fd0c1706e889f66c57b5a51563070"),
            (Doubt::NoTime, "b179b7f57cb42dabf81c90d06da81c78"),
            (Doubt::TwoCanvasIds, "f11340985c70615863fc58b2a3997c4a"),
            (
                Doubt::MarkAbovePoints { part: a(), mark: 2.5, points: 2.0 },
                "2257005be1a30831d9668ac8a80c6a1a",
            ),
            (Doubt::MoodlesDueDate(a()), "725c4c6bfa5cc6d143beac3c62bbbcda"),
            (Doubt::TeamsDueDatesDiffer, "f25e9ffeadde5d9251851b5ebb127bc0"),
            (Doubt::DueDatesNotRead, "f2cc320e14feef1814df0952d01ca168"),
            (Doubt::StatusInMoodle(a()), "021d5c31afcfaa2b7dff273604e01d5d"),
            (Doubt::AboveMaximum { score: 2.5, most: 2.0 }, "7ecbeeea3ae41e9678ac49626b857a39"),
            (Doubt::OverrideOfExcused, "c4dc6e1550b33beda2f50e9972f59091"),
        ] {
            assert_eq!(crate::text::digest([doubt.stored_key()]), digest, "{}", doubt.stored_key());
        }
    }
}
