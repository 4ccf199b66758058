//! What `kata compare` has found, as `differences.csv` and as a section of the page.

use crate::class::sheet::{guarded, to_csv};
use crate::class::store::differences::ClassDifference;
use crate::class::store::folder::ResultsFolder;
use crate::class::store::own_files::{Content, Contents, DIFFERENCES, PAGE};
use crate::error::{Error, Result};
use crate::report;
use serde_json::json;

const TEMPLATE: &str = include_str!("../../../templates/report/differences.html");
/// These stand around the section. No student's text can be mistaken for them, since its `<` is escaped.
const START: &str = "<!-- differences -->";
const END: &str = "<!-- /differences -->";

pub(super) fn table(all: &[ClassDifference]) -> Vec<u8> {
    let mut rows = vec![["id", "student", "calls", "expected", "got"].map(str::to_owned).to_vec()];
    for ClassDifference { difference, members } in all {
        for member in members {
            let cells =
                [&difference.id, &member.student, &difference.calls, &difference.expected, &member.got];
            // A negative number is no formula.
            let cell = |text: &String| {
                if text.parse::<f64>().is_ok_and(f64::is_finite) { text.clone() } else { guarded(text) }
            };
            rows.push(cells.map(cell).to_vec());
        }
    }
    to_csv(rows)
}

/// `None` before the first comparison.
pub(super) fn section(all: Option<&[ClassDifference]>) -> Result<String> {
    let Some(all) = all else { return Ok(format!("{START}{END}")) };
    let facts = all.iter().map(|it| {
        json!({
            "id": it.difference.id,
            "test": it.difference.test.join("\n"),
            "expected": it.difference.expected,
            "students": it.members.len(),
            "with_full_marks": it.with_full_marks(),
            "answers": it.answers(),
        })
    });
    let html =
        report::render("differences.html", TEMPLATE, &json!({ "differences": Vec::from_iter(facts) }))?;
    Ok(format!("{START}{html}{END}"))
}

/// The folder's contents with these differences, and all else as it is.
pub(crate) fn replaced_in(folder: &ResultsFolder, all: &[ClassDifference]) -> Result<Contents<'static>> {
    let unchanged =
        |(path, digest): (&String, &String)| (path.clone(), Content::Unchanged { digest: digest.clone() });
    let mut contents: Contents = folder.summary.files.iter().map(unchanged).collect();
    contents.insert(DIFFERENCES.to_owned(), Content::Bytes(table(all)));
    // An older page has no place for them. The next regrade makes one.
    let page = std::fs::read_to_string(folder.path.join(PAGE)).unwrap_or_default();
    if let Some((before, rest)) = page.split_once(START) {
        let (_, after) = rest.split_once(END).ok_or_else(Error::bug)?;
        contents.insert(
            PAGE.to_owned(),
            Content::Bytes(format!("{before}{}{after}", section(Some(all))?).into()),
        );
    }
    Ok(contents)
}
