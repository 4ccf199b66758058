//! The sandbox: Landlock for files, seccomp for system calls, and resource limits. See `docs/sandbox.md`.

use super::{Child, Confinement, Role, vfork};
use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};
use rustix::process::{Gid, Resource, Rlimit, Signal, Uid};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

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
    let mut program = filter(
        calls(&[FATAL, LEGACY.1, &[libc::SYS_pipe2]]),
        SeccompAction::Allow,
        SeccompAction::KillProcess,
    )?;
    // A filter ends in its verdict on unlisted calls. In its place the second filter goes on, as loading two costs double.
    program.pop();
    program.extend(filter(allowed, refuse(), SeccompAction::Allow)?);
    Some(Filters {
        compiler: filter(calls(&[&[libc::SYS_socket]]), SeccompAction::Allow, refuse())?,
        program,
    })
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
        gaps.push("read your files (this kernel has no Landlock)");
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
    let enter = move || -> io::Result<()> {
        if let Some(user) = confinement.user {
            // libc's own calls would change the grader's threads too.
            rustix::thread::set_thread_groups(&[])?;
            rustix::thread::set_thread_gid(Gid::from_raw(user.gid))?;
            rustix::thread::set_thread_uid(Uid::from_raw(user.uid))?;
        }
        for (resource, limit) in limits {
            rustix::process::setrlimit(resource, limit)?;
        }
        rustix::process::set_parent_process_death_signal(dies_with_thread.then_some(Signal::KILL))?;
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: neither call takes a pointer. The first marks inherited descriptors, where the kernel can.
        let restricted = unsafe {
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
            rules
                .as_ref()
                .map_or(0, |rules| libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0))
        };
        if restricted != 0 {
            return Err(io::Error::last_os_error());
        }
        filter
            .map_or(Ok(()), |filter| seccompiler::apply_filter(filter))
            .map_err(|_| io::Error::last_os_error())
    };
    // SAFETY: `enter` makes system calls only.
    unsafe { vfork::spawn(command, &streams, &enter) }
}
