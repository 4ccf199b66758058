//! Reads zip and tar archives. No path in one is ever used on disk, so none can lead anywhere.

use super::refusal::{ReadError, ReadResult};
use super::tarball::Tarball;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use zip::ZipArchive;
use zip::result::ZipError;

/// The index takes about this much for each entry.
const INDEX_BYTES_PER_ENTRY: u64 = 200;

/// A reader that fails once its allowance is spent, which bounds the memory that an archive's index takes.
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

#[derive(Clone, Copy)]
enum Kind {
    Zip,
    Tar,
    /// It can't be opened here, and may hold the work.
    Other,
}

/// How the name of each kind of archive ends. An ending comes before any shorter one that it has.
const ENDINGS: [(&str, Kind); 19] = [
    (".zip", Kind::Zip),
    (".tar", Kind::Tar),
    (".tgz", Kind::Tar),
    (".tar.gz", Kind::Tar),
    (".tar.xz", Kind::Other),
    (".tar.bz2", Kind::Other),
    (".tar.zst", Kind::Other),
    (".tar.lz", Kind::Other),
    (".txz", Kind::Other),
    (".tbz", Kind::Other),
    (".tbz2", Kind::Other),
    (".rar", Kind::Other),
    (".7z", Kind::Other),
    (".zipx", Kind::Other),
    (".bundle", Kind::Other),
    (".gz", Kind::Other),
    (".xz", Kind::Other),
    (".bz2", Kind::Other),
    (".zst", Kind::Other),
];
/// How RAR and 7-Zip start their files, which students sometimes rename to `.zip`.
const OTHER_STARTS: [&[u8; 4]; 2] = [b"Rar!", b"7z\xbc\xaf"];

/// The name without its ending, and its kind, if it is that of an archive.
fn stem_and_kind(name: &str) -> Option<(&str, Kind)> {
    let lower_case = name.to_ascii_lowercase();
    let (ending, kind) = ENDINGS.into_iter().find(|(ending, _)| lower_case.ends_with(ending))?;
    // Older versions of Canvas number a second `hw.tar.gz` as `hw.tar-1.gz`.
    let is_numbered_tar = ending == ".gz" && lower_case.contains(".tar");
    Some((&name[..name.len() - ending.len()], if is_numbered_tar { Kind::Tar } else { kind }))
}

/// The name without its ending, if it is that of an archive of any kind.
pub(crate) fn archive_stem(name: &str) -> Option<&str> {
    stem_and_kind(name).map(|(stem, _)| stem)
}

fn other_kind(name: &str) -> ReadError {
    ReadError::Refused(format!("{name} is a kind of archive that can't be read; use zip or tar.gz"))
}

enum Contents {
    Zip(ZipArchive<Metered>),
    Tar(Tarball),
}

/// An open zip or tar archive.
pub(crate) struct Archive {
    contents: Mutex<Contents>,
    /// Each file's path, by its index. Folders and links are left out.
    pub(crate) files: Vec<(usize, String)>,
    /// The paths of the folders and links.
    pub(crate) others: Vec<String>,
}

impl Archive {
    pub(crate) fn open(path: &Path, most_entries: usize) -> ReadResult<Arc<Archive>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let file = std::fs::File::open(path).map_err(|why| read_fault(&name, why))?;
        Archive::new(Box::new(file), &name, most_entries)
    }

    pub(super) fn new(source: Box<dyn Source>, name: &str, most_entries: usize) -> ReadResult<Arc<Archive>> {
        let (contents, index) = match stem_and_kind(name) {
            Some((_, Kind::Tar)) => {
                let (tarball, index) = Tarball::open(source, name, most_entries)?;
                (Contents::Tar(tarball), index)
            }
            Some((_, Kind::Zip)) => {
                let zip = open_zip(source, name, most_entries)?;
                let index = index_of(&zip);
                (Contents::Zip(zip), index)
            }
            Some((_, Kind::Other)) | None => return Err(other_kind(name)),
        };
        Ok(Arc::new(Archive { contents: Mutex::new(contents), files: index.files, others: index.others }))
    }

    /// Hands one file's bytes to `consume`. `name` is what to call the file in an error.
    pub(super) fn with_file<T>(
        &self,
        index: usize,
        name: &str,
        consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> ReadResult<T> {
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        let consumed = match &mut *contents {
            Contents::Zip(zip) => consume(&mut zip.by_index(index).map_err(|why| zip_error(name, why))?),
            Contents::Tar(tarball) => tarball.file(index).and_then(|mut file| consume(&mut file)),
        };
        consumed.map_err(|why| unreadable(name, &why))
    }
}

fn zip_error(name: &str, why: ZipError) -> ReadError {
    match why {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            ReadError::Refused(format!("{name} is encrypted; zip it again, with no password"))
        }
        ZipError::CompressionMethodNotSupported(method) => ReadError::Refused(format!(
            "{name} uses a compression that can't be read (method {method}); zip it again with the usual one, Deflate"
        )),
        ZipError::Io(why) => unreadable(name, &why),
        why => unreadable(name, &io::Error::other(why)),
    }
}

fn open_zip(mut source: Box<dyn Source>, name: &str, most_entries: usize) -> ReadResult<ZipArchive<Metered>> {
    let mut start = [0; 4];
    if source.read_exact(&mut start).is_ok() && OTHER_STARTS.contains(&&start) {
        return Err(other_kind(name));
    }
    let allowance = Arc::new(AtomicU64::new(most_entries as u64 * INDEX_BYTES_PER_ENTRY + (1 << 20)));
    match ZipArchive::new(Metered { source, allowance: allowance.clone() }) {
        Ok(zip) if zip.len() <= most_entries => {
            allowance.store(u64::MAX, Relaxed);
            Ok(zip)
        }
        Err(ZipError::Io(why)) if why.raw_os_error().is_some() => Err(unreadable(name, &why)),
        Err(why) if allowance.load(Relaxed) > 0 => Err(ReadError::Refused(format!(
            "{name} is not a complete zip archive ({why}); zip the files again"
        ))),
        _ => Err(too_many_entries(name, most_entries)),
    }
}

fn index_of(zip: &ZipArchive<Metered>) -> Index {
    let mut index = Index::default();
    for at in 0..zip.len() {
        let Ok(entry) = zip.by_index_data(at) else { continue };
        // macOS writes names in UTF-8 without saying so.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry.name().map(|name| name.to_string()).unwrap_or_default(),
        };
        if entry.is_dir() || entry.is_symlink() {
            index.add_other(&name);
        } else {
            index.add_file(at, &name);
        }
    }
    index
}

/// A larger temporary file is kept on disk.
const LARGEST_IN_MEMORY: usize = 16 << 20;

/// The bytes of an archive, on disk or in memory.
pub(super) trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// A file with no name, which is gone once it is dropped.
pub(super) fn temporary_file() -> tempfile::SpooledTempFile {
    tempfile::spooled_tempfile(LARGEST_IN_MEMORY)
}

/// An error of this machine's, which must not cost the student anything.
pub(super) fn read_fault(name: &str, why: impl std::fmt::Display) -> ReadError {
    ReadError::Fault(format!("can't read {name}: {why}; check the permissions and the free disk space"))
}

/// Tells an error of this machine's from damage in the file.
pub(super) fn unreadable(name: &str, why: &io::Error) -> ReadError {
    // A damaged archive can point before its own start, which the system calls invalid input.
    let is_from_system = why.raw_os_error().is_some() && why.kind() != io::ErrorKind::InvalidInput;
    let is_from_temporary_file =
        matches!(why.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied);
    if is_from_system || is_from_temporary_file {
        return read_fault(name, why);
    }
    ReadError::Refused(format!("{name} is damaged ({why}); hand it in again"))
}

pub(super) fn too_many_entries(name: &str, most_entries: usize) -> ReadError {
    ReadError::Refused(format!(
        "{name} is damaged or has more than {most_entries} entries; zip only the files to hand in"
    ))
}

/// The paths in an archive, without any step that leads up or out.
#[derive(Default)]
pub(super) struct Index {
    pub(super) files: Vec<(usize, String)>,
    pub(super) others: Vec<String>,
}

fn safe_path(name: &str) -> String {
    let steps = name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | ".."));
    crate::text::joined(steps, "/")
}

impl Index {
    pub(super) fn add_file(&mut self, index: usize, name: &str) {
        let path = safe_path(name);
        if path.is_empty() || name.ends_with(['/', '\\']) {
            self.add_other(name);
        } else {
            self.files.push((index, path));
        }
    }

    pub(super) fn add_other(&mut self, name: &str) {
        let path = safe_path(name);
        if !path.is_empty() {
            self.others.push(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::io::Write;

    fn zipped(names: &[String]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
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
            for (_, path) in &Archive::new(Box::new(std::io::Cursor::new(zipped(&names))), "a.zip", 10).unwrap().files {
                prop_assert!(path.split('/').all(|step| !matches!(step, "" | "." | "..") && !step.contains('\\')));
            }
        }

        #[test]
        fn a_damaged_archive_gives_an_error_or_the_true_text(at: prop::sample::Index, byte: u8) {
            let mut bytes = zipped(&["a.rs".to_owned()]);
            *at.get_mut(&mut bytes) = byte;
            if let Ok(archive) = Archive::new(Box::new(std::io::Cursor::new(bytes)), "a.zip", 10) {
                for (index, _) in &archive.files {
                    let text = archive.with_file(*index, "a.rs", |file| io::read_to_string(file));
                    let is_true = text.is_err() || text.unwrap() == "fn main() {}";
                    prop_assert!(is_true);
                }
            }
        }
    }

    #[test]
    fn an_error_of_the_system_is_a_fault_and_damage_is_not() {
        let full_disk = io::Error::from_raw_os_error(28);
        assert!(matches!(unreadable("a.zip", &full_disk), ReadError::Fault(_)));
        assert!(matches!(unreadable("a.zip", &io::ErrorKind::UnexpectedEof.into()), ReadError::Refused(_)));
        let vanished = crate::read::Entry::on_disk("a.rs".to_owned(), Path::new("no/such/a.rs"));
        assert!(matches!(vanished.bytes(10), Err(ReadError::Fault(_))));
    }

    #[test]
    fn too_many_entries_are_refused() {
        let names: Vec<String> = (0..11).map(|number| number.to_string()).collect();
        let refusal =
            Archive::new(Box::new(std::io::Cursor::new(zipped(&names))), "a.zip", 10).err().unwrap();
        assert!(refusal.to_string().contains("more than 10 entries"));
    }
}
