//! What is built once and kept. An entry appears whole or not at all, and is checked each time it is used.

use super::cleaning;
use crate::error::{AtPath, Error, Result};
use crate::sandbox::platform;
use crate::text::digest;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::TempDir;

pub(super) const SUM: &str = "sum";
const RETRIES: usize = 9;
const MOST_KEPT_DIRS: usize = 12;
pub(super) const LOCK: &str = "lock";
const PRIVATE: &str = "katas";

pub struct Cache {
    root: PathBuf,
    /// Where this process builds. Its lock tells other processes that it is in use, and goes when the process does.
    own_scratch: (File, TempDir),
}

pub enum BuildDir {
    Fresh(TempDir),
    Kept { folder: PathBuf, _lock: File },
}

impl BuildDir {
    /// The compiler's incremental cache, which it checks itself.
    pub const INCREMENTAL: &str = "incremental";

    pub fn path(&self) -> &Path {
        match self {
            BuildDir::Fresh(folder) => folder.path(),
            BuildDir::Kept { folder, .. } => folder,
        }
    }
}

fn checksum(entry: &Path) -> io::Result<String> {
    let mut paths = fs::read_dir(entry)?.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !path.ends_with(SUM));
    paths.sort();
    let mut buffer = vec![0; 1 << 16];
    let sums = paths.iter().map(|path| {
        // It guards against damage, not forgery, and every check reads some megabytes.
        let (mut file, mut sum) = (File::open(path)?, crc32fast::Hasher::new());
        while let length @ 1.. = file.read(&mut buffer)? {
            sum.update(&buffer[..length]);
        }
        Ok(format!("{:?} {} {}", path.file_name(), file.metadata()?.len(), sum.finalize()))
    });
    Ok(digest(sums.collect::<io::Result<Vec<_>>>()?))
}

/// The lock of a folder that is built in. It fails if someone has it.
fn lock(folder: &Path) -> io::Result<File> {
    let file = File::create(folder.join(LOCK))?;
    file.try_lock()?;
    Ok(file)
}

fn is_whole(entry: &Path) -> bool {
    matches!((checksum(entry), fs::read_to_string(entry.join(SUM))), (Ok(now), Ok(then)) if now == then)
}

/// Makes `fresh` the entry, unless another grader has made a whole one in the meantime.
fn put_in_place(fresh: &Path, entry: &Path) -> io::Result<()> {
    if is_whole(entry) {
        return Ok(());
    }
    let _ = fs::remove_dir_all(entry);
    fs::rename(fresh, entry)
}

/// Tries a file operation for about five seconds. On Windows, a new file can't be moved while a virus scanner reads it.
pub(crate) fn with_retries(mut operation: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let mut pause = Duration::from_millis(10);
    for _ in 0..RETRIES {
        if operation().is_ok() {
            return Ok(());
        }
        std::thread::sleep(pause);
        pause *= 2;
    }
    operation()
}

impl Cache {
    /// `KATA_CACHE`, or the user's cache folder, or the temporary folder if that can't be written.
    pub fn open() -> Result<Cache> {
        if let Some(chosen) = std::env::var_os("KATA_CACHE").filter(|chosen| !chosen.is_empty()) {
            return Cache::at(Path::new(&chosen)).writing(Path::new(&chosen));
        }
        let fallback = std::env::temp_dir().join(format!("kata-cache-{}", platform::user_id().unwrap_or(0)));
        let usual = dirs::cache_dir().and_then(|folder| Cache::at(&folder.join("kata")).ok());
        usual
            .map_or_else(
                || platform::create_private_folder(&fallback).and_then(|()| Cache::at(&fallback)),
                Ok,
            )
            .map_err(|why| {
                Error::Fault(format!(
                    "there is nowhere to build ({why}); set KATA_CACHE to a folder that you can write to"
                ))
            })
    }

    pub fn at(root: &Path) -> io::Result<Cache> {
        let scratch = root.join("scratch");
        fs::create_dir_all(&scratch)?;
        cleaning::remove_abandoned(&scratch);
        let folder = TempDir::with_prefix_in("run-", dunce::canonicalize(&scratch)?)?;
        let lock = File::create(folder.path().join(LOCK))?;
        let _ = lock.lock();
        Ok(Cache { root: dunce::canonicalize(root)?, own_scratch: (lock, folder) })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn scratch(&self) -> Result<TempDir> {
        let scratch = self.own_scratch.1.path();
        fs::create_dir_all(scratch).and_then(|()| TempDir::with_prefix_in("build-", scratch)).writing(scratch)
    }

    /// A scratch folder that is closed to other users.
    pub fn private_scratch(&self) -> Result<TempDir> {
        let scratch = self.scratch()?;
        platform::create_private_folder(scratch.path()).writing(scratch.path())?;
        Ok(scratch)
    }

    /// A target folder for cargo that is kept, so that packages with the same crates share one build of them, and a build
    /// that was stopped goes on. While another build has it, a fresh one is given.
    pub fn cargo_target(&self, key: &str) -> Result<BuildDir> {
        let folder = self.private_folder()?.join(format!("target-{key}"));
        if let Ok(_lock) = fs::create_dir_all(&folder).and_then(|()| lock(&folder)) {
            cleaning::note_use(&folder.join(LOCK));
            return Ok(BuildDir::Kept { folder, _lock });
        }
        self.private_scratch().map(BuildDir::Fresh)
    }

    /// A folder to build in. One with a `name` is kept, so that the compiler can reuse its last work there.
    pub fn build_dir(&self, name: Option<&str>) -> Result<BuildDir> {
        match name.map(|name| self.kept_dir(name)) {
            Some(Ok(dir)) => Ok(dir),
            _ => self.scratch().map(BuildDir::Fresh),
        }
    }

    fn kept_dir(&self, name: &str) -> io::Result<BuildDir> {
        let parent = self.root.join("yards");
        let folder = parent.join(name);
        if folder.is_dir() {
            // Only a second build gets an incremental cache. Filling it makes a build a third slower, and much work is
            // checked only once.
            fs::create_dir_all(folder.join(BuildDir::INCREMENTAL))?;
        } else {
            fs::create_dir_all(&folder)?;
            let mut all: Vec<PathBuf> = fs::read_dir(&parent)?.flatten().map(|dir| dir.path()).collect();
            all.sort_by_cached_key(|dir| {
                std::cmp::Reverse(dir.metadata().and_then(|found| found.modified()).ok())
            });
            for (old, _lock) in all.iter().skip(MOST_KEPT_DIRS).filter_map(|old| Some((old, lock(old).ok()?)))
            {
                let _ = fs::remove_dir_all(old);
            }
        }
        let _lock = lock(&folder)?;
        for left in fs::read_dir(&folder)?
            .flatten()
            .filter(|left| left.file_name() != LOCK && left.file_name() != BuildDir::INCREMENTAL)
        {
            fs::remove_file(left.path()).or_else(|_| fs::remove_dir_all(left.path()))?;
        }
        Ok(BuildDir::Kept { folder, _lock })
    }

    /// An entry that student code may read.
    pub fn entry(&self, key: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        self.filled(self.root.join(key), fill)
    }

    /// An entry that holds solutions or answers, closed to other users.
    pub fn private_entry(&self, key: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        self.filled(self.private_folder()?.join(key), fill)
    }

    fn private_folder(&self) -> Result<PathBuf> {
        let folder = self.root.join(PRIVATE);
        platform::create_private_folder(&folder).writing(&folder)?;
        Ok(folder)
    }

    fn filled(&self, entry: PathBuf, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        if is_whole(&entry) {
            cleaning::note_use(&entry.join(SUM));
            return Ok(entry);
        }
        // The cache grows only here.
        cleaning::remove_unused(&self.root);
        cleaning::remove_unused(&self.root.join(PRIVATE));
        let lock_path = entry.with_extension("lock");
        let lock = File::create(&lock_path).writing(&lock_path)?;
        // Where files can't be locked, two graders do the same work, and the rename keeps one result.
        let _ = lock.lock();
        if is_whole(&entry) {
            return Ok(entry);
        }
        let scratch = self.private_scratch()?;
        let fresh = scratch.path().join("entry");
        fs::create_dir(&fresh).writing(&fresh)?;
        fill(&fresh)?;
        checksum(&fresh).and_then(|sum| fs::write(fresh.join(SUM), sum)).writing(&fresh)?;
        with_retries(|| put_in_place(&fresh, &entry)).writing(&entry)?;
        Ok(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_held_for_a_moment_is_tried_again() {
        let mut answers =
            vec![Ok(()), Err(io::ErrorKind::PermissionDenied), Err(io::ErrorKind::ResourceBusy)];
        with_retries(|| answers.pop().unwrap().map_err(io::Error::from)).unwrap();
        assert!(answers.is_empty());
    }

    #[test]
    fn the_compiler_keeps_its_work_from_the_second_build_on() {
        let root = TempDir::new().unwrap();
        let cache = Cache::at(root.path()).unwrap();
        let keeps = |name| cache.build_dir(name).unwrap().path().join(BuildDir::INCREMENTAL).is_dir();
        assert_eq!(
            [Some("a"), Some("a"), Some("b"), None, None].map(keeps),
            [false, true, false, false, false]
        );
    }

    #[test]
    fn an_entry_is_filled_again_only_when_it_is_not_whole() {
        let root = TempDir::new().unwrap();
        let cache = Cache::at(root.path()).unwrap();
        let read = |text: &str| {
            let entry =
                cache.entry("key", |entry| fs::write(entry.join("file"), text).writing(entry)).unwrap();
            fs::read_to_string(entry.join("file")).unwrap()
        };
        let killed = cache.entry("key", |entry| {
            fs::write(entry.join("file"), "half").unwrap();
            Err(Error::Cancelled)
        });
        assert!(killed.is_err());
        assert_eq!(read("first"), "first");
        assert_eq!(read("second"), "first");
        fs::write(root.path().join("key/file"), "firsT").unwrap();
        assert_eq!(read("third"), "third");
    }
}
