//! The grader's guesses. Each holds a row until a person enters `ok` under `recheck`.

use super::concern::Heading;
use crate::read::PassedOver;
use crate::text::joined;

/// A guess, with the facts that it rests on. An `ok` is for those facts alone.
#[derive(Clone, PartialEq)]
pub enum Doubt {
    OtherCopies(Vec<PassedOver>),
    OtherAttempts { files: Vec<String>, graded: String },
    SharedId,
    NotInGradescopesIndex,
    OtherNameInWorksheet(String),
    InSeveralDownloads { downloads: Vec<String>, id: String },
    NoTime,
    TwoCanvasIds,
    MarkAbovePoints { part: String, mark: f64, points: f64 },
    MoodlesDueDate(String),
    TeamsDueDatesDiffer,
    DueDatesNotRead,
    StatusInMoodle(String),
    AboveMaximum { score: f64, most: f64 },
    OverrideOfExcused,
}

impl Doubt {
    /// Whether an override answers it. That says what the score is, but not whose, and it may be a slip itself.
    pub(crate) fn is_settled_by_override(&self) -> bool {
        !matches!(self.shown().0, Heading::Namesake | Heading::AboveMaximum | Heading::OverrideOfExcused)
    }

    /// Its heading, and the details to show after that.
    pub(super) fn shown(&self) -> (Heading, String) {
        let namesake = |why: &str| (Heading::Namesake, why.to_owned());
        let waits = |why: &str| (Heading::NotInUpload, format!("it waits, because {why}"));
        match self {
            Doubt::OtherCopies(copies) => (Heading::SeveralCopies, joined(copies, ", ")),
            Doubt::OtherAttempts { files, graded } => {
                (Heading::SeveralCopies, format!("{} (graded: the attempt of {graded})", files.join(", ")))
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
        let key_of_copy = |copy: &PassedOver| match copy {
            PassedOver::Code { rivals, graded } => format!("{} (graded: {graded})", rivals.join(", ")),
            PassedOver::WriteUp { rivals, used } => format!("{} (the write-up is {used})", rivals.join(", ")),
        };
        let key_13 = |rest: &str| format!("13 it waits, because {rest}");
        match self {
            Doubt::OtherCopies(copies) => format!("2 {}", joined(copies.iter().map(key_of_copy), ", ")),
            Doubt::OtherAttempts { files, graded } => {
                format!("2 {} (graded: the attempt of {graded})", files.join(", "))
            }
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
            PassedOver::Code { rivals: both(), graded: a() },
            PassedOver::WriteUp { rivals: both(), used: a() },
        ];
        for (doubt, digest) in [
            (Doubt::OtherCopies(copies), "da692c7a1cf7b00e438673df66d20462"),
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
