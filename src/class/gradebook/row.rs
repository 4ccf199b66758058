//! A row of the gradebook: one student's result joined with the marks and the deadline, and what needs a person's eye.

use super::current_work::CurrentWork;
use super::field::{ADJUSTMENT, Field};
use super::handin_result::{Graded, HandinResult};
use super::late::{Extension, LatePolicy, Lateness};
use super::marks::{Marks, NO_WORK};
use crate::class::input::concern::{self, Concern};
use crate::class::input::moment::Moment;
use crate::class::input::people::{People, Person};
use crate::class::input::sheet::EXCUSED;
use crate::course::Part;
use crate::result::{PartStatus, Standing};
use crate::text::{digest, rounded};
use std::collections::BTreeMap;

/// One student's line in the gradebook.
pub struct Row {
    pub person: Person,
    /// `None` if nothing was handed in.
    pub finding: Option<HandinResult>,
    /// Names the hand-in in the marks sheet. It starts with a letter, or a spreadsheet might take it for a number.
    pub version: String,
    /// Each manual part's mark, or `None` while it waits for one.
    /// Also the other points that a person has entered: the score of any other part, and the adjustment.
    pub manual: BTreeMap<String, Option<f64>>,
    pub days_late: Option<i64>,
    pub penalty: f64,
    pub overridden: Option<f64>,
    /// Whether the column `override` has `EX`.
    is_excused_by_override: bool,
    pub comment: Option<String>,
    pub concerns: Vec<(Concern, String)>,
}

/// What a person should look at in the grader's result.
fn concerns_of(result: Option<&HandinResult>, student: &str, marks: &Marks) -> Vec<(Concern, String)> {
    let graded = match result {
        None => return vec![(Concern::NothingHandedIn, String::new())],
        Some(HandinResult::Refused(why)) => return vec![(Concern::NoGrade, why.clone())],
        Some(HandinResult::Fault(why)) => return vec![(Concern::Fault, why.clone())],
        Some(HandinResult::Graded(graded)) => graded,
    };
    let mut concerns = vec![
        (Concern::DoesNotCompile, parts_with(Standing::DoesNotCompile, graded, student, marks)),
        (Concern::BreaksRule, parts_with(Standing::WorksButBreaksRule, graded, student, marks)),
        (Concern::SeveralCopies, graded.passed_over.join(", ")),
    ];
    concerns.retain(|(_, details)| !details.is_empty());
    concerns
}

/// A list of the parts that have this standing, with what each would earn unless a person has set its score.
fn parts_with(standing: Standing, graded: &Graded, student: &str, marks: &Marks) -> String {
    let mut parts = Vec::new();
    for part in graded.grade.parts.iter().filter(|part| part.standing == standing) {
        let mark = marks.get(student, &Field::Part(part.id.clone()));
        match part.would_earn {
            Some(points) if mark.is_none() => parts.push(format!("{} would earn {points}", part.id)),
            _ => parts.push(part.id.clone()),
        }
    }
    parts.join(", ")
}

impl Row {
    /// The row before any deadline is applied.
    pub(super) fn new(
        person: &Person,
        finding: Option<HandinResult>,
        parts: &[&Part],
        marks: &mut Marks,
    ) -> Row {
        let version = match &finding {
            Some(HandinResult::Graded(graded)) => {
                format!("v{}", &digest([&graded.grade.submission])[..10])
            }
            // Marks that are given now will be for the hand-in that a later run grades.
            Some(HandinResult::Fault(_)) => String::new(),
            Some(HandinResult::Refused(_)) | None => NO_WORK.to_owned(),
        };
        let mut row = Row {
            concerns: [concerns_of(finding.as_ref(), &person.id, marks), person.concerns.clone()].concat(),
            manual: BTreeMap::new(),
            days_late: None,
            penalty: 0.0,
            overridden: None,
            is_excused_by_override: false,
            comment: None,
            person: person.clone(),
            finding,
            version,
        };
        marks.settle(&person.id, &row.version);
        row.current_work().drop_copied_scores(marks);
        row.current_work().follow_comments(marks);
        row.enter(marks, parts);
        if marks.are_for_other(&person.id, &row.version) {
            row.flag(Concern::ChangedSinceMarked);
        }
        let changes = row.current_work().changes_under(marks, rounded(row.manual.values().flatten().sum()));
        if !changes.is_empty() {
            row.concerns.push((Concern::ChangedSinceMarked, changes.join("; ")));
        }
        if row.overridden.is_some() && row.comment.is_none() {
            row.flag(Concern::UnexplainedOverride);
        }
        if row.overridden.is_some() && person.is_excused_in_canvas {
            row.flag(Concern::OverrideOfExcused);
        }
        if person.is_on_roster == Some(false) {
            row.flag(Concern::NotOnRoster);
        }
        row
    }

    fn current_work(&self) -> CurrentWork<'_> {
        CurrentWork { student: &self.person.id, version: &self.version, result: self.finding.as_ref() }
    }

    /// Copies the student's points, override and comment from the marks.
    fn enter(&mut self, marks: &Marks, parts: &[&Part]) {
        let entered = |field: Field| marks.get(&self.person.id, &field);
        let points = |field: Field| entered(field).and_then(|value| value.parse::<f64>().ok());
        for part in parts {
            let mark = points(Field::Part(part.id.clone()));
            if let Some(points) = mark.filter(|points| *points > rounded(part.points).max(part.points)) {
                let why = format!("{} has {points} points, and is now worth {}", part.id, part.points);
                self.concerns.push(concern::waits_because(&why));
            }
            if part.is_manual() || mark.is_some() {
                self.manual.insert(part.id.clone(), mark);
            }
        }
        if let Some(adjustment) = points(Field::adjustment()) {
            self.manual.insert(ADJUSTMENT.to_owned(), Some(adjustment));
        }
        self.overridden = points(Field::Override);
        self.is_excused_by_override = entered(Field::Override) == Some(EXCUSED);
        self.comment = entered(Field::Comment).map(str::to_owned);
    }

    fn flag(&mut self, concern: Concern) {
        self.concerns.push((concern, String::new()));
    }

    /// Counts the days late, and takes the penalty. `at` is the student's place in the class.
    pub(super) fn apply_deadline(&mut self, policy: &LatePolicy, class: &People, at: usize, marks: &Marks) {
        let Some(earned) = self.earned() else { return };
        let person = &class.all[at];
        // The time of an earlier hand-in says nothing of this one.
        let submitted = if marks.is_for_other(&person.id, &Field::Submitted, &self.version) {
            None
        } else {
            marks.get(&person.id, &Field::Submitted).and_then(|value| Moment::parse(value).ok())
        };
        let extension =
            marks.get(&person.id, &Field::Extension).and_then(|value| Extension::parse(value).ok());
        let lateness_by =
            |policy: &LatePolicy| policy.lateness(person, submitted.as_ref(), extension.as_ref());
        let due = class.due_dates.get(&at).and_then(Option::as_ref);
        let lateness = match due {
            Some(due) => lateness_by(&policy.with_due_date(due)),
            None => lateness_by(policy),
        };
        if let Lateness::Days(days) = lateness {
            self.days_late = Some(days);
        }
        if policy.percent_a_day == 0.0 || self.overridden.is_some() || self.is_excused() {
            return;
        }
        match lateness {
            Lateness::Days(days) => self.penalty = policy.penalty(earned, days),
            Lateness::Unmeasured => self.flag(Concern::LateByUnknownTime),
            Lateness::Unknown => self.flag(Concern::NoTime),
        }
        if person.has_extension && extension.is_none() && self.penalty > 0.0 {
            self.flag(Concern::ExtensionToEnter);
        }
        // If nobody has the deadline in Moodle, an override can't be told from the date of the whole class.
        let has_deadline = |due: &Option<Moment>| due.as_ref().is_none_or(|due| policy.is_deadline(due));
        if let Some(due) = due
            && lateness != lateness_by(policy)
            && !class.due_dates.values().any(has_deadline)
        {
            let why =
                format!("Moodle's due date {due} was used, and nobody there has the date of --deadline");
            self.concerns.push(concern::waits_because(&why));
        }
    }

    /// Doubts a score above `most`, which is all that the parts are worth, with extra credit.
    pub(super) fn doubt_score_above(&mut self, most: f64) {
        if let Some(score) = self.score().filter(|score| *score > most) {
            self.concerns.push((Concern::AboveMaximum, format!("{score}, and the most is {most}")));
        }
    }

    /// Removes the doubts that a person has settled. An `ok` settles any, and an override most.
    /// An excused student has no score that could be wrong.
    pub(super) fn drop_settled_doubts(&mut self, marks: &mut Marks) {
        if self.is_excused() {
            self.concerns.retain(|(concern, details)| {
                matches!(concern, Concern::Fault | Concern::NotOnRoster | Concern::NotInUpload)
                    && !concern::is_doubt(*concern, details)
            });
        }
        self.concerns.retain(|(concern, details)| {
            if !concern::is_doubt(*concern, details) {
                return true;
            }
            let is_overridden = self.overridden.is_some() && concern.is_settled_by_override();
            let doubt = format!("{} {details}", *concern as u8);
            !is_overridden && !marks.accepts(&self.person.id, &self.version, &doubt)
        });
    }

    /// Whether the score rests on a guess that nobody has accepted yet.
    pub(crate) fn is_in_doubt(&self) -> bool {
        let is_changed = self.graded().is_some() && self.has(Concern::ChangedSinceMarked);
        let has_doubt = self.concerns.iter().any(|(concern, details)| concern::is_doubt(*concern, details));
        self.score().is_some() && (is_changed || has_doubt)
    }

    /// What staff should know of a write-up that is not as it was asked for.
    pub(crate) fn write_up_notes(&self) -> Vec<&str> {
        let notes = self.graded().into_iter().flat_map(|graded| &graded.grade.notes);
        notes.filter_map(|note| note.strip_prefix(crate::read::WRITE_UP_NOTE)).collect()
    }

    pub fn graded(&self) -> Option<&Graded> {
        self.finding.as_ref()?.graded()
    }

    pub fn has(&self, concern: Concern) -> bool {
        self.concerns.iter().any(|(own, _)| *own == concern)
    }

    /// Whether the student need not do this kata, by `EX` under `override` or in Canvas's gradebook.
    pub fn is_excused(&self) -> bool {
        self.is_excused_by_override || (self.person.is_excused_in_canvas && self.overridden.is_none())
    }

    /// What is entered under `override`: a total, or `EX`.
    pub(crate) fn entered_override(&self) -> Option<String> {
        if self.is_excused_by_override {
            return Some(EXCUSED.to_owned());
        }
        self.overridden.map(|total| total.to_string())
    }

    /// The score, with the marks that have been given so far. An excused student has none.
    pub fn score(&self) -> Option<f64> {
        if self.is_excused() {
            return None;
        }
        self.overridden.or(self.sum().map(|sum| sum.max(0.0)))
    }

    /// The score that a person gave a part, or else the grader's score for it.
    pub fn part_score(&self, id: &str) -> Option<f64> {
        if let Some(Some(mark)) = self.manual.get(id) {
            return Some(*mark);
        }
        let part = self.graded()?.grade.part(id)?;
        if part.status == PartStatus::Manual {
            return None;
        }
        Some(part.score)
    }

    pub fn is_unmarked(&self) -> bool {
        let needs_marks = self.graded().is_some() && self.overridden.is_none() && !self.is_excused();
        needs_marks && self.manual.values().any(Option::is_none)
    }

    /// The score, once nothing in it waits for a person.
    pub fn upload(&self) -> Option<f64> {
        let is_held = self.concerns.iter().any(|(concern, _)| concern.holds_upload());
        if is_held || self.is_unmarked() || self.is_in_doubt() {
            return None;
        }
        self.score()
    }

    pub fn status(&self) -> &'static str {
        match (self.score(), self.upload()) {
            (None, _) if self.is_excused() => "excused",
            (None, _) => "no grade",
            (_, None) => "waits for marks",
            _ => "final",
        }
    }

    /// The row's concerns and notes in one line, for staff.
    pub fn attention(&self) -> String {
        let mut items = Vec::new();
        for (concern, details) in &self.concerns {
            if details.is_empty() {
                items.push(concern.words().to_owned());
            } else {
                items.push(format!("{}: {details}", concern.words()));
            }
        }
        items.extend(self.write_up_notes().into_iter().map(str::to_owned));
        // A lead for a person to follow. It does not hold the score.
        items.extend(self.graded().into_iter().flat_map(|graded| graded.grade.doubts.clone()));
        items.join("; ")
    }

    /// What the student is told above the grader's report.
    pub fn verdict(&self, max: f64) -> String {
        let mut lines = vec![match (self.score(), self.upload()) {
            (None, _) if self.is_excused() => {
                "You are excused from this exercise. It gets no score, and does not count against you."
                    .to_owned()
            }
            (None, _) => "There is no grade yet.".to_owned(),
            (Some(score), None) => format!("Score so far: {score} of {max}"),
            (Some(score), _) => format!("Score: {score} of {max}"),
        }];
        lines.extend(self.explanation());
        if let Some(comment) = &self.comment {
            lines.push(format!("Comment: {comment}"));
        }
        lines.join("\n") + "\n"
    }
}
