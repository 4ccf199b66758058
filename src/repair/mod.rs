//! The **repair** stage: mends, in the grader's own copy, what a teacher would mend before marking.
//!
//! Every line keeps its number, so that messages point into the student's own file.

mod chatter;
mod names;
mod unit;

pub use unit::Unit;

use crate::course::{GIVEN, Kata, Part};
use crate::read::Submission;
use crate::result::{Deduction, Place, Remark};
use crate::syntax::balance::{self, Unparsable};
use crate::syntax::strays::{Stray, strays};
use crate::syntax::{self, Edits, Sources};

/// A submission on its way to the compiler.
#[derive(Clone)]
pub struct Draft {
    /// What the rules see.
    pub mended: Sources,
    /// The same, with what can't compile blanked out.
    pub working: Sources,
    pub repairs: Vec<Repair>,
    pub rejected: Vec<Rejected>,
    /// What was done that costs nothing by itself.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct Repair {
    pub file: String,
    /// The graded function that needed it, if it was in one.
    pub function: Option<String>,
    pub place: Option<Place>,
    pub message: String,
}

#[derive(Clone)]
pub struct Rejected {
    pub unit: Unit,
    pub errors: Vec<Remark>,
}

/// A repair that the compiler has pointed out.
pub enum Mend {
    Punctuation { file: String, offset: usize, mark: String },
    Import { file: String, offset: usize, line: String },
}

pub fn repair(kata: &Kata, submission: &Submission) -> Draft {
    let mut mended = submission.sources.clone();
    let graded: Vec<&str> = kata.graded().map(|function| function.name.as_str()).collect();
    let (mut repairs, mut rejected) = (Vec::new(), Vec::new());
    for (file, text) in &mut mended {
        let mut set_aside = |text: &mut String, item: Unparsable| {
            let errors =
                vec![Remark::at(submission.place_at(file, text, item.likely_offset, 1), &item.message)];
            rejected.push(Rejected { unit: Unit::unparsed(file, text, &item), errors });
            syntax::blank(text, item.range);
        };
        balance::unbalanced(text, &graded).into_iter().for_each(|item| set_aside(text, item));
        let mut semicolons = Edits::default();
        for Stray { item, lacks_semicolon } in strays(text) {
            let Some(end) = lacks_semicolon.filter(|_| kata.repairs.is_some()) else {
                set_aside(text, item);
                continue;
            };
            semicolons.insert(end, ";");
            let place = submission.place_at(file, text, item.likely_offset, 1);
            repairs.push(Repair {
                file: file.clone(),
                function: None,
                place,
                message: "a `;` is missing".to_owned(),
            });
        }
        *text = semicolons.apply(text);
    }
    let undeclared = undeclared_modules(kata, &mended);
    let mut notes = Vec::new();
    if kata.repairs.is_some() {
        repairs.extend(names::mend_spelling(kata, submission, &mut mended));
        repairs.extend(names::mend_headers(kata, submission, &mut mended));
        repairs.extend(chatter::remove(kata, submission, &mut mended));
    } else {
        notes.extend(names::redirect_callers(kata, &mut mended));
    }
    let mut draft = Draft { working: mended.clone(), mended, repairs, rejected, notes };
    for module in undeclared {
        let lack = format!("{} lacks `mod {module};`", submission.name_of(&kata.root_file));
        if kata.repairs.is_some() {
            draft.notes.push(format!("{lack}, which was added for grading."));
        } else {
            reject_users_of_module(&mut draft, submission, &module, &lack);
        }
    }
    draft
}

/// The kata's modules that the crate root has no `mod` line for.
fn undeclared_modules(kata: &Kata, sources: &Sources) -> Vec<String> {
    let Some(root) = sources.get(&kata.root_file) else { return Vec::new() };
    let words = syntax::words(&syntax::parse(root));
    let files = sources.keys().map(String::as_str).chain(kata.trusted(GIVEN).map(|_| GIVEN));
    let modules = files.filter(|file| *file != kata.root_file).map(|file| file.trim_end_matches(".rs"));
    modules
        .filter(|module| !words.windows(2).any(|pair| pair == ["mod", module]))
        .map(str::to_owned)
        .collect()
}

/// The build declares every module for its own use, so code that names an undeclared one is rejected here.
fn reject_users_of_module(draft: &mut Draft, submission: &Submission, module: &str, why: &str) {
    for (file, text) in draft.working.clone() {
        let root = syntax::parse(&text);
        let tokens: Vec<_> = syntax::tokens(&root).collect();
        for pair in tokens.windows(2) {
            if pair[0].text() != module || !pair[1].text().starts_with(':') {
                continue;
            }
            let offset = syntax::span(pair[0].text_range()).start;
            if let Some(unit) = Unit::at(&file, &root, offset)
                .filter(|_| text[offset + module.len()..].trim_start().starts_with("::"))
            {
                draft.reject(unit, Remark::at(submission.place_at(&file, &text, offset, module.len()), why));
            }
        }
    }
}

impl Draft {
    pub fn reject(&mut self, unit: Unit, error: Remark) {
        if let Some(text) = self.working.get_mut(&unit.file) {
            syntax::blank(text, unit.range.clone());
        }
        match self.rejected.iter_mut().find(|known| known.unit == unit) {
            Some(known) if known.errors.contains(&error) => {}
            Some(known) => known.errors.push(error),
            None => self.rejected.push(Rejected { unit, errors: vec![error] }),
        }
    }

    pub fn reject_file(&mut self, submission: &Submission, file: &str, why: &str) {
        let Some(text) = self.working.get_mut(file).map(std::mem::take) else { return };
        let root = syntax::parse(&text);
        for unit in root.children().filter_map(|item| Unit::at(file, &root, syntax::start_of(&item))) {
            let place = submission.place_at(file, &text, unit.name_offset, 1);
            self.reject(unit, Remark::at(place, why));
        }
    }

    pub fn reject_all(&mut self, submission: &Submission, why: &str) {
        submission.sources.keys().for_each(|file| self.reject_file(submission, file, why));
    }

    /// False if nothing was changed.
    pub fn mend(&mut self, kata: &Kata, submission: &Submission, mut mends: Vec<Mend>) -> bool {
        if kata.repairs.is_none() {
            return false;
        }
        let before = self.working.clone();
        // From the end, so that an insertion moves no offset that is still to be used.
        mends.sort_by_key(|(Mend::Punctuation { offset, .. } | Mend::Import { offset, .. })| {
            std::cmp::Reverse(*offset)
        });
        let mut made: Vec<(&String, usize, &String)> = Vec::new();
        for mend in &mends {
            let (Mend::Punctuation { file, offset, mark: addition }
            | Mend::Import { file, offset, line: addition }) = mend;
            let (Some(old), Some(working), Some(mended)) =
                (before.get(file), self.working.get_mut(file), self.mended.get_mut(file))
            else {
                continue;
            };
            let Some(unit) =
                Unit::at(file, &syntax::parse(old), offset.saturating_sub(1)).filter(|unit| !unit.is_test)
            else {
                continue;
            };
            let (at, inserted, message) = match mend {
                Mend::Punctuation { .. } if made.contains(&(file, *offset, addition)) => continue,
                Mend::Punctuation { .. } => (*offset, addition.clone(), format!("a `{addition}` is missing")),
                Mend::Import { .. } if old.contains(&format!("\n{addition}\n")) => continue,
                Mend::Import { .. } => {
                    (working.len(), format!("\n{addition}\n"), format!("`{addition}` is missing"))
                }
            };
            let is_repeat = matches!(mend, Mend::Import { .. })
                && made.iter().any(|done| (done.0, done.2) == (file, addition));
            if !is_repeat && mended.is_char_boundary(at) {
                working.insert_str(at, &inserted);
                mended.insert_str(at, &inserted);
            }
            made.push((file, *offset, addition));
            let place = submission
                .place_at(file, old, *offset, 1)
                .filter(|_| matches!(mend, Mend::Punctuation { .. }));
            self.repairs.push(Repair {
                file: file.clone(),
                function: unit.name.clone().filter(|_| unit.is_graded(kata)),
                place,
                message,
            });
        }
        self.working != before
    }

    /// A repair costs a point only if it let one of the `graded` parts be graded.
    pub fn deductions(&self, kata: &Kata, submission: &Submission, graded: &[&Part]) -> Vec<Deduction> {
        let Some(price) = kata.repairs else { return Vec::new() };
        let served = |repair: &&Repair| {
            graded.iter().any(|part| {
                repair.function.as_ref().map_or(kata.file_of(part) == repair.file, |name| *name == part.id)
            })
        };
        let mut repairs: Vec<&Repair> = self.repairs.iter().filter(served).collect();
        repairs.sort_by_key(|repair| {
            (&repair.file, repair.place.as_ref().map(|place| (place.line, place.column)), &repair.message)
        });
        repairs.dedup_by_key(|repair| (&repair.file, &repair.place, &repair.message));
        let deductions = repairs.iter().enumerate().map(|(index, repair)| {
            let place =
                repair.place.as_ref().map_or(submission.name_of(&repair.file).to_owned(), Place::to_string);
            Deduction {
                points: crate::text::rounded(
                    (price.most - price.points * index as f64).clamp(0.0, price.points.max(0.0)),
                ),
                message: format!("{place}: {}", repair.message),
                place: repair.place.clone(),
            }
        });
        deductions.collect()
    }
}
