//! The files that the compiler is given, and the way back from a place in them to the code that was written.
//!
//! Text is only ever inserted within a line, or added at a file's end, so each written line keeps its number.

use super::Location;
use crate::syntax::Sources;
use std::collections::BTreeMap;

/// The module that each file's glue is in.
pub(crate) const GLUE_MODULE: &str = "__kata_glue";
/// Goes before the name of a function whose place a switch, or the probe's `main`, has taken.
pub(crate) const OWN: &str = "__own_";

/// A compiler's message, without the glue's names for the student's own things.
pub(crate) fn without_own_names(message: &str) -> String {
    message
        .replace(&format!("::{GLUE_MODULE}"), "")
        .replace(OWN, "")
        .replace("kata_std::", "std::")
        .replace("std::prelude::v1::", "")
        .replace("__kata::console::", "std::io::")
        // The compiler calls the generator by the name that `Pcg64` stands for.
        .replace("Lcg128Xsl64", "Pcg64")
}

/// What a line of glue is for, so that an error in it can be charged to something that was written.
#[derive(Clone, PartialEq)]
pub(crate) enum Owner {
    Function(String),
    Type(String),
    /// A function of `checks.rs`.
    Hook(String),
}

/// Where a place in a generated file comes from.
pub(crate) enum Origin {
    Written(Location),
    Glue(Option<Owner>),
}

struct Insertion {
    /// In the written text.
    offset: usize,
    text: String,
}

struct GlueLine {
    text: String,
    owner: Option<Owner>,
}

#[derive(Default)]
struct File {
    written: String,
    /// In the order of their offsets.
    insertions: Vec<Insertion>,
    glue: Vec<GlueLine>,
}

#[derive(Default)]
pub(crate) struct Generated {
    files: BTreeMap<String, File>,
}

impl Generated {
    /// The files as they were written, with no glue.
    pub fn of(sources: &Sources) -> Generated {
        let mut code = Generated::default();
        for (name, text) in sources {
            code.add_file(name, text.clone());
        }
        code
    }

    pub fn add_file(&mut self, name: &str, written: String) {
        self.files.insert(name.to_owned(), File { written, ..File::default() });
    }

    /// Inserts text that has no line end, at an offset of the written text.
    pub fn insert(&mut self, file: &str, offset: usize, text: &str) {
        let insertions = &mut self.files.entry(file.to_owned()).or_default().insertions;
        let position = insertions.partition_point(|other| other.offset <= offset);
        insertions.insert(position, Insertion { offset, text: text.to_owned() });
    }

    /// Adds a line at the file's end.
    pub fn append(&mut self, file: &str, text: String, owner: Option<Owner>) {
        self.files.entry(file.to_owned()).or_default().glue.push(GlueLine { text, owner });
    }

    pub fn texts(&self) -> Sources {
        self.files.iter().map(|(name, file)| (name.clone(), file.text())).collect()
    }

    pub fn origin(&self, location: &Location) -> Origin {
        let Some(file) = self.files.get(&location.file) else { return Origin::Glue(None) };
        let start = file.written_offset(location.range.start);
        if start <= file.written.len() {
            let end = file.written_offset(location.range.end).min(file.written.len());
            return Origin::Written(Location { file: location.file.clone(), range: start..end });
        }
        let mut line_end = file.written.len();
        for line in &file.glue {
            line_end += 1 + line.text.len();
            if start <= line_end {
                return Origin::Glue(line.owner.clone());
            }
        }
        Origin::Glue(None)
    }

    /// The place in the written code. `None` for one in the glue.
    pub fn written(&self, location: &Location) -> Option<Location> {
        match self.origin(location) {
            Origin::Written(location) => Some(location),
            Origin::Glue(_) => None,
        }
    }
}

impl File {
    fn text(&self) -> String {
        let mut text = String::new();
        let mut done = 0;
        for insertion in &self.insertions {
            text += &self.written[done..insertion.offset];
            text += &insertion.text;
            done = insertion.offset;
        }
        text += &self.written[done..];
        for line in &self.glue {
            text.push('\n');
            text += &line.text;
        }
        text + "\n"
    }

    /// The offset without the insertions. One inside an insertion gives the place where that was made.
    fn written_offset(&self, mut offset: usize) -> usize {
        for insertion in &self.insertions {
            if offset > insertion.offset {
                offset = offset.saturating_sub(insertion.text.len()).max(insertion.offset);
            }
        }
        offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_place_leads_back_to_what_was_written_or_to_its_owner() {
        let mut generated = Generated::default();
        generated.add_file("a.rs", "fn one() { two }".to_owned());
        generated.insert("a.rs", 10, "LATER");
        generated.insert("a.rs", 3, "FIRST");
        generated.append("a.rs", "open".to_owned(), None);
        generated.append("a.rs", "glue".to_owned(), Some(Owner::Function("one".to_owned())));
        let text = &generated.texts()["a.rs"];
        assert_eq!(text, "fn FIRSTone() {LATER two }\nopen\nglue\n");
        let place = |word: &str| {
            let start = text.find(word).unwrap();
            Location { file: "a.rs".to_owned(), range: start..start + word.len() }
        };
        let written = |word: &str| generated.written(&place(word)).map(|location| location.range);
        assert_eq!(
            ["FIRSTone", "ATE", "two", "open"].map(written),
            [Some(3..6), Some(10..10), Some(11..14), None]
        );
        assert!(matches!(generated.origin(&place("glue")), Origin::Glue(Some(Owner::Function(_)))));
    }
}
