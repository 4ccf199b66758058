//! Starts and ends confined processes, and reads their state.

use super::confinement::Confinement;
#[cfg(target_os = "linux")]
use super::linux;
#[cfg(target_os = "macos")]
use super::macos;
use super::starting;
#[cfg(target_os = "linux")]
use super::threads;
use super::users::User;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use sysinfo::ProcessStatus;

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
pub(crate) fn spawn(command: Command, confinement: &Confinement) -> io::Result<(Child, Pipes)> {
    // Linux makes a pipe in one step, so there many processes may start at once.
    if cfg!(target_os = "linux") {
        return spawn_with_pipes(command, confinement);
    }
    starting::one_at_a_time(|| spawn_with_pipes(command, confinement))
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
pub(crate) fn refuses_renames_between_folders() -> bool {
    #[cfg(target_os = "linux")]
    return linux::refuses_renames_between_folders();
    #[cfg(not(target_os = "linux"))]
    false
}

/// Whether a file of the compiler's that is too large meets a limit of this machine, and not one of ours.
pub(crate) fn has_low_file_size_limit() -> bool {
    #[cfg(target_os = "linux")]
    return linux::has_low_file_size_limit();
    #[cfg(not(target_os = "linux"))]
    true
}

/// Has a process on Linux load this library before all others.
pub(crate) fn preload(library: &Path, command: &mut Command, confinement: &mut Confinement) {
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
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(child.id().cast_signed()) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    let _ = child.kill();
}

/// Who ended a process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Death {
    /// It exited or crashed by itself.
    Natural,
    /// The sandbox ended it for a system call.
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
pub(crate) fn exit_code(status: ExitStatus) -> Option<i32> {
    // Windows reports a crash as a code from 0xC0000000 on.
    let is_crash = |code: i32| cfg!(windows) && code.cast_unsigned() >> 28 == 0xC;
    status.code().filter(|code| !is_crash(*code))
}

/// Whether the kernel ended the process at the limit on a file's size.
pub(crate) fn wrote_too_large_a_file(status: ExitStatus) -> bool {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGXFSZ);
    #[cfg(not(unix))]
    {
        let _ = status;
        false
    }
}

/// How many threads a process has. Only Linux tells.
pub(crate) fn thread_count(process_id: u32) -> Option<u64> {
    #[cfg(target_os = "linux")]
    return threads::count(process_id);
    #[cfg(not(target_os = "linux"))]
    {
        let _ = process_id;
        None
    }
}

/// The most memory that a process has held at one time, in bytes. Only Linux tells.
pub(crate) fn peak_memory(process_id: u32) -> Option<u64> {
    #[cfg(target_os = "linux")]
    return threads::peak_memory(process_id);
    #[cfg(not(target_os = "linux"))]
    {
        let _ = process_id;
        None
    }
}

/// Whether a process runs or waits. It waits only if all its threads do.
///
/// On Linux, `sysinfo` looks at the first thread alone. On macOS, it calls every live process running.
pub(crate) fn status(process: &sysinfo::Process) -> ProcessStatus {
    #[cfg(target_os = "linux")]
    if process.status() != ProcessStatus::Run && threads::any_can_run(process.pid().as_u32()) {
        return ProcessStatus::Run;
    }
    #[cfg(target_os = "macos")]
    if macos::is_asleep(process.pid().as_u32()) {
        return ProcessStatus::Sleep;
    }
    process.status()
}

/// How much one poll of a process that used no CPU time says that it is blocked, in percent.
/// A process that could run is only starved. Windows does not tell the two apart,
/// and on macOS a wait for the disk looks like any other.
pub fn blockedness(status: ProcessStatus) -> u32 {
    if cfg!(windows) {
        return 25;
    }
    if matches!(status, ProcessStatus::Run | ProcessStatus::UninterruptibleDiskSleep) {
        return 0;
    }
    if cfg!(target_os = "macos") {
        return 25;
    }
    100
}
