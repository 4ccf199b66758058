//! Small helpers for wording and naming things.

use sha2::{Digest, Sha256};

/// A SHA-256 of the pieces, cut to 128 bits, in hex.
pub fn digest(pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for piece in pieces {
        hasher.update((piece.as_ref().len() as u64).to_le_bytes());
        hasher.update(piece);
    }
    hex(&hasher.finalize()[..16])
}

/// The bytes as two hexadecimal digits each.
pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The items as one text, with the separator between them.
pub fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// What to try in place of an unknown name.
pub fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match near_name(unknown, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("choose from {}", known.join(", ")),
    }
}

/// The known name that the unknown one may be a typing error for.
pub(crate) fn near_name<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let unknown = unknown.to_lowercase();
    let distance = |name: &&str| strsim::damerau_levenshtein(&unknown, name);
    known.min_by_key(distance).filter(|nearest| distance(nearest) <= 2)
}

/// The steps that turn the old pieces into the new ones.
///
/// All diffs are of pieces of text, since each other type would add its own copy of the algorithms to the first build.
pub(crate) fn diff(old: &[&str], new: &[&str]) -> Vec<similar::DiffOp> {
    similar::capture_diff_slices(similar::Algorithm::Myers, old, new)
}

/// The text, cut after this many characters and then ended with `…`.
pub fn shortened(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Spells out control characters, so that a student's text can't steer a terminal or spoil a file.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if is_unsafe_to_print(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

fn is_unsafe_to_print(c: char) -> bool {
    let is_control = c.is_control() && c != '\n' && c != '\t';
    let changes_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_refused_by_xml = matches!(c, '\u{fffe}' | '\u{ffff}');
    is_control || changes_direction || is_refused_by_xml
}

/// The text, made safe for a workflow's log. Its runner obeys `::` at the start of a line, and `##[` anywhere.
pub fn for_log(text: &str) -> String {
    let text = printable(text).replace("##[", "## [");
    let harmless = |line: &str| {
        if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line.to_owned() }
    };
    text.split_inclusive('\n').map(harmless).collect()
}

/// A number and its noun, as in "1 file" or "2 files".
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Points to two decimals, which is what gradebooks compare.
pub fn rounded(points: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (points * 100.0).round() / 100.0 + 0.0
}
