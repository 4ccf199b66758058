//! A kata's own text files. They are UTF-8, and only what git or an editor adds to them is taken off.

use crate::error::{Error, Result};
use crate::files::Files;

/// Any other file is data that a test may read, and keeps every byte.
fn is_text(path: &str) -> bool {
    let ends_with = |ends: &[&str]| ends.iter().any(|end| path.ends_with(end));
    ends_with(&[".rs", ".toml", ".md"]) || (ends_with(&[".snap", ".json"]) && !path.starts_with("skeleton/"))
}

/// A file's bytes without a byte order mark, and with LF for CRLF. Any other `\r` is the author's, and stays.
pub(super) fn as_written(path: &str, bytes: &[u8]) -> Vec<u8> {
    if !is_text(path) {
        return bytes.to_vec();
    }
    // `require_utf_8` reports such a file when its own kata is loaded.
    let Ok(text) = str::from_utf8(bytes) else { return bytes.to_vec() };
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // A snapshot is recorded with LF. If its header still has that, each CRLF in it is the program's output.
    let keeps_returns = path.ends_with(".snap") && text.starts_with("---\n");
    if keeps_returns || !text.contains('\r') {
        return text.into();
    }
    text.replace("\r\n", "\n").into_bytes()
}

/// Refuses a text file that is not UTF-8, and names the line.
pub(super) fn require_utf_8(files: &Files) -> Result<()> {
    for (path, bytes) in files.iter().filter(|(path, _)| is_text(path)) {
        if let Err(error) = str::from_utf8(bytes) {
            let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
            return Err(Error::Fault(format!("{path}:{line}: this file is not UTF-8; save it as UTF-8")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_authors_carriage_returns_stay_however_the_file_was_checked_out() {
        for (path, text) in [("a.rs", "// a\rb\nfn main() {}\n"), ("a.snap", "---\n---\n1%\r2%\r\ndone\n")] {
            for saved in [text.to_owned(), text.replace('\n', "\r\n"), format!("\u{feff}{text}")] {
                assert_eq!(as_written(path, saved.as_bytes()), text.as_bytes(), "{saved:?}");
            }
        }
        assert_eq!(as_written("data.csv", b"a\r\n"), b"a\r\n");
        assert_eq!(as_written("skeleton/a/tests/data.json", b"1\r\n"), b"1\r\n");
    }
}
