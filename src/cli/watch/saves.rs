//! Notices when the files of a folder have been saved.

use crate::read::{LARGEST_SOURCE, is_in_litter};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const SHORTEST_PAUSE: Duration = Duration::from_millis(8);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
/// Deep enough for any package's tree of modules.
const DEEPEST_FOLDER: usize = 16;

/// A file as it was at one moment.
#[derive(PartialEq)]
struct FileState {
    path: PathBuf,
    modified: Option<SystemTime>,
    /// The contents of a source file, since some file systems keep times to the second only.
    contents: Vec<u8>,
}

/// A folder, and how it was when its last check began.
pub(super) struct WatchedFolder {
    path: PathBuf,
    checked: Option<Vec<FileState>>,
    /// Whether a check is needed even if the files are as they were.
    is_due: bool,
    next_look: Instant,
}

impl WatchedFolder {
    pub(super) fn new(path: PathBuf) -> WatchedFolder {
        WatchedFolder { path, checked: None, is_due: true, next_look: Instant::now() }
    }

    /// Whether the files need a check. They then count as checked.
    pub(super) fn take_change(&mut self) -> bool {
        let start = Instant::now();
        if !self.is_due && start < self.next_look {
            return false;
        }
        let now = Some(self.state());
        // Looking takes a small share of the time, however many files there are.
        self.next_look = start + (start.elapsed() * 25).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        let has_changed = std::mem::take(&mut self.is_due) || self.checked != now;
        self.checked = now;
        has_changed
    }

    /// How long to wait until the next look.
    pub(super) fn pause(&self) -> Duration {
        self.next_look.saturating_duration_since(Instant::now())
    }

    /// Asks for another check, though nothing was saved.
    pub(super) fn check_again(&mut self) {
        self.is_due = true;
    }

    fn state(&self) -> Vec<FileState> {
        let walk = walkdir::WalkDir::new(&self.path)
            .min_depth(1)
            .max_depth(DEEPEST_FOLDER)
            .sort_by_file_name()
            .into_iter();
        let inside = |path: &Path| crate::files::slashed(path.strip_prefix(&self.path).unwrap_or(path));
        let entries = walk.filter_entry(|entry| !is_in_litter(&inside(entry.path()))).flatten();
        entries.filter_map(|entry| file_state(entry.path())).collect()
    }
}

/// The state of a file that matters. `None` for a folder or an editor's own file.
fn file_state(path: &Path) -> Option<FileState> {
    let metadata = path.metadata().ok()?;
    let extension = path.extension()?.to_str()?;
    let is_editors =
        extension.ends_with(['~', '#']) || extension.contains("tmp") || ["swp", "bak"].contains(&extension);
    if !metadata.is_file() || is_editors {
        return None;
    }
    let is_source = extension == "rs" && metadata.len() <= LARGEST_SOURCE;
    let contents = if is_source { std::fs::read(path).unwrap_or_default() } else { Vec::new() };
    Some(FileState { path: path.to_owned(), modified: metadata.modified().ok(), contents })
}
