//! `moodle.csv`: Moodle's grading worksheet, with grades and comments in it.

use crate::class::gradebook::book::Gradebook;
use crate::class::input::sheet::{self, Line};
use crate::class::input::worksheet::Worksheet;
use crate::text::rounded;

impl Worksheet {
    /// The file to upload. A row without a final grade is left out, since an empty comment would erase Moodle's.
    pub fn filled(&self, book: &Gradebook) -> Vec<u8> {
        let mut table = vec![self.sheet.header.clone()];
        for (line, participant) in self.sheet.rows.iter().zip(&self.participants) {
            let row = &book.rows[participant.place];
            let Some(score) = row.upload() else { continue };
            let maximum = participant.maximum.unwrap_or(book.max);
            // Moodle skips a grade above the maximum, so extra credit stops there.
            let grade = rounded(score * maximum / book.max.max(f64::EPSILON)).min(maximum);
            table.push(self.filled_line(line, grade, &row.verdict(book.max)));
        }
        sheet::to_csv(table)
    }

    fn filled_line(&self, line: &Line, grade: f64, comment: &str) -> Vec<String> {
        let mut cells = line.cells.clone();
        cells.resize(self.sheet.header.len(), String::new());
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
