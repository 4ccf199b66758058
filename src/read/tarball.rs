//! Reads tar archives, with or without gzip. A tar has no index, so one is made here.

use super::archive::{Index, Source, temporary_file, too_many_entries, unreadable};
use super::refusal::{ReadError, ReadResult};
use std::io::{self, Read, Seek, SeekFrom};

const LARGEST_UNPACKED: u64 = 2 << 30;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// Where a file's bytes are in the tar.
struct Span {
    start: u64,
    length: u64,
}

pub(super) struct Tarball {
    source: Box<dyn Source>,
    spans: Vec<Span>,
}

impl Tarball {
    pub(super) fn open(
        source: Box<dyn Source>,
        name: &str,
        most_entries: usize,
    ) -> ReadResult<(Tarball, Index)> {
        let failed = |why: io::Error| unreadable(name, &why);
        let mut tar = tar::Archive::new(without_gzip(source, name)?);
        let mut index = Index::default();
        let mut spans = Vec::new();
        for (count, entry) in tar.entries_with_seek().map_err(failed)?.enumerate() {
            if count == most_entries {
                return Err(too_many_entries(name, most_entries));
            }
            let entry = entry.map_err(failed)?;
            let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let kind = entry.header().entry_type();
            if kind.is_file() {
                index.add_file(spans.len(), &path);
                spans.push(Span { start: entry.raw_file_position(), length: entry.size() });
            } else if !kind.is_pax_global_extensions() {
                index.add_other(&path);
            }
        }
        let mut source = tar.into_inner();
        let end = source.seek(SeekFrom::End(0)).map_err(failed)?;
        if spans.iter().any(|span| span.start.saturating_add(span.length) > end) {
            return Err(failed(io::ErrorKind::UnexpectedEof.into()));
        }
        Ok((Tarball { source, spans }, index))
    }

    pub(super) fn file(&mut self, index: usize) -> io::Result<impl Read> {
        let span = &self.spans[index];
        self.source.seek(SeekFrom::Start(span.start))?;
        Ok(self.source.by_ref().take(span.length))
    }
}

/// The plain tar. Its first bytes tell whether it is compressed, since browsers unpack a file and keep its name.
fn without_gzip(mut source: Box<dyn Source>, name: &str) -> ReadResult<Box<dyn Source>> {
    let failed = |why: io::Error| unreadable(name, &why);
    let mut magic = Vec::new();
    source.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut magic).map_err(failed)?;
    source.rewind().map_err(failed)?;
    if magic != GZIP_MAGIC {
        return Ok(source);
    }
    let mut plain = temporary_file();
    let mut decoder = flate2::read::MultiGzDecoder::new(source).take(LARGEST_UNPACKED + 1);
    if io::copy(&mut decoder, &mut plain).map_err(failed)? > LARGEST_UNPACKED {
        return Err(ReadError::Refused(format!(
            "{name} unpacks to more than {} GiB; remove what is not part of the work",
            LARGEST_UNPACKED >> 30
        )));
    }
    plain.rewind().map_err(failed)?;
    Ok(Box::new(plain))
}
