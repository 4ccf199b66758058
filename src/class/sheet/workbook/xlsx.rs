//! Excel's workbooks.

use super::{Area, Cell, Format, Refusal, Size, Tab, cell_of, formula_without_value};
use calamine::{Data, DataRef, NumberFormat, Reader, SheetType, Xlsx};
use std::io::Cursor;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The numbers of the built-in formats that show a percentage.
const PERCENT_FORMATS: [u32; 2] = [9, 10];
/// The number of the built-in format that shows a date and a time.
const DATE_AND_TIME_FORMAT: u32 = 22;

/// `settings` is the text of `xl/workbook.xml`.
pub(super) fn read(bytes: &[u8], settings: &str) -> Result<Vec<Tab>, Refusal> {
    // A program that can't calculate saves 0 for each formula, and asks for a calculation on opening.
    let trusts_zero =
        !settings.contains(r#"fullCalcOnLoad="1""#) && !settings.contains(r#"fullCalcOnLoad="true""#);
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut size = Size::default();
    let mut tabs = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut tab = Tab::new(&sheet);
        size.start_sheet();
        read_values(&mut workbook, &sheet.name, &mut tab, &mut size)?;
        let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            let has_no_result =
                cell.value == DataRef::Empty || (cell.value == DataRef::Float(0.0) && !trusts_zero);
            if cell.formula.is_some() && has_no_result {
                let (row, column) = cell.pos;
                size.include(row, column)?;
                tab.put(row, column, formula_without_value());
            }
        }
        drop(cells);
        for merged in workbook.merge_cells_by_sheet_name(&sheet.name)? {
            let ((first_row, first_column), (last_row, last_column)) = (merged.start, merged.end);
            tab.merge(Area { first_row, first_column, last_row, last_column });
        }
        tabs.push(tab);
    }
    Ok(tabs)
}

fn read_values(workbook: &mut Workbook, name: &str, tab: &mut Tab, size: &mut Size) -> Result<(), Refusal> {
    let mut cells = workbook.worksheet_cells_reader(name)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let value = cell_of(&Data::from(cell.get_value().clone()), format.map_or(Format::Plain, format_of));
        if value != Cell::Empty {
            let (row, column) = cell.get_position();
            size.include(row, column)?;
            tab.put(row, column, value);
        }
    }
    Ok(())
}

fn format_of(format: &NumberFormat) -> Format {
    let code = &format.format_code;
    if code.contains('%') || format.format_id.is_some_and(|id| PERCENT_FORMATS.contains(&id)) {
        return Format::Percent;
    }
    if code.to_lowercase().contains("h:m") || format.format_id == Some(DATE_AND_TIME_FORMAT) {
        return Format::WithTimeOfDay;
    }
    if !code.is_empty() && code.chars().all(|c| c == '0') {
        return Format::Padded(code.len());
    }
    Format::Plain
}
