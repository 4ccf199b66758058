//! `moodle.csv`: Moodle's grading worksheet, with grades and comments in it.

use crate::class::gradebook::book::Gradebook;
use crate::class::input::sheet;
use crate::class::input::worksheet::Worksheet;
use crate::text::rounded;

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
