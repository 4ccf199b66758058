//! Starts a process on Linux without copying the grader's memory.
//!
//! `std` must `fork` to run code before `exec`, and that costs more the more memory the grader holds.

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus};

const STACK_BYTES: usize = 128 << 10;
/// A whole number of pages on every processor.
const GUARD_BYTES: usize = 64 << 10;

/// As much of [`std::process::Child`] as the grader uses.
pub struct Child {
    pid: Pid,
    status: Option<ExitStatus>,
}

impl Child {
    pub fn id(&self) -> u32 {
        self.pid.as_raw_pid().unsigned_abs()
    }

    /// Also ends what the process has started, while its id can't yet be another group's.
    fn reap(&mut self, options: WaitIdOptions) -> io::Result<Option<ExitStatus>> {
        let look = options | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let ending = || rustix::process::waitid(WaitId::Pid(self.pid), look);
        if self.status.is_none() && rustix::io::retry_on_intr(ending)?.is_some() {
            let _ = rustix::process::kill_process_group(self.pid, Signal::KILL);
            let ended = rustix::process::waitpid(Some(self.pid), WaitOptions::empty())?;
            self.status = ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw()));
        }
        Ok(self.status)
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.reap(WaitIdOptions::NOHANG)
    }

    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.reap(WaitIdOptions::empty()).map(Option::unwrap_or_default)
    }

    pub fn kill(&mut self) -> io::Result<()> {
        if self.status.is_none() {
            rustix::process::kill_process(self.pid, Signal::KILL)?;
        }
        Ok(())
    }
}

/// The child's stack. Below it is a guard, so that an overflow ends the child and spoils none of the grader's memory.
struct Stack {
    guard: *mut c_void,
}

impl Stack {
    fn new() -> io::Result<Stack> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_STACK;
        // SAFETY: the kernel chooses an address that is free.
        let guard = unsafe {
            libc::mmap(std::ptr::null_mut(), GUARD_BYTES + STACK_BYTES, libc::PROT_NONE, flags, -1, 0)
        };
        if guard == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let stack = Stack { guard };
        // SAFETY: the range is part of the new mapping.
        checked(unsafe { libc::mprotect(stack.bottom(), STACK_BYTES, libc::PROT_READ | libc::PROT_WRITE) })?;
        Ok(stack)
    }

    fn bottom(&self) -> *mut c_void {
        self.guard.wrapping_byte_add(GUARD_BYTES)
    }

    fn top(&self) -> *mut c_void {
        self.bottom().wrapping_byte_add(STACK_BYTES)
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: the mapping is this stack's own, and the child has left it.
        unsafe { libc::munmap(self.guard, GUARD_BYTES + STACK_BYTES) };
    }
}

/// Blocks this thread's signals until it is dropped. The child starts with them blocked too,
/// so none of the grader's handlers runs in it while the two share their memory.
struct BlockedSignals {
    before: libc::sigset_t,
}

impl BlockedSignals {
    fn new() -> BlockedSignals {
        // SAFETY: a signal set is plain bits, and both sets outlive the calls.
        unsafe {
            let mut all = std::mem::zeroed();
            let mut before = std::mem::zeroed();
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
            BlockedSignals { before }
        }
    }

    fn restore(&self) {
        // SAFETY: the set outlives the call.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.before, std::ptr::null_mut()) };
    }
}

impl Drop for BlockedSignals {
    fn drop(&mut self) {
        self.restore();
    }
}

/// Takes the grader's signal handlers away from the child, which has its own table of them.
fn drop_signal_handlers() {
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: an action is plain bits, and it outlives the call.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            let has_handler = ![libc::SIG_DFL, libc::SIG_IGN].contains(&action.sa_sigaction);
            // Rust ignores SIGPIPE, which other programs do not expect.
            if has_handler || signal == libc::SIGPIPE {
                libc::signal(signal, libc::SIG_DFL);
            }
        }
    }
}

fn checked(result: c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// All that the child needs before `exec`, and the place for its error.
struct Launch<'a> {
    /// Each ends in a null pointer.
    args: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: CString,
    streams: &'a [OwnedFd; 3],
    enter: &'a dyn Fn() -> io::Result<()>,
    signals: BlockedSignals,
    error: Option<io::Error>,
}

impl Launch<'_> {
    fn exec(&self) -> io::Result<()> {
        drop_signal_handlers();
        // SAFETY: the descriptors are open, and the strings and their lists outlive the call.
        unsafe {
            for (stream, number) in self.streams.iter().zip(0..) {
                checked(libc::dup2(stream.as_raw_fd(), number))?;
            }
            checked(libc::setpgid(0, 0))?;
            checked(libc::chdir(self.folder.as_ptr()))?;
            (self.enter)()?;
            self.signals.restore();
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

/// Starts a process, which runs `enter` and then the command's program. That must be a full path.
///
/// The process leads a group of its own, and has only the variables that `command` sets.
///
/// # Safety
/// `enter` runs in the grader's memory, so it may make system calls only: it must not allocate, lock or panic.
pub unsafe fn spawn(
    command: &Command,
    streams: &[OwnedFd; 3],
    enter: &dyn Fn() -> io::Result<()>,
) -> io::Result<Child> {
    let args = c_arguments(command)?;
    let environment = c_environment(command)?;
    let folder = command.get_current_dir().unwrap_or(Path::new("."));
    let folder = CString::new(folder.as_os_str().as_bytes())?;
    let stack = Stack::new()?;
    let mut launch = Launch {
        args: pointers(&args),
        environment: pointers(&environment),
        folder,
        streams,
        enter,
        signals: BlockedSignals::new(),
        error: None,
    };
    // SAFETY: the stack is aligned, and it and `launch` stay in place, since CLONE_VFORK holds this thread.
    let pid = unsafe {
        libc::clone(
            child,
            stack.top(),
            libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD,
            (&raw mut launch).cast(),
        )
    };
    let Some(pid) = Pid::from_raw(pid.max(0)) else { return Err(io::Error::last_os_error()) };
    let mut child = Child { pid, status: None };
    if let Some(error) = launch.error {
        child.wait()?;
        return Err(error);
    }
    Ok(child)
}

/// The program and then its arguments.
fn c_arguments(command: &Command) -> io::Result<Vec<CString>> {
    let mut args = vec![CString::new(command.get_program().as_bytes())?];
    for arg in command.get_args() {
        args.push(CString::new(arg.as_bytes())?);
    }
    Ok(args)
}

/// `NAME=value` for each variable that the command sets.
fn c_environment(command: &Command) -> io::Result<Vec<CString>> {
    let mut settings = Vec::new();
    for (name, value) in command.get_envs() {
        if let Some(value) = value {
            settings.push(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?);
        }
    }
    Ok(settings)
}

/// The list that `execve` takes, which ends in a null pointer.
fn pointers(texts: &[CString]) -> Vec<*const c_char> {
    texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    fn is_blocked(signal: c_int) -> bool {
        // SAFETY: the set outlives the call.
        unsafe { libc::sigismember(&BlockedSignals::new().before, signal) == 1 }
    }

    #[test]
    fn signals_are_blocked_only_while_the_child_shares_the_graders_memory() {
        let (reader, writer) = io::pipe().unwrap();
        let streams = [(); 3].map(|()| OwnedFd::from(writer.try_clone().unwrap()));
        let was_blocked = Cell::new(false);
        let enter = || {
            was_blocked.set(is_blocked(libc::SIGINT));
            Ok(())
        };
        // SAFETY: `enter` makes system calls only.
        let child = unsafe { spawn(Command::new("/bin/cat").arg("/proc/self/status"), &streams, &enter) };
        drop((writer, streams));
        let status = io::read_to_string(reader).unwrap();
        assert!(child.unwrap().wait().unwrap().success());
        assert!(was_blocked.get());
        assert!(!is_blocked(libc::SIGINT));
        assert!(status.contains("SigBlk:\t0000000000000000"), "{status}");
    }

    #[test]
    fn the_byte_below_the_stack_is_guarded() {
        let stack = Stack::new().unwrap();
        let (_reader, writer) = io::pipe().unwrap();
        // SAFETY: the kernel checks the address, and fails the call if it can't be read.
        let is_readable = |address: *mut c_void| unsafe { libc::write(writer.as_raw_fd(), address, 1) == 1 };
        assert!(is_readable(stack.bottom()));
        assert!(!is_readable(stack.bottom().wrapping_byte_sub(1)));
    }
}
