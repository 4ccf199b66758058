//! The system calls that a confined process may make on Linux.

use super::confinement::{Confinement, MayStart, Role};
use super::system_calls::{ALLOWED, FATAL, FOR_FILES, FOR_PROGRAMS, FOR_THREADS, NOT_FOR_THE_COMPILER};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    TargetArch,
};
use std::collections::BTreeMap;
use std::sync::OnceLock;

const REFUSE: SeccompAction = SeccompAction::Errno(libc::EPERM as u32);

/// System calls by number. A call matches if any of its rules does, or if it has none.
type Calls = BTreeMap<i64, Vec<SeccompRule>>;

/// The bits of a socket's type that are no flags.
const SOCKET_KIND: i32 = 0xf;

/// The flags of `clone` that make a new namespace, or a child of the grader itself.
const LEAVES_ITS_PLACE: [i32; 8] = [
    libc::CLONE_NEWNS,
    libc::CLONE_NEWNET,
    libc::CLONE_NEWIPC,
    libc::CLONE_NEWUTS,
    libc::CLONE_NEWCGROUP,
    libc::CLONE_NEWUSER,
    libc::CLONE_NEWPID,
    libc::CLONE_PARENT,
];

/// Whether the kernel and the processor have seccomp.
pub(super) fn is_available() -> bool {
    // SAFETY: PR_GET_SECCOMP takes no pointer. It fails only on a kernel without seccomp.
    let kernel_has_it = unsafe { libc::prctl(libc::PR_GET_SECCOMP) } >= 0;
    kernel_has_it && TargetArch::try_from(std::env::consts::ARCH).is_ok()
}

/// The filter for such a process. `None` on a kernel or a processor without seccomp.
pub(super) fn filter_for(confinement: &Confinement) -> Option<&'static BpfProgram> {
    type Cached = OnceLock<Option<BpfProgram>>;
    static COMPILER: Cached = OnceLock::new();
    static PROGRAMS: [[Cached; 2]; 3] = [const { [const { OnceLock::new() }; 2] }; 3];
    if !is_available() {
        return None;
    }
    if confinement.role == Role::Compiler {
        return COMPILER.get_or_init(compiler_filter).as_ref();
    }
    let cached = &PROGRAMS[confinement.may_start as usize][usize::from(confinement.has_files())];
    cached.get_or_init(|| program_filter(confinement)).as_ref()
}

fn compiler_filter() -> Option<BpfProgram> {
    let mut refused = with_any_arguments(NOT_FOR_THE_COMPILER);
    // `std` needs a pair of sockets to start the linker. One for datagrams could send to any address.
    let datagrams =
        vec![bits_are(1, SOCKET_KIND, libc::SOCK_DGRAM)?, bits_are(1, SOCKET_KIND, libc::SOCK_RAW)?];
    refused.insert(libc::SYS_socketpair, datagrams);
    compile(refused, SeccompAction::Allow, REFUSE)
}

fn program_filter(confinement: &Confinement) -> Option<BpfProgram> {
    let mut filter = compile(allowed_calls(confinement)?, REFUSE, SeccompAction::Allow)?;
    if confinement.has_threads() {
        // A filter can't read the flags of `clone3`. With this answer, libc uses `clone`.
        filter = one_after_the_other(answers(libc::SYS_clone3, libc::ENOSYS)?, filter);
    }
    if confinement.has_files() {
        // `fs::copy` fails unless this call succeeds. It must do nothing, since it works on any readable file.
        filter = one_after_the_other(answers(libc::SYS_fchmod, 0)?, filter);
    }
    let ends_fatal_calls =
        compile(fatal_calls(confinement)?, SeccompAction::Allow, SeccompAction::KillProcess)?;
    Some(quick_to_load(one_after_the_other(ends_fatal_calls, filter)))
}

/// The kernel tries a new filter on every system call, to keep the answers that depend on no argument. That takes longer
/// than most programs spend in the filter. It gives up where an argument is read, so this reads one first, and ignores it.
fn quick_to_load(mut filter: BpfProgram) -> BpfProgram {
    let code = (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16;
    let first_argument = std::mem::offset_of!(libc::seccomp_data, args) as u32;
    filter.insert(0, seccompiler::sock_filter { code, jt: 0, jf: 0, k: first_argument });
    filter
}

/// A filter that skips one call, and gives this error number for it. 0 is success.
fn answers(call: i64, error_number: i32) -> Option<BpfProgram> {
    let answer = SeccompAction::Errno(error_number.cast_unsigned());
    compile(with_any_arguments(&[call]), SeccompAction::Allow, answer)
}

/// [`FATAL`], without what threads and programs need. A call that is listed here, and matches none of its rules, is allowed.
fn fatal_calls(confinement: &Confinement) -> Option<Calls> {
    let mut fatal = with_any_arguments(FATAL);
    if !confinement.has_threads() {
        return Some(fatal);
    }
    for call in [libc::SYS_clone3, libc::SYS_socketpair, libc::SYS_pipe2] {
        fatal.remove(&call);
    }
    let mut fatal_clones = Vec::new();
    if confinement.may_start != MayStart::Programs {
        fatal_clones.push(bits_are(0, libc::CLONE_THREAD, 0)?);
    }
    for flag in LEAVES_ITS_PLACE {
        fatal_clones.push(bits_are(0, flag, flag)?);
    }
    fatal.insert(libc::SYS_clone, fatal_clones);
    Some(fatal)
}

/// [`ALLOWED`], with the calls that are allowed only with some arguments, or with files, threads or programs.
fn allowed_calls(confinement: &Confinement) -> Option<Calls> {
    let mut allowed = with_any_arguments(ALLOWED);
    let mut commands = Vec::new();
    for command in [libc::F_GETFD, libc::F_SETFD, libc::F_GETFL, libc::F_DUPFD_CLOEXEC] {
        commands.push(argument_rule(1, SeccompCmpOp::Eq, command)?);
    }
    allowed.insert(libc::SYS_fcntl, commands);
    allowed.insert(libc::SYS_openat, open_rules(2, confinement)?);
    #[cfg(target_arch = "x86_64")]
    allowed.insert(libc::SYS_open, open_rules(1, confinement)?);
    if confinement.has_files() {
        allowed.extend(with_any_arguments(FOR_FILES));
        // The grader must be able to look into each new folder, and to empty it.
        allowed.insert(libc::SYS_mkdirat, vec![bits_are(2, 0o700, 0o700)?]);
        #[cfg(target_arch = "x86_64")]
        allowed.insert(libc::SYS_mkdir, vec![bits_are(1, 0o700, 0o700)?]);
    }
    if confinement.has_threads() {
        allowed.extend(with_any_arguments(FOR_THREADS));
        // The two ends of a stream can reach only each other. Tokio makes such a pair.
        allowed.insert(libc::SYS_socketpair, vec![bits_are(1, SOCKET_KIND, libc::SOCK_STREAM)?]);
    }
    if confinement.may_start == MayStart::Programs {
        allowed.extend(with_any_arguments(FOR_PROGRAMS));
        // `std` reads a program's two outputs without blocking.
        allowed.insert(libc::SYS_ioctl, vec![argument_rule(1, SeccompCmpOp::Eq, libc::FIONBIO as i32)?]);
        // With these, `runtime/started_program.rs` takes rights away.
        let options = [libc::PR_SET_PDEATHSIG, libc::PR_SET_SECCOMP];
        let rules = options.map(|option| argument_rule(0, SeccompCmpOp::Eq, option));
        allowed.insert(libc::SYS_prctl, rules.into_iter().collect::<Option<_>>()?);
    }
    Some(allowed)
}

/// The rules on the flags of an `open`. A Landlock older than ABI 3 would let a read-only open truncate a file.
fn open_rules(flags_index: u8, confinement: &Confinement) -> Option<Vec<SeccompRule>> {
    if !confinement.has_files() {
        return Some(vec![bits_are(flags_index, libc::O_ACCMODE | libc::O_TRUNC | libc::O_CREAT, 0)?]);
    }
    Some(vec![
        bits_are(flags_index, libc::O_ACCMODE | libc::O_TRUNC, libc::O_RDONLY)?,
        bits_are(flags_index, libc::O_ACCMODE, libc::O_WRONLY)?,
        bits_are(flags_index, libc::O_ACCMODE, libc::O_RDWR)?,
    ])
}

/// A rule that the bits of `mask` in an argument have this value.
fn bits_are(index: u8, mask: i32, value: i32) -> Option<SeccompRule> {
    argument_rule(index, SeccompCmpOp::MaskedEq(mask as u64), value)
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
        let ends_by_refusing = program_filter(&Confinement::for_test(Role::Program)).unwrap();
        one_after_the_other(ends_by_refusing, Vec::new());
    }

    #[test]
    fn a_programs_filter_reads_an_argument_and_then_the_processor() {
        let filter = program_filter(&Confinement::for_test(Role::Program)).unwrap();
        assert_eq!([filter[0].k, filter[1].k], [16, 4]);
        assert_eq!(filter[0].code, filter[1].code);
    }
}
