//! `kata gradebook`.

use crate::class::{Cell, OldFile, Policy, Results, Table, Weight, is_graders_file};
use crate::cli::{Outcome, output};
use crate::error::{AtPath, Error, Result};
use crate::text::counted;
use clap::{Args, ValueEnum};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  kata gradebook week1 week2 week3 --out term.csv
  kata gradebook week1 week2 week3 --out term.csv --weight week3=2 --drop-lowest 1 --missing-as-zero
  kata gradebook week1 week2 week3 --out upload.csv --format canvas

A score that is not final leaves its cell and the student's total empty.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Gradebook {
    /// The folders that `kata grade --out` wrote; each is a column
    #[arg(value_name = "DIR", required = true)]
    results: Vec<PathBuf>,
    /// The CSV file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Multiply the points of a kata, or of a folder, by this in the total [default: 1]
    #[arg(long, value_name = "KATA=NUMBER", value_delimiter = ',')]
    weight: Vec<Weight>,
    /// Leave each student's N lowest scores, in percent, out of the total
    #[arg(long, value_name = "N", num_args = 0..=1, default_value_t = 0, default_missing_value = "1")]
    drop_lowest: usize,
    /// Give 0 to a student who handed in nothing, or is not in a folder
    #[arg(long)]
    missing_as_zero: bool,
    /// The layout of the file
    #[arg(long, value_enum, default_value_t = Format::Csv)]
    format: Format,
    /// With --format canvas, write the total too, as this assignment
    #[arg(long, value_name = "HEADER")]
    canvas_total: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Csv,
    Canvas,
}

impl Gradebook {
    pub(crate) fn run(&self) -> Result<Outcome> {
        self.check_arguments()?;
        let folders = Results::open_all(&self.results, &output::warn)?;
        for warning in folders.iter().flat_map(|results| &results.warnings) {
            output::warn(warning);
        }
        let policy = Policy {
            weights: &self.weight,
            drop_lowest: self.drop_lowest,
            missing_as_zero: self.missing_as_zero,
        };
        let table = Table::new(&folders, &policy)?;
        let bytes = match self.format {
            Format::Csv => table.to_csv(),
            Format::Canvas => table.to_canvas_csv(self.canvas_total.as_deref())?,
        };
        self.make_room_for(&bytes)?;
        crate::files::write(&self.out, bytes)?;
        self.say_summary(&table);
        Ok(Outcome::Good)
    }

    /// Sees to it that nothing is lost with the file that `--out` names now.
    fn make_room_for(&self, new: &[u8]) -> Result<()> {
        if !self.out.is_file() {
            return Ok(());
        }
        let out = self.out.display();
        let old = std::fs::read(&self.out).reading(&self.out)?;
        match OldFile::of(&old, new) {
            OldFile::Outdated => Ok(()),
            OldFile::NoGradebook => Err(Error::Usage(format!(
                "{out} is there already, and is not as `kata gradebook` writes it; give --out another name"
            ))),
            OldFile::HasOtherColumns => {
                let mut names = (1..).map(|number| self.out.with_extension(format!("old-{number}.csv")));
                let copy = names.find(|name| !name.exists()).unwrap_or_default();
                output::warn(&format!("{out} had other columns, and is kept as {}", copy.display()));
                crate::files::write(&copy, old)
            }
        }
    }

    fn check_arguments(&self) -> Result<()> {
        let out = self.out.display();
        let extension = self.out.extension().unwrap_or_default().to_ascii_lowercase();
        let why = if self.out.is_dir() {
            format!("{out} is a folder; give --out the name of a file, such as term.csv")
        } else if extension == "xlsx" || extension == "ods" {
            format!("the gradebook is a CSV file; give {out} a name that ends in .csv")
        } else if is_graders_file(&self.out) {
            format!("{out} belongs to a results folder; give --out another name")
        } else if self.canvas_total.is_some() && self.format != Format::Canvas {
            "--canvas-total needs --format canvas".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Usage(why))
    }

    fn say_summary(&self, table: &Table) {
        let with_total = table.rows.iter().filter(|row| row.total.points().is_some()).count();
        let students = counted(table.rows.len(), "student");
        output::say(&format!(
            "Wrote {}. Of {students}, {with_total} with a total.",
            output::shown(&self.out)
        ));
        let mut open = Vec::new();
        let mut missing = Vec::new();
        let mut left_out = Vec::new();
        for row in &table.rows {
            for (column, cell) in table.columns.iter().zip(&row.cells) {
                match cell {
                    Cell::Final(_) | Cell::Excused => {}
                    Cell::Missing(why) => missing.push(format!("{}  {column}: {why}", row.id)),
                    Cell::Open(why) => open.push(format!("{}  {column}: {why}", row.id)),
                }
            }
            if self.format == Format::Canvas
                && let Some(why) = row.why_not_for_canvas()
            {
                left_out.push(format!("{}  {why}", row.id));
            }
        }
        // No file has these lists, so they are never shortened.
        output::say_list("not final, so left empty", &open);
        if self.missing_as_zero {
            output::say_list("missing, and counted as 0", &missing);
        } else {
            output::say_list("missing, and left empty; --missing-as-zero counts these as 0", &missing);
        }
        output::say_list("left out of the file for Canvas", &left_out);
    }
}
