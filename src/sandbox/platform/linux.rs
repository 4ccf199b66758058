//! The sandbox: Landlock for files, seccomp for system calls, and resource limits. See `docs/sandbox.md`.

use super::confinement::{Confinement, MOST_THREADS, Role};
use super::seccomp;
use super::users::User;
use super::vfork::{self, Child};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    path_beneath_rules,
};
use rustix::fs::{Mode, OFlags, RawDir};
use rustix::process::{Gid, Resource, Rlimit, Signal, Uid};
use seccompiler::BpfProgram;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::PathBuf;
use std::process::Command;

const SYSTEM_LIBRARIES: [&str; 7] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/nix/store", "/gnu/store"];
const SYSTEM_TOOLS: [&str; 3] = ["/bin", "/usr/bin", "/usr/libexec"];
const LARGEST_BUILD_FILE: u64 = 256 << 20;
/// What Linux usually gives to a program's `main`.
const MAIN_STACK_BYTES: u64 = 8 << 20;
/// A thread's stack counts as data, though little of it is filled. Rust gives each 2 MB, and a small one for signals.
const ROOM_FOR_STACKS: u64 = MOST_THREADS * (2200 << 10);
/// Bounds what a program can keep in pipes, and in files that it has removed.
const MOST_OPEN_FILES: u64 = 256;

/// Has `exec` close every descriptor but the three streams. It does not allocate.
fn close_other_descriptors_on_exec() -> io::Result<()> {
    // SAFETY: the call takes no pointer.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) } == 0 {
        return Ok(());
    }
    // A kernel before 5.11, and some containers, refuse that call.
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let folder = rustix::fs::open(c"/proc/self/fd", flags, Mode::empty())?;
    let mut buffer = [MaybeUninit::uninit(); 1024];
    let mut entries = RawDir::new(&folder, &mut buffer);
    while let Some(entry) = entries.next() {
        let number = entry?.file_name().to_str().ok().and_then(|name| name.parse::<RawFd>().ok());
        let Some(descriptor @ 3..) = number else { continue };
        // SAFETY: the call takes no pointer.
        if unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// Landlock's rules for these paths. `None` on a kernel without Landlock.
fn file_rules(readable: &[PathBuf], writable: &[PathBuf], role: Role) -> io::Result<Option<OwnedFd>> {
    let abi = ABI::V5;
    let mut writing = AccessFs::from_all(abi);
    if role != Role::Compiler {
        writing.remove(AccessFs::Execute);
    }
    let rules = || -> Result<_, landlock::RulesetError> {
        Ruleset::default()
            .handle_access(AccessFs::from_all(abi))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
            .add_rules(path_beneath_rules(writable, writing))
    };
    rules().map(Into::into).map_err(io::Error::other)
}

/// Whether the kernel has Landlock's first version, which can't allow a rename between folders.
pub(super) fn refuses_renames_between_folders() -> bool {
    let knows = |access: AccessFs| {
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(access).is_ok()
    };
    !knows(AccessFs::Refer) && knows(AccessFs::ReadFile)
}

/// Whether the user's own limit on a file's size, as `ulimit -f` sets it, is below the one that we give the compiler.
pub(super) fn has_low_file_size_limit() -> bool {
    Limit::new(Resource::Fsize, LARGEST_BUILD_FILE).most < LARGEST_BUILD_FILE
}

/// What student code could do here that it should not.
pub(super) fn gaps(user: Option<User>) -> Vec<&'static str> {
    let mut gaps = Vec::new();
    if user.is_none() && !matches!(file_rules(&[], &[], Role::Program), Ok(Some(_))) {
        gaps.push("read your files, and in a package change them (Landlock is missing or switched off here)");
    }
    if !seccomp::is_available() {
        gaps.push("start programs, signal yours and use the network (there is no seccomp here)");
    }
    gaps
}

/// Starts a process in the sandbox, with these as its standard input, output and error.
pub(super) fn spawn(
    command: &Command,
    confinement: &Confinement,
    streams: [OwnedFd; 3],
) -> io::Result<Child> {
    let sandbox = Sandbox::prepare(confinement)?;
    // SAFETY: `enter` makes system calls only.
    unsafe { vfork::spawn(command, &streams, &|| sandbox.enter()) }
}

/// A confinement as the kernel takes it. It is made beforehand, since the child must not allocate or panic.
struct Sandbox {
    ids: Option<Ids>,
    limits: Vec<Limit>,
    /// The signal that the process gets when the thread that started it ends.
    death_signal: Option<Signal>,
    file_rules: Option<OwnedFd>,
    filter: Option<&'static BpfProgram>,
}

struct Ids {
    user: Uid,
    group: Gid,
}

struct Limit {
    resource: Resource,
    most: u64,
}

impl Limit {
    /// A limit of `wanted`, or the grader's own if that is lower.
    fn new(resource: Resource, wanted: u64) -> Limit {
        let own = rustix::process::getrlimit(resource).maximum;
        Limit { resource, most: own.map_or(wanted, |own| own.min(wanted)) }
    }
}

impl Sandbox {
    fn prepare(confinement: &Confinement) -> io::Result<Sandbox> {
        let file_rules =
            file_rules(&readable_paths(confinement), &writable_paths(confinement), confinement.role)?;
        if confinement.user.is_some_and(|user| !user.is_valid()) {
            return Err(io::Error::other("the sandbox's user has no valid id"));
        }
        Ok(Sandbox {
            ids: confinement
                .user
                .map(|user| Ids { user: Uid::from_raw(user.uid), group: Gid::from_raw(user.gid) }),
            limits: limits(confinement),
            death_signal: if confinement.role == Role::Service { None } else { Some(Signal::KILL) },
            file_rules,
            filter: seccomp::filter_for(confinement),
        })
    }

    /// Confines the process that calls it. It makes system calls only.
    fn enter(&self) -> io::Result<()> {
        close_other_descriptors_on_exec()?;
        if let Some(ids) = &self.ids {
            // libc's own calls would change the grader's threads too.
            rustix::thread::set_thread_groups(&[])?;
            rustix::thread::set_thread_gid(ids.group)?;
            rustix::thread::set_thread_uid(ids.user)?;
        }
        for limit in &self.limits {
            let most = Some(limit.most);
            rustix::process::setrlimit(limit.resource, Rlimit { current: most, maximum: most })?;
        }
        rustix::process::set_parent_process_death_signal(self.death_signal)?;
        rustix::thread::set_no_new_privs(true)?;
        if let Some(rules) = &self.file_rules {
            // SAFETY: the call takes no pointer.
            if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) } != 0 {
                return Err(io::Error::last_os_error());
            }
        }
        if let Some(filter) = self.filter {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }
}

fn readable_paths(confinement: &Confinement) -> Vec<PathBuf> {
    let mut paths = Vec::from(SYSTEM_LIBRARIES.map(PathBuf::from));
    if confinement.role == Role::Compiler {
        paths.extend(SYSTEM_TOOLS.map(PathBuf::from));
    }
    paths.extend_from_slice(&confinement.readable);
    paths
}

fn writable_paths(confinement: &Confinement) -> Vec<PathBuf> {
    match &confinement.writable {
        Some(folder) => vec![folder.clone(), "/dev/null".into()],
        None => Vec::new(),
    }
}

fn limits(confinement: &Confinement) -> Vec<Limit> {
    let largest_file = match confinement.role {
        Role::Compiler => LARGEST_BUILD_FILE,
        _ if confinement.has_files() => confinement.memory_bytes,
        _ => 0,
    };
    let room_for_stacks = if confinement.has_threads() { ROOM_FOR_STACKS } else { 0 };
    let mut limits = vec![
        // RLIMIT_AS would break the linker, which maps far more than it uses.
        Limit::new(Resource::Data, confinement.memory_bytes + room_for_stacks),
        Limit::new(Resource::Cpu, confinement.cpu_seconds),
        Limit::new(Resource::Fsize, largest_file),
        Limit::new(Resource::Stack, MAIN_STACK_BYTES),
        Limit::new(Resource::Core, 0),
    ];
    if confinement.has_files() || confinement.has_threads() {
        limits.push(Limit::new(Resource::Nofile, MOST_OPEN_FILES));
    }
    limits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_that_is_none_starts_no_process() {
        let user = Some(User { uid: 65534, gid: u32::MAX });
        let confinement = Confinement { user, ..Confinement::for_test(Role::Compiler) };
        let error = crate::sandbox::platform::spawn(Command::new("/bin/true"), &confinement).err().unwrap();
        assert!(error.to_string().contains("no valid id"));
    }
}
