//! Finds the code that hangs or breaks the compiler, which then names no line: all is emptied, and put back piece by piece.

use super::compiler::{Breakdown, Goal, Outcome, STUDENT_CPU};
use super::salvage::Job;
use crate::error::Result;
use crate::read::Submission;
use crate::repair::{Draft, Unit};
use crate::result::Remark;
use crate::syntax::{self, Edits, Sources, span};
use ra_ap_syntax::{AstNode, SyntaxKind, ast};
use std::ops::Range;

const PIECES_AT_A_TIME: usize = 12;

#[derive(Clone)]
struct Suspect {
    unit: Unit,
    /// What is taken out, and what stands there meanwhile.
    emptied: (Range<usize>, &'static str),
}

fn suspects(sources: &Sources) -> Vec<Suspect> {
    let mut found = Vec::new();
    for (file, text) in sources {
        let root = syntax::parse(text);
        for item in syntax::items(&root) {
            let body = ast::Fn::cast(item.node.clone()).and_then(|function| function.body());
            let emptied = match body {
                Some(body) => (span(body.syntax().text_range()), "{ loop {} }"),
                // Without these, ordinary errors would come first and hide the culprit.
                _ if matches!(item.node.kind(), SyntaxKind::USE | SyntaxKind::MACRO_RULES) => continue,
                _ => (item.range, ""),
            };
            found.extend(
                Unit::at(file, &root, syntax::start_of(&item.node)).map(|unit| Suspect { unit, emptied }),
            );
        }
    }
    // An item is put back after those that it may need, so functions come last.
    found.sort_by_key(|suspect| (suspect.unit.is_test, !suspect.emptied.1.is_empty()));
    found
}

fn breakdown(job: &Job, sources: &Sources, without: &[&[Suspect]]) -> Result<Option<Breakdown>> {
    let emptied = sources.iter().map(|(file, text)| {
        let mut edits = Edits::default();
        for suspect in without.iter().copied().flatten().filter(|suspect| suspect.unit.file == *file) {
            edits.replace(suspect.emptied.0.clone(), suspect.emptied.1);
        }
        (file.clone(), edits.apply(text))
    });
    Ok(match job.attempt(&emptied.collect(), Goal::Probe, STUDENT_CPU / 2)? {
        (_, Outcome::Broke { cause, .. }) => Some(cause),
        (listing, Outcome::Rejected(errors)) => {
            let is_in_glue = |file: &String, line: usize| {
                let is_past_the_end = sources.get(file).is_none_or(|text| line > text.lines().count());
                is_past_the_end && !listing.owners.contains_key(&(file.clone(), line))
            };
            errors
                .iter()
                .all(|error| is_in_glue(&error.blamed.file_name, error.blamed.line_start))
                .then_some(Breakdown::NoProgram)
        }
        (_, Outcome::Built) => None,
    })
}

pub fn set_aside_culprits(job: &Job, submission: &Submission, draft: &mut Draft) -> Result<()> {
    job.require_sound_machine()?;
    let sources = draft.working.clone();
    let all = suspects(&sources);
    let mut culprits: Vec<Suspect> = Vec::new();
    let size = |length: usize| length.div_ceil(PIECES_AT_A_TIME).max(1);
    let pieces = |range: Range<usize>| {
        range
            .clone()
            .step_by(size(range.len()))
            .map(move |start| start..range.end.min(start + size(range.len())))
    };
    let mut pending: Vec<Range<usize>> = pieces(0..all.len()).rev().collect();
    while let Some(piece) = pending.pop() {
        match breakdown(job, &sources, &[&culprits, &all[piece.end..]])? {
            None => {}
            Some(_) if piece.len() > 1 => pending.extend(pieces(piece).rev()),
            Some(cause) => {
                let culprit = all[piece.start].clone();
                let (file, unit) = (&culprit.unit.file, culprit.unit.clone());
                let message = match cause {
                    Breakdown::Overwhelmed => {
                        "the compiler can't finish this: it takes too much time, memory or output"
                    }
                    Breakdown::NoProgram => "this can't be linked into a program that starts",
                };
                draft.reject(
                    unit,
                    Remark::at(
                        submission.place_at(file, &sources[file], culprit.unit.name_offset, 1),
                        message,
                    ),
                );
                culprits.push(culprit);
            }
        }
        if culprits.len() > job.kata.functions.len() {
            draft.reject_all(submission, "the compiler can't finish this file");
            break;
        }
    }
    Ok(())
}
