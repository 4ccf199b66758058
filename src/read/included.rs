//! Takes the files that a student's code reads with `include_str!` or `include_bytes!`, and in a package with `include!`
//! or `#[path]`.

use super::candidates::entry_at;
use super::refusal::{ReadResult, require_shallow};
use super::submission::Submission;
use super::upload::Entry;
use crate::course::Kata;
use crate::files::Files;
use crate::syntax::{self, folder_of};
use ra_ap_syntax::{AstToken, SyntaxToken, ast};
use std::path::Path;

const MOST_BYTES: u64 = 16 << 20;

/// The included files, by their paths in the package. Where the kata has a file, that one counts.
pub(super) fn files(submission: &Submission, entries: &[Entry], kata: &Kata) -> ReadResult<Files> {
    let mut files = Files::new();
    let mut allowance = MOST_BYTES;
    let includes_code = submission.sources.values().any(|text| syntax::may_include_code(text));
    // The rules of a kata of single files would not see the code in an included file.
    if includes_code && kata.package().is_none() {
        return Ok(files);
    }
    for (file, text) in &submission.sources {
        for path in included_paths(file, text) {
            let Some(name) = resolved(file, &path) else { continue };
            let uploaded = resolved(submission.name_of(file), &path);
            let Some(entry) = uploaded.and_then(|path| entry_at(entries, &path)) else {
                continue;
            };
            let of_kata = kata.folder("skeleton").map(|(own, _)| own);
            let is_taken = of_kata
                .chain(files.keys().chain(submission.sources.keys()).map(String::as_str))
                .any(|own| Path::new(own).starts_with(&name) || Path::new(&name).starts_with(own));
            if !is_taken {
                let bytes = entry.bytes(allowance)?;
                if includes_code {
                    require_shallow(&entry.path, &String::from_utf8_lossy(&bytes))?;
                }
                allowance -= bytes.len() as u64;
                files.insert(name, bytes);
            }
        }
    }
    Ok(files)
}

/// Each path leads from the file's own folder. Macros are found by their words, so those inside others count too.
fn included_paths(file: &str, text: &str) -> Vec<String> {
    if !text.contains("include") && !text.contains("path") {
        return Vec::new();
    }
    let tokens: Vec<SyntaxToken> = syntax::tokens(&syntax::parse(text)).collect();
    let mut paths = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        // A module outside `src/` is none of the student's files, and so it counts as included.
        if pair[0].text() == "[" && pair[1].text() == "path" {
            paths.push(strings_in_brackets(&tokens[index..]));
        }
        if matches!(pair[0].text(), "include" | "include_str" | "include_bytes") && pair[1].text() == "!" {
            let path = strings_in_brackets(&tokens[index + 2..]);
            paths.push(match path.strip_prefix("CARGO_MANIFEST_DIR") {
                Some(from_top) => "../".repeat(file.matches('/').count()) + from_top,
                None => path,
            });
        }
    }
    paths
}

/// The strings up to the end of the first pair of brackets, joined as `concat!` joins them.
fn strings_in_brackets(tokens: &[SyntaxToken]) -> String {
    let mut joined = String::new();
    let mut depth = 0;
    for token in tokens {
        if let Some(string) = ast::String::cast(token.clone()) {
            joined += &string.value().unwrap_or_default();
        }
        depth += syntax::bracket_step(token.kind());
        if depth <= 0 {
            break;
        }
    }
    joined
}

/// Where a path leads from a file's folder. `None` if it leads above the top, or has a name that some system refuses.
fn resolved(file: &str, path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder_of(file).split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name.to_owned()),
        }
    }
    (!path.starts_with('/') && !path.contains(['\\', ':'])).then(|| names.join("/"))
}
