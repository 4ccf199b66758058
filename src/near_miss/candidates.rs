//! The edits that a search tries, in their order.

use super::edits::{self, SmallEdit};
use super::handed_out::HandedOut;
use super::wanted::Wanted;
use crate::build::Variant;
use crate::course::GIVEN;
use crate::judge::{self, Judge};
use crate::result::Place;
use crate::syntax::{self, Body, Outline};
use ra_ap_syntax::AstNode;

/// The most edits of code that are tried for one part or function, and the most wrong strings that lead to edits of their own.
const MOST_EDITS: usize = 400;
const MOST_NEAR_ANSWERS: usize = 4;

#[derive(Clone)]
pub(super) struct Candidate<'a> {
    /// The number of what it is wanted for.
    pub wanted: usize,
    pub edit: SmallEdit,
    pub variant: Variant<'a>,
    pub place: Option<Place>,
}

/// The single edits for the `number`th thing that is wanted, the likeliest sorts first.
pub(super) fn single_edits<'a>(
    judge: &Judge,
    skeleton: &Outline,
    number: usize,
    wanted: &'a Wanted,
) -> Vec<Candidate<'a>> {
    let given = judge.kata.trusted(GIVEN).unwrap_or_default();
    let candidate = |edit: SmallEdit, file: &str, start: &Body, of: &'a Body| Candidate {
        wanted: number,
        variant: Variant { of, text: edits::applied(&[&edit], start) },
        place: line_at(judge, &of.file, file, edit.range.start),
        edit,
    };
    let mut all = Vec::new();
    let mut most = MOST_EDITS;
    if let (Some(file), Some(own)) = (&wanted.without_bugs, wanted.bodies.first()) {
        let Some(start) = namesake(own, file) else { return Vec::new() };
        all.extend(
            edits::small_edits(file, given, &start).into_iter().map(|it| candidate(it, file, &start, own)),
        );
    } else {
        let findings = wanted.failing.iter().filter_map(|ran| ran.verdict.finding());
        let near_answers: Vec<_> = findings.flat_map(judge::near_answers).take(MOST_NEAR_ANSWERS).collect();
        for body in &wanted.bodies {
            let file = &judge.built.draft.working[&body.file];
            let mut own = edits::without_clearing(file, body);
            own.extend(edits::small_edits(file, given, body));
            for answers in &near_answers {
                let of_strings = edits::text_edits(body, answers.expected, answers.got);
                most += of_strings.len();
                own.extend(of_strings);
            }
            let handed_out = HandedOut::around(skeleton, file, body.offset);
            own.retain(|edit| !handed_out.has(&edit.range));
            all.extend(own.into_iter().map(|it| candidate(it, file, body, body)));
        }
    }
    all.sort_by_key(|candidate| candidate.edit.sort);
    all.truncate(most);
    all
}

impl<'a> Candidate<'a> {
    /// This edit and another of the same function. It keeps the place of this one.
    pub fn with(&self, other: &Candidate) -> Option<Candidate<'a>> {
        let of = self.variant.of;
        if self.wanted != other.wanted || of != other.variant.of || self.edit.overlaps(&other.edit) {
            return None;
        }
        let variant = Variant { of, text: edits::applied(&[&self.edit, &other.edit], of) };
        Some(Candidate { variant, ..self.clone() })
    }
}

/// The whole line of the student's file that has this offset of `text`, which is a copy of that file.
pub(super) fn line_at(judge: &Judge, file: &str, text: &str, offset: usize) -> Option<Place> {
    judge.submission.place(file, syntax::line_of(text, offset), 1, None)
}

/// The same function in another text of its file.
pub(super) fn namesake(body: &Body, file: &str) -> Option<Body> {
    Body::of(&body.file, syntax::function(&syntax::parse(file), &body.name)?.syntax())
}
