//! Grades a whole class. Start at `run`, which is all of `kata grade`.
//!
//! `download` finds the hand-ins, `people` who is in the class, and `marks` what staff have entered. `sheet` reads
//! their tables, and `repository` the history of those that are clones.
//! `grading` sends each hand-in through the pipeline that `kata check` uses, `gradebook` works out the
//! scores, and `similarity` compares the code. `output` makes the files that `docs/class.md` describes, and `store`
//! puts them in the results folder. `term` joins the results of several runs, for `kata gradebook`,
//! and `differences` is `kata compare`.

mod differences;
mod download;
mod gradebook;
mod grading;
mod identical;

mod marks;
mod output;
mod people;
mod repository;
pub(crate) mod run;
mod sheet;
mod similarity;
mod store;
mod term;

pub(crate) use differences::GradedClass;
pub(crate) use download::handin::{HandinResult, HandinResults};
pub(crate) use gradebook::Gradebook;
pub use grading::Shard;
pub use people::concern::Heading;
pub use people::late::Deadline;
pub(crate) use people::person::Ignored;
pub(crate) use run::{ClassReport, Host, Report, Request, ScoreChange, run};
pub use similarity::comparison::compare;
pub(crate) use similarity::leads::ONLY_PUBLIC_CHECKS;
pub use similarity::pairs::StudentCode;
pub(crate) use store::differences::ClassDifference;
pub(crate) use store::folder::is_graders_file;
pub(crate) use store::lock::Lock;
pub(crate) use store::own_files::MOODLE_FEEDBACK;
pub(crate) use store::own_files::SECTIONS;
pub(crate) use store::run_options::{REVEAL, RunOptions};
pub(crate) use store::summary::Summary;
pub(crate) use term::csv::OldFile;
pub(crate) use term::results::Results;
pub(crate) use term::table::{Cell, Policy, Table, Weight};
