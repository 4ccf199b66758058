//! Pictures of counts, in characters.

use super::page::{BAD, DIM, GOOD, PLAIN, Page, styled};
use crate::result::{Bar, Chart};
use unicode_width::UnicodeWidthStr;

const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const COLUMN_HEIGHT: u32 = 3;

/// The room that the labels of a chart of columns take.
const AXIS_WIDTH: usize = 14;

/// Draws how often each outcome came, beside the band of counts that a right solution can give.
pub(super) fn write_histogram(page: &mut Page, chart: &Chart) {
    let bars = &chart.bars;
    let share_one_band = bars.iter().all(|bar| bar.low == bars[0].low && bar.high == bars[0].high);
    let too_many_for_rows = bars.len() > page.at_most(4).min(12);
    let columns_fit = bars.len() + AXIS_WIDTH <= page.width;
    if share_one_band && too_many_for_rows && columns_fit {
        write_columns(page, bars);
        page.fact("legend", DIM, "█ your count, ┤ the range for right code, ! outside that range");
    } else {
        write_rows(page, bars);
        page.fact("legend", DIM, "█ your count, [ ] the range for right code, ! outside that range");
    }
}

/// Draws a column for each outcome, where all share one band. A count outside it is marked below.
fn write_columns(page: &mut Page, bars: &[Bar]) {
    let Some(first) = bars.first() else { return };
    let top = bars.iter().map(|bar| bar.seen).max().unwrap_or(0).max(first.high).max(1);
    let column_width = ((page.width - AXIS_WIDTH) / bars.len()).clamp(1, 4);
    for row in (0..COLUMN_HEIGHT).rev() {
        let mut line = styled(DIM, &format!("{:>13}", axis_label(first, row, top)));
        for bar in bars {
            let eighths = (bar.seen * COLUMN_HEIGHT * 8).div_ceil(top).saturating_sub(row * 8).min(8);
            line += &styled(style_of(bar), &cell(EIGHTHS[eighths as usize], column_width));
        }
        page.line(line);
    }
    write_column_marks(page, bars, column_width);
}

/// The axis beside one row of the columns. It names the ends of the band that fall in that row.
fn axis_label(band: &Bar, row: u32, top: u32) -> String {
    let is_in_row = |count: u32| (count * COLUMN_HEIGHT / top).min(COLUMN_HEIGHT - 1) == row;
    if is_in_row(band.high) && is_in_row(band.low) {
        format!("{}-{} ┤", band.low, band.high)
    } else if is_in_row(band.high) {
        format!("max {} ┤", band.high)
    } else if is_in_row(band.low) {
        format!("min {} ┤", band.low)
    } else {
        "│".to_owned()
    }
}

/// Writes the line under the columns: the first and last outcomes, and a `!` for each count outside the band.
fn write_column_marks(page: &mut Page, bars: &[Bar], column_width: usize) {
    let [first, .., last] = bars else { return };
    let mut marks = String::new();
    for bar in bars {
        let mark = if bar.is_within_band() { ' ' } else { '!' };
        marks += &cell(mark, column_width);
    }
    let last_label_fits = AXIS_WIDTH + bars.len() * column_width + last.label.width() < page.width;
    let last_label = if last_label_fits { last.label.as_str() } else { "" };
    let start = styled(DIM, &format!("{:>11}  ", first.label));
    page.line(start + &styled(BAD, &marks) + &styled(DIM, &format!(" {last_label}")));
}

/// One row of one column. A wide column ends in a space.
fn cell(fill: char, width: usize) -> String {
    let filled = fill.to_string().repeat(width.saturating_sub(1).max(1));
    format!("{filled:width$}")
}

fn style_of(bar: &Bar) -> anstyle::Style {
    if bar.is_within_band() { PLAIN } else { BAD }
}

fn widest_label(bars: &[Bar]) -> usize {
    bars.iter().map(|bar| bar.label.width()).max().unwrap_or(0)
}

/// Draws a row for each outcome near the first wrong one, with its band in brackets.
fn write_rows(page: &mut Page, bars: &[Bar]) {
    let count = page.at_most(5).min(bars.len());
    let first_wrong = bars.iter().position(|bar| !bar.is_within_band()).unwrap_or(0);
    let first = first_wrong.saturating_sub(count / 2).min(bars.len() - count);
    let bars = &bars[first..first + count];
    let label_width = widest_label(bars);
    let room = page.width.saturating_sub(label_width + 16).clamp(10, 44);
    let top = bars.iter().map(|bar| bar.seen.max(bar.high)).max().unwrap_or(0).max(1);
    for bar in bars {
        let label = styled(DIM, &format!("    {:>label_width$} ", bar.label));
        let mark = if bar.is_within_band() { "" } else { " !" };
        let drawn = format!("{} {}{mark}", bar_with_band(bar, top, room), bar.seen);
        page.line(label + &styled(style_of(bar), &drawn));
    }
}

/// A bar of `room` characters, the last of which stands for a count of `top`.
fn bar_with_band(bar: &Bar, top: u32, room: usize) -> String {
    let position = |count: u32| count as usize * (room - 1) / top as usize;
    let mut cells = vec![' '; room];
    if bar.seen > 0 {
        cells[..=position(bar.seen)].fill('█');
    }
    if let Some(cell) = cells.get_mut(position(bar.low)) {
        *cell = '[';
    }
    cells[position(bar.high)] = ']';
    String::from_iter(cells)
}

/// Draws the student's own results beside the exact chances.
pub(super) fn write_picture(page: &mut Page, chart: &Chart) {
    page.paragraph(0, PLAIN, &format!("{} (█ yours, | exact)", chart.title));
    let label_width = widest_label(&chart.bars);
    let room = page.width.saturating_sub(label_width + 26).clamp(10, 50);
    for bar in &chart.bars {
        let share = f64::from(bar.seen) / f64::from(bar.trials.max(1));
        let label = styled(DIM, &format!("  {:>label_width$} ", bar.label));
        let figures = format!(" {:3.0}% (exact {:4.1}%)", share * 100.0, bar.chance * 100.0);
        page.line(label + &styled(GOOD, &bar_with_chance(share, bar.chance, room)) + &figures);
    }
}

/// A bar of `room` characters that is filled up to `share`, with a `|` at `chance`.
fn bar_with_chance(share: f64, chance: f64, room: usize) -> String {
    let position = |fraction: f64| (fraction * (room - 1) as f64).round() as usize;
    let mut drawn = String::new();
    for index in 0..room {
        if index == position(chance) {
            drawn.push('|');
        } else if index <= position(share) {
            drawn.push('█');
        } else {
            drawn.push(' ');
        }
    }
    drawn
}
