//! The **judge** stage: compares what a probe did with what it should have done. It compiles nothing.
//!
//! All of it runs in the grader or in the kata's own programs, never beside student code. Start at `parts.rs`.

mod blockers;
mod cases;
mod closeness;
mod deleted_code;
mod describe;
mod distribution;
mod examiner;
pub(crate) mod finished_tests;
pub(crate) mod key;
mod package;
mod package_tests;
pub(crate) mod panics;
mod parts;
pub(crate) mod program;
mod randomness;
pub(crate) mod reach;
pub(crate) mod recording;
pub(crate) mod runner;
mod schedule;
mod signs;
mod stand_ins;
pub(crate) mod stops;
mod student_tests;
pub(crate) mod threads;
mod verdict;
mod wording;

pub(crate) use blockers::Blocker;
pub use parts::Options;
pub(crate) use parts::{Judge, Judgement, PartRun};
pub(crate) use reach::Reach;
pub(crate) use recording::ANSWERS_FILE;
pub(crate) use signs::symptom_of_stop;
pub(crate) use threads::STACK_BYTES;
#[cfg(feature = "instructor")]
pub(crate) use threads::on_every_core;
pub(crate) use verdict::{Finding, Judged, Verdict};
pub(crate) use wording::{Wording, near_answers};
