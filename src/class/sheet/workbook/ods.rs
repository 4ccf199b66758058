//! LibreOffice's workbooks.

use super::{Area, Cell, Format, Refusal, Size, Tab, cell_of, formula_without_value};
use calamine::{Data, Ods, Reader};
use quick_xml::events::{BytesStart, Event};
use std::collections::BTreeSet;
use std::io::Cursor;

/// What calamine does not tell of a sheet.
#[derive(Default)]
struct Layout {
    /// The row and the column of each cell that shows a percentage.
    percentages: BTreeSet<(u32, u32)>,
    /// Those of each cell whose formula gives empty text. It is saved as an empty paragraph, with no type.
    empty_results: BTreeSet<(u32, u32)>,
    /// Those of each cell that shows an error. Its value is saved as empty text.
    errors: BTreeSet<(u32, u32)>,
    merged: Vec<Area>,
}

/// `content` is the text of `content.xml`.
pub(super) fn read(bytes: &[u8], content: &str) -> Result<Vec<Tab>, Refusal> {
    let layouts = layouts(content)?;
    let mut workbook = Ods::new(Cursor::new(bytes))?;
    let mut tabs = Vec::new();
    for (sheet, layout) in workbook.sheets_metadata().to_vec().iter().zip(layouts) {
        let mut tab = Tab::new(sheet);
        let values = workbook.worksheet_range(&sheet.name)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            let format =
                if layout.percentages.contains(&(row, column)) { Format::Percent } else { Format::Plain };
            let cell = cell_of(value, format);
            if cell != Cell::Empty {
                tab.put(row, column, cell);
            }
        }
        let formulas = workbook.worksheet_formula(&sheet.name)?;
        let (top, left) = formulas.start().unwrap_or_default();
        for (row, column, _) in formulas.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            let has_no_value = values.get_value((row, column)).is_none_or(|value| *value == Data::Empty);
            if has_no_value && !layout.empty_results.contains(&(row, column)) {
                tab.put(row, column, formula_without_value());
            }
        }
        for (row, column) in layout.errors {
            tab.put(row, column, Cell::Unclear("it has an error; fix the cell, or empty it".to_owned()));
        }
        for area in layout.merged {
            tab.merge(area);
        }
        tabs.push(tab);
    }
    Ok(tabs)
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}

/// An attribute that counts rows or columns. It is 1 if it is not given.
fn count(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

/// The layout of each sheet. It also checks the size, since one cell in the file can stand for millions.
fn layouts(content: &str) -> Result<Vec<Layout>, Refusal> {
    let mut reader = quick_xml::Reader::from_str(content);
    let mut layouts: Vec<Layout> = Vec::new();
    let mut size = Size::default();
    let (mut first_row, mut next_row, mut next_column) = (0, 0_u32, 0_u32);
    // The cell that is being read, if it has a formula, no type, and no text so far.
    let mut untyped_formula: Option<Area> = None;
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().trim_text(true);
    loop {
        let element = match reader.read_event()? {
            Event::Start(element) => element,
            Event::End(element) if element.name().as_ref() == "text:p" => {
                if let (Some(area), Some(layout)) = (untyped_formula.take(), layouts.last_mut()) {
                    layout.empty_results.extend(cells_in(area));
                }
                continue;
            }
            Event::Eof => return Ok(layouts),
            _ => {
                untyped_formula = None;
                continue;
            }
        };
        match element.name().as_ref() {
            "table:table" => {
                layouts.push(Layout::default());
                size.start_sheet();
                (first_row, next_row) = (0, 0);
            }
            "table:table-row" => {
                first_row = next_row;
                next_row = next_row.saturating_add(count(&element, "table:number-rows-repeated"));
                next_column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let first_column = next_column;
                next_column = next_column.saturating_add(count(&element, "table:number-columns-repeated"));
                let last_row = next_row.saturating_sub(1);
                let area = Area { first_row, first_column, last_row, last_column: next_column - 1 };
                let is_untyped = attribute(&element, "office:value-type").is_none();
                untyped_formula = attribute(&element, "table:formula").filter(|_| is_untyped).map(|_| area);
                if let Some(layout) = layouts.last_mut() {
                    layout.add(&element, area, &mut size)?;
                }
            }
            _ => {}
        }
    }
}

fn cells_in(area: Area) -> impl Iterator<Item = (u32, u32)> {
    let row_of_cells = move |row| (area.first_column..=area.last_column).map(move |column| (row, column));
    (area.first_row..=area.last_row).flat_map(row_of_cells)
}

impl Layout {
    /// Takes in a cell of the file, which is repeated over the area.
    fn add(&mut self, cell: &BytesStart, area: Area, size: &mut Size) -> Result<(), Refusal> {
        let kind = attribute(cell, "office:value-type");
        if kind.is_none() && attribute(cell, "table:formula").is_none() {
            return Ok(());
        }
        size.include(area.last_row, area.last_column)?;
        if kind.as_deref() == Some("percentage") {
            self.percentages.extend(cells_in(area));
        }
        if attribute(cell, "calcext:value-type").as_deref() == Some("error") {
            self.errors.extend(cells_in(area));
        }
        let rows = count(cell, "table:number-rows-spanned");
        let columns = count(cell, "table:number-columns-spanned");
        if rows > 1 || columns > 1 {
            let last_row = area.first_row.saturating_add(rows - 1);
            let last_column = area.first_column.saturating_add(columns - 1);
            self.merged.push(Area { last_row, last_column, ..area });
        }
        Ok(())
    }
}
