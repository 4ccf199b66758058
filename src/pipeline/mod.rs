//! The one pipeline that every command calls: build a submission, judge it, apply the rules, and score it.

mod candidates;
mod edit_search;
mod examination;
mod grader;
pub(crate) mod key;
mod near_miss;
mod old_mistakes;
mod options;
mod planted_bugs;
mod schedule;
mod scoring;
mod search_progress;
mod second_run;
mod tested_code;
mod threads;
mod tips;
mod toolchain_sample;
mod tracing;
mod trials;
mod warnings;

pub use grader::Grader;
pub use options::Options;
pub(crate) use threads::STACK_BYTES;
#[cfg(feature = "instructor")]
pub(crate) use threads::on_every_core;
pub(crate) use tips::Advice;
pub(crate) use toolchain_sample::require_working_toolchain;
pub(crate) use tracing::Trace;
