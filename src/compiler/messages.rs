//! Reads all that the compiler prints, within a bound on memory.

use serde::Deserialize;
use serde::de::IgnoredAny;
use std::io::{self, BufRead, BufReader, Read};

const MOST_ERROR_BYTES: usize = 2 << 20;
const MOST_WARNING_BYTES: usize = 2 << 20;

/// The parts of a message that tell what kind it is.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    level: String,
    message: String,
    /// What kind of file has been made, in a message that reports one.
    emit: String,
    spans: Vec<IgnoredAny>,
}

/// What the compiler printed.
#[derive(Debug, PartialEq)]
pub(super) struct Messages {
    /// One to a line, with the warnings last.
    pub text: String,
    /// What it said of the whole build. All that it does after that is clean up.
    pub conclusion: Option<Conclusion>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Conclusion {
    Linked,
    Aborted,
}

impl Heading {
    fn conclusion(&self) -> Option<Conclusion> {
        if self.emit == "link" {
            return Some(Conclusion::Linked);
        }
        // An error of the student's own, by `compile_error!`, has a place.
        let is_last_error =
            self.level == "error" && self.spans.is_empty() && self.message.starts_with("aborting due to");
        is_last_error.then_some(Conclusion::Aborted)
    }
}

/// The messages, up to the conclusion or the end. `None` if the errors have no end.
///
/// Warnings are counted apart, since code with any number of them may be right. Those past the bound are dropped.
pub(super) fn read(pipe: impl Read) -> io::Result<Option<Messages>> {
    let mut pipe = BufReader::new(pipe);
    let mut errors = String::new();
    let mut warnings = String::new();
    loop {
        let mut bytes = Vec::new();
        pipe.by_ref().take(MOST_ERROR_BYTES as u64).read_until(b'\n', &mut bytes)?;
        let line = String::from_utf8_lossy(&bytes);
        let heading: Heading = serde_json::from_str(&line).unwrap_or_default();
        let conclusion = heading.conclusion();
        if bytes.is_empty() || conclusion.is_some() {
            let text = format!("{errors}\n{warnings}").trim_start().to_owned();
            return Ok(Some(Messages { text, conclusion }));
        }
        if heading.level != "warning" {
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
        let kept = read(format!("{}the last error\n", many("warning")).as_bytes()).unwrap().unwrap().text;
        assert!(kept.starts_with("the last error\n") && kept.len() < many("warning").len());
        assert_eq!(read(many("error").as_bytes()).unwrap(), None);
    }

    #[test]
    fn only_the_compiler_can_conclude() {
        let conclusion = |line: &str| read(format!("{line}\n").as_bytes()).unwrap().unwrap().conclusion;
        let aborting = r#"{"level":"error","message":"aborting due to 1 previous error","spans":[]}"#;
        assert_eq!(conclusion(aborting), Some(Conclusion::Aborted));
        assert_eq!(conclusion(&aborting.replace("[]", "[{}]")), None);
        assert_eq!(conclusion(r#"{"artifact":"probe","emit":"link"}"#), Some(Conclusion::Linked));
        assert_eq!(conclusion(r#"{"artifact":"probe.rmeta","emit":"metadata"}"#), None);
    }
}
