//! What Linux tells about a process with threads.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// How many threads the process has. `None` once it is gone.
pub(super) fn count(process_id: u32) -> Option<u64> {
    // The folder has a link for each thread, beside the two that every folder has.
    let links = std::fs::metadata(format!("/proc/{process_id}/task")).ok()?.nlink();
    Some(links.saturating_sub(2))
}

/// The most memory that the process has held at one time, in bytes. `None` once it has ended.
pub(super) fn peak_memory(process_id: u32) -> Option<u64> {
    let status = std::fs::read(format!("/proc/{process_id}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    // The line is like `VmHWM:   2048 kB`.
    let amount = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kilobytes: u64 = amount.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes * 1024)
}

/// Whether some thread of the process runs, or waits only for a core or the disk.
pub(super) fn any_can_run(process_id: u32) -> bool {
    let Ok(threads) = std::fs::read_dir(format!("/proc/{process_id}/task")) else { return false };
    threads.flatten().any(|thread| can_run(&thread.path()))
}

fn can_run(thread: &Path) -> bool {
    let Ok(line) = std::fs::read_to_string(thread.join("stat")) else { return false };
    // The line starts with `ID (NAME) STATE`, and the name may hold a bracket.
    line.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['R', 'D']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_can_run_while_its_first_thread_waits() {
        let own = std::process::id();
        let seen = std::thread::spawn(move || (any_can_run(own), count(own))).join().unwrap();
        assert!(matches!(seen, (true, Some(2..))), "{seen:?}");
    }
}
