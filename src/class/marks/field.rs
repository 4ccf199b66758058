//! The columns of the marks sheet, and what may be entered in each.

use crate::class::people::late::Extension;
use crate::class::sheet::moment::Moment;
use crate::class::sheet::{self, EXCUSED};
use crate::course::Kata;
use crate::text::{printable, rounded};
use serde::{Deserialize, Serialize};

pub(crate) const STUDENT: &str = "student";
pub(crate) const NAME: &str = "name";
/// From the roster. It is shown, and never read.
pub(crate) const SECTION: &str = "section";
/// Tells which hand-in the marker saw.
pub(crate) const VERSION: &str = "submission";
/// Filled in by the grader when a marked hand-in has changed or is in doubt; `ok` there says that the row is right.
pub(crate) const RECHECK: &str = "recheck";
pub(super) const WHO: [&str; 5] = [STUDENT, "student id", "id", "email", NAME];
/// Where the column `adjust` is kept among the points of the parts. No part can have this id.
pub(crate) const ADJUSTMENT: &str = "(adjust)";
const ADJUST: &str = "adjust";
const PLUS_SIGNS: [char; 2] = ['+', '＋'];
const MINUS_SIGNS: [char; 6] = ['-', '−', '–', '—', '‐', '－'];

/// A column of the marks sheet that people fill in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    Part(String),
    Override,
    Comment,
    Extension,
    Submitted,
}

impl Field {
    /// The column `adjust`.
    pub(crate) fn adjustment() -> Field {
        Field::Part(ADJUSTMENT.to_owned())
    }

    /// Every column, in the order of `marks.csv`.
    pub fn all(kata: &Kata) -> Vec<Field> {
        let manual = kata.parts.iter().filter(|part| part.is_manual());
        let automatic = kata.parts.iter().filter(|part| !part.is_manual());
        let mut fields: Vec<Field> = manual.map(|part| Field::Part(part.id.clone())).collect();
        fields.extend([Field::Override, Field::Comment, Field::Extension, Field::Submitted]);
        fields.push(Field::adjustment());
        fields.extend(automatic.map(|part| Field::Part(part.id.clone())));
        fields
    }

    pub fn header(&self) -> &str {
        match self {
            Field::Part(id) if id == ADJUSTMENT => ADJUST,
            Field::Part(id) => id,
            Field::Override => "override",
            Field::Comment => "comment",
            Field::Extension => "extension",
            Field::Submitted => "submitted",
        }
    }

    /// The column's name in a sheet. A part that is named like another column, such as `name`, has `name_points`.
    pub(crate) fn column(&self) -> String {
        let fixed = [ADJUST, "override", "comment", "extension", "submitted", RECHECK, VERSION];
        if let Field::Part(id) = self
            && id != ADJUSTMENT
            && fixed.iter().chain(&WHO).any(|name| sheet::plain(name) == sheet::plain(id))
        {
            return format!("{id}_points");
        }
        self.header().to_owned()
    }

    /// What was entered, in one spelling, so that saving a sheet again changes no mark.
    pub(super) fn value_of(&self, text: &str, kata: &Kata) -> Result<String, String> {
        let all_points = kata.parts.iter().map(|part| part.points).sum();
        match self {
            Field::Part(id) if id == ADJUSTMENT => Ok(signed_number(text, all_points)?.to_string()),
            Field::Part(id) => {
                let Some(part) = kata.part(id) else { return Err("the kata has no such part".to_owned()) };
                if !part.is_manual() && has_sign(text) {
                    return Err(format!(
                        "`{text}` has a sign, but this is the part's whole score; to add or take off points, use `{ADJUST}`"
                    ));
                }
                Ok(sheet::number(text, part.points.max(rounded(part.points)))?.to_string())
            }
            Field::Override if text.eq_ignore_ascii_case(EXCUSED) => Ok(EXCUSED.to_owned()),
            Field::Override => {
                if has_sign(text) {
                    return Err(format!(
                        "`{text}` has a sign, but an override is the whole score; write the new total, or use `{ADJUST}`"
                    ));
                }
                Ok(sheet::number(text, all_points)?.to_string())
            }
            Field::Comment => Ok(comment_text(text)),
            Field::Extension => match Extension::parse(text)? {
                Extension::Days(days) => Ok(days.to_string()),
                Extension::Until(moment) => Ok(moment.to_string()),
            },
            Field::Submitted => {
                let moment = Moment::parse(text)?;
                if moment.time.is_none() {
                    return Err(format!("`{text}` needs a time of day"));
                }
                Ok(moment.to_string())
            }
        }
    }
}

/// A comment as it is stored: with one kind of line end, and with control characters spelled out.
pub(super) fn comment_text(text: &str) -> String {
    printable(&text.trim().replace("\r\n", "\n"))
}

fn has_sign(text: &str) -> bool {
    text.starts_with(PLUS_SIGNS) || text.starts_with(MINUS_SIGNS) || text.starts_with('±')
}

/// Reads a number from `-most` to `most`. `(2)` is how a spreadsheet's accounting format shows -2.
fn signed_number(text: &str, most: f64) -> Result<f64, String> {
    // A spreadsheet may keep the `'` that was typed to make a sign text.
    let bare = text.strip_prefix('\'').unwrap_or(text);
    let in_brackets = bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = in_brackets.or(bare.strip_prefix(MINUS_SIGNS));
    let digits = negative.or(bare.strip_prefix(PLUS_SIGNS)).unwrap_or(bare).trim();
    let is_in_range = digits.replace(',', ".").parse::<f64>().is_ok_and(|size| size <= most);
    if has_sign(digits) || !is_in_range {
        return Err(format!("`{text}` is not a number from -{most} to {most}"));
    }
    let size = sheet::number(digits, most)?;
    if negative.is_some() {
        return Ok(rounded(-size));
    }
    Ok(size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adjustment_is_read_with_any_sign_or_refused() {
        for text in ["-2.5", "−2,5", "– 2.50", "(2.5)", "'-2.5", "'−2.5", "－2.5"] {
            assert_eq!(signed_number(text, 100.0), Ok(-2.5), "{text}");
        }
        for text in ["2.5", "+2,5", "＋2.5", "'+2.5", "+ 2.5"] {
            assert_eq!(signed_number(text, 100.0), Ok(2.5), "{text}");
        }
        for text in ["±2", "--2", "+-2", "-+2", "(-2)", "2-", "-10%", "-101", "=-2", "-inf", "NaN", "(2"] {
            assert!(signed_number(text, 100.0).is_err(), "{text}");
        }
        assert_eq!(signed_number("-0", 100.0).unwrap().to_string(), "0");
    }

    #[test]
    fn a_part_never_takes_the_name_of_another_column() {
        let columns = ["name", "adjust", "student_id", "draw"].map(|id| Field::Part(id.to_owned()).column());
        assert_eq!(columns, ["name_points", "adjust_points", "student_id_points", "draw"]);
        assert_eq!(Field::adjustment().column(), "adjust");
    }
}
