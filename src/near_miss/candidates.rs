//! The edits that are tried for the failing parts of a submission, in their order.

use super::edits::{self, SmallEdit, Sort};
use super::trials::RanPart;
use crate::build::Variant;
use crate::course::Subject;
use crate::course::{GIVEN, Kata};
use crate::judge;
use crate::judge::examination::Examination;
use crate::result::Place;
use crate::syntax::{self, Body, span};
use ra_ap_syntax::{AstNode, SyntaxToken};

/// The most edits that are tried for one part.
const MOST_EDITS: usize = 400;
const MOST_NEAR_ANSWERS: usize = 4;
/// An edit is of handed-out code if it and this many tokens on each side stand so in the skeleton.
const TOKENS_AROUND: usize = 4;

/// A part to find an edit for.
pub(super) struct Wanted<'a> {
    pub part: &'a RanPart<'a>,
    /// The functions that may be edited.
    pub bodies: Vec<Body>,
    /// The part's file with its planted bugs undone. The edits then start from that, and only in the part's function.
    pub without_bugs: Option<String>,
}

/// One edit to try.
pub(super) struct Candidate<'a> {
    sort: Sort,
    pub variant: Variant<'a>,
    pub place: Option<Place>,
    /// The parts that it may fix. The parts of a package share all their functions.
    pub parts: Vec<&'a RanPart<'a>>,
}

/// The edits of all parts, the likeliest sorts first.
pub(super) fn candidates<'a>(examination: Examination, wanted: &'a [Wanted<'a>]) -> Vec<Candidate<'a>> {
    if wanted.iter().any(|wanted| wanted.part.plan.subject == Subject::AllCode) {
        let parts: Vec<&RanPart> = wanted.iter().map(|wanted| wanted.part).collect();
        return wanted.first().map(|first| candidates_of(examination, first, &parts)).unwrap_or_default();
    }
    let mut all: Vec<Candidate> =
        wanted.iter().flat_map(|one| candidates_of(examination, one, &[one.part])).collect();
    all.sort_by_key(|candidate| candidate.sort);
    all
}

fn candidates_of<'a>(
    examination: Examination,
    wanted: &'a Wanted,
    parts: &[&'a RanPart<'a>],
) -> Vec<Candidate<'a>> {
    let given = examination.key.kata.trusted(GIVEN).unwrap_or_default();
    let mut candidates = Vec::new();
    let mut add = |edit: SmallEdit, file: &str, start: &Body, of: &'a Body| {
        let variant = Variant { of, text: edit.applied(start) };
        let place = examination.line_at(&of.file, file, edit.range.start);
        candidates.push(Candidate { sort: edit.sort, variant, place, parts: parts.to_vec() });
    };
    if let (Some(file), Some(own)) = (&wanted.without_bugs, wanted.bodies.first()) {
        let Some(start) = namesake(own, file) else { return Vec::new() };
        for edit in edits::small_edits(file, given, &start) {
            add(edit, file, &start, own);
        }
    } else {
        let findings = wanted.part.judged.behaviour.findings().flatten();
        let near_answers: Vec<_> = findings.flat_map(judge::near_answers).take(MOST_NEAR_ANSWERS).collect();
        for body in &wanted.bodies {
            let file = &examination.built.draft.working[&body.file];
            let handed_out = HandedOut::of(examination.key.kata, body, file);
            let mut all = edits::small_edits(file, given, body);
            for answers in &near_answers {
                all.extend(edits::text_edits(body, answers.expected, answers.got));
            }
            for edit in all.into_iter().filter(|edit| !handed_out.has(edit)) {
                add(edit, file, body, body);
            }
        }
    }
    candidates.sort_by_key(|candidate| candidate.sort);
    candidates.truncate(MOST_EDITS);
    candidates
}

/// The same function in another text of its file.
fn namesake(body: &Body, file: &str) -> Option<Body> {
    Body::of(&body.file, syntax::function(&syntax::parse(file), &body.name)?.syntax())
}

/// Tells the student's own code from the skeleton's. Where the task is to fix one bug, leaving it is no near miss.
struct HandedOut {
    skeleton: Vec<String>,
    own: Vec<SyntaxToken>,
}

impl HandedOut {
    fn of(kata: &Kata, body: &Body, file: &str) -> HandedOut {
        let skeleton = syntax::words(&syntax::parse(kata.text("skeleton", &body.file).unwrap_or_default()));
        let is_inside = |token: &SyntaxToken| body.range().contains(&span(token.text_range()).start);
        HandedOut { skeleton, own: syntax::tokens(&syntax::parse(file)).filter(is_inside).collect() }
    }

    fn has(&self, edit: &SmallEdit) -> bool {
        let first = self.own.partition_point(|token| span(token.text_range()).end <= edit.range.start);
        let end = self.own.partition_point(|token| span(token.text_range()).start < edit.range.end);
        let around = &self.own[first.saturating_sub(TOKENS_AROUND)..self.own.len().min(end + TOKENS_AROUND)];
        self.skeleton
            .windows(around.len())
            .any(|stretch| stretch.iter().eq(around.iter().map(SyntaxToken::text)))
    }
}
