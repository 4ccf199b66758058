//! Makes the first draft of a submission: the repairs and the rejections that need no compiler.

use super::draft::{Draft, Rejected, Repair};
use super::names;
use super::stray_io::{self, Prints};
use super::unit::Unit;
use crate::course::{GIVEN, Kata};
use crate::read::Submission;
use crate::result::Remark;
use crate::syntax::balance::{self, Unparsable};
use crate::syntax::lost_braces::{self, BrokenFunction};
use crate::syntax::stray_text::stray_text;
use crate::syntax::{self, Sources, span};

pub fn repair(kata: &Kata, submission: &Submission) -> Draft {
    first_draft(kata, submission, Prints::Removed)
}

pub(crate) fn first_draft(kata: &Kata, submission: &Submission, prints: Prints) -> Draft {
    let mut draft = Draft::of(submission.sources.clone());
    for file in submission.sources.keys() {
        take_out_unparsable(&mut draft, kata, submission, file);
    }
    if kata.repairs.is_some() {
        for file in names::files_that_hide_a_function(kata, &draft.repaired) {
            draft.note_that_build_fails(submission, file);
        }
        draft.repairs.extend(names::fix_spelling(kata, submission, &mut draft.repaired));
        draft.repairs.extend(names::fix_headers(kata, submission, &mut draft.repaired));
        draft.repairs.extend(stray_io::remove(kata, submission, &mut draft.repaired, prints));
    } else {
        draft.notes.extend(names::redirect_callers(kata, &mut draft.repaired));
    }
    draft.working = draft.repaired.clone();
    for module in undeclared_modules(kata, &draft.repaired) {
        let lack = format!("{} lacks `mod {module};`", submission.name_of(&kata.root_file));
        if kata.repairs.is_some() {
            draft.notes.push(format!("{lack}, which was added for grading."));
        } else {
            reject_users_of_module(&mut draft, submission, &module, &lack);
        }
    }
    draft
}

/// Takes out what would keep the compiler from reading the rest of the file.
fn take_out_unparsable(draft: &mut Draft, kata: &Kata, submission: &Submission, file: &str) {
    empty_broken_bodies(draft, submission, file);
    let graded: Vec<&str> = kata.graded().map(|function| function.name.as_str()).collect();
    for item in balance::unbalanced(&draft.repaired[file], &graded) {
        take_out(draft, submission, file, &item);
    }
    let mut semicolons = Vec::new();
    for stray in stray_text(&draft.repaired[file]) {
        let (Some(end), Some(_)) = (stray.lacks_semicolon, kata.repairs) else {
            take_out(draft, submission, file, &stray.item);
            continue;
        };
        semicolons.push(end);
        draft.note_that_build_fails(submission, file);
        draft.repairs.push(Repair {
            file: file.to_owned(),
            function: None,
            place: submission.place_at(file, &draft.repaired[file], stray.item.likely_offset, 1),
            message: "a `;` is missing".to_owned(),
        });
    }
    for end in semicolons.into_iter().rev() {
        draft.insert(file, end, ";");
    }
}

/// A method that has lost a bracket loses only its body, so that the rest of its `impl` is still graded.
fn empty_broken_bodies(draft: &mut Draft, submission: &Submission, file: &str) {
    let Some(text) = draft.repaired.get_mut(file) else { return };
    let before = text.clone();
    for BrokenFunction { error, name_offset, body } in lost_braces::empty_broken_bodies(text) {
        let unit = Unit { range: body, name_offset, ..Unit::unparsed(file, &before, &error) };
        let remark = Remark::at(submission.place_at(file, &before, error.likely_offset, 1), error.message);
        draft.rejected.push(Rejected { unit, errors: vec![remark] });
    }
}

/// The item goes from the repaired copy too, since the rules could not read the file either.
fn take_out(draft: &mut Draft, submission: &Submission, file: &str, item: &Unparsable) {
    let Some(text) = draft.repaired.get_mut(file) else { return };
    let error = Remark::at(submission.place_at(file, text, item.likely_offset, 1), &item.message);
    draft.rejected.push(Rejected { unit: Unit::unparsed(file, text, item), errors: vec![error] });
    syntax::blank(text, item.range.clone());
}

/// The kata's modules that the crate root has no `mod` line for.
fn undeclared_modules(kata: &Kata, sources: &Sources) -> Vec<String> {
    let Some(root) = sources.get(&kata.root_file) else { return Vec::new() };
    let words = syntax::words(&syntax::parse(root));
    let is_declared = |module: &str| words.windows(2).any(|pair| pair == ["mod", module]);
    let is_there =
        |file: &&String| sources.contains_key(*file) || (*file == GIVEN && kata.trusted(GIVEN).is_some());
    let files = kata.callable_files.iter().filter(is_there);
    let modules = files.filter(|file| **file != kata.root_file).map(|file| file.trim_end_matches(".rs"));
    modules.filter(|module| !is_declared(module)).map(str::to_owned).collect()
}

/// The probe declares every module for its own use, so code that names an undeclared one is rejected here.
fn reject_users_of_module(draft: &mut Draft, submission: &Submission, module: &str, why: &str) {
    for (file, text) in draft.working.clone() {
        let root = syntax::parse(&text);
        for token in syntax::tokens(&root).filter(|token| token.text() == module) {
            let name = span(token.text_range());
            if !text[name.end..].trim_start().starts_with("::") {
                continue;
            }
            if let Some(unit) = Unit::at(&file, &root, name.start) {
                let place = submission.place_at(&file, &text, name.start, module.len());
                draft.reject(unit.body(&root).unwrap_or(unit), Remark::at(place, why));
            }
        }
    }
}
