//! Reads an exercise's files from the disk.

use crate::course::package::{CARGO_TOML, rust_files};
use crate::error::{AtPath, Error, Result};
use crate::files::{Files, slashed};
use crate::syntax;
use ra_ap_syntax::{AstNode, ast};
use std::path::{Path, PathBuf};

const MOST_FILES: usize = 5000;
const MOST_MEGABYTES: u64 = 64;

/// The files of a folder that can be part of a kata.
pub(super) struct Folder {
    pub files: Files,
    /// The paths of the packages inside it, which are not read.
    pub inner_packages: Vec<String>,
}

/// Reads all but hidden files, what cargo has built, other packages, and the `skipped` paths.
pub(super) fn read(folder: &Path, skipped: &[PathBuf]) -> Result<Folder> {
    let mut found = Folder { files: Files::new(), inner_packages: Vec::new() };
    let mut bytes = 0;
    let mut entries = walkdir::WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            // An editor's lock file is a link that leads nowhere.
            Err(error) if error.path().is_some_and(is_ignored) => continue,
            Err(error) => return Err(error).reading(folder),
        };
        let path = entry.path();
        let name = slashed(path.strip_prefix(folder).reading(path)?);
        let is_skipped = is_ignored(path) || skipped.iter().any(|other| other == path);
        if entry.file_type().is_dir() {
            if is_skipped {
                entries.skip_current_dir();
            } else if path.join(CARGO_TOML).is_file() {
                found.inner_packages.push(name);
                entries.skip_current_dir();
            }
        } else if entry.file_type().is_file() && !is_skipped {
            bytes += entry.metadata().reading(path)?.len();
            if found.files.len() == MOST_FILES || bytes > MOST_MEGABYTES << 20 {
                return Err(Error::Usage(format!(
                    "{} has more than {MOST_FILES} files or {MOST_MEGABYTES} MB; move what the exercise does \
                     not need out of it",
                    folder.display()
                )));
            }
            found.files.insert(name, crate::files::read(path)?);
        }
    }
    Ok(found)
}

/// Whether a course ignores a file or folder with this name.
fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name.ends_with('~') || name == "target"
}

/// The root file of a crate and the files of its modules, by their paths from the root's folder.
pub(super) struct CrateFiles {
    pub root: String,
    pub files: Files,
}

impl CrateFiles {
    pub fn read(root: &Path) -> Result<CrateFiles> {
        let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = crate::files::read(root)?;
        let tree = syntax::parse(&String::from_utf8_lossy(&bytes));
        let mut files = Files::new();
        if tree.descendants().filter_map(ast::Module::cast).any(|module| module.item_list().is_none()) {
            files = read(root.parent().unwrap_or(root), &[])?.files;
            let modules = syntax::modules(&rust_files(&files), &name);
            files.retain(|file, _| modules.iter().any(|module| module.file == *file));
        }
        files.insert(name.clone(), bytes);
        Ok(CrateFiles { root: name, files })
    }

    /// The crate with this root among a package's files.
    pub fn among(package: &Files, root: &str) -> Option<CrateFiles> {
        let folder = syntax::folder_of(root);
        let mut files = Files::new();
        for module in syntax::modules(&rust_files(package), root) {
            files.insert(module.file.strip_prefix(folder)?.to_owned(), package[&module.file].clone());
        }
        (!files.is_empty()).then(|| CrateFiles { root: syntax::file_name(root).to_owned(), files })
    }

    /// The same crate, with its root at another path.
    pub fn moved_to(mut self, root: &str) -> Files {
        let bytes = self.files.remove(&self.root).unwrap_or_default();
        let mut moved = crate::files::under(syntax::folder_of(root).trim_end_matches('/'), self.files);
        moved.insert(root.to_owned(), bytes);
        moved
    }
}

/// Whether the code in any of the Rust files has one of these words. Comments and strings do not count.
pub(super) fn mentions(files: &Files, words: &[&str]) -> bool {
    let has_word =
        |text: &String| syntax::tokens(&syntax::parse(text)).any(|token| words.contains(&token.text()));
    rust_files(files).values().any(has_word)
}

/// Gives a crate another name wherever a path or a `use` starts with it.
pub(super) fn rename_crate(files: &mut Files, old: &str, new: &str) {
    for (name, text) in rust_files(files) {
        let mut edits = syntax::Edits::default();
        let tokens = Vec::from_iter(syntax::tokens(&syntax::parse(&text)));
        for [before, token, after] in tokens.array_windows().filter(|[_, token, _]| token.text() == old) {
            let is_after_keyword = ["use", "crate"].contains(&before.text());
            if is_after_keyword
                || after.text() == "::"
                || (after.text() == ":" && after.next_token().is_some_and(|it| it.text() == ":"))
            {
                edits.replace(syntax::span(token.text_range()), new);
            }
        }
        files.insert(
            name,
            edits.apply(&text).replace(&format!("/// use {old}::"), &format!("/// use {new}::")).into_bytes(),
        );
    }
}
