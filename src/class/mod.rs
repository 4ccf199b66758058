//! Grades a whole class. Start at `run`, which is all of `kata grade`.
//!
//! `input` reads what comes in, `grading` sends each hand-in through the pipeline that `kata check` uses,
//! `gradebook` works out the scores, and `output` writes the files that `docs/class.md` describes.
//! `term` joins the results of several runs, for `kata gradebook`.

mod gradebook;
mod grading;
mod identical;
mod input;
mod output;
pub(crate) mod run;
mod term;

pub(crate) use gradebook::book::Gradebook;
pub(crate) use gradebook::handin_result::{HandinResult, HandinResults};
pub use gradebook::late::Deadline;
pub use grading::Shard;
pub use input::concern::Heading;
pub(crate) use input::ignored::Ignored;
pub use output::comparison::compare;
pub(crate) use output::contents::MOODLE_FEEDBACK;
pub(crate) use output::folder::is_graders_file;
pub(crate) use output::leads::ONLY_PUBLIC_CHECKS;
pub(crate) use output::lock::Lock;
pub(crate) use output::run_options::{REVEAL, RunOptions};
pub(crate) use output::section_sheets::SECTIONS;
pub use output::similarity::StudentCode;
pub(crate) use output::summary::Summary;
pub(crate) use run::{ClassReport, Host, Report, Request, ScoreChange, run};
pub(crate) use term::csv::OldFile;
pub(crate) use term::results::Results;
pub(crate) use term::table::{Cell, Policy, Table, Weight};
