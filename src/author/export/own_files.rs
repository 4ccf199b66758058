//! The list of the files that exports have written in `.kata`. An update removes no other file there.

use super::changes::read_if_there;
use super::folders::{COURSE, GRADER};
use crate::error::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;

pub(super) const OWN_FILES: &str = ".kata/exported.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct List {
    format: u32,
    files: BTreeSet<String>,
}

/// The list's text, with those of the paths that are in the course's copy or in the grader.
pub(super) fn text<'a>(paths: impl IntoIterator<Item = &'a String>) -> Result<Vec<u8>> {
    let is_listed = |path: &&String| path.starts_with(COURSE) || path.starts_with(GRADER);
    let list = List { format: FORMAT, files: paths.into_iter().filter(is_listed).cloned().collect() };
    serde_json::to_vec_pretty(&list).writing(Path::new(OWN_FILES))
}

/// A repository of version 0.1 has no list. All of its `.kata` is ours then, but for solutions, which we never write.
pub(super) fn read(root: &Path) -> Result<BTreeSet<String>> {
    let path = root.join(OWN_FILES);
    let Some(bytes) = read_if_there(&path)? else {
        let mut files = crate::author::export::changes::files_below(root, GRADER)?;
        files.extend(crate::author::export::changes::files_below(root, COURSE)?);
        return Ok(files
            .into_keys()
            .filter(|path| !path.starts_with(&format!("{COURSE}/solutions/")))
            .collect());
    };
    let list: List = serde_json::from_slice(&bytes).reading(&path)?;
    if list.format != FORMAT {
        return Err(Error::Usage(format!("{} is from a newer kata; upgrade the grader", path.display())));
    }
    Ok(list.files)
}
