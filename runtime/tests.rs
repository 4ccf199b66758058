//! Lists and runs a probe's `#[test]` functions, one on each request.

use crate::probe::{self, Invocation};
use crate::wire::{FromValue, Halt, RETURNED_ERROR};
use crate::{panics, threads};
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
/// A test that passes answers with the first argument that the grader sent, which the code under test never sees.
/// The second, if there is one, is the size of the stack of a thread to run the test on. The answer then also has
/// the panic of any unfinished code that the test has reached.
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
    let stack_bytes = usize::from_value(call.take_value());
    let outcome = match stack_bytes {
        Some(stack_bytes) => run_on_new_thread(test, stack_bytes),
        None => run(test),
    };
    if let Err(why) = outcome {
        probe::fail_at(why, test.file, test.line);
    }
    call.give(&secret);
    if stack_bytes.is_some() {
        let unfinished = match panics::take_unfinished() {
            Some(Halt::Panicked { message, file, line }) => Some((message, file, line)),
            _ => None,
        };
        call.give(&unfinished);
    }
}

/// As libtest does, so that no test sees what another has left in a `thread_local!`.
fn run_on_new_thread(test: &'static Test, stack_bytes: usize) -> Result<(), String> {
    let thread = std::thread::Builder::new().name(test.path.clone()).stack_size(stack_bytes);
    let running = thread.spawn(|| {
        probe::make_calls_on_this_thread();
        threads::await_one();
        run(test)
    });
    let ended = running.expect("failed to spawn thread").join();
    threads::stop_waiting();
    ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn run(test: &Test) -> Result<(), String> {
    let Some(expected) = test.expected_panic else {
        return (test.run)().map_err(|_| RETURNED_ERROR.to_owned());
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
