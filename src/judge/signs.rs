//! What a failing case showed, as a tag that `mistakes.json` can record.
//!
//! A tag holds what the code did, and none of the grader's messages, so rewording a report breaks no course.
//! Changing a tag does: that needs a new `Mistakes::FORMAT`.

use crate::course::Symptom;
use crate::sandbox::Stop;
use crate::syntax::literal;
use crate::text::{digest, joined};
use crate::wire::{Call, Halt, Value};
use std::collections::BTreeSet;

/// The standard library's panics: some words of the message, and the tag. The words may change with the toolchain.
const KNOWN_PANICS: [(&str, &str); 8] = [
    ("index out of bounds", "index"),
    ("subtract with overflow", "subtract"),
    ("with overflow", "overflow"),
    ("divide by zero", "divide"),
    ("ParseIntError", "parse-integer"),
    ("ParseFloatError", "parse-float"),
    ("empty range", "empty-range"),
    ("on a `None` value", "none"),
];

/// The way in which one case failed.
pub(super) enum Sign {
    WrongAnswer(Value),
    /// The whole transcript.
    WrongDialogue(String),
    Stopped {
        stop: Stop,
        transcript: String,
    },
    Unflushed(String),
    DoesNotCompile,
    Deleted,
    UnwantedOutput,
    GeneratorNotPassedOn,
    GeneratorCopied,
    OwnGenerator,
    Style,
    /// A property's objection says only what was expected, so what the code did is part of the sign.
    BrokenProperty {
        objection: String,
        conduct: Conduct,
    },
    /// The wrong functions that a student's tests let through.
    Uncaught(Vec<String>),
}

/// What code did in one case, without what depends on the order in which it draws random numbers.
pub(super) struct Conduct {
    pub printed: String,
    pub answers: Vec<Value>,
    pub calls: Vec<Call>,
}

impl Sign {
    fn tag(&self) -> String {
        match self {
            Sign::WrongAnswer(answer) => literal::shown(answer),
            Sign::WrongDialogue(transcript) => transcript.clone(),
            Sign::Stopped { stop, transcript } => stop_tag(stop) + transcript,
            Sign::Unflushed(text) => format!("unflushed:{text}"),
            Sign::DoesNotCompile => "does-not-compile".to_owned(),
            Sign::Deleted => "deleted".to_owned(),
            Sign::UnwantedOutput => "unwanted-output".to_owned(),
            Sign::GeneratorNotPassedOn => "generator-not-passed-on".to_owned(),
            Sign::GeneratorCopied => "generator-copied".to_owned(),
            Sign::Style => "style".to_owned(),
            Sign::OwnGenerator => "own-generator".to_owned(),
            Sign::BrokenProperty { objection, conduct } => format!("property:{objection}:{}", conduct.tag()),
            Sign::Uncaught(functions) => functions.join(" "),
        }
    }

    /// The symptom of a check that fails as a whole.
    pub fn symptom(&self) -> Symptom {
        Symptom::Answers(digest([self.tag()]))
    }
}

/// The symptom of one of the instructor's tests that ended in this way.
pub(crate) fn symptom_of_stop(stop: Stop) -> Symptom {
    Sign::Stopped { stop, transcript: String::new() }.symptom()
}

/// The symptom of a check, from the number and the sign of each case that failed.
pub(super) fn symptom_of_cases<'a>(signs: impl Iterator<Item = (usize, &'a Sign)>) -> Symptom {
    Symptom::Answers(digest(signs.map(|(number, sign)| format!("{number} {}", sign.tag()))))
}

impl Conduct {
    fn tag(&self) -> String {
        // A set, since calls that do not depend on each other may come in any order.
        let calls: BTreeSet<String> =
            self.calls.iter().map(|call| format!("{}({})", call.function, values_tag(&call.args))).collect();
        digest([self.printed.clone(), values_tag(&self.answers), joined(calls, ";")])
    }
}

fn values_tag(values: &[Value]) -> String {
    joined(values.iter().map(literal::shown), ",")
}

fn stop_tag(stop: &Stop) -> String {
    let tag = match stop {
        Stop::Halted(Halt::Panicked { message, .. }) => return panic_tag(message),
        Stop::Halted(Halt::Exited { code }) => return format!("exited:{code}"),
        Stop::Halted(Halt::TooManyCalls { function }) => return format!("too-many-calls:{function}"),
        Stop::BadCall { function, objection, .. } => {
            // These exact words are in the digests that courses have recorded.
            let why = objection.as_deref().unwrap_or("Even a right one can't answer that.");
            return format!("bad-call:{function}:{why}");
        }
        Stop::NoStandIn { .. } => "no-stand-in",
        Stop::Halted(Halt::Slept) => "slept",
        Stop::Halted(Halt::WrongType { .. }) => "wrong-type",
        Stop::Endless => "Endless",
        Stop::Flood => "Flood",
        Stop::Memory => "Memory",
        Stop::Blocked => "Blocked",
        Stop::Crashed => "Crashed",
        Stop::Forbidden => "Forbidden",
        Stop::Garbled => "Garbled",
        Stop::TooLarge => "TooLarge",
        Stop::NoInputLeft => "NoInputLeft",
    };
    tag.to_owned()
}

/// The words of an `expect` or an `assert!` are the student's own choice, so only the kind of panic counts.
fn panic_tag(message: &str) -> String {
    let Some((_, kind)) = KNOWN_PANICS.iter().find(|(words, _)| message.contains(words)) else {
        return "panic:other".to_owned();
    };
    if *kind != "index" {
        return format!("panic:{kind}");
    }
    let numbers = message.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    format!("panic:{kind}:{}", joined(numbers, ","))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn panic(message: &str) -> Sign {
        let halt = Halt::Panicked { message: message.to_owned(), file: String::new(), line: 1 };
        Sign::Stopped { stop: Stop::Halted(halt), transcript: String::new() }
    }

    #[test]
    fn tags_stay_as_courses_have_recorded_them() {
        assert_eq!(
            Sign::WrongAnswer(literal::parse("(1, [true], \"a\")").unwrap()).tag(),
            "(1, [true], \"a\")"
        );
        assert_eq!(panic("index out of bounds: the len is 3 but the index is 4").tag(), "panic:index:3,4");
        assert_eq!(panic("my words: ParseIntError { kind: Empty }").tag(), "panic:parse-integer");
        assert_eq!(Sign::Stopped { stop: Stop::Endless, transcript: String::new() }.tag(), "Endless");
    }
}
