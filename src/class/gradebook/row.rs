//! A row of the gradebook: one student's result joined with the marks and the deadline, and what needs a person's eye.

use super::leads::{Lead, leads_of};
use crate::class::download::handin::{Graded, HandinResult};
use crate::class::marks::field::{ADJUSTMENT, Field};
use crate::class::marks::line_comments::LineComment;
use crate::class::marks::stored::Marks;
use crate::class::people::concern::{Concern, Doubt, Heading};
use crate::class::people::late::{Extension, LatePolicy, Lateness};
use crate::class::people::person::{DatedCommit, DueDate, Person};
use crate::class::sheet::EXCUSED;
use crate::class::sheet::moment::Moment;
use crate::course::Part;
use crate::result::{PartStatus, Standing};
use crate::text::rounded;
use std::collections::BTreeMap;

/// One student's line in the gradebook.
pub struct Row {
    pub person: Person,
    /// `None` if nothing was handed in.
    pub finding: Option<HandinResult>,
    /// Names the hand-in in the marks sheet.
    pub version: String,
    /// Each manual part's mark, or `None` while it waits for one.
    /// Also the other points that a person has entered: the score of any other part, and the adjustment.
    pub manual: BTreeMap<String, Option<f64>>,
    pub days_late: Option<i64>,
    pub penalty: f64,
    /// The commit whose date is the time of hand-in.
    pub(crate) dated_by: Option<DatedCommit>,
    pub overridden: Option<f64>,
    /// Whether the column `override` has `EX`.
    is_excused_by_override: bool,
    pub comment: Option<String>,
    /// In the order of their files and lines.
    pub(crate) line_comments: Vec<LineComment>,
    pub concerns: Vec<Concern>,
    /// The doubts that an `ok` has taken out of `concerns`.
    pub(crate) accepted: Vec<Doubt>,
    pub(crate) leads: Vec<Lead>,
}

/// What the rows of a class have in common.
pub(super) struct Setting<'a> {
    pub(super) parts: &'a [&'a Part],
    pub(super) marks: &'a Marks,
    pub(super) late: Option<&'a LatePolicy>,
    /// Whether any student has a Canvas id.
    pub(super) is_canvas: bool,
    /// Whether any student has the deadline in Moodle. If none has, an override can't be told from the class's date.
    pub(super) is_deadline_in_moodle: bool,
}

/// What a person should look at in the grader's result.
fn concerns_of(result: Option<&HandinResult>, person: &Person, marks: &Marks) -> Vec<Concern> {
    let student = &person.id;
    let graded = match result {
        None if person.concerns.contains(&Concern::NoCommitInTime) => return Vec::new(),
        None if person.submitted.is_some() => {
            let listed = Concern::MayHaveHandedIn("the submission in the worksheet".to_owned());
            return vec![Concern::NothingHandedIn, listed];
        }
        None => return vec![Concern::NothingHandedIn],
        Some(HandinResult::Refused(why)) => return vec![Concern::NoGrade(why.clone())],
        Some(HandinResult::Fault(why)) => return vec![Concern::Fault(why.clone())],
        Some(HandinResult::Graded(graded)) => graded,
    };
    let mut concerns = Vec::new();
    let broken_parts = parts_with(Standing::DoesNotCompile, graded, student, marks);
    let other_code = graded.grade.has_compile_error.then(|| "some of the code".to_owned());
    concerns.extend(broken_parts.or(other_code).map(Concern::DoesNotCompile));
    concerns
        .extend(parts_with(Standing::WorksButBreaksRule, graded, student, marks).map(Concern::BreaksRule));
    concerns.extend(graded.grade.holds.iter().map(|hold| Concern::Doubt(Doubt::UnsureScore(*hold))));
    if !graded.doubts.is_empty() {
        concerns.push(Concern::Doubt(Doubt::Reading(graded.doubts.clone())));
    }
    concerns
}

/// A list of the parts that have this standing, with what each would earn unless a person has set its score.
fn parts_with(standing: Standing, graded: &Graded, student: &str, marks: &Marks) -> Option<String> {
    let mut parts = Vec::new();
    for part in graded.grade.parts.iter().filter(|part| part.standing == standing) {
        let mark = marks.get(student, &Field::Part(part.id.clone()));
        match part.would_earn {
            Some(points) if mark.is_none() => parts.push(format!("{} would earn {points}", part.id)),
            _ => parts.push(part.id.clone()),
        }
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}

impl Row {
    pub(super) fn new(person: Person, finding: Option<HandinResult>, setting: &Setting) -> Row {
        let Setting { parts, marks, .. } = *setting;
        let id = &person.id;
        let mut row = Row {
            version: HandinResult::version(finding.as_ref()),
            manual: BTreeMap::new(),
            days_late: None,
            penalty: 0.0,
            dated_by: None,
            overridden: marks.points(id, &Field::Override),
            is_excused_by_override: marks.get(id, &Field::Override) == Some(EXCUSED),
            comment: marks.get(id, &Field::Comment).map(str::to_owned),
            line_comments: marks.comments.get(id).map(|comments| comments.in_order()).unwrap_or_default(),
            concerns: [concerns_of(finding.as_ref(), &person, marks), person.concerns.clone()].concat(),
            accepted: Vec::new(),
            leads: Vec::new(),
            person,
            finding,
        };
        row.enter_points(marks, parts);
        row.check_marks(marks, parts);
        if row.person.is_on_roster == Some(false) {
            row.concerns.push(Concern::NotOnRoster);
        }
        row.apply_deadline(setting);
        row.check_score(setting);
        row.drop_settled_doubts(marks);
        row.leads = leads_of(&row, parts, marks);
        row
    }

    fn enter_points(&mut self, marks: &Marks, parts: &[&Part]) {
        for part in parts {
            let mark = marks.points(&self.person.id, &Field::Part(part.id.clone()));
            if let Some(mark) = mark.filter(|mark| *mark > rounded(part.points).max(part.points)) {
                self.doubt(Doubt::MarkAbovePoints { part: part.id.clone(), mark, points: part.points });
            }
            if part.is_manual() || mark.is_some() {
                self.manual.insert(part.id.clone(), mark);
            }
        }
        if let Some(adjustment) = marks.points(&self.person.id, &Field::adjustment()) {
            self.manual.insert(ADJUSTMENT.to_owned(), Some(adjustment));
        }
    }

    fn check_marks(&mut self, marks: &Marks, parts: &[&Part]) {
        if marks.are_for_other(&self.person.id, &self.version) {
            self.concerns.push(Concern::ChangedSinceMarked(String::new()));
        }
        let changes = marks.changes_under(&self.person.id, parts);
        if self.graded().is_some() && !changes.is_empty() {
            self.concerns.push(Concern::ChangedSinceMarked(changes.join("; ")));
        }
        if self.overridden.is_some() && self.comment.is_none() {
            self.concerns.push(Concern::UnexplainedOverride);
        }
        if self.overridden.is_some() && self.person.is_excused_in_canvas {
            self.doubt(Doubt::OverrideOfExcused);
        }
    }

    fn doubt(&mut self, doubt: Doubt) {
        self.concerns.push(Concern::Doubt(doubt));
    }

    /// Counts the days late, and takes the penalty.
    fn apply_deadline(&mut self, setting: &Setting) {
        let (Some(policy), Some(earned)) = (setting.late, self.earned()) else { return };
        let (person, marks) = (&self.person, setting.marks);
        // The time of an earlier hand-in says nothing of this one.
        let submitted = if marks.is_for_other(&person.id, &Field::Submitted, &self.version) {
            None
        } else {
            marks.get(&person.id, &Field::Submitted).and_then(|value| Moment::parse(value).ok())
        };
        let extension =
            marks.get(&person.id, &Field::Extension).and_then(|value| Extension::parse(value).ok());
        let commit = person.commit.clone().filter(|_| submitted.is_none());
        let lateness_by =
            |policy: &LatePolicy| policy.lateness(person, submitted.as_ref(), extension.as_ref());
        let by_deadline = lateness_by(policy);
        let (lateness, moodles_date) = match &person.due_date {
            Some(DueDate::At(due)) => (lateness_by(&policy.with_due_date(due)), Some(due.to_string())),
            Some(DueDate::NotGiven) | None => (by_deadline, None),
        };
        if let Lateness::Days(days) = lateness {
            self.days_late = Some(days);
        }
        self.dated_by = commit;
        if policy.percent_a_day == 0.0 || self.overridden.is_some() || self.is_excused() {
            return;
        }
        match lateness {
            Lateness::Days(days) => self.penalty = policy.penalty(earned, days),
            Lateness::Unmeasured => self.concerns.push(Concern::LateByUnknownTime),
            Lateness::Unknown if self.has(Heading::UnsureDate) => {}
            Lateness::Unknown => self.doubt(Doubt::NoTime),
        }
        if self.person.has_extension && extension.is_none() && self.penalty > 0.0 {
            self.concerns.push(Concern::ExtensionToEnter);
        }
        if let Some(due) = moodles_date
            && lateness != by_deadline
            && !setting.is_deadline_in_moodle
        {
            self.doubt(Doubt::MoodlesDueDate(due));
        }
    }

    /// Flags a score that is more than all parts are worth with extra credit, or that Canvas can't be given.
    fn check_score(&mut self, setting: &Setting) {
        // Each part's score is rounded by itself, so their sum may be a little above the sum of the points.
        let most = rounded(setting.parts.iter().map(|part| part.points.max(rounded(part.points))).sum());
        if let Some(score) = self.score().filter(|score| *score > most) {
            self.doubt(Doubt::AboveMaximum { score, most });
        }
        if self.person.canvas.is_none() && (self.score().is_some() || self.is_excused()) {
            if self.person.fits_two_canvas_ids() {
                self.doubt(Doubt::TwoCanvasIds);
            } else if setting.is_canvas {
                self.concerns.push(Concern::NoCanvasId);
            }
        }
    }

    /// Removes the doubts that are settled. An `ok` settles any, an override most, and the grade a few.
    fn drop_settled_doubts(&mut self, marks: &Marks) {
        if self.is_excused() {
            self.concerns.retain(Concern::matters_if_excused);
        }
        for concern in std::mem::take(&mut self.concerns) {
            match concern {
                Concern::Doubt(doubt) if self.overridden.is_some() && doubt.is_settled_by_override() => {}
                Concern::Doubt(doubt) if self.graded().is_some_and(|it| doubt.is_settled_by(&it.grade)) => {}
                Concern::Doubt(doubt) if marks.accepts(&self.person.id, &self.version, &doubt) => {
                    self.accepted.push(doubt)
                }
                open => self.concerns.push(open),
            }
        }
    }

    /// Whether the score rests on a guess that nobody has accepted yet.
    pub(crate) fn is_in_doubt(&self) -> bool {
        let is_changed = self.graded().is_some() && self.has(Heading::ChangedSinceMarked);
        let has_doubt = self.concerns.iter().any(|concern| matches!(concern, Concern::Doubt(_)));
        self.score().is_some() && (is_changed || has_doubt)
    }

    pub(crate) fn write_up_problems(&self) -> &[String] {
        self.graded().map_or(&[], |graded| &graded.write_up_problems)
    }

    pub fn graded(&self) -> Option<&Graded> {
        self.finding.as_ref()?.graded()
    }

    pub fn has(&self, heading: Heading) -> bool {
        self.concerns.iter().any(|concern| concern.heading() == heading)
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
        let is_held = self.concerns.iter().any(Concern::holds_upload);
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

    /// All that staff should look at in the row, in one line. `words_of` words a lead, or leaves it out.
    pub(crate) fn attention(&self, words_of: fn(&Lead) -> Option<&String>) -> String {
        let mut items = Vec::new();
        for (heading, details) in self.concerns.iter().map(Concern::shown) {
            if details.is_empty() {
                items.push(heading.words().to_owned());
            } else {
                items.push(format!("{}: {details}", heading.words()));
            }
        }
        items.extend(self.leads.iter().filter_map(words_of).cloned());
        items.join("; ")
    }
}
