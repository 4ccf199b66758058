//! A whole class: who handed in what, the instructor's own say, and the files that come of it.
//!
//! Each submission goes through the pipeline that `kata check` uses. `docs/instructor.md` describes the files.

mod blackboard;
mod book;
mod canvas;
mod concern;
mod grading;
mod ignored;
mod intake;
mod items;
mod late;
mod marks;
mod moment;
mod outputs;
mod page;
mod people;
mod platforms;
mod roster;
mod run_options;
mod sheet;
mod similarity;
mod worksheet;
mod worksheet_status;

pub use book::{Book, Row};
pub use concern::Concern;
pub use grading::{Finding, Graded, Marker, Shard};
pub(crate) use ignored::{Ignored, write_ignored};
pub(crate) use intake::Download;
pub use intake::{Handin, handins};
pub use late::{Deadline, LatePolicy};
pub use marks::Marks;
pub use outputs::{Move, Out};
pub use page::page;
pub use people::{People, Person};
pub use roster::Roster;
pub(crate) use run_options::RunOptions;
pub use similarity::{Pair, Work, similar_pairs};
pub use worksheet::Worksheet;
