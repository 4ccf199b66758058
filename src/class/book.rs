//! The gradebook: each student's result joined with the marks and the deadline, and what needs a person's eye.

use super::concern::{self, Concern};
use super::grading::{Finding, Graded};
use super::late::{Extension, LatePolicy, Lateness};
use super::marks::{Field, Marks};
use super::moment::Moment;
use super::people::{People, Person};
use crate::course::Part;
use crate::result::{PartStatus, Standing};
use crate::text::{counted, digest, joined, rounded};
use std::collections::BTreeMap;

pub struct Book<'a> {
    pub parts: Vec<&'a Part>,
    pub max: f64,
    /// In the order of the [`People`].
    pub rows: Vec<Row>,
}

pub struct Row {
    pub person: Person,
    /// `None` if nothing was handed in.
    pub finding: Option<Finding>,
    /// Names the hand-in in the marks sheet. It starts with a letter, or a spreadsheet might take it for a number.
    pub version: String,
    /// Each manual part's mark, or `None` while it waits for one.
    pub manual: BTreeMap<String, Option<f64>>,
    pub days_late: Option<i64>,
    pub penalty: f64,
    pub overridden: Option<f64>,
    pub comment: Option<String>,
    pub concerns: Vec<(Concern, String)>,
}

impl<'a> Book<'a> {
    /// `findings` are for the first of the people.
    pub fn new(
        parts: Vec<&'a Part>,
        class: People,
        findings: Vec<Finding>,
        marks: &mut Marks,
        late: Option<&LatePolicy>,
    ) -> Book<'a> {
        let mut findings = findings.into_iter();
        let is_canvas = class.all.iter().any(|person| person.canvas.is_some());
        let mut rows = Vec::new();
        for (at, person) in class.all.iter().enumerate() {
            let mut row = row(person, findings.next(), &parts, marks);
            if let Some(policy) = late {
                row.apply_deadline(policy, &class, at, marks);
            }
            if person.canvas.is_none() && row.score().is_some() {
                let has_two_readings = person.is_marked_late.is_some() && !person.keys.is_empty();
                if has_two_readings {
                    let why = "the file's name fits two Canvas ids; pass Canvas's gradebook with --roster";
                    row.concerns.push(concern::waits_because(why));
                } else if is_canvas {
                    row.concerns.push((Concern::NotInUpload, "no Canvas id".to_owned()));
                }
            }
            row.drop_settled_doubts(marks);
            rows.push(row);
        }
        let max = rounded(parts.iter().filter(|part| !part.extra).map(|part| part.public_points()).sum());
        Book { parts, max, rows }
    }

    pub fn by_id(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        rows.sort_by_key(|row| &row.person.id);
        rows
    }

    /// Who has each concern, with its details.
    pub fn concerns(&self) -> BTreeMap<Concern, Vec<(&Row, &str)>> {
        let mut all = BTreeMap::<Concern, Vec<(&Row, &str)>>::new();
        for row in self.by_id() {
            row.concerns
                .iter()
                .for_each(|(concern, details)| all.entry(*concern).or_default().push((row, details)));
        }
        all
    }
}

fn concerns_of(finding: Option<&Finding>) -> Vec<(Concern, String)> {
    let graded = match finding {
        None => return vec![(Concern::NothingHandedIn, String::new())],
        Some(Finding::Refused(why)) => return vec![(Concern::NoGrade, why.clone())],
        Some(Finding::Fault(why)) => return vec![(Concern::Fault, why.clone())],
        Some(Finding::Graded(graded)) => graded,
    };
    let kinds = [
        (Concern::DoesNotCompile, Standing::DoesNotCompile),
        (Concern::BreaksRule, Standing::WorksButBreaksRule),
    ];
    let found = kinds.map(|(concern, standing)| {
        let parts = graded.grade.parts.iter().filter(|part| part.standing == standing);
        (
            concern,
            joined(
                parts.map(|part| {
                    part.would_earn
                        .map_or(part.id.clone(), |points| format!("{} would earn {points}", part.id))
                }),
                ", ",
            ),
        )
    });
    found
        .into_iter()
        .chain([(Concern::SeveralCopies, graded.passed_over.join(", "))])
        .filter(|(_, parts)| !parts.is_empty())
        .collect()
}

fn row(person: &Person, finding: Option<Finding>, parts: &[&Part], marks: &mut Marks) -> Row {
    let version = match &finding {
        Some(Finding::Graded(graded)) => {
            format!("v{}", &digest([&graded.grade.submission])[..10])
        }
        _ => "v0".to_owned(),
    };
    marks.settle(&person.id, &version);
    let entered = |field: Field| marks.get(&person.id, &field);
    let points = |field: Field| entered(field).and_then(|value| value.parse::<f64>().ok());
    let mut row = Row {
        concerns: [concerns_of(finding.as_ref()), person.concerns.clone()].concat(),
        manual: parts
            .iter()
            .filter(|part| part.is_manual())
            .map(|part| (part.id.clone(), points(Field::Part(part.id.clone()))))
            .collect(),
        days_late: None,
        penalty: 0.0,
        overridden: points(Field::Override),
        comment: entered(Field::Comment).map(str::to_owned),
        person: person.clone(),
        finding,
        version,
    };
    if marks.are_for_other(&person.id, &row.version) {
        row.flag(Concern::ChangedSinceMarked);
    }
    if row.overridden.is_some() && row.comment.is_none() {
        row.flag(Concern::UnexplainedOverride);
    }
    if person.is_on_roster == Some(false) {
        row.flag(Concern::NotOnRoster);
    }
    row
}

impl Row {
    fn flag(&mut self, concern: Concern) {
        self.concerns.push((concern, String::new()));
    }

    /// Counts the days late, and takes the penalty. `at` is the student's place in the class.
    fn apply_deadline(&mut self, policy: &LatePolicy, class: &People, at: usize, marks: &Marks) {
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
        if policy.percent_a_day == 0.0 || self.overridden.is_some() {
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

    /// An `ok` settles any doubt. An override settles those about the score, but not whose score it is.
    fn drop_settled_doubts(&mut self, marks: &mut Marks) {
        self.concerns.retain(|(concern, details)| {
            if !concern::is_doubt(*concern, details) {
                return true;
            }
            let is_overridden = self.overridden.is_some() && *concern != Concern::Namesake;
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

    fn earned(&self) -> Option<f64> {
        Some(self.graded()?.grade.score + self.manual.values().flatten().sum::<f64>())
    }

    /// With the marks that have been given so far.
    pub fn score(&self) -> Option<f64> {
        self.overridden.or(self.earned().map(|earned| rounded(earned - self.penalty)))
    }

    pub fn part_score(&self, id: &str) -> Option<f64> {
        let automatic = || {
            self.graded()?
                .grade
                .part(id)
                .filter(|part| part.status != PartStatus::Manual)
                .map(|part| part.score)
        };
        self.manual.get(id).copied().flatten().or_else(automatic)
    }

    pub fn is_unmarked(&self) -> bool {
        self.graded().is_some() && self.overridden.is_none() && self.manual.values().any(Option::is_none)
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
            (None, _) => "no grade",
            (_, None) => "waits for marks",
            _ => "final",
        }
    }

    pub fn attention(&self) -> String {
        let each = self.concerns.iter().map(|(concern, details)| {
            if details.is_empty() {
                concern.words().to_owned()
            } else {
                format!("{}: {details}", concern.words())
            }
        });
        joined(each.chain(self.write_up_notes().into_iter().map(str::to_owned)), "; ")
    }

    /// What the student is told above the grader's report.
    pub fn verdict(&self, max: f64) -> String {
        let mut lines = vec![match (self.score(), self.upload()) {
            (None, _) => "There is no grade yet.".to_owned(),
            (Some(score), None) => format!("Score so far: {score} of {max}"),
            (Some(score), _) => format!("Score: {score} of {max}"),
        }];
        if self.overridden.is_some() {
            lines.push("The instructor has set this score.".to_owned());
        } else if self.graded().is_some() {
            lines.extend(self.manual.iter().map(|(id, mark)| {
                format!(
                    "{id}: {}",
                    mark.map_or("not marked yet".to_owned(), |points| counted(points, "point"))
                )
            }));
        }
        let days = self.days_late.filter(|_| self.penalty > 0.0);
        lines.extend(
            days.map(|days| format!("{} late: {} off", counted(days, "day"), counted(self.penalty, "point"))),
        );
        lines.extend(self.comment.iter().map(|comment| format!("Comment: {comment}")));
        lines.join("\n") + "\n"
    }
}
