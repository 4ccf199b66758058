//! Reads all that the compiler prints, within a bound on memory.

use serde::Deserialize;
use std::io::{self, BufRead, BufReader, Read};

const MOST_ERROR_BYTES: usize = 2 << 20;
const MOST_WARNING_BYTES: usize = 2 << 20;

/// The part of a message that tells what kind it is.
#[derive(Deserialize)]
struct Heading {
    level: String,
}

/// The messages, one to a line, with the warnings last. `None` if the errors have no end.
///
/// Warnings are counted apart, since code with any number of them may be right. Those past the bound are dropped.
pub(super) fn read(pipe: impl Read) -> io::Result<Option<String>> {
    let mut pipe = BufReader::new(pipe);
    let mut errors = String::new();
    let mut warnings = String::new();
    loop {
        let mut bytes = Vec::new();
        pipe.by_ref().take(MOST_ERROR_BYTES as u64).read_until(b'\n', &mut bytes)?;
        if bytes.is_empty() {
            return Ok(Some(format!("{errors}\n{warnings}").trim_start().to_owned()));
        }
        let line = String::from_utf8_lossy(&bytes);
        let is_warning = serde_json::from_str(&line).is_ok_and(|heading: Heading| heading.level == "warning");
        if !is_warning {
            errors += &line;
        } else if warnings.len() < MOST_WARNING_BYTES {
            warnings += &line;
        }
        if errors.len() >= MOST_ERROR_BYTES {
            return Ok(None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_errors_can_be_too_many() {
        let many =
            |level: &str| format!("{{\"level\":\"{level}\",\"x\":\"{}\"}}\n", "x".repeat(1 << 16)).repeat(50);
        let kept = read(format!("{}the last error\n", many("warning")).as_bytes()).unwrap().unwrap();
        assert!(kept.starts_with("the last error\n") && kept.len() < many("warning").len());
        assert_eq!(read(many("error").as_bytes()).unwrap(), None);
    }
}
