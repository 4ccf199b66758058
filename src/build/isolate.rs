//! Finds the code that hangs or breaks the compiler, which then names no line.
//!
//! All of the code is taken out, and put back piece by piece until the compiler breaks again.

use crate::compiler::generated::{Generated, Origin};
use crate::compiler::{Breakdown, CompileLimits, Diagnostic, Outcome, require_built};
use crate::error::Result;
use crate::read::Submission;
use crate::repair::draft::Draft;
use crate::repair::unit::Unit;
use crate::result::Remark;
use crate::syntax::{self, Sources};
use ra_ap_syntax::SyntaxKind;
use std::ops::Range;

const PIECES_AT_A_TIME: usize = 12;
/// Each culprit takes seconds to find, so with more than this many all of the code is rejected.
const MOST_CULPRITS: usize = 8;

/// One build of a draft.
pub(super) struct Attempt {
    pub code: Generated,
    pub outcome: Outcome,
}

type Build<'a> = &'a dyn Fn(&Draft, CompileLimits) -> Result<Attempt>;

/// Fails if the machine can't build even an empty submission.
pub(super) fn require_sound_machine(build: Build, limits: CompileLimits) -> Result<()> {
    require_built(build(&Draft::of(Sources::new()), limits)?.outcome)
}

pub(super) fn reject_culprits(
    draft: &mut Draft,
    submission: &Submission,
    build: Build,
    limits: CompileLimits,
) -> Result<()> {
    require_sound_machine(build, limits)?;
    let suspects = suspects(draft);
    let mut culprits = 0;
    let mut pending = pieces(0..suspects.len());
    while let Some(piece) = pending.pop() {
        let Some(cause) = breakdown_without(draft, &suspects[piece.end..], build, limits)? else { continue };
        if piece.len() > 1 {
            pending.extend(pieces(piece));
            continue;
        }
        let unit = suspects[piece.start].clone();
        let message = match cause {
            Breakdown::Overwhelmed => {
                "the compiler can't finish this: it takes too much time, memory or output"
            }
            Breakdown::NoProgram => "this can't be linked into a program that starts",
        };
        let place = submission.place_at(&unit.file, &draft.working[&unit.file], unit.name_offset, 1);
        draft.reject(unit, Remark::at(place, message));
        draft.met_compiler_limit |= cause == Breakdown::Overwhelmed;
        culprits += 1;
        if culprits > MOST_CULPRITS {
            draft.reject_all(submission, "the compiler can't finish this file");
            break;
        }
    }
    Ok(())
}

/// Each item, or its body if it is a function. An item comes after those that it may need.
fn suspects(draft: &Draft) -> Vec<Unit> {
    let mut suspects = Vec::new();
    for (file, text) in &draft.working {
        let root = syntax::parse(text);
        for item in syntax::items(&root) {
            // Without these, ordinary errors would come first and hide the culprit.
            if matches!(item.node.kind(), SyntaxKind::USE | SyntaxKind::MACRO_RULES) {
                continue;
            }
            if let Some(unit) = Unit::at(file, &root, syntax::start_of(&item.node)) {
                suspects.push(unit.body(&root).unwrap_or(unit));
            }
        }
    }
    suspects.sort_by_key(|unit| (unit.is_test, unit.is_body()));
    suspects
}

/// The range cut into a few pieces, the last one first.
fn pieces(range: Range<usize>) -> Vec<Range<usize>> {
    let size = range.len().div_ceil(PIECES_AT_A_TIME).max(1);
    range.clone().step_by(size).map(|start| start..range.end.min(start + size)).rev().collect()
}

/// How the compiler breaks on the draft without these units, if it does.
fn breakdown_without(
    draft: &Draft,
    units: &[Unit],
    build: Build,
    limits: CompileLimits,
) -> Result<Option<Breakdown>> {
    let mut emptied = draft.clone();
    for unit in units {
        emptied.reject(unit.clone(), Remark::default());
    }
    let Attempt { code, outcome } = build(&emptied, CompileLimits { cpu: limits.cpu / 2, ..limits })?;
    let has_no_owner = |error: &Diagnostic| matches!(code.origin(&error.blamed), Origin::Glue(None));
    Ok(match outcome {
        Outcome::Broke { cause, .. } => Some(cause),
        Outcome::Rejected(errors) if errors.iter().all(has_no_owner) => Some(Breakdown::NoProgram),
        Outcome::Rejected(_) | Outcome::Built(_) => None,
    })
}
