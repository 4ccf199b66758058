//! What the page's table and its fields for marks need to know of each student.

use crate::class::gradebook::Gradebook;
use crate::class::gradebook::leads::Lead;
use crate::class::gradebook::row::Row;
use crate::class::marks::field::Field;
use crate::class::marks::line_comments::LineComment;
use crate::class::output::contents::{ClassFiles, write_up};
use crate::class::people::concern::Heading;
use crate::result::PartStatus;
use crate::text::{counted, printable};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// `Student` in `data.js`, which describes the fields.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Student {
    id: String,
    name: String,
    section: String,
    submission: String,
    status: &'static str,
    score: Option<f64>,
    explanation: String,
    penalty: f64,
    needs_recheck: bool,
    is_excused_in_canvas: bool,
    attention: String,
    concerns: Vec<&'static str>,
    verdict: String,
    deducted: Option<f64>,
    automatic: Option<f64>,
    automatic_parts: BTreeMap<String, f64>,
    stored: BTreeMap<String, String>,
    comments: Vec<Value>,
    write_ups: BTreeMap<String, String>,
    work: usize,
}

impl Student {
    pub(super) fn new(page: &ClassFiles, row: &Row, work: usize) -> Student {
        Student {
            id: row.person.id.clone(),
            name: printable(&row.person.name),
            section: printable(&row.person.section().unwrap_or_default()),
            submission: row.version.clone(),
            status: row.status(),
            score: row.score(),
            explanation: short_explanation(row),
            penalty: row.penalty,
            needs_recheck: row.is_in_doubt() || row.has(Heading::ChangedSinceMarked),
            is_excused_in_canvas: row.person.is_excused_in_canvas,
            attention: printable(&row.attention(Lead::in_short)),
            concerns: row.concerns.iter().map(|concern| concern.heading().words()).collect(),
            verdict: row.verdict(page.book.max),
            deducted: row.graded().map(|graded| graded.grade.deducted()),
            automatic: row.graded().map(|graded| graded.grade.score),
            automatic_parts: automatic_parts(row),
            stored: stored_marks(row),
            comments: row.line_comments.iter().map(comment).collect(),
            write_ups: write_ups(page, row),
            work,
        }
    }
}

/// Each is a `Part` of `data.js`.
pub(super) fn parts(book: &Gradebook) -> Vec<Value> {
    let mut parts = Vec::new();
    for part in &book.parts {
        parts.push(json!({
            "id": part.id,
            "field": Field::Part(part.id.clone()).column(),
            "points": part.public_points(),
            "isManual": part.is_manual(),
            "isExtra": part.extra,
        }));
    }
    parts
}

/// Why the score is not the sum of the table's cells. Empty if it is.
fn short_explanation(row: &Row) -> String {
    if row.is_excused() {
        return String::new();
    }
    if row.overridden.is_some() {
        return "set by an override".to_owned();
    }
    let Some(graded) = row.graded() else { return String::new() };
    let mut steps = Vec::new();
    if graded.grade.deducted() > 0.0 {
        steps.push(format!("−{} deducted", graded.grade.deducted()));
    }
    if row.penalty > 0.0 {
        steps.push(format!("−{} for {} late", row.penalty, counted(row.days_late.unwrap_or(0), "day")));
    }
    if let Some(points) = row.adjustment() {
        steps.push(format!("{points:+} adjusted").replace('-', "−"));
    }
    steps.join(", ")
}

fn automatic_parts(row: &Row) -> BTreeMap<String, f64> {
    let parts = row.graded().into_iter().flat_map(|graded| &graded.grade.parts);
    parts.filter(|part| part.status != PartStatus::Manual).map(|part| (part.id.clone(), part.score)).collect()
}

/// What people have entered, by the column of the marks sheet.
fn stored_marks(row: &Row) -> BTreeMap<String, String> {
    let mut marks = BTreeMap::new();
    for (id, points) in &row.manual {
        if let Some(points) = points {
            marks.insert(Field::Part(id.clone()).column(), points.to_string());
        }
    }
    if let Some(total) = row.entered_override() {
        marks.insert(Field::Override.column(), total);
    }
    if let Some(text) = &row.comment {
        marks.insert(Field::Comment.column(), text.clone());
    }
    marks
}

fn comment(comment: &LineComment) -> Value {
    let LineComment { file, line, code, text, has_changed, .. } = comment;
    json!({"file": file, "line": line, "code": code, "text": text, "isChanged": has_changed})
}

fn write_ups(page: &ClassFiles, row: &Row) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for part in page.book.parts.iter().filter(|part| part.document().is_some()) {
        if let Some(file) = write_up(row, &part.file) {
            files.insert(part.id.clone(), file);
        }
    }
    files
}
