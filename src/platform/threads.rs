//! What Linux tells about the threads of a process.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// How many threads the process has. `None` once it is gone.
pub(super) fn count(process_id: u32) -> Option<u64> {
    // The folder has a link for each thread, beside the two that every folder has.
    let links = std::fs::metadata(format!("/proc/{process_id}/task")).ok()?.nlink();
    Some(links.saturating_sub(2))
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
