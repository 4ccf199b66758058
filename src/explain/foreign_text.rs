//! Names the real cause where text that is not Rust has got into the code: git's markers, or an odd character.
//!
//! The errors that such text causes are about something else, so they are replaced.

use crate::read::Submission;
use crate::repair::draft::{Draft, Rejected};
use crate::result::Remark;
use crate::syntax::odd_characters::{Description, OddCharacter, describe, is_curly_quote, odd_characters};
use crate::syntax::{self, conflicts};

const CONFLICT: &str = "git has left a merge conflict here";
const CONFLICT_HELP: &str = "Keep one of the two versions. Then delete the other, and the marker lines `<<<<<<<`, \
    `=======` and `>>>>>>>`.";
/// How the compiler words an odd character.
const UNKNOWN_TOKEN: &str = "unknown start of token";

pub(crate) fn name_causes(draft: &mut Draft, submission: &Submission) {
    for rejected in &mut draft.rejected {
        let file = &rejected.unit.file;
        let Some(text) = submission.sources.get(file) else { continue };
        let mut places = rejected.errors.iter().flat_map(|error| &error.place);
        let Some(place) = places.find(|place| place.file == submission.name_of(file)) else { continue };
        let suspect = Suspect { submission, rejected, text, line: place.line };
        if let Some(cause) = suspect.conflict().or_else(|| suspect.odd_character()) {
            rejected.errors = vec![cause];
        }
    }
}

/// Code that does not compile.
struct Suspect<'a> {
    submission: &'a Submission,
    rejected: &'a Rejected,
    /// Its file, as the student wrote it.
    text: &'a str,
    /// The line of its first error.
    line: usize,
}

impl Suspect<'_> {
    fn conflict(&self) -> Option<Remark> {
        let distance = |first: usize, last: usize| self.line.abs_diff(self.line.clamp(first, last));
        let nearest = conflicts(self.text).into_iter().min_by_key(|it| distance(*it.start(), *it.end()))?;
        let has_marker = !conflicts(&self.rejected.unit.text).is_empty();
        if !has_marker && !nearest.contains(&self.line) {
            return None;
        }
        let place = self.submission.place(&self.rejected.unit.file, *nearest.start(), 1, None);
        Some(Remark { help: vec![CONFLICT_HELP.to_owned()], ..Remark::at(place, CONFLICT) })
    }

    fn odd_character(&self) -> Option<Remark> {
        let OddCharacter { offset, character } = self.in_code().or_else(|| self.closing_a_string())?;
        let Description { name, fix } = describe(character);
        let place = self.submission.place_at(&self.rejected.unit.file, self.text, offset, 1);
        let number = u32::from(character);
        let mut remark =
            Remark::at(place, format!("this is {name} (U+{number:04X}), which Rust does not accept"));
        if self.rejected.errors.iter().any(|error| error.message.starts_with(UNKNOWN_TOKEN)) {
            remark.label = UNKNOWN_TOKEN.to_owned();
        }
        let count = odd_characters(self.text).iter().filter(|odd| odd.character == character).count();
        if count > 1 {
            remark.notes.push(format!("the file has {count} of them"));
        }
        remark.help.push(fix.to_owned());
        Some(remark)
    }

    /// The odd character that is nearest to the error, if the code has any.
    fn in_code(&self) -> Option<OddCharacter> {
        let own = odd_characters(&self.rejected.unit.text);
        let mut all = odd_characters(self.text);
        all.retain(|odd| own.iter().any(|other| other.character == odd.character));
        let line_start = syntax::offset_of(self.text, self.line, 1)?;
        let following = all.partition_point(|odd| odd.offset < line_start);
        all.truncate(following + 1);
        all.pop()
    }

    /// A curly quote where a string should end, as in `"Hello”`. It is inside the string, which goes on.
    fn closing_a_string(&self) -> Option<OddCharacter> {
        let line = self.text.lines().nth(self.line - 1)?;
        if line.matches('"').count() % 2 == 0 {
            return None;
        }
        let (column, character) = line.char_indices().rfind(|(_, character)| is_curly_quote(*character))?;
        Some(OddCharacter { offset: syntax::offset_of(self.text, self.line, 1)? + column, character })
    }
}
