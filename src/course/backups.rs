//! The copies that editors, merges and file managers leave beside a file. One in a skeleton may hold the solution.

use super::{CHECKS, Kata, MANIFEST};
use crate::files::{Files, slashed};
use std::path::Path;

/// As in `x.rs.bak`, `x.bak.rs` and `x.rs.bak2`.
const EXTENSIONS: [&str; 13] =
    ["bak", "backup", "bk", "bkp", "old", "orig", "rej", "save", "swp", "swo", "tmp", "mine", "autosave"];
/// What `git mergetool` puts before a number, as in `x_BACKUP_123.rs`.
const MERGE_WORDS: [&str; 4] = ["BACKUP", "BASE", "LOCAL", "REMOTE"];

/// Whether the file, or a folder around it, has the name of a backup.
pub(crate) fn has_backup_name(path: &str) -> bool {
    path.split('/').any(|name| is_from_an_editor(name) || is_from_a_merge(name) || is_a_copy(name))
}

fn is_from_an_editor(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut extensions = name.split('.').skip(1).map(|it| it.trim_end_matches(char::is_numeric));
    name.ends_with('~')
        || name.starts_with(".#")
        || (name.starts_with('#') && name.ends_with('#'))
        || name.contains("___jb_")
        || extensions.any(|extension| EXTENSIONS.contains(&extension))
}

fn is_from_a_merge(name: &str) -> bool {
    let words: Vec<&str> = name.split(['_', '.']).collect();
    let is_from_mergetool =
        words[1..].windows(2).any(|pair| MERGE_WORDS.contains(&pair[0]) && pair[1].parse::<u32>().is_ok());
    is_from_mergetool || ["conflicted copy", ".sync-conflict-", ".rs~"].iter().any(|it| name.contains(it))
}

/// No module has a space in its name, so `x 2.rs` and `x - Kopie.rs` are copies in any language.
fn is_a_copy(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_rust_copy = name.contains(".rs.") || (name.ends_with(".rs") && name.contains([' ', '(']));
    is_rust_copy || name.starts_with("copy of ") || name.contains(" copy") || name.contains("(copy")
}

/// Whether the file has the bytes of the original, or is named like a backup of it.
pub(crate) fn is_copy_of(path: &str, original: &str, files: &Files) -> bool {
    let has_same_bytes = files.get(path).is_some_and(|it| !it.is_empty() && files.get(original) == Some(it));
    let name = |path: &str| Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let stem = Path::new(original).file_stem().unwrap_or_default().to_string_lossy();
    let is_stem = |(before, after): (&str, &str)| {
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    };
    let is_backup = has_backup_name(path) && name(path).split_once(&*stem).is_some_and(is_stem);
    // As in `x (1).txt`, `x 2.txt` and `x - Kopie.txt`.
    let rest = path.strip_prefix(&format!("{}{stem}", crate::syntax::folder_of(original)));
    has_same_bytes || is_backup || rest.is_some_and(|rest| rest.starts_with([' ', '(']))
}

impl Kata {
    /// Whether this file of the skeleton is a backup. Data that the kata's code names is none, whatever its name.
    pub(crate) fn is_backup(&self, path: &str) -> bool {
        if !has_backup_name(path) || self.student_files.iter().any(|own| own == path) {
            return false;
        }
        let name = path.rsplit('/').next().unwrap_or(path);
        // A test of a program that finds `.bak` files may name only their folder.
        let is_in_folder_of_data = path.starts_with("tests/") && path.matches('/').count() > 1;
        let extension = name.rsplit('.').next().filter(|_| is_in_folder_of_data);
        let is_data = !name.contains(".rs") && self.has_string_that_ends_in(extension.unwrap_or(name));
        !is_data
    }

    fn has_string_that_ends_in(&self, end: &str) -> bool {
        let is_code = |name: &str| name.ends_with(".rs") && !has_backup_name(name);
        let code = self.folder("skeleton").chain(self.folder("solutions")).filter(|(name, _)| is_code(name));
        let settings =
            self.folder("checks").filter(|(name, _)| [MANIFEST, CHECKS, "drivers.rs"].contains(name));
        code.chain(settings).any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(&format!("{end}\"")))
    }

    /// The backups in the skeleton, by their paths in the course. It looks in the course's folder, since loading
    /// a course has dropped some of them.
    pub(crate) fn backups_in(&self, course: &Path) -> Vec<String> {
        let skeleton = course.join(self.path("skeleton", ""));
        let entries = walkdir::WalkDir::new(&skeleton).sort_by_file_name().into_iter();
        let mut backups = Vec::new();
        for entry in entries.filter_entry(|entry| entry.file_name() != "target").flatten() {
            let path = slashed(entry.path().strip_prefix(&skeleton).unwrap_or(entry.path()));
            if !entry.file_type().is_dir() && self.is_backup(&path) {
                backups.push(self.path("skeleton", &path));
            }
        }
        backups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backups_are_known_by_their_names() {
        let backups = "x.rs.bak|x.rs.BAK2|x.bak.rs|x.rs~|x.rs.~1~|x.rs.orig|x.rs.rej|.x.rs.swp|#x.rs#|x.rs.save.1|\
                       x_BACKUP_123.rs|x.rs.LOCAL.77.rs|x copy.rs|x copy 2.rs|x - Kopie.rs|x (1).rs|x.rs.r12|\
                       x.rs~HEAD|Copy of notes.md|src copy/lib.rs|src.old/lib.rs";
        for name in backups.split('|') {
            assert!(has_backup_name(name), "{name}");
        }
        for name in
            "copy.rs|src/backup.rs|old/a.txt|deep_copy.rs|BASE_64.txt.gz|case 1.txt|README.fi.md".split('|')
        {
            assert!(!has_backup_name(name), "{name}");
        }
    }
}
