//! Starts a process on Linux without copying the grader's memory.
//!
//! `std` must `fork` to run code before `exec`, which was a third of the cost of a probe, and grew with the class.

use rustix::process::{Pid, Signal, WaitOptions};
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};

const STACK_BYTES: usize = 128 << 10;

/// As much of [`std::process::Child`] as the grader uses.
pub struct Child {
    pid: Pid,
    status: Option<ExitStatus>,
}

impl Child {
    pub fn id(&self) -> u32 {
        self.pid.as_raw_pid().unsigned_abs()
    }

    fn reap(&mut self, options: WaitOptions) -> io::Result<Option<ExitStatus>> {
        if self.status.is_none() {
            let ended = rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(self.pid), options))?;
            self.status = ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw()));
        }
        Ok(self.status)
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.reap(WaitOptions::NOHANG)
    }

    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.reap(WaitOptions::empty()).map(Option::unwrap_or_default)
    }

    pub fn kill(&mut self) -> io::Result<()> {
        if self.status.is_none() {
            rustix::process::kill_process(self.pid, Signal::KILL)?;
        }
        Ok(())
    }
}

struct Launch<'a> {
    /// Each ends in a null pointer.
    args: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: CString,
    streams: &'a [OwnedFd; 3],
    enter: &'a dyn Fn() -> io::Result<()>,
    error: Option<io::Error>,
}

impl Launch<'_> {
    fn exec(&self) -> io::Result<()> {
        let checked = |result: c_int| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) };
        // SAFETY: the descriptors are open, and the strings and their lists outlive the call.
        unsafe {
            self.streams
                .iter()
                .zip(0..)
                .try_for_each(|(stream, number)| checked(libc::dup2(stream.as_raw_fd(), number)))?;
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            checked(libc::setpgid(0, 0))?;
            checked(libc::chdir(self.folder.as_ptr()))?;
            (self.enter)()?;
            checked(libc::execve(self.args[0], self.args.as_ptr(), self.environment.as_ptr()))
        }
    }
}

extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own `Launch`, and its thread is suspended until this process execs or ends.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    launch.error = launch.exec().err();
    127
}

/// The process leads a group of its own, and has only the variables that `command` sets. Its program is a full path.
///
/// # Safety
/// `enter` runs in the grader's memory, so it may make system calls only: it must not allocate, lock or panic.
pub unsafe fn spawn(
    command: &Command,
    streams: &[OwnedFd; 3],
    enter: &dyn Fn() -> io::Result<()>,
) -> io::Result<Child> {
    let text = |text: &OsStr| CString::new(text.as_bytes());
    let args = [command.get_program()]
        .into_iter()
        .chain(command.get_args())
        .map(text)
        .collect::<Result<Vec<_>, _>>()?;
    let settings = command
        .get_envs()
        .filter_map(|(name, value)| Some(CString::new([name.as_bytes(), b"=", value?.as_bytes()].concat())));
    let environment = settings.collect::<Result<Vec<_>, _>>()?;
    let list = |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect();
    let folder = text(command.get_current_dir().map_or(OsStr::new("."), |folder| folder.as_os_str()))?;
    let mut launch =
        Launch { args: list(&args), environment: list(&environment), folder, streams, enter, error: None };
    let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end;
    // SAFETY: the stack is aligned, and it and `launch` stay in place, since CLONE_VFORK holds this thread.
    let pid = unsafe {
        libc::clone(
            child,
            top.cast(),
            libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD,
            (&raw mut launch).cast(),
        )
    };
    let mut child =
        Child { pid: Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?, status: None };
    match launch.error {
        Some(error) => child.wait().and(Err(error)),
        None => Ok(child),
    }
}
