//! The **judge** stage: compares what a probe did with what it should have done. It compiles nothing.
//!
//! All of it runs in the grader or in the kata's own programs, never beside student code.

mod answers;
mod blockers;
mod cases;
mod closeness;
mod describe;
mod distribution;
mod error_help;
mod examiner;
mod instructor_tests;
mod judge;
mod lints;
mod mistakes;
mod old_rand;
mod package;
mod panic_help;
mod panics;
mod printed_panics;
mod program;
mod recording;
mod replay;
mod rerun;
mod retry;
mod runner;
mod signs;
mod stand_ins;
mod stops;
mod student_tests;
mod unmoved_generator;
mod verdict;
mod wording;

pub use answers::ANSWERS_FILE;
pub(crate) use answers::Answers;
pub(crate) use blockers::notes_on_unused_code;
pub use blockers::{Blocker, blocker};
pub(crate) use examiner::ExaminerPool;
pub(crate) use judge::Judge;
pub use mistakes::Symptoms;
pub(crate) use mistakes::recognise;
pub(crate) use recording::Recorder;
pub(crate) use rerun::Rerun;
pub(crate) use retry::{Retry, is_lint};
pub(crate) use signs::symptom_of_stop;
pub(crate) use stand_ins::KataPrograms;
pub(crate) use stops::StudentCode;
pub use student_tests::tests_of;
pub(crate) use verdict::Judged;
pub use verdict::{Behaviour, Finding, Verdict};
pub(crate) use wording::near_answers;
