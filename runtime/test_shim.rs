//! The crate that `rustc --test` knows as `test`: the real one, but for the function that runs the tests.
//!
//! So the compiler finds the tests, those made by macros too, and the grader runs them one at a time.

#![feature(test)]

extern crate test as real;

pub use real::*;

/// What the `main` that a newer compiler generates returns.
pub use std::process::ExitCode;

/// The entry that Rust 1.95 and 1.96 call.
pub fn test_main_static(all: &[&TestDescAndFn]) {
    kata::tests::start(all.iter().filter_map(|test| convert(test)).collect());
}

/// The entry that Rust calls since September 2026.
pub fn test_main_env_args(all: &[&TestDescAndFn]) -> ExitCode {
    test_main_static(all);
    ExitCode::SUCCESS
}

/// `None` for a benchmark.
fn convert(test: &TestDescAndFn) -> Option<kata::tests::Test> {
    let TestFn::StaticTestFn(run) = test.testfn else { return None };
    let expected_panic = match test.desc.should_panic {
        ShouldPanic::No => None,
        ShouldPanic::Yes => Some(""),
        ShouldPanic::YesWithMessage(words) => Some(words),
    };
    Some(kata::tests::Test {
        path: test.desc.name.to_string(),
        file: test.desc.source_file,
        line: test.desc.start_line as u32,
        column: test.desc.start_col as u32,
        is_ignored: test.desc.ignore,
        expected_panic,
        run,
    })
}
