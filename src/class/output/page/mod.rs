//! `report.html`: one file, with no need of a network, in which all that a student wrote is text.
//!
//! The template has the overview. The rest is JSON in the page, which the scripts in `templates/report/` draw.
//! `data.js` there describes that JSON.

mod findings;
mod highlights;
mod overview;
mod similar;
mod students;
mod work;

use super::contents::ClassFiles;
use crate::error::Result;
use crate::report;
use crate::text::{digest, rounded};
use serde::Serialize;
use serde_json::json;
use work::Works;

/// The files of `templates/report/` with these names, as one text.
macro_rules! templates {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../../../templates/report/", $name))),+)
    };
}

const TEMPLATE: &str = templates!("page.html");
const STYLE: &str = templates!("class.css", "view.css", "print.css");
const SCRIPT: &str = templates!(
    "data.js",
    "dom.js",
    "real-storage.js",
    "history.js",
    "pending.js",
    "catch-up.js",
    "undo.js",
    "marks-file.js",
    "values.js",
    "search.js",
    "route.js",
    "table.js",
    "fields.js",
    "group-form.js",
    "findings.js",
    "code.js",
    "student.js",
    "similar.js",
    "saving.js",
    "focus.js",
    "keys.js",
    "main.js"
);

impl ClassFiles<'_> {
    pub(super) fn page(&self) -> Result<String> {
        let rows = Vec::from_iter(self.book.rows.values());
        let mut works = Works::new(self.kata);
        let mut students = Vec::new();
        let mut findings = findings::Findings::default();
        for (at, row) in rows.iter().enumerate() {
            let highlights = highlights::of(self.kata, row);
            findings.add(at, row, &highlights);
            students.push(students::Student::new(self, row, works.add_handin(row, &highlights)));
        }
        let findings = findings.commonest_first();
        let groups = similar::groups(self, &rows, &mut works);

        let facts = json!({
            "title": self.kata.title,
            "overview": overview::Overview::of(self.book),
            "checks": super::check_counts::of(self.book),
            "has_findings": !findings.is_empty(),
            "groups": groups,
            "pairs": self.comparison.pairs.len(),
            "more_pairs": self.comparison.more_pairs,
            "differences": super::differences::section(self.differences)?,
            "style": STYLE,
            "script": SCRIPT,
        });
        let mut class = json!({
            "kata": self.kata.id,
            "max": self.book.max,
            "most": rounded(self.kata.parts.iter().map(|part| part.points).sum()),
            "parts": students::parts(self.book),
            "savesTaken": self.marks.saves_taken,
            "students": students,
            "findings": findings,
            "pairs": similar::pairs(self, &rows, &mut works),
            "groups": groups,
        });
        class["version"] = digest([class.to_string()]).into();

        let mut page = report::render("report.html", TEMPLATE, &facts)?;
        page += &data_element("class", &class);
        for (number, work) in works.all().iter().enumerate() {
            page += &data_element(&format!("work-{number}"), work);
        }
        Ok(page + "</body>\n</html>\n")
    }
}

fn data_element(id: &str, data: &impl Serialize) -> String {
    // Inside a script element, a `<` could end it.
    let json = serde_json::to_string(data).unwrap_or_default().replace('<', "\\u003c");
    format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n")
}
