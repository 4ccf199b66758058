//! Pictures of counts, in characters.

use super::page::{BAD, DIM, GOOD, PLAIN, Page, styled};
use crate::result::{Bar, Chart};
use unicode_width::UnicodeWidthStr;

const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const COLUMN_HEIGHT: u32 = 4;

pub fn write_histogram(page: &mut Page, chart: &Chart) {
    let is_flat = chart.bars.iter().all(|bar| (bar.low, bar.high) == (chart.bars[0].low, chart.bars[0].high));
    if is_flat && chart.bars.len() > page.at_most(4).min(12) && chart.bars.len() + 14 <= page.width {
        write_columns(page, &chart.bars);
    } else {
        write_rows(page, &chart.bars);
    }
}

/// A column for each outcome, where all share one band. A count outside it is marked below.
fn write_columns(page: &mut Page, bars: &[Bar]) {
    let (Some(first), Some(last)) = (bars.first(), bars.last()) else { return };
    let top = bars.iter().map(|bar| bar.seen).max().unwrap_or(0).max(first.high).max(1);
    let each = ((page.width - 14) / bars.len()).clamp(1, 4);
    let cell = |c: char| format!("{:each$}", c.to_string().repeat(each.saturating_sub(1).max(1)));
    let row_of = |count: u32| (count * COLUMN_HEIGHT / top).min(COLUMN_HEIGHT - 1);
    for row in (0..COLUMN_HEIGHT).rev() {
        let band = match (row_of(first.high) == row, row_of(first.low) == row) {
            (true, true) => format!("{}-{} ┤", first.low, first.high),
            (true, _) => format!("max {} ┤", first.high),
            (_, true) => format!("min {} ┤", first.low),
            _ => "│".to_owned(),
        };
        let columns = bars.iter().map(|bar| {
            let eighths = (bar.seen * COLUMN_HEIGHT * 8).div_ceil(top).saturating_sub(row * 8).min(8);
            styled(if bar.is_within_band() { PLAIN } else { BAD }, &cell(EIGHTHS[eighths as usize]))
        });
        page.line(styled(DIM, &format!("{band:>13}")) + &columns.collect::<String>());
    }
    let marks: String = bars.iter().map(|bar| cell(if bar.is_within_band() { ' ' } else { '!' })).collect();
    let start = &first.label;
    let end =
        if bars.len() * each + 15 + last.label.width() <= page.width { last.label.as_str() } else { "" };
    page.line(
        styled(DIM, &format!("{start:>11}  ")) + &styled(BAD, &marks) + &styled(DIM, &format!(" {end}")),
    );
}

/// A row for each outcome, with its band in brackets.
fn write_rows(page: &mut Page, bars: &[Bar]) {
    let count = page.at_most(5).min(bars.len());
    let first = bars
        .iter()
        .position(|bar| !bar.is_within_band())
        .unwrap_or(0)
        .saturating_sub(count / 2)
        .min(bars.len() - count);
    let bars = &bars[first..first + count];
    let label_width = bars.iter().map(|bar| bar.label.width()).max().unwrap_or(0);
    let room = page.width.saturating_sub(label_width + 16).clamp(10, 44);
    let top = bars.iter().map(|bar| bar.seen.max(bar.high)).max().unwrap_or(0).max(1) as usize;
    for bar in bars {
        let at = |count: u32| count as usize * (room - 1) / top;
        let cell = |index: usize| match index {
            _ if index == at(bar.high) => ']',
            _ if index == at(bar.low) => '[',
            _ if index <= at(bar.seen) && bar.seen > 0 => '█',
            _ => ' ',
        };
        let (style, mark) = if bar.is_within_band() { (PLAIN, "") } else { (BAD, " !") };
        let drawn: String = (0..room).map(cell).collect();
        page.line(
            styled(DIM, &format!("    {:>label_width$} ", bar.label))
                + &styled(style, &format!("{drawn} {}{mark}", bar.seen)),
        );
    }
}

/// The student's own results beside the exact chances.
pub fn write_picture(page: &mut Page, chart: &Chart) {
    page.paragraph(0, PLAIN, &format!("{} (█ yours, | exact)", chart.title));
    let label_width = chart.bars.iter().map(|bar| bar.label.width()).max().unwrap_or(0);
    let room = page.width.saturating_sub(label_width + 26).clamp(10, 50);
    for bar in &chart.bars {
        let share = f64::from(bar.seen) / f64::from(bar.trials.max(1));
        let at = |share: f64| (share * (room - 1) as f64).round() as usize;
        let drawn: String = (0..room)
            .map(|index| {
                if index == at(bar.chance) {
                    '|'
                } else if index <= at(share) {
                    '█'
                } else {
                    ' '
                }
            })
            .collect();
        let figures = format!(" {:3.0}% (exact {:4.1}%)", share * 100.0, bar.chance * 100.0);
        page.line(styled(DIM, &format!("  {:>label_width$} ", bar.label)) + &styled(GOOD, &drawn) + &figures);
    }
}
