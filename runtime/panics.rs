//! Notes each panic, on any thread, and chooses the one that explains a failed call.

use crate::link;
use crate::wire::{BROKEN_BODY, Event, Halt, Summary, THREADS_VARIABLE, UNFINISHED};
use std::io::Write;
use std::panic::PanicHookInfo;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// It has room for the two long values of an `assert_eq!`.
const LONGEST_MESSAGE: usize = 40_000;
/// The last panic of a program in which a `drop` has panicked during another panic.
const ABORTS: &str = "panic in a destructor during cleanup";
/// Words of a panic that only says that another thread has panicked.
const ECHOES: [&str; 5] =
    ["Any { .. }", "a scoped thread panicked", "RecvError", "PoisonError", "JoinError::Panic"];

/// The panics of one trial.
struct Panics {
    first: Option<Halt>,
    /// The latest on the thread that makes the calls.
    own: Option<Halt>,
    /// The first on another thread.
    other: Option<Halt>,
    /// The first on another thread that has its place in the package's `src/`.
    other_in_source: Option<Halt>,
    /// The first replaced body that was reached. It counts even if the code catches its panic.
    broken_body: Option<Halt>,
    /// The first `todo!()` or `unimplemented!()` that was reached, caught or not.
    unfinished: Option<Halt>,
}

const NO_PANICS: Panics = Panics {
    first: None,
    own: None,
    other: None,
    other_in_source: None,
    broken_body: None,
    unfinished: None,
};

fn panics() -> MutexGuard<'static, Panics> {
    static PANICS: Mutex<Panics> = Mutex::new(NO_PANICS);
    PANICS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts to note panics. `is_own_thread` tells the thread that makes the calls from the others.
pub(crate) fn listen(is_own_thread: fn() -> bool) {
    let has_threads = std::env::var_os(THREADS_VARIABLE).is_some();
    std::panic::set_hook(Box::new(move |info| note(info, is_own_thread(), has_threads)));
}

fn note(info: &PanicHookInfo, is_own_thread: bool, has_threads: bool) {
    let message: String = info.payload_as_str().unwrap_or("").chars().take(LONGEST_MESSAGE).collect();
    let (file, line) = info.location().map_or(("", 0), |at| (at.file(), at.line()));
    let is_broken_body = message.starts_with(BROKEN_BODY);
    let is_unfinished = UNFINISHED.iter().any(|words| message.starts_with(words));
    let halt = Halt::Panicked { message, file: file.to_owned(), line };
    if is_broken_body && has_threads {
        end_at_once(halt);
    }
    let mut panics = panics();
    if info.payload_as_str() == Some(ABORTS)
        && let Some(Halt::Panicked { message, file, line }) = &panics.first
    {
        // No answer can be sent any more, so the cause goes to the error output, as `std` would word it.
        let _ = write!(
            std::io::stderr(),
            "\nthread 'main' panicked at {file}:{line}:1:\n{message}\nnote: run with `RUST_BACKTRACE=1`\n"
        );
    }
    panics.first.get_or_insert(halt.clone());
    if is_broken_body {
        panics.broken_body.get_or_insert(halt.clone());
    }
    if is_unfinished {
        panics.unfinished.get_or_insert(halt.clone());
    }
    if is_own_thread {
        panics.own = Some(halt);
        return;
    }
    if std::path::Path::new(file).starts_with("src") {
        panics.other_in_source.get_or_insert(halt.clone());
    }
    panics.other.get_or_insert(halt);
}

/// Ends the probe, since other threads may wait for this one for ever. One of them may hold the lock on the output.
fn end_at_once(halt: Halt) -> ! {
    link::send_without_flushing(&Event::Finished {
        summary: Summary { halt: Some(halt), ..Summary::default() },
    });
    link::hang_up()
}

pub(crate) fn forget() {
    *panics() = NO_PANICS;
}

/// Notes a failure of the calling thread that is no real panic.
pub(crate) fn set_own(halt: Halt) {
    panics().own = Some(halt);
}

/// The panic that the calling thread has just caught. A thread pool may have passed it on from another thread.
pub(crate) fn take_caught() -> Option<Halt> {
    let mut panics = panics();
    panics.own.take().or_else(|| panics.other.take())
}

/// The panic to report for a call that has failed.
pub(crate) fn take_cause() -> Option<Halt> {
    let Panics { own, other, other_in_source, .. } = &mut *panics();
    if other_in_source.is_some() {
        return other_in_source.take();
    }
    let is_echo = matches!(own, Some(Halt::Panicked { message, .. }) if ECHOES.iter().any(|echo| message.contains(echo)));
    if is_echo { other.take().or(own.take()) } else { own.take().or(other.take()) }
}

pub(crate) fn take_broken_body() -> Option<Halt> {
    panics().broken_body.take()
}

pub(crate) fn take_unfinished() -> Option<Halt> {
    panics().unfinished.take()
}
