//! Reads the text of `kata.toml`, and words the parser's errors for an author.

use super::entries::{FORMAT, Manifest};
use super::error::{Checked, ManifestError};
use crate::text::suggestion;
use std::sync::{Arc, Mutex, PoisonError};
use toml::Spanned;

/// The one key that every format has.
#[derive(serde::Deserialize)]
struct Versioned {
    format: Spanned<u32>,
}

/// The latest manifest, with its text. A check asks for the same one several times, and a class for each student.
static LATEST: Mutex<Option<(String, Arc<Manifest>)>> = Mutex::new(None);

/// The manifest, if it has the right keys and a format that this grader reads.
pub(super) fn manifest(text: &str) -> Checked<Arc<Manifest>> {
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((latest_text, manifest)) = &*latest
        && latest_text == text
    {
        return Ok(manifest.clone());
    }
    let manifest = Arc::new(parse(text)?);
    *latest = Some((text.to_owned(), manifest.clone()));
    Ok(manifest)
}

/// The kata's place in the course. It is a key at the top, so the rest of the text is not read or checked.
pub(crate) fn order_in(text: &str) -> Option<u32> {
    let top = text.split("\n[").next()?;
    top.parse::<toml::Table>().ok()?.get("order")?.as_integer()?.try_into().ok()
}

fn parse(text: &str) -> Checked<Manifest> {
    match toml::from_str::<Manifest>(text) {
        Ok(manifest) => {
            require_known_format(&manifest.format)?;
            Ok(manifest)
        }
        Err(error) => {
            // Another format has other keys, so its number is the better thing to report.
            if let Ok(file) = toml::from_str::<Versioned>(text) {
                require_known_format(&file.format)?;
            }
            let offset = error.span().unwrap_or_default().start;
            Err(ManifestError { offset, message: reworded(error.message()) })
        }
    }
}

fn require_known_format(format: &Spanned<u32>) -> Checked<()> {
    if !(1..=FORMAT).contains(format.get_ref()) {
        let message = format!("this grader reads formats 1 to {FORMAT}; upgrade it to read another");
        return Err(ManifestError::at(format, message));
    }
    Ok(())
}

/// A message of serde's, such as "unknown field `a`, expected one of `b`, `c`", in the words of our manual.
fn reworded(message: &str) -> String {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    if let Some((unknown, _)) = message.split_once(", expected")
        && unknown.starts_with("unknown")
        && let [name, known @ ..] = &quoted[..]
    {
        return format!("{}; {}", unknown.replace("field", "key"), suggestion(name, known.iter().copied()));
    }
    message.replace("missing field", "add the key")
}
