//! The system calls that a confined process may make on Linux.

use super::confinement::Role;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The calls that a program may make: enough to load, compute, and use the descriptors that it was given.
/// The rest get EPERM.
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
    #[cfg(target_arch = "x86_64")]
    libc::SYS_arch_prctl,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_open,
];

/// The calls that end the program, so that it can be told why.
const FATAL: &[i64] = &[
    libc::SYS_clone,
    libc::SYS_clone3,
    libc::SYS_socket,
    libc::SYS_socketpair,
    libc::SYS_pipe2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_fork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_vfork,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_pipe,
];

const REFUSE: SeccompAction = SeccompAction::Errno(libc::EPERM as u32);

/// System calls by number. A call matches if any of its rules does, or if it has none.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

struct Filters {
    compiler: BpfProgram,
    program: BpfProgram,
}

static FILTERS: LazyLock<Option<Filters>> = LazyLock::new(|| {
    // SAFETY: PR_GET_SECCOMP takes no pointer. It fails only on a kernel without seccomp.
    let present = unsafe { libc::prctl(libc::PR_GET_SECCOMP) } >= 0;
    if !present {
        return None;
    }
    Some(Filters { compiler: compiler_filter()?, program: program_filter()? })
});

/// The filter for a process in this role. `None` on a kernel or a processor without seccomp.
pub(super) fn filter_for(role: Role) -> Option<&'static BpfProgram> {
    let filters = FILTERS.as_ref()?;
    match role {
        Role::Compiler => Some(&filters.compiler),
        Role::Program | Role::Service => Some(&filters.program),
    }
}

/// The compiler may do anything but use the network.
fn compiler_filter() -> Option<BpfProgram> {
    compile(with_any_arguments(&[libc::SYS_socket]), SeccompAction::Allow, REFUSE)
}

fn program_filter() -> Option<BpfProgram> {
    let ends_fatal_calls =
        compile(with_any_arguments(FATAL), SeccompAction::Allow, SeccompAction::KillProcess)?;
    let refuses_unlisted_calls = compile(allowed_calls()?, REFUSE, SeccompAction::Allow)?;
    Some(one_after_the_other(ends_fatal_calls, refuses_unlisted_calls))
}

/// [`ALLOWED`], with the calls that are allowed only with some arguments.
fn allowed_calls() -> Option<Calls> {
    let mut allowed = with_any_arguments(ALLOWED);
    let mut commands = Vec::new();
    for command in [libc::F_GETFD, libc::F_SETFD, libc::F_GETFL, libc::F_DUPFD_CLOEXEC] {
        commands.push(argument_rule(1, SeccompCmpOp::Eq, command)?);
    }
    allowed.insert(libc::SYS_fcntl, commands);
    allowed.insert(libc::SYS_openat, vec![opens_read_only(2)?]);
    #[cfg(target_arch = "x86_64")]
    allowed.insert(libc::SYS_open, vec![opens_read_only(1)?]);
    Some(allowed)
}

/// A rule on the flags of an `open`. A Landlock older than ABI 3 would let a read-only open truncate a file.
fn opens_read_only(flags_index: u8) -> Option<SeccompRule> {
    let writing_flags = libc::O_ACCMODE | libc::O_TRUNC | libc::O_CREAT;
    argument_rule(flags_index, SeccompCmpOp::MaskedEq(writing_flags as u64), 0)
}

fn argument_rule(index: u8, test: SeccompCmpOp, value: i32) -> Option<SeccompRule> {
    let condition = SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value as u64).ok()?;
    SeccompRule::new(vec![condition]).ok()
}

fn with_any_arguments(calls: &[i64]) -> Calls {
    calls.iter().map(|call| (*call, Vec::new())).collect()
}

fn compile(calls: Calls, if_unlisted: SeccompAction, if_listed: SeccompAction) -> Option<BpfProgram> {
    let processor = std::env::consts::ARCH.try_into().ok()?;
    let filter = SeccompFilter::new(calls, if_unlisted, if_listed, processor).ok()?;
    filter.try_into().ok()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "must end by allowing")]
    fn a_filter_with_another_ending_is_not_joined() {
        let ends_by_refusing = program_filter().unwrap();
        one_after_the_other(ends_by_refusing, Vec::new());
    }
}
