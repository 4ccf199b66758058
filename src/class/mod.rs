//! A whole class: who handed in what, the instructor's own say, and the files that come of it.
//!
//! Each submission goes through the pipeline that `kata check` uses. `docs/instructor.md` describes the files.

mod book;
mod concern;
mod grading;
mod intake;
mod late;
mod marks;
mod moment;
mod outputs;
mod page;
mod people;
mod platforms;
mod roster;
mod sheet;
mod similarity;
mod worksheet;

pub use book::{Book, Row};
pub use concern::Concern;
pub use grading::{Finding, Graded, Marker, Shard};
pub use intake::{Handin, handins};
pub use late::{Deadline, LatePolicy};
pub use marks::Marks;
pub use outputs::{Move, Out};
pub use page::page;
pub use people::{People, Person};
pub use roster::Roster;
pub use similarity::{Pair, Work, similar_pairs};
pub use worksheet::Worksheet;
