//! Finds the panics in what a plain program wrote to standard error.

use crate::sandbox::platform::source_name;
use crate::wire::Halt;

/// Stands between the thread's name and the place, in the first line that `std` prints for a panic.
const PANICKED_AT: &str = " panicked at ";
const BACKTRACE_NOTE: &str = "note: run with `RUST_BACKTRACE";

/// The panics, in their order. Each starts with a line `thread 'NAME' (ID) panicked at FILE:LINE:COLUMN:`.
pub(super) fn all(errors: &str) -> Vec<Halt> {
    errors.split("\nthread '").skip(1).filter_map(parse).collect()
}

fn parse(text: &str) -> Option<Halt> {
    let (heading, rest) = text.split_once('\n')?;
    let (_thread, place) = heading.split_once(PANICKED_AT)?;
    let (place, _column) = place.strip_suffix(':')?.rsplit_once(':')?;
    let (file, line) = place.rsplit_once(':')?;
    let message = rest.split(BACKTRACE_NOTE).next()?.trim_end();
    Some(Halt::Panicked { message: message.to_owned(), file: source_name(file), line: line.parse().ok()? })
}

/// The text without the threads' ids, which differ from run to run.
pub(super) fn without_thread_ids(errors: &str) -> String {
    let mut text = String::new();
    for line in errors.split_inclusive('\n') {
        if let Some((thread, place)) = line.split_once(PANICKED_AT)
            && let Some((name, _id)) = thread.rsplit_once("' (")
        {
            text += &format!("{name}'{PANICKED_AT}{place}");
        } else {
            text += line;
        }
    }
    text
}
