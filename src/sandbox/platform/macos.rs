//! What `sysinfo` does not tell about a process on macOS.

/// Whether every thread of the process waits for something other than a core. False if macOS does not say.
pub(super) fn is_asleep(process_id: u32) -> bool {
    // SAFETY: the struct holds only integers.
    let mut task: libc::proc_taskinfo = unsafe { std::mem::zeroed() };
    let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: the call writes at most `size` bytes to `task`.
    let written = unsafe {
        libc::proc_pidinfo(process_id.cast_signed(), libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size)
    };
    written == size && task.pti_numrunning == 0
}
