//! The one pipeline that every command calls. `grader.rs` has its stages in order.

mod baseline;
mod changed_tests;
mod compiler_fixes;
mod crashes;
mod failures;
mod grader;
mod mistakes;
mod own_tests;
mod test_calls;
mod tips;
mod toolchain_sample;
mod tracing;

pub use crate::judge::Options;
pub(crate) use grader::Graded;
pub use grader::Grader;
pub(crate) use grader::Preview;
pub(crate) use tips::Advice;
pub(crate) use toolchain_sample::require_working_toolchain;
pub(crate) use tracing::{Calls, Trace};
