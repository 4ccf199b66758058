//! Refuses a sheet of which a part would be lost or misread.

use super::{Line, Sheet, plain};
use crate::class::input::workbook::Cell;
use crate::error::{Error, Result};

impl Sheet {
    /// Refuses a CSV file in which a quote or a comma has moved text into another row or column.
    pub(super) fn require_cells_in_their_columns(&self) -> Result<()> {
        let mut all = self.titles.iter().chain([&self.header_line]).chain(&self.rows);
        if let Some(line) = all.find(|line| line.has_open_quote) {
            let why =
                "a quote (\") is not closed; end the cell with one, and write \"\" for a quote inside it";
            return Err(self.error(line, why));
        }
        if let Some(line) = self.rows.iter().find(|line| line.cells.len() > self.header.len())
            && !self.has_only_a_delimiter_at_each_end()
        {
            let why = "it has more cells than the header; put quotes around a cell with a comma in it";
            return Err(self.error(line, why));
        }
        Ok(())
    }

    /// Some programs end every row with a delimiter. That is told from a `7,5` in every row by its numbers.
    fn has_only_a_delimiter_at_each_end(&self) -> bool {
        let is_digits = |cell: &str| cell.trim().parse::<i64>().is_ok();
        let has_one_empty_cell_more = |line: &Line| {
            line.cells.len() == self.header.len() + 1 && line.cell(self.header.len()).is_empty()
        };
        let may_have_a_split_number =
            |line: &Line| line.cells.windows(2).any(|pair| is_digits(&pair[0]) && is_digits(&pair[1]));
        self.rows.len() > 1
            && self.rows.iter().all(|line| has_one_empty_cell_more(line) && !may_have_a_split_number(line))
    }

    /// Refuses a sheet whose header is not clear, or that has a cell such as `#REF!` in one of these columns.
    ///
    /// Only the rows that are `checked` are looked at.
    pub(crate) fn require_readable(&self, names: &[&str], checked: impl Fn(&Line) -> bool) -> Result<()> {
        self.require_clear_header(names)?;
        let Some(tab) = &self.tab else { return Ok(()) };
        let columns = self.columns(names);
        for line in self.rows.iter().filter(|line| checked(line)) {
            for &at in &columns {
                if let Some(Cell::Unclear(why)) = tab.cell(line.number, at) {
                    return Err(Error::Usage(format!("{}: {why}", self.place(line, at))));
                }
            }
        }
        Ok(())
    }

    /// Refuses a header under a row that looks like a student's. It may be an id such as `sid`, or have been sorted there.
    fn require_clear_header(&self, names: &[&str]) -> Result<()> {
        let Some(above) = self.titles.last() else { return Ok(()) };
        let Some(column) = self.columns(names).into_iter().min() else { return Ok(()) };
        let width = |line: &Line| line.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
        let is_set_apart = above.number + 1 < self.header_line.number && width(&self.header_line) > 1;
        let cell = above.cell(column);
        let is_known = names.iter().any(|name| plain(name) == plain(cell));
        if is_set_apart || is_known || width(above) < width(&self.header_line) || !may_be_an_id(cell) {
            return Ok(());
        }
        let why = format!(
            "`{}` looks like a header, but `{cell}` above it looks like a student; make a header the first line",
            self.header[column]
        );
        Err(self.error(&self.header_line, &why))
    }
}

fn may_be_an_id(cell: &str) -> bool {
    !cell.is_empty() && cell.chars().all(|c| c.is_alphanumeric() || "._-@+".contains(c))
}
