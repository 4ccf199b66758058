//! Paths that a results folder keeps, so that they still lead to the same files after a move or a copy.
//!
//! Each is stored in full, and again as the way to it from the results folder. The way comes first: it is right when
//! the term's whole folder has moved. The full path is right when the results have moved alone.

use crate::files::slashed;
use std::collections::BTreeMap;
use std::path::Path;

/// The way from the results folder, by the full path.
pub(super) type Ways = BTreeMap<String, String>;

pub(super) fn full(path: &Path) -> String {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned()).display().to_string()
}

/// `None` if the two are on different drives.
pub(super) fn way(folder: &Path, full_path: &str) -> Option<String> {
    let folder = dunce::canonicalize(folder).ok()?;
    folder.ancestors().enumerate().find_map(|(steps_up, common)| {
        let rest = Path::new(full_path).strip_prefix(common).ok()?;
        Some("../".repeat(steps_up) + &slashed(rest))
    })
}

/// Where each file is now, by the full path that it had. One that is not listed has not moved.
pub(super) fn new_places(folder: &Path, ways: &Ways) -> BTreeMap<String, String> {
    let mut found = ways.clone();
    found.retain(|_, way| folder.join(way).exists());
    // A way that only goes up, to a course that has the results in it, leads somewhere wherever the results are.
    let only_goes_up = |way: &String| way.ends_with("../");
    if found.values().all(only_goes_up) {
        found.retain(|old_place, _| !Path::new(old_place).exists());
    }
    found.into_iter().map(|(old_place, way)| (old_place, full(&folder.join(way)))).collect()
}
