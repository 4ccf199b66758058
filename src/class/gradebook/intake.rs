//! Takes one run's files of marks into the stored marks. If one entry is wrong, nothing is stored.

use super::changes::{Changes, Source};
use super::marks::Marks;
use super::page_file::is_page_file;
use crate::class::input::people::People;
use crate::class::input::sheet;
use crate::course::Kata;
use crate::error::Result;
use crate::read::decode;
use crate::text::digest;
use std::path::{Path, PathBuf};

impl Marks {
    /// Takes in `own`, the sheet in the output folder, and the files that were handed back. Returns what to tell of it.
    pub fn take(
        &mut self,
        own: Option<&Path>,
        others: &[PathBuf],
        kata: &Kata,
        class: &People,
    ) -> Result<Vec<String>> {
        let mut changes = Changes::new(self, kata, class);
        if let Some(path) = own {
            changes.read_sheets(path, Source::OutputFolder)?;
        }
        let mut digests = Vec::new();
        for path in others.iter().filter(|path| Some(path.as_path()) != own) {
            digests.push(changes.read_handed_back(path)?);
        }
        let notes = changes.found.store_in(self);
        self.files_read.extend(digests);
        Ok(notes)
    }
}

impl Changes<'_> {
    /// Reads a sheet or a page's file, and returns its digest.
    fn read_handed_back(&mut self, path: &Path) -> Result<String> {
        let bytes = sheet::bytes_of(path)?;
        let source = if self.stored.has_read(&bytes) { Source::ReadBefore } else { Source::HandedBack };
        let text = decode(&bytes).text;
        if is_page_file(&text) {
            self.read_page_file(&path.display().to_string(), &text, source)?;
        } else {
            self.read_sheets(path, source)?;
        }
        Ok(digest([&bytes]))
    }
}
