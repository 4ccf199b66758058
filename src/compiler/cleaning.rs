//! Keeps the cache small: removes what a stopped run has left, and what no run has used for a month.

use super::cache::{LOCK, SUM};
use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const UNUSED_AFTER: Duration = DAY.saturating_mul(30);
const LAST_LOOK: &str = "kata-last-cleaned";
/// A process has its lock well within this time after it has made the file.
const TIME_TO_LOCK: Duration = Duration::from_secs(2);

fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// Removes the scratch folders of processes that have ended. One with no lock to ask is kept for a day.
pub(super) fn remove_abandoned(scratch: &Path) {
    for folder in fs::read_dir(scratch).into_iter().flatten().flatten().map(|found| found.path()) {
        let lock = folder.join(LOCK);
        let is_abandoned = match File::open(&lock).map(|file| file.try_lock()) {
            Ok(Ok(())) => age(&lock) > Some(TIME_TO_LOCK),
            Ok(Err(fs::TryLockError::WouldBlock)) => false,
            _ => age(&folder) > Some(DAY),
        };
        if is_abandoned {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

/// The time of this file of an entry says when the entry was last used.
pub(super) fn note_use(marker: &Path) {
    if age(marker) > Some(DAY) {
        let _ =
            File::options().write(true).open(marker).and_then(|file| file.set_modified(SystemTime::now()));
    }
}

/// Removes the folder's entries that were not used for a long time. A cache can have thousands, so it looks once a day.
pub(super) fn remove_unused(folder: &Path) {
    let last_look = folder.join(LAST_LOOK);
    if age(&last_look).is_some_and(|age| age < DAY) || File::create(last_look).is_err() {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().map(|found| found.path()) {
        let last_use = age(&entry.join(SUM)).or(age(&entry.join(LOCK)));
        if is_named_by_digest(&entry) && last_use > Some(UNUSED_AFTER) && fs::remove_dir_all(&entry).is_ok() {
            let _ = fs::remove_file(entry.with_extension("lock"));
        }
    }
}

/// A user may keep other things in the folder that they chose for the cache.
fn is_named_by_digest(entry: &Path) -> bool {
    let name = entry.file_name().unwrap_or_default().to_string_lossy();
    name.split('-').any(|piece| piece.len() == 32 && piece.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use super::super::cache::Cache;
    use super::*;
    use crate::text::digest;
    use tempfile::TempDir;

    fn set_age(file: &Path, age: Duration) {
        File::options().write(true).open(file).unwrap().set_modified(SystemTime::now() - age).unwrap();
    }

    #[test]
    fn an_entry_goes_a_month_after_its_last_use() {
        let root = TempDir::new().unwrap();
        let cache = Cache::at(root.path()).unwrap();
        let entry = |name: &str| cache.entry(&format!("plan-{}", digest([name])), |_| Ok(())).unwrap();
        let users = cache.entry("notes", |_| Ok(())).unwrap();
        let [used, unused] = ["used", "unused"].map(entry);
        for old in [&used, &unused, &users] {
            set_age(&old.join(SUM), UNUSED_AFTER + DAY);
        }
        entry("used");
        entry("same day");
        assert!(unused.is_dir());
        set_age(&root.path().join(LAST_LOOK), DAY * 2);
        entry("next day");
        assert!(age(&root.path().join(LAST_LOOK)) < Some(DAY));
        assert_eq!([used, unused, users].map(|it| it.is_dir()), [true, false, true]);
    }

    #[test]
    fn a_scratch_folder_goes_once_its_process_has() {
        let root = TempDir::new().unwrap();
        let running = Cache::at(root.path()).unwrap();
        let in_use = running.scratch().unwrap();
        let left = root.path().join("scratch/run-killed");
        crate::files::write(&left.join(LOCK), "").unwrap();
        for folder in [&left, in_use.path().parent().unwrap()] {
            set_age(&folder.join(LOCK), DAY / 2);
        }
        Cache::at(root.path()).unwrap();
        assert_eq!([in_use.path().is_dir(), left.is_dir()], [true, false]);
    }
}
