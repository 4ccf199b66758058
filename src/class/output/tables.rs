//! The contents of the output folder's CSV files and feedback files.

use super::contents::write_up;
use crate::class::download::handin::HandinResult;
use crate::class::gradebook::Gradebook;
use crate::class::gradebook::leads::Lead;
use crate::class::gradebook::row::Row;
use crate::class::marks::field::{Field, NAME, RECHECK, SECTION, STUDENT, VERSION};
use crate::class::marks::line_comments::LineComment;
use crate::class::marks::stored::Marks;
use crate::class::people::canvas_gradebook::scaled;
use crate::class::people::concern::Heading;
use crate::class::people::person::Ignored;
use crate::class::people::worksheet::Worksheet;
use crate::class::sheet::{self, EXCUSED, guarded, to_csv};
use crate::course::{Kata, Part};
use crate::report::terminal;
use crate::result::{Grade, PartGrade, PartStatus};
use crate::text::{printable, rounded};

fn cell(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).to_vec()
}

/// What the column `recheck` asks of a person.
fn recheck(row: &Row) -> &'static str {
    if row.has(Heading::ChangedSinceMarked) {
        "changed"
    } else if row.is_in_doubt() {
        "doubt"
    } else {
        ""
    }
}

fn section(row: &Row) -> String {
    guarded(&cell(row.person.section()))
}

/// The text of a student's `feedback.txt`.
pub(super) fn feedback(row: &Row, max: f64, reveal: bool) -> String {
    let report = match &row.finding {
        Some(HandinResult::Graded(graded)) if reveal => graders_report(row, graded.grade.clone()),
        Some(HandinResult::Graded(graded)) => graders_report(row, graded.grade.clone().redacted()),
        Some(HandinResult::Refused(why)) => format!("{}\n", printable(why)),
        Some(HandinResult::Fault(_)) => {
            "The grader failed. That is not your fault, and costs you nothing.\n".to_owned()
        }
        None => "Nothing was handed in.\n".to_owned(),
    };
    let comments: String = row.line_comments.iter().map(line_comment).collect();
    format!("{}\n{comments}{report}", row.verdict(max))
}

/// The grader's report, without the manual parts that no longer wait for a mark. The row's verdict tells of those.
fn graders_report(row: &Row, mut grade: Grade) -> String {
    let is_settled = |part: &mut PartGrade| {
        part.status == PartStatus::Manual && (!row.is_unmarked() || row.entered_points(&part.id).is_some())
    };
    let settled = grade.parts.extract_if(.., is_settled);
    let settled_max: f64 = settled.filter(|part| !part.extra).map(|part| part.max).sum();
    grade.max = rounded(grade.max - settled_max);
    if grade.parts.is_empty() {
        return String::new();
    }
    terminal::plain(&grade, &terminal::View::full())
}

/// A marker's comment, under the line that it is about.
fn line_comment(comment: &LineComment) -> String {
    let LineComment { file, line, code, text, has_changed, .. } = comment;
    let version = if *has_changed { ", in an earlier version of your code" } else { "" };
    format!(
        "Comment on {}, line {line}{version}:\n  {line} | {}\n{}\n\n",
        printable(file),
        printable(code.trim()),
        textwrap::indent(text, "  ")
    )
}

/// `grades.csv`.
pub(super) fn grades(book: &Gradebook) -> Vec<u8> {
    let has_sections = book.has_sections();
    let mut header = words(["student", "score"]);
    header.extend(book.parts.iter().map(|part| part.id.clone()));
    header.extend(words(["deductions", "automatic", "days_late", "late_penalty"]));
    header.extend(words(["override", "status", "name", "comment", "attention", "adjust"]));
    if has_sections {
        header.push(SECTION.to_owned());
    }
    let mut table = vec![header];
    for row in book.rows.values() {
        let grade = row.graded().map(|graded| &graded.grade);
        let penalty = if row.days_late.is_some() { row.penalty.to_string() } else { String::new() };
        let mut cells = vec![guarded(&row.person.id), cell(row.score())];
        cells.extend(book.parts.iter().map(|part| cell(row.part_score(&part.id))));
        cells.extend([
            cell(grade.map(Grade::deducted)),
            cell(grade.map(|grade| grade.score)),
            cell(row.days_late),
            penalty,
            cell(row.entered_override()),
            row.status().to_owned(),
            guarded(&row.person.name),
            guarded(&cell(row.comment.as_ref())),
            guarded(&row.attention(Lead::in_full)),
            cell(row.adjustment()),
        ]);
        if has_sections {
            cells.push(section(row));
        }
        table.push(cells);
    }
    to_csv(table)
}

/// A marks sheet with these rows.
pub(super) fn marks(kata: &Kata, rows: &[&Row], has_sections: bool, marks: &Marks) -> Vec<u8> {
    let fields = Field::all(kata);
    let manual_parts: Vec<&Part> = kata.parts.iter().filter(|part| part.document().is_some()).collect();
    let mut header = words([STUDENT, NAME]);
    if has_sections {
        header.push(SECTION.to_owned());
    }
    header.extend(manual_parts.iter().map(|part| format!("{}_file", part.id)));
    header.extend(fields.iter().map(Field::column));
    header.extend(words([RECHECK, VERSION]));
    let mut table = vec![header];
    for row in rows {
        let id = &row.person.id;
        let mut cells = vec![guarded(id), guarded(&row.person.name)];
        if has_sections {
            cells.push(section(row));
        }
        for part in &manual_parts {
            if let Some(file) = write_up(row, &part.file) {
                cells.push(format!("students/{id}/{file}"));
            } else {
                cells.push(guarded(&row.write_up_problems().join(" ")));
            }
        }
        cells.extend(fields.iter().map(|field| guarded(marks.get(id, field).unwrap_or_default())));
        cells.extend(words([recheck(row), &row.version]));
        table.push(cells);
    }
    to_csv(table)
}

/// `canvas.csv`, if anyone has a Canvas id.
///
/// Canvas takes an empty cell for a change, so a student without a final score has no row.
pub(super) fn canvas(book: &Gradebook, column: &str) -> Option<Vec<u8>> {
    if book.rows.values().all(|row| row.person.canvas.is_none()) {
        return None;
    }
    let possible = book.points_possible.of_column(column);
    let mut table = vec![words(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column])];
    for row in book.rows.values() {
        if let Some(id) = &row.person.canvas
            && let Some(score) = canvas_score(row, book.max, possible)
        {
            table.push(words([&guarded(&row.person.name), id, "", "", &section(row), &score]));
        }
    }
    Some(to_csv(table))
}

fn canvas_score(row: &Row, max: f64, possible: Option<f64>) -> Option<String> {
    if row.is_excused() {
        return Some(EXCUSED.to_owned());
    }
    Some(scaled(row.upload()?, max, possible).to_string())
}

/// `ignored.csv`.
pub(super) fn ignored(ignored: &[Ignored]) -> Vec<u8> {
    let mut table = vec![words(["entry", "reason"])];
    for Ignored { entry, reason } in ignored {
        table.push(words([&guarded(entry), reason]));
    }
    to_csv(table)
}

impl Worksheet {
    /// The file to upload. A row without a final grade is left out, since an empty comment would erase Moodle's.
    pub fn filled(&self, book: &Gradebook) -> Vec<u8> {
        let mut table = vec![self.header.clone()];
        for participant in &self.participants {
            let row = &book.rows[&participant.student];
            let Some(score) = row.upload() else { continue };
            let maximum = participant.maximum.unwrap_or(book.max);
            // Moodle skips a grade above the maximum, so extra credit stops there.
            let grade = rounded(score * maximum / book.max.max(f64::EPSILON)).min(maximum);
            table.push(self.filled_line(participant.cells.clone(), grade, &row.verdict(book.max)));
        }
        sheet::to_csv(table)
    }

    fn filled_line(&self, mut cells: Vec<String>, grade: f64, comment: &str) -> Vec<String> {
        cells.resize(self.header.len(), String::new());
        for (column, cell) in cells.iter_mut().enumerate() {
            if column == self.grade_column {
                *cell = format!("{grade:.2}");
            } else if Some(column) == self.comment_column {
                *cell = as_html(comment);
            } else if column != self.identifier_column && cell != "-" {
                *cell = sheet::guarded(cell);
            }
        }
        cells
    }
}

fn as_html(text: &str) -> String {
    text.trim_end().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\n', "<br>")
}
