//! The top of the page: the class's scores, and the pass rate of each part.

use crate::class::gradebook::Gradebook;
use crate::class::gradebook::row::Row;
use crate::course::Part;
use crate::result::{PartStatus, Standing};
use crate::text::rounded;
use serde::Serialize;

const BARS: usize = 10;

/// Points are text here, since the template would write 100 as `100.0`.
#[derive(Serialize)]
pub(super) struct Overview {
    students: usize,
    graded: usize,
    excused: usize,
    unmarked: usize,
    max: String,
    median: Option<String>,
    histogram: Vec<Bar>,
    rates: Vec<PassRate>,
}

#[derive(Serialize)]
struct Bar {
    from: String,
    count: usize,
    /// Of the tallest bar.
    percent: usize,
}

#[derive(Serialize)]
struct PassRate {
    id: String,
    is_manual: bool,
    is_extra: bool,
    percent: usize,
}

impl Overview {
    pub(super) fn of(book: &Gradebook) -> Overview {
        let graded: Vec<&Row> =
            book.rows.values().filter(|row| row.graded().is_some() && !row.is_excused()).collect();
        let mut scores: Vec<f64> = book.rows.values().filter_map(|row| row.score()).collect();
        scores.sort_by(f64::total_cmp);
        Overview {
            students: book.rows.len(),
            graded: graded.len(),
            excused: book.rows.values().filter(|row| row.is_excused()).count(),
            unmarked: book.rows.values().filter(|row| row.is_unmarked()).count(),
            max: book.max.to_string(),
            median: median(&scores).map(|median| median.to_string()),
            histogram: histogram(&scores, book.max),
            rates: book.parts.iter().map(|part| pass_rate(part, &graded)).collect(),
        }
    }
}

fn median(sorted: &[f64]) -> Option<f64> {
    let upper = sorted.get(sorted.len() / 2)?;
    let lower = sorted[(sorted.len() - 1) / 2];
    Some(rounded((lower + upper) / 2.0))
}

fn percent(count: usize, of: usize) -> usize {
    (100 * count + of / 2) / of.max(1)
}

fn histogram(scores: &[f64], max: f64) -> Vec<Bar> {
    let mut counts = [0; BARS];
    for score in scores {
        let bar = (score * BARS as f64 / max.max(f64::EPSILON)) as usize;
        counts[bar.min(BARS - 1)] += 1;
    }
    let tallest = counts.into_iter().max().unwrap_or(0);
    let mut bars = Vec::new();
    for (at, count) in counts.into_iter().enumerate() {
        let from = rounded(max * at as f64 / BARS as f64).to_string();
        bars.push(Bar { from, count, percent: percent(count, tallest) });
    }
    bars
}

/// A person's score for a part counts in place of the grader's. A manual part only has to be handed in.
fn passes(row: &Row, part: &Part) -> bool {
    if let Some(points) = row.entered_points(&part.id)
        && !part.is_manual()
    {
        return points >= part.public_points();
    }
    let result = row.graded().and_then(|graded| graded.grade.part(&part.id));
    result.is_some_and(|own| own.status == PartStatus::Pass || own.standing == Standing::HandedIn)
}

fn pass_rate(part: &Part, graded: &[&Row]) -> PassRate {
    let passing = graded.iter().filter(|row| passes(row, part));
    PassRate {
        id: part.id.clone(),
        is_manual: part.is_manual(),
        is_extra: part.extra,
        percent: percent(passing.count(), graded.len()),
    }
}
