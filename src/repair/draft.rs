//! The grader's own copy of a submission, on its way to the compiler.
//!
//! Every line keeps its number, so that messages point into the student's own file.

use super::unit::Unit;
use crate::compiler::Location;
use crate::compiler::generated::Generated;
use crate::read::Submission;
use crate::result::{Place, Remark};
use crate::syntax::{self, Sources};
use crate::text::joined;
use crate::wire::BROKEN_BODY;
use ra_ap_syntax::{AstNode, ast};

#[derive(Clone)]
pub struct Draft {
    /// The code with its repairs, which is what the rules see.
    pub repaired: Sources,
    /// The same, with spaces in place of what does not compile.
    pub working: Sources,
    pub repairs: Vec<Repair>,
    /// What does not compile. A replaced body panics with its position in this list.
    pub rejected: Vec<Rejected>,
    /// What was done that costs nothing by itself.
    pub notes: Vec<String>,
    /// What the compiler offers for the errors in the rejected code.
    pub(crate) offers: Vec<Offer>,
    /// Some code was rejected because the compiler ran out of time or memory on it.
    pub met_compiler_limit: bool,
    /// The places of the errors that the compiler found while no item was taken out.
    pub(crate) own_errors: Vec<Place>,
}

/// A small error that the grader has fixed.
#[derive(Clone)]
pub struct Repair {
    pub file: String,
    /// The graded function that needed it, if it was in one.
    pub function: Option<String>,
    pub place: Option<Place>,
    pub message: String,
}

/// The compiler's own fix for one error.
#[derive(Clone)]
pub(crate) struct Offer {
    /// The name of the item that has the error, and the error's code. The same error in other work has the same.
    pub error: (String, String),
    pub error_at: Location,
    /// Each place of the repaired copy, and its new text.
    pub edits: Vec<(Location, String)>,
}

/// Code that does not compile, and the compiler's errors about it.
#[derive(Clone)]
pub struct Rejected {
    pub unit: Unit,
    pub errors: Vec<Remark>,
}

impl Draft {
    pub(crate) fn of(sources: Sources) -> Draft {
        let working = sources.clone();
        Draft {
            offers: Vec::new(),
            met_compiler_limit: false,
            own_errors: Vec::new(),
            repaired: sources,
            working,
            repairs: Vec::new(),
            rejected: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Takes the unit out of the working copy.
    pub fn reject(&mut self, unit: Unit, error: Remark) {
        if let Some(text) = self.working.get_mut(&unit.file) {
            syntax::blank(text, unit.range.clone());
        }
        let is_same = |known: &&mut Rejected| {
            known.unit.file == unit.file && known.unit.name_offset == unit.name_offset
        };
        let Some(known) = self.rejected.iter_mut().find(is_same) else {
            self.rejected.push(Rejected { unit, errors: vec![error] });
            return;
        };
        let only_replacement_failed = known.unit.is_body() && !unit.is_body();
        if only_replacement_failed {
            known.unit.range = unit.range;
        } else if !known.errors.contains(&error) {
            known.errors.push(error);
        }
    }

    pub fn reject_file(&mut self, submission: &Submission, file: &str, why: &str) {
        let Some(text) = self.working.get(file).cloned() else { return };
        let root = syntax::parse(&text);
        for item in root.children() {
            if let Some(unit) = Unit::at(file, &root, syntax::start_of(&item)) {
                let place = submission.place_at(file, &text, unit.name_offset, 1);
                self.reject(unit, Remark::at(place, why));
            }
        }
        if let Some(rest) = self.working.get_mut(file) {
            syntax::blank(rest, 0..text.len());
        }
    }

    pub fn reject_all(&mut self, submission: &Submission, why: &str) {
        for file in submission.sources.keys() {
            self.reject_file(submission, file, why);
        }
    }

    /// Tells the student that cargo refuses a file, which is graded only thanks to a repair.
    pub(super) fn note_that_build_fails(&mut self, submission: &Submission, file: &str) {
        let name = submission.name_of(file);
        let note = format!("Your code does not build, so `cargo run` fails. Fix the small errors in {name}.");
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Whether this body has been replaced already.
    pub(crate) fn has_replaced(&self, body: &Unit) -> bool {
        self.rejected.iter().any(|known| known.unit.file == body.file && known.unit.range == body.range)
    }

    /// Inserts text into both copies of a file, and moves what is known to lie after it.
    pub(super) fn insert(&mut self, file: &str, offset: usize, text: &str) {
        for copy in [&mut self.repaired, &mut self.working] {
            if let Some(code) = copy.get_mut(file).filter(|code| code.is_char_boundary(offset)) {
                code.insert_str(offset, text);
            }
        }
        for offer in &mut self.offers {
            let places = offer.edits.iter_mut().map(|(place, _)| place).chain([&mut offer.error_at]);
            for place in places.filter(|place| place.file == file && place.range.start >= offset) {
                place.range = place.range.start + text.len()..place.range.end + text.len();
            }
        }
        for unit in self.rejected.iter_mut().map(|known| &mut known.unit).filter(|unit| unit.file == file) {
            if unit.range.start >= offset {
                unit.range = unit.range.start + text.len()..unit.range.end + text.len();
            }
            if unit.name_offset >= offset {
                unit.name_offset += text.len();
            }
        }
    }

    /// Puts a panic in each body that was taken out. Its callers then compile, and a run shows who reaches it.
    pub(crate) fn replace_broken_bodies(&self, code: &mut Generated) {
        for (number, Rejected { unit, .. }) in self.rejected.iter().enumerate() {
            // The `impl` around it may have been taken out since.
            let is_there = || self.working[&unit.file][..unit.range.start].ends_with('{');
            if unit.is_body() && is_there() {
                let body = panicking_body(&format!("{BROKEN_BODY}{number}"), &unit.text);
                code.insert(&unit.file, unit.range.start, &body);
            }
        }
    }
}

/// A body that only panics, for the function that has this text.
fn panicking_body(message: &str, function: &str) -> String {
    let function = syntax::parse(function).descendants().find_map(ast::Fn::cast);
    format!("::core::panic!({message:?}){}", function.as_ref().map(type_after_panic).unwrap_or_default())
}

/// A panic alone has no type that `impl Iterator` or `impl Fn` could stand for, so this follows it.
pub(crate) fn type_after_panic(function: &ast::Fn) -> String {
    let Some(ast::Type::ImplTraitType(returns)) = function.ret_type().and_then(|it| it.ty()) else {
        return String::new();
    };
    let Some(bound) = returns.syntax().descendants().find_map(ast::Path::cast).and_then(|it| it.segment())
    else {
        return String::new();
    };
    if let Some(arguments) = bound.parenthesized_arg_list() {
        return format!("; |{}| loop {{}}", joined(arguments.type_args().map(|_| "_"), ", "));
    }
    let name = bound.name_ref().map(|name| name.to_string()).unwrap_or_default();
    if name.ends_with("Iterator") { "; ::core::iter::empty()" } else { "; \"\"" }.to_owned()
}
