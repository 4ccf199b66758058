//! A cell's value as text, spelled as the readers of CSV cells take it.

use super::Cell;
use calamine::{Data, ExcelDateTime};
use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};

/// A spreadsheet keeps 15 digits of a number.
const FIRST_INEXACT_NUMBER: f64 = 1e15;
/// An earlier date is a small number, or a time of day, in a cell with a date's format.
const FIRST_REAL_YEAR: i16 = 1970;

/// What a cell's format adds to the meaning of its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Plain,
    Percent,
    /// A whole number with leading zeros, up to this many digits.
    Padded(usize),
    WithTimeOfDay,
}

pub(super) fn formula_without_value() -> Cell {
    let why = "its formula has no saved result; open the file in a spreadsheet program, recalculate it, and save it";
    Cell::Unclear(why.to_owned())
}

fn not_a_date() -> Cell {
    let why =
        "it has a date's or time's format, but no full date; enter the date, or give it a number's format";
    Cell::Unclear(why.to_owned())
}

pub(super) fn cell_of(value: &Data, format: Format) -> Cell {
    match value {
        Data::Empty => Cell::Empty,
        Data::String(text) if text.is_empty() => Cell::Empty,
        Data::String(text) => Cell::Text(text.clone()),
        Data::Bool(value) => Cell::Text(value.to_string().to_uppercase()),
        Data::Int(value) => number(*value as f64, format),
        Data::Float(value) => number(*value, format),
        Data::DateTime(value) => excel_date(value, format).unwrap_or_else(not_a_date),
        Data::DateTimeIso(text) => iso_date(text).unwrap_or_else(not_a_date),
        Data::DurationIso(_) => not_a_date(),
        Data::Error(error) => {
            let error = crate::text::printable(&error.to_string());
            Cell::Unclear(format!("it has the error {error}; fix the cell, or empty it"))
        }
    }
}

/// The number without the noise of binary fractions, as in 2.4999999999999996.
fn without_noise(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    format!("{value:.9}").parse().unwrap_or(value) + 0.0
}

fn number(value: f64, format: Format) -> Cell {
    if value.abs() >= FIRST_INEXACT_NUMBER {
        return Cell::Unclear("its number is too long to be kept exactly; enter it as text".to_owned());
    }
    Cell::Text(match format {
        Format::Percent => format!("{}%", without_noise(value * 100.0)),
        Format::Padded(digits) => format!("{:0digits$}", without_noise(value)),
        Format::Plain | Format::WithTimeOfDay => without_noise(value).to_string(),
    })
}

fn excel_date(value: &ExcelDateTime, format: Format) -> Option<Cell> {
    if value.is_duration() {
        return None;
    }
    let (year, month, day, hour, minute, second, millisecond) = value.to_ymd_hms_milli();
    let midnight = DateTime::new(year.try_into().ok()?, month as i8, day as i8, 0, 0, 0, 0).ok()?;
    // The time is stored as a share of a day, so 12:00 may come as 11:59:59.999.
    let seconds =
        i64::from(hour) * 3600 + i64::from(minute) * 60 + i64::from(second) + i64::from(millisecond >= 500);
    let moment = midnight.checked_add(SignedDuration::from_secs(seconds)).ok()?;
    if moment.year() < FIRST_REAL_YEAR {
        return None;
    }
    if moment.time() == Time::midnight() && format != Format::WithTimeOfDay {
        return Some(Cell::Text(moment.date().to_string()));
    }
    Some(Cell::Text(moment.to_string()))
}

fn iso_date(text: &str) -> Option<Cell> {
    let year: i16 = text.split('-').next()?.parse().ok()?;
    if year < FIRST_REAL_YEAR {
        return None;
    }
    Some(Cell::Text(text.to_owned()))
}
