//! Takes one run's files of marks into the stored marks. If one entry is wrong, nothing is stored.
//!
//! A file is taken in once, by the run that names it. What it said then is kept, whatever becomes of the file.

use super::changes::{Changes, Source};
use super::marks::Marks;
use super::page_file::{PageFile, is_page_file};
use crate::class::input::people::People;
use crate::class::input::sheet;
use crate::course::Kata;
use crate::error::Result;
use crate::read::decode;
use crate::text::digest;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A sheet of the results folder that someone has changed.
pub(crate) struct EditedSheet {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
}

/// What there is to say of the files that were taken in.
pub(crate) struct Intake {
    pub(crate) notes: Vec<String>,
    /// The sheets that also have something which is no mark, such as a column or a row of private notes.
    pub(crate) partly_read: BTreeSet<PathBuf>,
}

impl Marks {
    /// Takes in the results folder's own sheets, and the files that `--marks` names.
    pub(crate) fn take(
        &mut self,
        edited: &[EditedSheet],
        named: &[PathBuf],
        kata: &Kata,
        class: &People,
    ) -> Result<Intake> {
        let mut changes = Changes::new(self, kata, class);
        for sheet in edited {
            changes.read_sheets(&sheet.path, sheet.source)?;
        }
        let digests = changes.read_named_files(named)?;
        let intake = changes.found.store_in(self);
        self.files_read.extend(digests);
        Ok(intake)
    }
}

impl Changes<'_> {
    /// Reads the sheets and the page's files that no run has taken in, and returns their digests.
    fn read_named_files(&mut self, paths: &[PathBuf]) -> Result<BTreeSet<String>> {
        let mut digests = BTreeSet::new();
        let mut page_files = Vec::new();
        for path in paths {
            let bytes = sheet::bytes_of(path)?;
            if self.stored.has_read(&bytes) {
                self.found
                    .notes
                    .push(format!("{} was taken in before, and is not read again", path.display()));
                continue;
            }
            let text = decode(&bytes).text;
            if is_page_file(&text) {
                page_files.push(PageFile::parse(&path.display().to_string(), &text, self.kata)?);
            } else {
                self.read_sheets(path, Source::HandedBack)?;
            }
            digests.insert(digest([&bytes]));
        }
        self.read_page_files(page_files)?;
        Ok(digests)
    }
}
