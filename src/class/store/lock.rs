//! The lock on a results folder. The system lets it go when its holder ends, however that happens.

use super::summary::Summary;
use crate::error::{AtPath, Error, Result};
use std::fs::{File, TryLockError};
use std::path::Path;

const LOCK: &str = ".kata-lock";
const RUN: &str = "another `kata grade` or `kata regrade`";
const SHARERS: &str = "a shard of `kata grade`, or `kata gradebook`,";

/// Held for as long as this value lives. `say` is told what it waits for, if it has to wait.
pub(crate) struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// For a run that changes the folder: nothing else runs beside it.
    pub(crate) fn alone(folder: &Path, say: &dyn Fn(&str)) -> Result<Lock> {
        let file = create(folder)?;
        if is_taken(file.try_lock(), folder)? {
            let can_be_shared = !is_taken(file.try_lock_shared(), folder)?;
            if can_be_shared {
                file.unlock().writing(folder)?;
            }
            say(&waiting(if can_be_shared { SHARERS } else { RUN }, folder));
            file.lock().writing(folder)?;
        }
        Ok(Lock { _file: Some(file) })
    }

    /// [`Lock::alone`], for a folder that must have results. No other folder is made or changed.
    pub(crate) fn for_regrade(folder: &Path, say: &dyn Fn(&str)) -> Result<Lock> {
        if !folder.join(LOCK).exists() {
            Summary::of_results(folder)?;
        }
        Lock::alone(folder, say)
    }

    /// For a shard, which adds only its own students' records. Shards run side by side.
    pub(crate) fn for_shard(folder: &Path, say: &dyn Fn(&str)) -> Result<Lock> {
        Lock::shared(create(folder)?, folder, say)
    }

    /// For a command that changes nothing, and may have no right to.
    pub(crate) fn for_reading(folder: &Path, say: &dyn Fn(&str)) -> Result<Lock> {
        let path = folder.join(LOCK);
        if !path.exists() {
            return Ok(Lock { _file: None });
        }
        Lock::shared(File::open(&path).reading(&path)?, folder, say)
    }

    fn shared(file: File, folder: &Path, say: &dyn Fn(&str)) -> Result<Lock> {
        if is_taken(file.try_lock_shared(), folder)? {
            say(&waiting(RUN, folder));
            file.lock_shared().writing(folder)?;
        }
        Ok(Lock { _file: Some(file) })
    }
}

fn create(folder: &Path) -> Result<File> {
    if folder.is_file() {
        return Err(Error::Usage(format!("{} is a file; give --out a folder", folder.display())));
    }
    std::fs::create_dir_all(folder).writing(folder)?;
    let path = folder.join(LOCK);
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    // In a folder that several people share, the file may be another user's. A local disk locks it all the same.
    opened.or_else(|why| File::open(&path).map_err(|_| why)).writing(&path)
}

fn is_taken(attempt: std::result::Result<(), TryLockError>, folder: &Path) -> Result<bool> {
    match attempt {
        Ok(()) => Ok(false),
        Err(TryLockError::WouldBlock) => Ok(true),
        Err(TryLockError::Error(why)) => Err(Error::Fault(format!(
            "can't lock {}: {why}; keep the results on a disk that has file locks",
            folder.display()
        ))),
    }
}

fn waiting(holder: &str, folder: &Path) -> String {
    format!("waiting for {holder} to finish with {}", folder.display())
}
