//! Starts and ends confined processes, and tells how they ended.

use super::confinement::Confinement;
#[cfg(target_os = "linux")]
use super::linux;
use super::users::User;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Output, Stdio};
use std::sync::{Mutex, PoisonError};

#[cfg(target_os = "linux")]
pub use super::vfork::Child;
#[cfg(not(target_os = "linux"))]
pub use std::process::Child;

/// The grader's ends of a process's standard streams.
pub struct Pipes {
    pub input: io::PipeWriter,
    pub output: io::PipeReader,
    pub errors: io::PipeReader,
}

/// Starts a process inside its confinement, with a pipe for each standard stream.
pub fn spawn(command: Command, confinement: &Confinement) -> io::Result<(Child, Pipes)> {
    // Linux makes a pipe in one step, so there many processes may start at once.
    if cfg!(target_os = "linux") {
        return spawn_with_pipes(command, confinement);
    }
    one_at_a_time(|| spawn_with_pipes(command, confinement))
}

fn spawn_with_pipes(command: Command, confinement: &Confinement) -> io::Result<(Child, Pipes)> {
    let (its_input, input) = io::pipe()?;
    let (output, its_output) = io::pipe()?;
    let (errors, its_errors) = io::pipe()?;
    #[cfg(target_os = "linux")]
    let child = linux::spawn(&command, confinement, [its_input.into(), its_output.into(), its_errors.into()]);
    #[cfg(not(target_os = "linux"))]
    let child = {
        let mut command = command;
        // Only the compiler leaves the terminal's group, since Ctrl-C must end a program that nothing else would.
        if confinement.role == super::confinement::Role::Compiler {
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
        }
        command.stdin(its_input).stdout(its_output).stderr(its_errors).spawn()
    };
    Ok((child?, Pipes { input, output, errors }))
}

/// What student code could do on this machine that it should not. Empty where the sandbox is whole.
pub fn gaps(user: Option<User>) -> Vec<&'static str> {
    #[cfg(target_os = "linux")]
    return linux::gaps(user);
    #[cfg(not(target_os = "linux"))]
    {
        let _ = user;
        vec!["read and write your files, start programs and use the network (only Linux has a sandbox)"]
    }
}

/// Whether a sandboxed process can't rename a file into another folder, even where it may write in both.
pub fn refuses_renames_between_folders() -> bool {
    #[cfg(target_os = "linux")]
    return linux::refuses_renames_between_folders();
    #[cfg(not(target_os = "linux"))]
    false
}

/// Whether a file of the compiler's that is too large meets a limit of this machine, and not one of ours.
pub fn has_low_file_size_limit() -> bool {
    #[cfg(target_os = "linux")]
    return linux::has_low_file_size_limit();
    #[cfg(not(target_os = "linux"))]
    true
}

/// Has a process on Linux load this library before all others.
pub fn preload(library: &Path, command: &mut Command, confinement: &mut Confinement) {
    const SEARCH: &str = "LD_LIBRARY_PATH";
    // A path in `LD_PRELOAD` can't have a space, so the library is found by its name.
    let mut folders = library.parent().unwrap_or(library).as_os_str().to_owned();
    if let Some((_, Some(others))) = command.get_envs().find(|(name, _)| *name == SEARCH) {
        folders.push(":");
        folders.push(others);
    }
    command.env(SEARCH, folders).env("LD_PRELOAD", library.file_name().unwrap_or_default());
    confinement.readable.push(library.to_owned());
}

/// Ends a process that has not been waited for, and what it started.
pub fn kill(child: &mut Child) {
    kill_group(child.id());
    let _ = child.kill();
}

/// Ends the group that this process leads. It must not have been waited for.
pub fn kill_group(leader: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(leader.cast_signed()) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    #[cfg(not(unix))]
    let _ = leader;
}

/// Who ended a process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Death {
    /// It exited or crashed by itself.
    Natural,
    /// The sandbox ended it for a system call.
    #[cfg_attr(not(unix), allow(dead_code, reason = "only a signal tells of it"))]
    Forbidden,
    /// Another process, or the kernel, ended it.
    Killed,
}

/// Who ended the process that has this status.
pub fn death(status: ExitStatus) -> Death {
    #[cfg(unix)]
    {
        use rustix::process::Signal;
        match std::os::unix::process::ExitStatusExt::signal(&status).and_then(Signal::from_named_raw) {
            Some(Signal::SYS) => return Death::Forbidden,
            Some(Signal::KILL | Signal::TERM | Signal::INT | Signal::HUP) => return Death::Killed,
            _ => {}
        }
    }
    let _ = status;
    Death::Natural
}

/// The code that a process chose to exit with. `None` if it crashed, or was ended.
pub fn exit_code(status: ExitStatus) -> Option<i32> {
    // Windows reports a crash as a code from 0xC0000000 on.
    let is_crash = |code: i32| cfg!(windows) && code.cast_unsigned() >> 28 == 0xC;
    status.code().filter(|code| !is_crash(*code))
}

/// Whether the kernel ended the process at the limit on a file's size.
pub fn wrote_too_large_a_file(status: ExitStatus) -> bool {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGXFSZ);
    #[cfg(not(unix))]
    {
        let _ = status;
        false
    }
}

static STARTING: Mutex<()> = Mutex::new(());

/// `start` makes the pipes of one process, and starts it.
///
/// macOS makes a pipe, and marks it to be closed on `exec`, in two steps. A process that is started between
/// them keeps that pipe open, and its reader then waits for an end that never comes.
fn one_at_a_time<T>(start: impl FnOnce() -> T) -> T {
    let _turn = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
    start()
}

/// Runs a trusted tool to its end, with no input. Use it in place of [`Command::output`].
pub fn output(command: &mut Command) -> io::Result<Output> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    one_at_a_time(|| command.spawn())?.wait_with_output()
}

/// Starts a trusted tool that prints into a file, so that [`kill_group`] can end all that it starts.
pub fn start_in_own_group(command: &mut Command, output: std::fs::File) -> io::Result<std::process::Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.stdin(Stdio::null()).stdout(output).stderr(Stdio::null());
    one_at_a_time(|| command.spawn())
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
