//! The sandbox: Landlock for files, seccomp for system calls, and resource limits. See `docs/sandbox.md`.

use super::{Child, Confinement, Role, vfork};
use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};
use rustix::fs::{Mode, OFlags, RawDir};
use rustix::process::{Gid, Resource, Rlimit, Signal, Uid};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

const SYSTEM_LIBRARIES: [&str; 7] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/nix/store", "/gnu/store"];
const SYSTEM_TOOLS: [&str; 3] = ["/bin", "/usr/bin", "/usr/libexec"];
const LARGEST_BUILD_FILE: u64 = 256 << 20;
const STACK_BYTES: u64 = 8 << 20;

/// Enough to load a program, compute, and use the descriptors that it was given. The rest get EPERM.
const ALLOWED: &[i64] = &[
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_pread64,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_lseek,
    libc::SYS_openat,
    libc::SYS_close,
    libc::SYS_fstat,
    libc::SYS_newfstatat,
    libc::SYS_ppoll,
    libc::SYS_brk,
    libc::SYS_mmap,
    libc::SYS_munmap,
    libc::SYS_mremap,
    libc::SYS_mprotect,
    libc::SYS_madvise,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sigaltstack,
    libc::SYS_futex,
    libc::SYS_set_tid_address,
    libc::SYS_set_robust_list,
    libc::SYS_rseq,
    libc::SYS_getrandom,
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_nanosleep,
    libc::SYS_sched_yield,
    libc::SYS_sched_getaffinity,
    libc::SYS_getpid,
    libc::SYS_gettid,
    libc::SYS_restart_syscall,
    libc::SYS_execve,
    libc::SYS_exit,
    libc::SYS_exit_group,
];

/// These end the program, so that it can be told why.
const FATAL: &[i64] = &[libc::SYS_clone, libc::SYS_clone3, libc::SYS_socket, libc::SYS_socketpair];

#[cfg(target_arch = "x86_64")]
const LEGACY: (&[i64], &[i64]) = (
    &[libc::SYS_arch_prctl, libc::SYS_poll, libc::SYS_open],
    &[libc::SYS_fork, libc::SYS_vfork, libc::SYS_pipe],
);
#[cfg(not(target_arch = "x86_64"))]
const LEGACY: (&[i64], &[i64]) = (&[], &[]);

struct Filters {
    compiler: BpfProgram,
    program: BpfProgram,
}

static FILTERS: LazyLock<Option<Filters>> = LazyLock::new(|| {
    // SAFETY: PR_GET_SECCOMP takes no pointer. It fails only on a kernel without seccomp.
    let present = unsafe { libc::prctl(libc::PR_GET_SECCOMP) } >= 0;
    present.then(filters).flatten()
});

fn filters() -> Option<Filters> {
    let calls = |lists: &[&[i64]]| -> BTreeMap<i64, Vec<SeccompRule>> {
        lists.concat().into_iter().map(|call| (call, Vec::new())).collect()
    };
    let filter = |rules, otherwise, listed| -> Option<BpfProgram> {
        SeccompFilter::new(rules, otherwise, listed, std::env::consts::ARCH.try_into().ok()?)
            .ok()?
            .try_into()
            .ok()
    };
    let argument = |index: u8, test: SeccompCmpOp, value: i32| {
        SeccompRule::new(vec![
            SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value as u64).ok()?,
        ])
        .ok()
    };
    let mut allowed = calls(&[ALLOWED, LEGACY.0]);
    let commands = [libc::F_GETFD, libc::F_SETFD, libc::F_GETFL, libc::F_DUPFD_CLOEXEC];
    let commands = commands.map(|command| argument(1, SeccompCmpOp::Eq, command));
    allowed.insert(libc::SYS_fcntl, commands.into_iter().collect::<Option<_>>()?);
    // A Landlock older than ABI 3 would let a read-only open truncate a file.
    let harmless = SeccompCmpOp::MaskedEq((libc::O_ACCMODE | libc::O_TRUNC | libc::O_CREAT) as u64);
    allowed.insert(libc::SYS_openat, vec![argument(2, harmless.clone(), 0)?]);
    #[cfg(target_arch = "x86_64")]
    allowed.insert(libc::SYS_open, vec![argument(1, harmless, 0)?]);
    let refuse = || SeccompAction::Errno(libc::EPERM as u32);
    let fatal = calls(&[FATAL, LEGACY.1, &[libc::SYS_pipe2]]);
    let program = one_after_the_other(
        filter(fatal, SeccompAction::Allow, SeccompAction::KillProcess)?,
        filter(allowed, refuse(), SeccompAction::Allow)?,
    );
    Some(Filters {
        compiler: filter(calls(&[&[libc::SYS_socket]]), SeccompAction::Allow, refuse())?,
        program,
    })
}

/// One filter, in which `second` judges the calls that `first` does not list. Loading two would cost double.
fn one_after_the_other(mut first: BpfProgram, second: BpfProgram) -> BpfProgram {
    let code = (libc::BPF_RET | libc::BPF_K) as u16;
    let allow = seccompiler::sock_filter { code, jt: 0, jf: 0, k: libc::SECCOMP_RET_ALLOW };
    let verdict_on_unlisted_calls = first.pop();
    assert_eq!(verdict_on_unlisted_calls.as_ref(), Some(&allow), "the first filter must end by allowing");
    first.extend(second);
    first
}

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

/// `None` on a kernel without Landlock.
fn file_rules(readable: &[PathBuf], writable: &[PathBuf]) -> io::Result<Option<OwnedFd>> {
    let abi = ABI::V5;
    let rules = || -> Result<_, landlock::RulesetError> {
        Ruleset::default()
            .handle_access(AccessFs::from_all(abi))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
            .add_rules(path_beneath_rules(writable, AccessFs::from_all(abi)))
    };
    rules().map(Into::into).map_err(io::Error::other)
}

pub fn gaps(as_other_user: bool) -> Vec<&'static str> {
    let mut gaps = Vec::new();
    if !as_other_user && !matches!(file_rules(&[], &[]), Ok(Some(_))) {
        gaps.push("read your files (Landlock is missing or switched off here)");
    }
    if FILTERS.is_none() {
        gaps.push("start programs, signal yours and use the network (there is no seccomp here)");
    }
    gaps
}

pub fn spawn(command: &Command, confinement: &Confinement, streams: [OwnedFd; 3]) -> io::Result<Child> {
    let compiles = confinement.role == Role::Compiler;
    let system = SYSTEM_LIBRARIES.iter().chain(SYSTEM_TOOLS.iter().filter(|_| compiles)).map(PathBuf::from);
    let readable: Vec<PathBuf> = system.chain(confinement.readable.iter().cloned()).collect();
    let writable: Vec<PathBuf> =
        confinement.writable.iter().flat_map(|own| [own.clone(), "/dev/null".into()]).collect();
    let rules = file_rules(&readable, &writable)?;
    let filter = FILTERS.as_ref().map(|all| if compiles { &all.compiler } else { &all.program });
    let limits = [
        // RLIMIT_AS would break the linker, which maps far more than it uses.
        (Resource::Data, confinement.memory_bytes),
        (Resource::Cpu, confinement.cpu_seconds),
        (Resource::Fsize, if compiles { LARGEST_BUILD_FILE } else { 0 }),
        (Resource::Stack, STACK_BYTES),
        (Resource::Core, 0),
    ]
    .map(|(resource, wanted)| {
        let most = rustix::process::getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted));
        (resource, Rlimit { current: Some(most), maximum: Some(most) })
    });
    let dies_with_thread = confinement.role != Role::Service;
    if confinement.user.is_some_and(|user| !user.is_valid()) {
        return Err(io::Error::other("the sandbox's user has no valid id"));
    }
    // These conversions can panic, which the child must not.
    let ids = confinement.user.map(|user| (Uid::from_raw(user.uid), Gid::from_raw(user.gid)));
    let enter = move || -> io::Result<()> {
        close_other_descriptors_on_exec()?;
        if let Some((uid, gid)) = ids {
            // libc's own calls would change the grader's threads too.
            rustix::thread::set_thread_groups(&[])?;
            rustix::thread::set_thread_gid(gid)?;
            rustix::thread::set_thread_uid(uid)?;
        }
        for (resource, limit) in limits {
            rustix::process::setrlimit(resource, limit)?;
        }
        rustix::process::set_parent_process_death_signal(dies_with_thread.then_some(Signal::KILL))?;
        rustix::thread::set_no_new_privs(true)?;
        if let Some(rules) = &rules {
            // SAFETY: the call takes no pointer.
            if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) } != 0 {
                return Err(io::Error::last_os_error());
            }
        }
        filter
            .map_or(Ok(()), |filter| seccompiler::apply_filter(filter))
            .map_err(|_| io::Error::last_os_error())
    };
    // SAFETY: `enter` makes system calls only.
    unsafe { vfork::spawn(command, &streams, &enter) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "must end by allowing")]
    fn a_filter_with_another_ending_is_not_joined() {
        let ends_by_refusing = filters().unwrap().program;
        one_after_the_other(ends_by_refusing, Vec::new());
    }

    #[test]
    fn an_id_that_is_none_starts_no_process() {
        let confinement = Confinement {
            role: Role::Compiler,
            readable: Vec::new(),
            writable: None,
            memory_bytes: 1 << 30,
            cpu_seconds: 10,
            user: Some(crate::platform::User { uid: 65534, gid: u32::MAX }),
        };
        let error = crate::platform::spawn(Command::new("/bin/true"), &confinement).err().unwrap();
        assert!(error.to_string().contains("no valid id"));
    }
}
