//! Starts processes one at a time.
//!
//! macOS makes a pipe, and marks it to be closed on `exec`, in two steps. A process that is started between
//! them keeps that pipe open, and its reader then waits for an end that never comes.

use std::io;
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, PoisonError};

static STARTING: Mutex<()> = Mutex::new(());

/// `start` makes the pipes of one process, and starts it.
pub(super) fn one_at_a_time<T>(start: impl FnOnce() -> T) -> T {
    let _turn = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
    start()
}

/// Runs a trusted tool to its end, with no input. Use it in place of [`Command::output`].
pub(crate) fn output(command: &mut Command) -> io::Result<Output> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    one_at_a_time(|| command.spawn())?.wait_with_output()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use rustix::io::{FdFlags, fcntl_setfd};
    use std::os::fd::AsRawFd;

    #[test]
    fn a_pipe_that_is_made_in_two_steps_reaches_no_other_process() {
        let (_reader, writer) = io::pipe().unwrap();
        let name = std::fs::read_link(format!("/proc/self/fd/{}", writer.as_raw_fd())).unwrap();
        let other = one_at_a_time(|| {
            fcntl_setfd(&writer, FdFlags::empty()).unwrap();
            let other = std::thread::spawn(|| output(Command::new("ls").args(["-l", "/proc/self/fd"])));
            std::thread::sleep(std::time::Duration::from_millis(200));
            fcntl_setfd(&writer, FdFlags::CLOEXEC).unwrap();
            other
        });
        let its_files = String::from_utf8(other.join().unwrap().unwrap().stdout).unwrap();
        assert!(its_files.contains("pipe:"));
        assert!(!its_files.contains(name.to_str().unwrap()), "{its_files}");
    }
}
