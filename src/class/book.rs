//! The gradebook: each student's result joined with the marks and the deadline, and what needs a person's eye.

use super::concern::Concern;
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
        let mut rows: Vec<Row> =
            class.all.into_iter().map(|person| row(person, findings.next(), &parts, marks, late)).collect();
        for row in
            rows.iter_mut().filter(|row| is_canvas && row.person.canvas.is_none() && row.score().is_some())
        {
            row.concerns.push((Concern::NotInUpload, "no Canvas id".to_owned()));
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

fn row(
    person: Person,
    finding: Option<Finding>,
    parts: &[&Part],
    marks: &mut Marks,
    late: Option<&LatePolicy>,
) -> Row {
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
    let mut flags = vec![
        (marks.are_for_other(&person.id, &row.version), Concern::ChangedSinceMarked),
        (row.overridden.is_some() && row.comment.is_none(), Concern::UnexplainedOverride),
        (person.is_on_roster == Some(false), Concern::NotOnRoster),
    ];
    if let Some((policy, earned)) = late.zip(row.earned()) {
        // The time of an earlier hand-in says nothing of this one.
        let submitted = entered(Field::Submitted)
            .filter(|_| !marks.is_for_other(&person.id, &Field::Submitted, &row.version))
            .and_then(|value| Moment::parse(value).ok());
        let extension = entered(Field::Extension).and_then(|value| Extension::parse(value).ok());
        let counts = policy.percent_a_day > 0.0 && row.overridden.is_none();
        match policy.lateness(&person, submitted.as_ref(), extension.as_ref()) {
            Lateness::Days(days) => {
                (row.days_late, row.penalty) =
                    (Some(days), if counts { policy.penalty(earned, days) } else { 0.0 })
            }
            Lateness::Unmeasured => flags.push((counts, Concern::LateByUnknownTime)),
            Lateness::Unknown => flags.push((counts, Concern::NoTime)),
        }
        flags.push((
            person.has_extension && extension.is_none() && row.penalty > 0.0,
            Concern::ExtensionToEnter,
        ));
    }
    row.concerns
        .extend(flags.into_iter().filter(|(holds, _)| *holds).map(|(_, concern)| (concern, String::new())));
    row
}

impl Row {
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
        self.score().filter(|_| {
            !self.is_unmarked() && self.concerns.iter().all(|(concern, _)| !concern.holds_upload())
        })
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
        joined(each, "; ")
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
