//! The **judge** stage: compares what a probe did with what it should have done. It compiles nothing.
//!
//! All of it runs in the grader or in the kata's own programs, never beside student code.

pub(crate) mod answers;
mod blockers;
mod cases;
mod closeness;
pub(crate) mod describe;
mod distribution;
pub(crate) mod examination;
mod examiner;
mod instructor_tests;
pub(crate) mod key;
mod lints;
mod mistakes;
pub(crate) mod options;
mod package;
mod panics;
pub(crate) mod part;
mod printed_panics;
pub(crate) mod program;
mod recording;
mod replay;
mod retry;
pub(crate) mod runner;
mod schedule;
mod signs;
mod stand_ins;
mod stops;
mod student_tests;
pub(crate) mod tested_code;
pub(crate) mod threads;
mod unmoved_generator;
pub(crate) mod verdict;
mod wording;

pub use answers::ANSWERS_FILE;
pub use blockers::Blocker;
pub(crate) use blockers::notes_on_unused_code;
pub use mistakes::Symptoms;
pub(crate) use mistakes::recognise;
pub(crate) use options::Options;
pub(crate) use part::Judge;
pub(crate) use retry::{Retry, is_lint};
pub(crate) use signs::symptom_of_stop;
pub(crate) use stops::StudentCode;
pub(crate) use threads::STACK_BYTES;
#[cfg(feature = "instructor")]
pub(crate) use threads::on_every_core;
pub(crate) use verdict::Judged;
pub use verdict::{Behaviour, Finding, Verdict};
pub(crate) use wording::near_answers;
