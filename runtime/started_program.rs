//! Binds a program that a test has started, before its `main`: it ends with the test, and can start no other.
//!
//! It has the test's sandbox already, but that one lets a process start others.

use std::ffi::{c_int, c_ulong};

const PR_SET_PDEATHSIG: c_int = 1;
const PR_SET_SECCOMP: c_int = 22;
const SECCOMP_MODE_FILTER: c_ulong = 2;
const SIGKILL: c_ulong = 9;
const CLONE: u32 = if cfg!(target_arch = "x86_64") { 56 } else { 220 };
const CLONE_THREAD: u32 = 0x1_0000;

const LOAD: u16 = 0x20;
const IF_EQUAL: u16 = 0x15;
const IF_BIT_IS_SET: u16 = 0x45;
const RETURN: u16 = 0x06;
/// Where a filter finds the number of the call, and its first argument.
const NUMBER: u32 = 0;
const FIRST_ARGUMENT: u32 = 16;
const KILL_PROCESS: u32 = 0x8000_0000;
const ALLOW: u32 = 0x7fff_0000;

/// A `sock_filter`: an operation, how many steps it skips if true and if false, and its value.
#[repr(C)]
struct Step(u16, u8, u8, u32);

/// A `sock_fprog`.
#[repr(C)]
struct Filter(u16, *const Step);

/// The test's own filter leaves `clone` as the only way to start a process.
static ONLY_THREADS: [Step; 6] = [
    Step(LOAD, 0, 0, NUMBER),
    Step(IF_EQUAL, 0, 3, CLONE),
    Step(LOAD, 0, 0, FIRST_ARGUMENT),
    Step(IF_BIT_IS_SET, 1, 0, CLONE_THREAD),
    Step(RETURN, 0, 0, KILL_PROCESS),
    Step(RETURN, 0, 0, ALLOW),
];

unsafe extern "C" {
    safe fn getpgid(process: c_int) -> c_int;
    fn prctl(option: c_int, ...) -> c_int;
}

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = bind;

extern "C" fn bind() {
    // What the grader starts leads a group of its own. Where no program may be started, the call is refused.
    let group = getpgid(0);
    if group < 0 || group.cast_unsigned() == std::process::id() {
        return;
    }
    let filter = Filter(ONLY_THREADS.len() as u16, ONLY_THREADS.as_ptr());
    // SAFETY: the filter outlives the call, and has as many steps as it says.
    unsafe {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &raw const filter);
    }
}
