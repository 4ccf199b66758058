//! The one pipeline that every command calls: build a submission, judge it, apply the rules, and score it.

mod grader;
mod old_mistakes;
mod scoring;
mod tips;
mod toolchain_sample;
mod tracing;
mod warnings;

pub use crate::judge::options::Options;
pub use grader::Grader;
pub(crate) use tips::Advice;
pub(crate) use toolchain_sample::require_working_toolchain;
pub(crate) use tracing::Trace;
