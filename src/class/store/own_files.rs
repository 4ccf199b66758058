//! Tells the files that the grader wrote into a results folder from everyone else's, by their digests.
//!
//! A file that it did not write is never replaced or removed. One that it wrote, and someone then changed, is first
//! copied to `edited/`.

use crate::class::download::handin::Handin;
use crate::error::{AtPath, Error, Result};
use crate::read::{Entry, file_digest};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) const GRADES: &str = "grades.csv";
pub(crate) const CANVAS: &str = "canvas.csv";
pub(crate) const MOODLE: &str = "moodle.csv";
pub(crate) const MOODLE_FEEDBACK: &str = "moodle-feedback.zip";
pub(crate) const CHECKS: &str = "checks.csv";
pub(crate) const DIFFERENCES: &str = "differences.csv";
pub(crate) const IGNORED: &str = "ignored.csv";
pub(crate) const MARKS_SHEET: &str = "marks.csv";
pub(crate) const PAGE: &str = "report.html";
pub(crate) const STUDENTS: &str = "students";
/// The stored grades. They are apart from the students' folders, since they have the details of hidden checks.
pub(crate) const RECORDS: &str = "records";
pub(crate) const FEEDBACK: &str = "feedback.txt";
pub(crate) const RESULT: &str = "result.json";

/// The folder of the sections' marks sheets.
pub(crate) const SECTIONS: &str = "sections";
/// Starts the name of each of them.
pub(crate) const SECTION_PREFIX: &str = "marks-";
const EDITED: &str = "edited";
const LARGEST_FILE: u64 = 1 << 40;

/// The digests of files, by their paths in the results folder.
pub(crate) type Digests = BTreeMap<String, String>;

/// What a run wants a file to hold.
pub(crate) enum Content<'a> {
    Bytes(Vec<u8>),
    /// A copy of a student's write-up. It is read from the hand-in only if the folder lacks it.
    WriteUp {
        handin: &'a Handin,
        name: String,
        digest: String,
    },
    /// What the folder has now.
    Unchanged {
        digest: String,
    },
}

/// All the files of a results folder, by their paths in it.
pub(crate) type Contents<'a> = BTreeMap<String, Content<'a>>;

impl Content<'_> {
    fn digest(&self) -> String {
        match self {
            Content::Bytes(bytes) => file_digest(bytes),
            Content::WriteUp { digest, .. } | Content::Unchanged { digest } => digest.clone(),
        }
    }
}

/// What has to be done for a folder to have some contents. Each list has paths in the folder.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) to_write: Vec<String>,
    pub(super) to_remove: Vec<String>,
    /// Those of the other two lists that someone has changed.
    pub(super) edited: Vec<String>,
    /// The grader's files, once it is all done.
    pub(super) digests: Digests,
}

impl Plan {
    /// `own` has the files as the grader wrote them.
    pub(super) fn new(folder: &Path, own: &Digests, contents: &Contents) -> Result<Plan> {
        let mut plan = Plan::default();
        for (path, content) in contents {
            let wanted = content.digest();
            // A marker may have written on a write-up. That stays for as long as the hand-in does.
            let is_as_before = !matches!(content, Content::Bytes(_)) && own.get(path) == Some(&wanted);
            match digest_of(&folder.join(path))? {
                Some(found) if found == wanted || is_as_before => {}
                Some(found) => {
                    let Some(written) = own.get(path) else { return Err(not_ours(&folder.join(path))) };
                    if found != *written {
                        plan.edited.push(path.clone());
                    }
                    plan.to_write.push(path.clone());
                }
                None => plan.to_write.push(path.clone()),
            }
            plan.digests.insert(path.clone(), wanted);
        }
        for (path, written) in own.iter().filter(|(path, _)| !contents.contains_key(*path)) {
            let Some(found) = digest_of(&folder.join(path))? else { continue };
            if found != *written {
                plan.edited.push(path.clone());
            }
            plan.to_remove.push(path.clone());
        }
        Ok(plan)
    }
}

/// `None` if there is no such file.
pub(super) fn digest_of(path: &Path) -> Result<Option<String>> {
    if path.is_dir() {
        return Err(not_ours(path));
    }
    if !path.exists() {
        return Ok(None);
    }
    Ok(Some(Entry::on_disk(path.display().to_string(), path).digest(LARGEST_FILE)?))
}

pub(crate) fn not_ours(path: &Path) -> Error {
    Error::Usage(format!(
        "{} is in the way, and the grader did not write it; move it, or give --out a folder of its own",
        path.display()
    ))
}

/// Copies a file to `edited/`, beside any earlier copies, and returns the copy's path.
pub(super) fn keep_copy(folder: &Path, path: &str) -> Result<PathBuf> {
    let original = folder.join(path);
    let bytes = std::fs::read(&original).reading(&original)?;
    let mut number = 1;
    loop {
        let copy = folder.join(EDITED).join(number.to_string()).join(path);
        if std::fs::read(&copy).is_ok_and(|earlier| earlier == bytes) {
            return Ok(copy);
        }
        if copy.symlink_metadata().is_err() {
            crate::files::write_durably(&copy, &bytes)?;
            return Ok(copy);
        }
        number += 1;
    }
}
