//! All that differs between Linux, macOS and Windows. Only Linux has a sandbox.

#[cfg(target_os = "linux")]
mod linux;
mod loader;
#[cfg(target_os = "macos")]
mod macos;
mod starting;
#[cfg(target_os = "linux")]
mod vfork;

#[cfg(not(target_os = "linux"))]
pub use std::process::Child;
#[cfg(target_os = "linux")]
pub use vfork::Child;

pub(crate) use loader::shared_libraries;
pub(crate) use starting::output;

use crate::error::{Error, Result};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use sysinfo::ProcessStatus;

/// Names the user whom student code runs as, for a grader that is root on a kernel without Landlock.
pub const USER_VARIABLE: &str = "KATA_SANDBOX_USER";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Compiler,
    Program,
    /// A kata's own program, which serves one thread after another and ends when its input does.
    Service,
}

#[derive(Clone, Copy, Debug)]
pub struct User {
    pub uid: u32,
    pub gid: u32,
}

impl User {
    /// The largest number is no id: the kernel takes it for "leave the id as it is".
    fn is_valid(self) -> bool {
        self.uid != u32::MAX && self.gid != u32::MAX
    }
}

/// All that a process may touch, beside the system's libraries.
pub struct Confinement {
    pub role: Role,
    pub readable: Vec<PathBuf>,
    pub writable: Option<PathBuf>,
    pub memory_bytes: u64,
    /// A backstop, for when the grader's own watch is gone.
    pub cpu_seconds: u64,
    pub user: Option<User>,
}

/// The grader's ends of a process's standard streams.
pub struct Pipes {
    pub input: io::PipeWriter,
    pub output: io::PipeReader,
    pub errors: io::PipeReader,
}

pub fn spawn(command: Command, confinement: &Confinement) -> io::Result<(Child, Pipes)> {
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
        if confinement.role == Role::Compiler {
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
    return linux::gaps(user.is_some());
    #[cfg(not(target_os = "linux"))]
    {
        let _ = user;
        vec!["read and write your files, start programs and use the network (only Linux has a sandbox)"]
    }
}

pub fn sandbox_user() -> Result<Option<User>> {
    let Some(setting) = std::env::var_os(USER_VARIABLE) else { return Ok(None) };
    let can_change_user = user_id() == Some(0) && cfg!(target_os = "linux");
    let ids = setting.to_str().and_then(|text| text.split_once(':'));
    match ids.and_then(|(uid, gid)| Some(User { uid: uid.parse().ok()?, gid: gid.parse().ok()? })) {
        Some(user) if can_change_user && user.uid != 0 && user.is_valid() => Ok(Some(user)),
        _ => Err(Error::Usage(format!(
            "{USER_VARIABLE} works for root on Linux only; set it to another user's UID:GID"
        ))),
    }
}

pub fn user_id() -> Option<u32> {
    #[cfg(unix)]
    return Some(rustix::process::geteuid().as_raw());
    #[cfg(not(unix))]
    None
}

pub fn give(folder: &Path, user: User) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::chown(folder, Some(user.uid), Some(user.gid));
    #[cfg(not(unix))]
    Err(io::Error::other(format!("can't give {} to user {}:{}", folder.display(), user.uid, user.gid)))
}

/// Makes a folder that no other user can enter, and refuses one that another user made.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        let found = folder.symlink_metadata()?;
        if Some(found.uid()) != user_id() {
            return Err(io::Error::other("it belongs to another user"));
        }
        if found.mode() & 0o077 != 0 {
            std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o700))?;
        }
    }
    Ok(())
}

/// Ends a process that has not been waited for, and what it started.
pub fn kill(child: &mut Child) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(child.id().cast_signed()) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
    let _ = child.kill();
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Death {
    Natural,
    /// The sandbox ended it for a system call.
    Forbidden,
    Killed,
}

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

/// Whether a process runs or waits. On macOS, `sysinfo` calls every live process running.
pub(crate) fn status(process: &sysinfo::Process) -> ProcessStatus {
    #[cfg(target_os = "macos")]
    if macos::is_asleep(process.pid().as_u32()) {
        return ProcessStatus::Sleep;
    }
    process.status()
}

/// How much one sighting of a process that used no CPU time says that it is blocked, in percent.
/// A process that could run is only starved. Windows does not tell the two apart,
/// and on macOS a wait for the disk looks like any other.
pub fn blockedness(status: ProcessStatus) -> u32 {
    match status {
        _ if cfg!(windows) => 25,
        ProcessStatus::Run | ProcessStatus::UninterruptibleDiskSleep => 0,
        _ if cfg!(target_os = "macos") => 25,
        _ => 100,
    }
}

/// Whether a probe may load the toolchain's `std`, which links faster than a copy of it.
pub fn shares_std(target_libraries: &Path) -> bool {
    let is_shared =
        |entry: std::fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "so");
    cfg!(target_os = "linux")
        && target_libraries.read_dir().is_ok_and(|entries| entries.flatten().any(is_shared))
}

/// Gives a program the 8 MB of stack that it has on Linux and macOS.
pub fn link_flags(host: &str) -> &'static [&'static str] {
    match host {
        _ if host.ends_with("windows-msvc") => &["-Clink-arg=/STACK:8388608"],
        _ if host.contains("windows") => &["-Clink-arg=-Wl,--stack,8388608"],
        _ => &[],
    }
}

pub const LINKER_CURE: &str = if cfg!(windows) {
    "install the Visual Studio Build Tools, with \"Desktop development with C++\""
} else if cfg!(target_os = "macos") {
    "run `xcode-select --install`"
} else {
    "install a C toolchain (`sudo apt install build-essential`, or your system's `gcc`)"
};

/// What the compiler needs to find and run the linker.
pub struct Linker {
    pub environment: Vec<(OsString, OsString)>,
    pub readable: Vec<PathBuf>,
}

pub fn linker() -> Result<Linker> {
    if !cfg!(target_os = "linux") {
        let steers_build =
            |name: &OsString| ["RUST", "CARGO"].iter().any(|own| name.to_string_lossy().starts_with(own));
        let environment = std::env::vars_os().filter(|(name, _)| !steers_build(name));
        return Ok(Linker { environment: environment.collect(), readable: Vec::new() });
    }
    // A compiler cache would write outside the scratch folder.
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders =
        std::env::split_paths(&path).filter(|folder| !folder.to_string_lossy().contains("ccache"));
    let folder = folders.find(|folder| folder.is_absolute() && folder.join("cc").is_file());
    let folder =
        folder.ok_or_else(|| Error::Fault(format!("Rust's linker, `cc`, is not on PATH; {LINKER_CURE}")))?;
    let real = folder.join("cc").canonicalize().unwrap_or_default();
    let mut readable = vec![folder.join("cc")];
    if let Some(prefix) = real.parent().filter(|parent| parent.ends_with("bin")).and_then(Path::parent) {
        let is_tooling =
            |name: &str| matches!(name, "bin" | "lib" | "lib64" | "libexec") || name.contains("-linux-");
        let inside = prefix.read_dir().into_iter().flatten().flatten();
        readable.extend(
            inside.filter(|entry| is_tooling(&entry.file_name().to_string_lossy())).map(|entry| entry.path()),
        );
    }
    let mut search = folder.into_os_string();
    search.push(":/usr/bin:/bin");
    // The compiler lives for a moment, so its allocator need not hand memory back.
    let allocator = ("MALLOC_CONF".into(), "dirty_decay_ms:-1,narenas:1".into());
    Ok(Linker { environment: vec![("PATH".into(), search), allocator], readable })
}

/// The whole environment of a probe, beside its seed.
pub fn program_environment(target_libraries: &Path) -> Vec<(OsString, OsString)> {
    if cfg!(target_os = "linux") {
        // A probe frees small values by the thousand, and glibc keeps only seven at hand.
        let allocator = "glibc.malloc.tcache_count=20000";
        return vec![
            ("LD_LIBRARY_PATH".into(), target_libraries.into()),
            ("GLIBC_TUNABLES".into(), allocator.into()),
        ];
    }
    std::env::var_os("SystemRoot").map(|root| ("SystemRoot".into(), root)).into_iter().collect()
}

/// Quoted for the user's shell, if it needs that.
pub fn shell_word(text: &str) -> String {
    match cfg!(windows) {
        true if text.chars().all(|c| c.is_alphanumeric() || "\\/:._-".contains(c)) => text.to_owned(),
        true => format!("\"{text}\""),
        false => shlex::try_quote(text).unwrap_or_default().into_owned(),
    }
}
