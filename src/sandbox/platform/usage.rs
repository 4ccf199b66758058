//! What the system tells about a running process, beyond what `sysinfo` does.

use std::time::Duration;
use sysinfo::ProcessStatus;

/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);

/// The process, and all that it and they have started. Only Linux tells of those.
pub fn family(process_id: u32) -> Vec<u32> {
    let mut all = vec![process_id];
    let mut next = 0;
    while let Some(member) = all.get(next) {
        for thread in std::fs::read_dir(format!("/proc/{member}/task")).into_iter().flatten().flatten() {
            let children = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            all.extend(children.split_whitespace().filter_map(|id| id.parse::<u32>().ok()));
        }
        next += 1;
    }
    all
}

/// The CPU time of the programs that the process has started and waited for. Only Linux tells.
pub fn cpu_of_ended_children(process_id: u32) -> Duration {
    let line = std::fs::read_to_string(format!("/proc/{process_id}/stat")).unwrap_or_default();
    // They are the fields 16 and 17. The name, which may hold a space or a bracket, is field 2.
    let after_name = line.rsplit_once(") ").map_or("", |(_, rest)| rest);
    after_name.split(' ').skip(13).take(2).map(|ticks| TICK * ticks.parse().unwrap_or(0)).sum()
}

/// How many threads the process has. `None` once it is gone. Only Linux tells.
pub fn thread_count(process_id: u32) -> Option<u64> {
    let folder = std::fs::metadata(format!("/proc/{process_id}/task")).ok()?;
    // The folder has a link for each thread, beside the two that every folder has.
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::nlink(&folder).saturating_sub(2));
    #[cfg(not(unix))]
    {
        let _ = folder;
        None
    }
}

/// The most memory that the process has held at one time, in bytes. `None` once it has ended. Only Linux tells.
pub fn peak_memory(process_id: u32) -> Option<u64> {
    let status = std::fs::read(format!("/proc/{process_id}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    // The line is like `VmHWM:   2048 kB`.
    let amount = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kilobytes: u64 = amount.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes * 1024)
}

/// Whether a process runs or waits. It waits only if all its threads do.
///
/// On Linux, `sysinfo` looks at the first thread alone. On macOS, it calls every live process running.
pub fn status(process: &sysinfo::Process) -> ProcessStatus {
    #[cfg(target_os = "linux")]
    if process.status() != ProcessStatus::Run && any_can_run(process.pid().as_u32()) {
        return ProcessStatus::Run;
    }
    #[cfg(target_os = "macos")]
    if is_asleep(process.pid().as_u32()) {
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

/// Whether some thread of the process runs, or waits only for a core or the disk.
#[cfg(target_os = "linux")]
fn any_can_run(process_id: u32) -> bool {
    let Ok(threads) = std::fs::read_dir(format!("/proc/{process_id}/task")) else { return false };
    threads.flatten().any(|thread| can_run(&thread.path()))
}

#[cfg(target_os = "linux")]
fn can_run(thread: &std::path::Path) -> bool {
    let Ok(line) = std::fs::read_to_string(thread.join("stat")) else { return false };
    // The line starts with `ID (NAME) STATE`, and the name may hold a bracket.
    line.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['R', 'D']))
}

/// Whether every thread of the process waits for something other than a core. False if macOS does not say.
#[cfg(target_os = "macos")]
fn is_asleep(process_id: u32) -> bool {
    // SAFETY: the struct holds only integers.
    let mut task: libc::proc_taskinfo = unsafe { std::mem::zeroed() };
    let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: the call writes at most `size` bytes to `task`.
    let written = unsafe {
        libc::proc_pidinfo(process_id.cast_signed(), libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size)
    };
    written == size && task.pti_numrunning == 0
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_process_can_run_while_its_first_thread_waits() {
        let own = std::process::id();
        let seen = std::thread::spawn(move || (any_can_run(own), thread_count(own))).join().unwrap();
        assert!(matches!(seen, (true, Some(2..))), "{seen:?}");
    }
}
