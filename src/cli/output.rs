//! Writing to the terminal. A closed pipe is no error, and colour goes only where it is wanted.

use crate::compiler::Builder;
use crate::error::Result;
use crate::report::terminal::View;
use crate::text::{for_log, printable};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{IsTerminal, Write};
use std::path::Path;

/// Prints text that may have colours.
pub(crate) fn print(text: &str) {
    let _ = anstream::stdout().write_all(text.as_bytes());
}

/// Prints bytes for another program, exactly as they are.
pub(crate) fn print_data(bytes: &[u8]) {
    let _ = std::io::stdout().write_all(bytes);
}

/// The text, safe to print even with a student's words in it, and wrapped on a terminal.
pub(crate) fn fitted(text: &str) -> String {
    let Some(Size { width, .. }) = size() else { return for_log(text) };
    let options =
        textwrap::Options::new(width).break_words(false).word_separator(textwrap::WordSeparator::AsciiSpace);
    textwrap::fill(&printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

/// Prints a message as a paragraph.
pub(crate) fn say(text: &str) {
    print(&(fitted(text) + "\n"));
}

/// Prints a whole list under its title, or nothing if it is empty.
#[cfg(feature = "instructor")]
pub(crate) fn say_list(title: &str, lines: &[String]) {
    if !lines.is_empty() {
        say(&format!("\n{title} ({}):", lines.len()));
    }
    for line in lines {
        say(&format!("  - {line}"));
    }
}

/// Prints a message to the error output.
pub(crate) fn warn(text: &str) {
    let _ = writeln!(anstream::stderr(), "kata: {}", for_log(text));
}

/// The size of a terminal, in characters.
struct Size {
    width: usize,
    height: usize,
}

/// The terminal's size, if the output goes to one that knows it.
fn size() -> Option<Size> {
    if !std::io::stdout().is_terminal() {
        return None;
    }
    let (width, height) = crossterm::terminal::size().ok()?;
    if width == 0 || height == 0 {
        return None;
    }
    Some(Size { width: width.into(), height: height.into() })
}

/// How many lines the terminal has.
pub(crate) fn height() -> usize {
    size().map_or(usize::MAX, |size| size.height)
}

/// The view of a short report that fits the terminal. `spare` lines are left for what follows it.
pub(crate) fn view(command: String, spare: usize) -> View {
    let mut view = View { width: 80, height: usize::MAX, verbose: false, command: Some(command) };
    if let Some(size) = size() {
        view.width = size.width.min(110);
        view.height = size.height.saturating_sub(spare);
    }
    view
}

/// A progress bar that is cleared when it ends.
pub(crate) fn progress(length: usize, what: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_message(what.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// Gets ready to build, and tells the user if the libraries must be built first. It refuses a Rust that does not work.
pub(crate) fn open_builder() -> Result<Builder> {
    let builder = Builder::open(|| {
        const MESSAGE: &str = "building the libraries that the katas use; this is done once";
        if !std::io::stderr().is_terminal() {
            warn(MESSAGE);
        }
        let spinner = ProgressBar::new_spinner().with_message(MESSAGE).with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(std::time::Duration::from_millis(120));
        spinner
    })?;
    crate::pipeline::require_working_toolchain(&builder)?;
    Ok(builder)
}

/// How this user starts the program.
pub(crate) fn program() -> &'static str {
    let is_installed = crate::files::on_path("kata").is_some();
    let is_under_cargo =
        std::env::var("CARGO_PKG_NAME").is_ok_and(|package| package == env!("CARGO_PKG_NAME"));
    if is_under_cargo && !is_installed { "cargo run --" } else { "kata" }
}

/// How this user starts the program with no command.
pub(crate) fn bare_program() -> &'static str {
    program().trim_end_matches(" --")
}

/// A path as messages show it: from the current folder, if it is inside that.
pub(crate) fn shown(path: &Path) -> String {
    let here = dunce::canonicalize(".").unwrap_or_default();
    let near = path.strip_prefix(here).unwrap_or(path).display().to_string();
    if near.is_empty() { ".".to_owned() } else { near }
}

/// A path as one word of a command that can be pasted.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    crate::sandbox::platform::shell_word(&text)
}
