//! The table of a trace: each line that ran, with a column for each variable that there is room for.
//!
//! A variable with no column is written under its row, whenever its value is new.

use super::TracedCall;
use super::rows::{Event, Row, Variable};
use crate::report::page::{BOLD, DIM, NOTICE, PLAIN, Page, styled};
use crate::text::{joined, printable};
use std::collections::BTreeMap;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The line's number and the gap after it.
const NUMBER_WIDTH: usize = 5;
const GAP: &str = "  ";
/// The code keeps this much room, if it needs it, whatever the variables need.
const CODE_WIDTH: usize = 38;
const WIDEST_COLUMN: usize = 24;
/// The room at the end of a row, for a remark such as "pass 2".
const REMARK_WIDTH: usize = 12;
/// How many of each loop's first passes to try to show, beside its last one.
const FIRST_PASSES: [usize; 9] = [usize::MAX, 200, 50, 12, 6, 4, 3, 2, 1];

pub(super) struct Table {
    pub lines: Vec<String>,
    /// Some of the rows are left out.
    pub is_folded: bool,
}

/// What a table shows in one place.
#[derive(Clone)]
enum Line<'a> {
    Row(&'a Row),
    /// Words in place of what is left out.
    Gap(String),
}

struct Column<'a> {
    name: &'a str,
    width: usize,
}

impl Table {
    /// As much of the trace as fits in `height` lines. The middle passes of its loops go first.
    pub fn fitted(trace: &TracedCall, width: usize, height: usize) -> Table {
        let mut lines = Vec::new();
        for first in FIRST_PASSES {
            lines = with_first_passes(trace, first);
            if let Some(table) = Table::if_it_fits(trace, &lines, width, height) {
                return table;
            }
        }
        // The end of a call that was stopped is of no special interest.
        for kept in (2..=height.min(lines.len())).rev() {
            let at_end = if trace.rows.is_cut { 0 } else { kept / 2 };
            let shorter = without_middle(&lines, kept - at_end, at_end);
            if let Some(table) = Table::if_it_fits(trace, &shorter, width, height) {
                return table;
            }
        }
        Table::of(trace, &without_middle(&lines, 1, 1), width)
    }

    fn if_it_fits(trace: &TracedCall, lines: &[Line], width: usize, height: usize) -> Option<Table> {
        if lines.len() >= height {
            return None;
        }
        Some(Table::of(trace, lines, width)).filter(|table| table.lines.len() <= height)
    }

    fn of(trace: &TracedCall, lines: &[Line], width: usize) -> Table {
        let rows: Vec<&Row> = lines.iter().filter_map(Line::row).collect();
        let mut writer = Writer::new(trace, &rows, width);
        writer.write_heading();
        for line in lines {
            match line {
                Line::Row(row) => writer.write_row(row),
                Line::Gap(words) => writer.page.paragraph(NUMBER_WIDTH, DIM, &format!("… {words}")),
            }
        }
        Table { lines: writer.page.lines, is_folded: rows.len() < trace.rows.rows.len() }
    }
}

impl<'a> Line<'a> {
    fn row(&self) -> Option<&'a Row> {
        match self {
            Line::Row(row) => Some(row),
            Line::Gap(_) => None,
        }
    }
}

const GOES_ON: &str = "and so on. The trace stops here, but your code goes on.";

/// The rows, without those of the passes between the `first` ones of a loop and its last.
fn with_first_passes(trace: &TracedCall, first: usize) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut left_out = Vec::new();
    for row in &trace.rows.rows {
        if let Some(pass) = trace.rows.middle_pass(row, first) {
            if left_out.last() != Some(&pass) {
                left_out.push(pass);
            }
            continue;
        }
        match left_out.len() {
            0 => {}
            1 => lines.push(Line::Gap("1 pass is not shown".to_owned())),
            count => lines.push(Line::Gap(format!("{count} passes are not shown"))),
        }
        left_out.clear();
        lines.push(Line::Row(row));
    }
    if trace.rows.is_cut || !left_out.is_empty() {
        lines.push(Line::Gap(GOES_ON.to_owned()));
    }
    lines
}

fn without_middle<'a>(lines: &[Line<'a>], at_start: usize, at_end: usize) -> Vec<Line<'a>> {
    let words = if at_end == 0 { GOES_ON } else { "some rows are not shown" };
    let mut kept: Vec<Line> = lines.iter().take(at_start).cloned().collect();
    kept.push(Line::Gap(words.to_owned()));
    kept.extend(lines.iter().skip(at_start.max(lines.len().saturating_sub(at_end))).cloned());
    kept
}

struct Writer<'a> {
    trace: &'a TracedCall,
    page: Page,
    code_width: usize,
    columns: Vec<Column<'a>>,
    /// The file of the latest row.
    file: &'a str,
    /// The latest value that was shown of each variable.
    shown: BTreeMap<&'a str, &'a str>,
}

impl<'a> Writer<'a> {
    fn new(trace: &'a TracedCall, rows: &[&'a Row], width: usize) -> Writer<'a> {
        let file = rows.first().map_or("", |row| row.file.as_str());
        let longest = rows.iter().map(|row| code(trace, row).width()).max().unwrap_or(0);
        let room = width.saturating_sub(NUMBER_WIDTH + GAP.len() + REMARK_WIDTH);
        let columns = columns(rows, room.saturating_sub(longest.min(CODE_WIDTH)));
        let taken: usize = columns.iter().map(|column| GAP.len() + column.width).sum();
        let code_width = longest.max(trace.submission.name_of(file).width()).min(room - taken);
        let page = Page { width, verbose: false, lines: Vec::new() };
        Writer { trace, page, code_width, columns, file, shown: BTreeMap::new() }
    }

    fn write_heading(&mut self) {
        let file = padded(self.trace.submission.name_of(self.file), self.code_width);
        let mut heading = format!("line {file}");
        for column in &self.columns {
            heading += &format!("{GAP}{}", padded(column.name, column.width));
        }
        self.page.line(styled(BOLD.underline(), heading.trim_end()));
    }

    fn write_row(&mut self, row: &'a Row) {
        if row.file != self.file {
            self.file = &row.file;
            self.page.paragraph(
                NUMBER_WIDTH,
                DIM,
                &format!("in {}:", self.trace.submission.name_of(self.file)),
            );
        }
        let mut cells = vec![(PLAIN, padded(&code(self.trace, row), self.code_width))];
        for column in &self.columns {
            let variable = row.variables.iter().find(|variable| variable.name == column.name);
            let style = if variable.is_some_and(|variable| self.is_new(variable)) { BOLD } else { PLAIN };
            cells.push((style, padded(variable.map_or("", |variable| &variable.value), column.width)));
        }
        let used: usize =
            NUMBER_WIDTH + cells.iter().map(|(_, text)| text.width() + GAP.len()).sum::<usize>();
        let remarks = printable(&remarks(self.trace, row));
        let remarks_fit = used + remarks.width() <= self.page.width;
        if remarks_fit {
            cells.push((NOTICE, remarks.clone()));
        }
        while cells.last().is_some_and(|(_, text)| text.trim().is_empty()) {
            cells.pop();
        }
        if let Some((_, last)) = cells.last_mut() {
            last.truncate(last.trim_end().len());
        }
        let cells = joined(cells.iter().map(|(style, text)| styled(*style, text)), GAP);
        self.page.line(styled(DIM, &format!("{:>4} ", row.line)) + &cells);

        self.write_other_variables(row);
        if !remarks_fit {
            let room = self.page.width.saturating_sub(NUMBER_WIDTH + 4);
            self.page.paragraph(NUMBER_WIDTH + 4, NOTICE, padded(&remarks, room).trim_end());
        }
        self.shown
            .extend(row.variables.iter().map(|variable| (variable.name.as_str(), variable.value.as_str())));
    }

    fn is_new(&self, variable: &Variable) -> bool {
        self.shown.get(variable.name.as_str()) != Some(&variable.value.as_str())
    }

    /// Writes the variables that have no column, as many on a line as fit.
    fn write_other_variables(&mut self, row: &Row) {
        let indent = NUMBER_WIDTH + 4;
        let room = self.page.width.saturating_sub(indent);
        let mut lines: Vec<String> = Vec::new();
        for variable in &row.variables {
            let has_column = self.columns.iter().any(|column| column.name == variable.name);
            if has_column || !(row.starts_call || self.is_new(variable)) {
                continue;
            }
            let text = padded(&format!("{} = {}", variable.name, variable.value), room).trim_end().to_owned();
            match lines.last_mut() {
                Some(line) if line.width() + 3 + text.width() <= room => *line += &format!("   {text}"),
                _ => lines.push(text),
            }
        }
        for line in lines {
            self.page.line(" ".repeat(indent) + &styled(BOLD, &line));
        }
    }
}

/// The variables that get a column, in the order in which they appear. The narrowest get the `room` first.
fn columns<'a>(rows: &[&'a Row], mut room: usize) -> Vec<Column<'a>> {
    let mut columns: Vec<Column> = Vec::new();
    for variable in rows.iter().flat_map(|row| &row.variables) {
        let width = variable.name.width().max(printable(&variable.value).width());
        match columns.iter_mut().find(|column| column.name == variable.name) {
            Some(column) => column.width = column.width.max(width),
            None => columns.push(Column { name: &variable.name, width }),
        }
    }
    columns.retain(|column| column.width <= WIDEST_COLUMN && !is_fixed_parameter(rows, column.name));
    let mut narrowest_first: Vec<&Column> = columns.iter().collect();
    narrowest_first.sort_by_key(|column| column.width);
    let mut chosen = Vec::new();
    for column in narrowest_first {
        let Some(left) = room.checked_sub(GAP.len() + column.width) else { break };
        room = left;
        chosen.push(column.name);
    }
    columns.retain(|column| chosen.contains(&column.name));
    columns
}

/// Whether the variable is a parameter that never changes, so that it is enough to show it once.
fn is_fixed_parameter(rows: &[&Row], name: &str) -> bool {
    let value_in = |row: &Row| row.variables.iter().find(|it| it.name == name).map(|it| it.value.clone());
    let Some(first) = rows.iter().find(|row| value_in(row).is_some()) else { return false };
    first.starts_call
        && rows.iter().filter_map(|row| value_in(row)).all(|value| Some(value) == value_in(first))
}

/// What happened in the row. What it printed is left out if its code has that very text.
fn remarks(trace: &TracedCall, row: &Row) -> String {
    let code = code(trace, row);
    let words = row.events.iter().filter_map(|event| match event {
        Event::Condition(holds) => Some(holds.to_string()),
        Event::Pass(number) => Some(format!("pass {number}")),
        Event::LoopEnded { passes: 1 } => Some("ran 1 pass".to_owned()),
        Event::LoopEnded { passes } => Some(format!("ran {passes} passes")),
        Event::Prints(text) if code.contains(text) => None,
        Event::Prints(text) => Some(format!("prints {text}")),
        Event::Returns(value) => Some(format!("returns {value}")),
        Event::Panics => Some("panics".to_owned()),
    });
    joined(words, ", ")
}

/// The row's line of code, with half of its indentation. The parameters of a function are left to its variables.
fn code(trace: &TracedCall, row: &Row) -> String {
    let line =
        trace.submission.place(&row.file, row.line, 1, None).map(|place| place.code).unwrap_or_default();
    let line = printable(&line.replace('\t', "    "));
    let text = line.trim();
    if row.starts_call
        && text.ends_with(['{', '('])
        && let Some((start, rest)) = text.trim_start_matches("pub ").split_once('(')
    {
        return format!("{start}({})", if rest.starts_with(')') { "" } else { "…" });
    }
    let indent = (line.len() - line.trim_start().len()) / 2;
    " ".repeat(indent.min(12)) + text
}

/// The text on one line, cut or filled to exactly this width.
fn padded(text: &str, width: usize) -> String {
    let mut text = printable(text).replace(['\n', '\t'], " ");
    if text.width() > width {
        let mut used = 0;
        let fits = |c: &char| {
            used += c.width().unwrap_or(0);
            used < width
        };
        text = text.chars().take_while(fits).collect::<String>() + "…";
    }
    let filling = " ".repeat(width.saturating_sub(text.width()));
    text + &filling
}
