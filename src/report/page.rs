//! Lines of text that fit a width. Colour is added here, and never carries meaning alone.

use crate::text::{for_log, printable};
use anstyle::{AnsiColor, Style};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTICE: Style = AnsiColor::Yellow.on_default();

const LABEL_WIDTH: usize = 10;

/// The text in a style. Any text may be a student's, so control characters are spelled out.
pub fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", for_log(text))
}

/// A report as it is being written.
pub struct Page {
    pub width: usize,
    pub verbose: bool,
    pub lines: Vec<String>,
}

impl Page {
    /// All its lines, each with its line end.
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    /// Adds an empty line, unless there is one already.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.lines.push(String::new());
        }
    }

    /// Adds a line made with [`styled`], and does not wrap it.
    pub fn line(&mut self, line: String) {
        self.lines.push(line);
    }

    /// Adds wrapped text.
    pub fn paragraph(&mut self, indent: usize, style: Style, text: &str) {
        self.hanging(indent, "", style, text);
    }

    /// Adds a value beside its label.
    pub fn fact(&mut self, label: &str, style: Style, text: &str) {
        self.hanging(2, &format!("{label:LABEL_WIDTH$}"), style, text);
    }

    /// Adds wrapped text, with a label in front of its first line.
    pub fn hanging(&mut self, indent: usize, label: &str, style: Style, text: &str) {
        let text = printable(text).replace('\t', "    ");
        let room = self.width.saturating_sub(indent + label.len()).max(20);
        let options = textwrap::Options::new(room)
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
        for (index, line) in textwrap::wrap(&text, options).iter().enumerate() {
            let lead =
                if index == 0 && !label.is_empty() { styled(DIM, label) } else { " ".repeat(label.len()) };
            self.lines.push(format!("{:indent$}{lead}{}", "", styled(style, line)));
        }
    }

    /// How many lines or items to show of something that can be long.
    pub fn at_most(&self, brief: usize) -> usize {
        if self.verbose { usize::MAX } else { brief }
    }
}
