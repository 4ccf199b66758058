//! Which lines of a student's code the page marks, and why.

use crate::class::download::handin::Graded;
use crate::class::gradebook::row::Row;
use crate::course::package::is_katas_own_file;
use crate::course::{Kata, Subject};
use crate::result::{CheckGrade, PartGrade, PartStatus, Place, Remark, RemarkKind};
use crate::syntax;
use crate::text::{printable, shortened};
use ra_ap_syntax::AstNode;
use serde::Serialize;

const LONGEST_NOTE: usize = 200;

/// Why lines are marked. The most exact reason is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    /// One small change here makes the part pass.
    NearMiss,
    /// A failure points here.
    Error,
    /// The function of a failing part.
    Function,
    /// Code that the other side of a pair has too.
    Shared,
}

/// `Highlight` in `data.js`.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Highlight {
    pub(super) kind: Kind,
    /// A key of the sources.
    #[serde(skip)]
    pub(super) file: String,
    pub(super) first: usize,
    pub(super) last: usize,
    pub(super) note: String,
    /// The number of a shared block, from 1. Otherwise 0.
    pub(super) block: usize,
}

/// One line of a file.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Spot {
    file: String,
    line: usize,
}

/// A highlight, and the failure that it is for.
pub(super) struct Blame<'a> {
    pub(super) part: &'a PartGrade,
    /// `None` for the part as a whole.
    pub(super) check: Option<&'a CheckGrade>,
    pub(super) highlight: Highlight,
}

/// The line to look at first, of these.
pub(super) fn best_spot<'a>(blames: impl Iterator<Item = &'a Blame<'a>>) -> Option<Spot> {
    let best = blames.map(|blame| &blame.highlight).min_by_key(|highlight| highlight.kind)?;
    Some(Spot { file: best.file.clone(), line: best.first })
}

/// The marked lines of each failing part, in teaching order. Extra credit that was left alone has none.
pub(super) fn of<'a>(kata: &Kata, row: &'a Row) -> Vec<Blame<'a>> {
    let Some(graded) = row.graded() else { return Vec::new() };
    let mut blames = Vec::new();
    for part in &graded.grade.parts {
        if part.status != PartStatus::Fail || part.is_untried_extra() {
            continue;
        }
        if let Some(highlight) = whole_function(kata, graded, part) {
            blames.push(Blame { part, check: None, highlight });
        }
        for check in part.failed() {
            let remarks = check.failure.iter().flat_map(|failure| &failure.remarks);
            for highlight in remarks.filter_map(|remark| remarked_line(kata, graded, part, check, remark)) {
                blames.push(Blame { part, check: Some(check), highlight });
            }
        }
    }
    blames
}

fn whole_function(kata: &Kata, graded: &Graded, grade: &PartGrade) -> Option<Highlight> {
    let part = kata.part(&grade.id)?;
    if part.subject != Subject::Function {
        return None;
    }
    let file = part.file.as_str();
    let text = graded.sources.get(file)?;
    let function = syntax::function(&syntax::parse(text), &part.id)?;
    // From its name, since the comments above it are part of its node.
    let first = *syntax::lines_of(text, ra_ap_syntax::ast::HasName::name(&function)?.syntax()).start();
    let last = *syntax::lines_of(text, function.syntax()).end();
    let note = match &grade.mistake {
        Some(mistake) => mistake.message.clone(),
        None => format!("{}: {}", grade.id, grade.standing.words()),
    };
    Some(Highlight { kind: Kind::Function, file: file.to_owned(), first, last, note, block: 0 })
}

fn remarked_line(
    kata: &Kata,
    graded: &Graded,
    part: &PartGrade,
    check: &CheckGrade,
    remark: &Remark,
) -> Option<Highlight> {
    let place = remark.place.as_ref()?;
    let file = file_with(kata, graded, part, place)?.to_owned();
    let (kind, note) = match remark.kind {
        RemarkKind::Warning => return None,
        RemarkKind::NearMiss => (Kind::NearMiss, format!("Near miss: {}", remark.message)),
        RemarkKind::Cause if remark.message.is_empty() => {
            (Kind::Error, check.failure.as_ref()?.reason.clone())
        }
        RemarkKind::Cause => (Kind::Error, remark.message.clone()),
    };
    let note = printable(&shortened(&note, LONGEST_NOTE));
    Some(Highlight { kind, file, first: place.line, last: place.line, note, block: 0 })
}

/// The key of the source file that the place is in. A place has the name that the student gave the file.
fn file_with<'a>(kata: &'a Kata, graded: &'a Graded, part: &PartGrade, place: &Place) -> Option<&'a str> {
    let file = named_file(kata, graded, part, place);
    let index = place.line.checked_sub(1)?;
    if let Some(file) = file {
        graded.sources.get(file)?.lines().nth(index)?;
        return Some(file);
    }
    if is_katas_own_file(&place.file) {
        return None;
    }
    // Only the code tells where a renamed or loose file belongs.
    let (file, _) = graded.sources.iter().find(|(_, text)| text.lines().nth(index) == Some(&place.code))?;
    Some(file)
}

fn named_file<'a>(kata: &'a Kata, graded: &'a Graded, part: &PartGrade, place: &Place) -> Option<&'a str> {
    let own_file = kata.part(&part.id).map(|part| part.file.as_str()).filter(|_| place.file == part.file);
    let mut modules = graded
        .sources
        .keys()
        .map(String::as_str)
        .filter(|file| kata.package().is_some() && kata.is_students_code(file));
    modules.find(|module| place.file.ends_with(module)).or(own_file)
}
