//! Writing to the terminal. A closed pipe is no error, and colour goes only where it is wanted.

use crate::build::Workshop;
use crate::error::{Error, Result};
use crate::report::terminal::View;
use crate::text::{for_log, printable};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{IsTerminal, Write};
use std::path::Path;

pub(crate) fn print(text: &str) {
    let _ = anstream::stdout().write_all(text.as_bytes());
}

/// For another program, byte for byte.
pub(crate) fn print_data(bytes: &[u8]) {
    let _ = std::io::stdout().write_all(bytes);
}

/// Wrapped on a terminal. The text may hold a student's words.
pub(crate) fn fitted(text: &str) -> String {
    let Some((width, _)) = size() else { return for_log(text) };
    let options =
        textwrap::Options::new(width).break_words(false).word_separator(textwrap::WordSeparator::AsciiSpace);
    textwrap::fill(&printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

pub(crate) fn say(text: &str) {
    print(&(fitted(text) + "\n"));
}

pub(crate) fn warn(text: &str) {
    let _ = writeln!(anstream::stderr(), "kata: {}", for_log(text));
}

pub(crate) fn complain(error: &Error) {
    warn(&error.to_string());
}

pub(crate) fn size() -> Option<(usize, usize)> {
    let size = std::io::stdout().is_terminal().then(crossterm::terminal::size)?.ok();
    size.filter(|(width, height)| *width > 0 && *height > 0)
        .map(|(width, height)| (width.into(), height.into()))
}

/// `spare` lines are left for what follows the report.
pub(crate) fn view(verbose: bool, command: String, spare: usize) -> View {
    let (width, height) =
        size().map_or((80, usize::MAX), |(width, height)| (width.min(110), height.saturating_sub(spare)));
    View { width, height, verbose, command: Some(command) }
}

pub(crate) fn progress(length: usize, what: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_message(what.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

pub(crate) fn open_workshop() -> Result<Workshop> {
    Workshop::open(|| {
        const MESSAGE: &str = "building the libraries that the katas use; this is done once";
        if !std::io::stderr().is_terminal() {
            warn(MESSAGE);
        }
        let spinner = ProgressBar::new_spinner().with_message(MESSAGE).with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(std::time::Duration::from_millis(120));
        spinner
    })
}

/// How this user starts the program.
pub(crate) fn program() -> &'static str {
    let name = format!("kata{}", std::env::consts::EXE_SUFFIX);
    let is_installed = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&name).is_file());
    let is_under_cargo =
        std::env::var("CARGO_PKG_NAME").is_ok_and(|package| package == env!("CARGO_PKG_NAME"));
    if is_under_cargo && !is_installed { "cargo run --" } else { "kata" }
}

/// From the current folder, where that is shorter.
pub(crate) fn shown(path: &Path) -> String {
    let here = dunce::canonicalize(".").unwrap_or_default();
    let near = path.strip_prefix(here).unwrap_or(path).display().to_string();
    if near.is_empty() { ".".to_owned() } else { near }
}

/// As one word of a command that can be pasted.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    crate::platform::shell_word(&text)
}
