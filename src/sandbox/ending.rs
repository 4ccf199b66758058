//! Why a process of student code ended.

use super::budget::Overrun;
use super::observation::Stop;
use super::platform::{self, Death};
use super::process::Watched;
use crate::error::{Error, Result};
use crate::wire::Halt;

/// Waits for a process that has closed its output. It is an error if the student's code did not cause its end.
pub(super) fn wait_for(watched: &Watched) -> Result<Stop> {
    let status = match watched.finish().map_err(|why| interrupted(&format!("lost ({why})")))? {
        Ok(status) => status,
        Err(Overrun::Cancelled) => return Err(Error::Cancelled),
        Err(Overrun::Time) => return Ok(Stop::Endless),
        Err(Overrun::Blocked) => return Ok(Stop::Blocked),
        Err(Overrun::Memory) => return Ok(Stop::Memory),
    };
    if let Some(code) = platform::exit_code(status) {
        return Ok(Stop::Halted(Halt::Exited { code }));
    }
    match platform::death(status) {
        Death::Killed => Err(interrupted("killed from outside, perhaps for lack of memory")),
        Death::Forbidden => Ok(Stop::Forbidden),
        Death::Natural if platform::wrote_too_large_a_file(status) => Ok(Stop::Memory),
        Death::Natural => Ok(Stop::Crashed),
    }
}

/// Whether the error output of a process that crashed says that an allocation failed.
pub(super) fn tells_of_no_memory(errors: &[u8]) -> bool {
    String::from_utf8_lossy(errors).contains("memory allocation of")
}

fn interrupted(how: &str) -> Error {
    Error::Fault(format!("a program under test was {how}; run the check again"))
}
