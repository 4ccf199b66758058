//! Lists and runs a probe's `#[test]` functions, one on each request.

use crate::probe::{self, Invocation};
use crate::wire::Halt;
use std::sync::OnceLock;

/// The glue's own test, which starts the probe.
const ENTRY: &str = "__kata_serve";

static TESTS: OnceLock<Vec<Test>> = OnceLock::new();

pub struct Test {
    pub path: String,
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
    pub is_ignored: bool,
    /// For `#[should_panic]`: what the message must contain, which may be nothing.
    pub expected_panic: Option<&'static str>,
    pub run: fn() -> Result<(), String>,
}

/// Keeps the tests, and starts the probe.
pub fn start(all: Vec<Test>) {
    let (entry, tests): (Vec<Test>, Vec<Test>) = all.into_iter().partition(|test| test.path == ENTRY);
    let _ = TESTS.set(tests);
    match entry.first() {
        Some(entry) => drop((entry.run)()),
        // `#![cfg(..)]` can empty a whole crate, the glue included.
        None => probe::serve(&[], || ()),
    }
}

/// Number 0 answers with the list of tests. The tests themselves count from 1.
///
/// A test that passes answers with the argument that the grader sent, which the code under test never sees.
pub(crate) fn call(number: usize, call: &mut Invocation) {
    let tests = TESTS.get().map_or(&[][..], Vec::as_slice);
    if number == 0 {
        let list: Vec<_> = tests
            .iter()
            .map(|test| {
                (
                    &test.path,
                    test.file,
                    test.line,
                    test.column,
                    test.is_ignored,
                    test.expected_panic.is_some(),
                )
            })
            .collect();
        call.give(&list);
        return;
    }
    let test = &tests[number - 1];
    let secret = call.take_value();
    if let Err(why) = run(test) {
        probe::fail_at(why, test.file, test.line);
    }
    call.give(&secret);
}

fn run(test: &Test) -> Result<(), String> {
    let Some(expected) = test.expected_panic else {
        return (test.run)().map_err(|_| "the test returned an error".to_owned());
    };
    if std::panic::catch_unwind(test.run).is_ok() {
        return Err("the test should panic, and did not".to_owned());
    }
    let message = match probe::take_panic() {
        Some(Halt::Panicked { message, .. }) => message,
        _ => String::new(),
    };
    if message.contains(expected) {
        Ok(())
    } else {
        Err(format!("the panic's message should contain {expected:?}, and is {message:?}"))
    }
}
