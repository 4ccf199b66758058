//! Reads the notes that `runtime/tracer.rs` writes to the error output. Any text may lie between them.

use super::prints::PrintKind;

/// Opens a note, which is a word, a space and the details, on one line.
const OPENING: char = '\u{1e}';
/// Stands for a line end inside a note.
const LINE_END: char = '\u{1f}';

/// One thing that the code did. A number is that of a site.
pub(super) enum Note {
    Call(usize),
    /// The line is about to run, or has just run.
    Line(usize),
    Condition {
        site: usize,
        holds: bool,
    },
    Pass(usize),
    EndOfLoop(usize),
    /// The next value is the function's result.
    Return(usize),
    Leave,
    /// A panic leaves the function.
    Panic,
    /// A variable of the step before.
    Value {
        name: String,
        text: String,
    },
    Print {
        kind: PrintKind,
        text: String,
    },
}

/// The notes of one call.
#[derive(Default)]
pub(crate) struct Notes {
    pub(super) notes: Vec<Note>,
    /// The program was stopped, because it had made enough notes.
    pub is_cut: bool,
}

impl Notes {
    /// The notes of the last call that the output tells of.
    pub fn read(error_output: &str) -> Notes {
        let mut read = Notes::default();
        for line in error_output.split('\n') {
            let Some((_, note)) = line.split_once(OPENING) else { continue };
            match note.split_once(' ') {
                Some(("begin", _)) => read = Notes::default(),
                Some(("cut", _)) => read.is_cut = true,
                Some((word, details)) => read.notes.extend(note_of(word, &details.replace(LINE_END, "\n"))),
                None => {}
            }
        }
        read
    }

    /// What the prints of these kinds wrote, in its order.
    pub fn printed(&self, kinds: &[PrintKind]) -> String {
        let mut printed = String::new();
        for note in &self.notes {
            if let Note::Print { kind, text } = note
                && kinds.contains(kind)
            {
                printed += text;
            }
        }
        printed
    }
}

fn note_of(word: &str, details: &str) -> Option<Note> {
    let site = || details.parse().ok();
    Some(match word {
        "call" => Note::Call(site()?),
        "line" => Note::Line(site()?),
        "true" | "false" => Note::Condition { site: site()?, holds: word == "true" },
        "pass" => Note::Pass(site()?),
        "end" => Note::EndOfLoop(site()?),
        "return" => Note::Return(site()?),
        "leave" => Note::Leave,
        "panic" => Note::Panic,
        "value" => {
            let (name, text) = details.split_once(' ')?;
            Note::Value { name: name.to_owned(), text: text.to_owned() }
        }
        "output" => Note::Print { kind: PrintKind::Output, text: details.to_owned() },
        "debugging" => Note::Print { kind: PrintKind::Debugging, text: details.to_owned() },
        _ => return None,
    })
}
