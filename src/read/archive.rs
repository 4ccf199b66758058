//! Reads zip archives. Nothing is unpacked to disk, so no path in one can lead anywhere.

use crate::error::{AtPath, Error, Result};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use zip::ZipArchive;

/// The index takes about this much for each entry.
const INDEX_BYTES_PER_ENTRY: u64 = 200;

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// Fails once its allowance is spent, which bounds the memory that an archive's index takes.
struct Metered {
    source: Box<dyn Source>,
    allowance: Arc<AtomicU64>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.load(Relaxed) == 0 {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        let length = self.source.read(buffer)?;
        self.allowance.store(self.allowance.load(Relaxed).saturating_sub(length as u64), Relaxed);
        Ok(length)
    }
}

impl Seek for Metered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.source.seek(to)
    }
}

pub struct Archive {
    zip: Mutex<ZipArchive<Metered>>,
    /// Each file's path, by its index. Folders and links are left out.
    pub files: Vec<(usize, String)>,
}

impl Archive {
    pub fn open(path: &Path, most_entries: usize) -> Result<Arc<Archive>> {
        let file = std::fs::File::open(path).reading(path)?;
        Archive::new(Box::new(file), &path.file_name().unwrap_or_default().to_string_lossy(), most_entries)
    }

    pub fn from_bytes(bytes: Vec<u8>, name: &str, most_entries: usize) -> Result<Arc<Archive>> {
        Archive::new(Box::new(Cursor::new(bytes)), name, most_entries)
    }

    fn new(source: Box<dyn Source>, name: &str, most_entries: usize) -> Result<Arc<Archive>> {
        let allowance = Arc::new(AtomicU64::new(most_entries as u64 * INDEX_BYTES_PER_ENTRY + (1 << 20)));
        let opened = ZipArchive::new(Metered { source, allowance: allowance.clone() });
        let zip = match opened {
            Ok(zip) if zip.len() <= most_entries => zip,
            Err(why) if allowance.load(Relaxed) > 0 => {
                return Err(Error::Usage(format!(
                    "{name} is not a whole zip archive ({why}); zip the files again"
                )));
            }
            _ => {
                return Err(Error::Usage(format!(
                    "{name} is damaged or has more than {most_entries} entries; zip only the files to hand in"
                )));
            }
        };
        allowance.store(u64::MAX, Relaxed);
        let files = (0..zip.len()).filter_map(|index| {
            let entry =
                zip.by_index_data(index).ok().filter(|entry| !entry.is_dir() && !entry.is_symlink())?;
            // macOS writes names in UTF-8 without saying so.
            let name = str::from_utf8(entry.name_raw())
                .map(str::to_owned)
                .or_else(|_| entry.name().map(|name| name.to_string()))
                .ok()?;
            let steps = name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | ".."));
            Some((index, crate::text::joined(steps, "/")))
                .filter(|(_, path)| !path.is_empty() && !name.ends_with('\\'))
        });
        Ok(Arc::new(Archive { files: files.collect(), zip: Mutex::new(zip) }))
    }

    pub(super) fn with_file<T>(
        &self,
        index: usize,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<T> {
        consume(&mut self.zip.lock().unwrap_or_else(PoisonError::into_inner).by_index(index)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::io::Write;

    fn zipped(names: &[String]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            if zip.start_file(name, zip::write::SimpleFileOptions::default()).is_ok() {
                zip.write_all(b"fn main() {}").unwrap();
            }
        }
        zip.finish().unwrap().into_inner()
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn no_path_leads_out(names in prop::collection::vec(r"(\.\.|/|\\|a|ä|\.){1,8}", 1..5)) {
            for (_, path) in &Archive::from_bytes(zipped(&names), "a.zip", 10).unwrap().files {
                prop_assert!(path.split('/').all(|step| !matches!(step, "" | "." | "..") && !step.contains('\\')));
            }
        }

        #[test]
        fn a_damaged_archive_gives_an_error_or_the_true_text(at: prop::sample::Index, byte: u8) {
            let mut bytes = zipped(&["a.rs".to_owned()]);
            *at.get_mut(&mut bytes) = byte;
            if let Ok(archive) = Archive::from_bytes(bytes, "a.zip", 10) {
                for (index, _) in &archive.files {
                    let text = archive.with_file(*index, |file| io::read_to_string(file));
                    let is_true = text.is_err() || text.unwrap() == "fn main() {}";
                    prop_assert!(is_true);
                }
            }
        }
    }

    #[test]
    fn too_many_entries_are_refused() {
        let names: Vec<String> = (0..11).map(|number| number.to_string()).collect();
        let refusal = Archive::from_bytes(zipped(&names), "a.zip", 10).err().unwrap();
        assert!(refusal.to_string().contains("more than 10 entries"));
    }
}
