//! Tells the student's own errors from those that only come from our taking an item out of the draft.

use super::draft::{Draft, Rejected};
use super::unit::Unit;
use crate::result::{Place, Remark};
use crate::syntax::split_into_words;

/// The errors that a missing `impl` or `use` can cause without its name being in them: a method or a trait is missing.
const OF_MISSING_TRAIT: [&str; 10] =
    ["E0046", "E0277", "E0282", "E0368", "E0369", "E0382", "E0599", "E0600", "E0608", "E0614"];
/// The errors that a missing macro or `use x::*` can cause too: a name is missing.
const OF_MISSING_NAME: [&str; 8] = ["E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531", "E0532"];

impl Draft {
    /// Whether more than a function's body has been taken out.
    pub(crate) fn lacks_an_item(&self) -> bool {
        self.rejected.iter().any(|rejected| !rejected.unit.is_body())
    }

    /// The rejected code, after the missing items that its errors come from.
    pub(crate) fn causes<'a>(&'a self, rejected: &'a Rejected) -> Vec<&'a Rejected> {
        let mut causes = vec![rejected];
        let mut next = 0;
        while let Some(code) = causes.get(next).copied() {
            for item in code.errors.iter().filter_map(|error| self.item_behind(code, error)) {
                if !causes.iter().any(|known| std::ptr::eq(*known, item)) {
                    causes.push(item);
                }
            }
            next += 1;
        }
        causes.reverse();
        causes
    }

    /// The student's code that fails on the same name as this code of the kata's, or that its failing line calls.
    /// Cargo stops at those errors, and says nothing of the tests.
    pub(crate) fn own_code_behind<'a>(&'a self, test: &'a Rejected) -> impl Iterator<Item = &'a Rejected> {
        let is_behind = move |own: &&Rejected| {
            let marked: Vec<String> =
                self.true_errors(own).flat_map(|error| &error.place).map(Place::marked).collect();
            let mut places = test.errors.iter().flat_map(|error| &error.place);
            !marked.is_empty()
                && places.any(|place| marked.contains(&place.marked()) || own.unit.is_named_in(&place.code))
        };
        self.rejected.iter().filter(|other| self.repaired.contains_key(&other.unit.file)).filter(is_behind)
    }

    /// The errors that this code has in the student's own text too.
    pub(crate) fn true_errors<'a>(&'a self, code: &'a Rejected) -> impl Iterator<Item = &'a Remark> {
        code.errors.iter().filter(move |error| self.item_behind(code, error).is_none())
    }

    /// The item that was taken out before this code, and whose absence causes the error.
    fn item_behind<'a>(&'a self, code: &Rejected, error: &Remark) -> Option<&'a Rejected> {
        let place = error.place.as_ref()?;
        let earlier = self.rejected.iter().take_while(|other| !std::ptr::eq(*other, code));
        let mut items = earlier.filter(|other| !other.unit.is_body() && !other.errors.contains(error));
        if self.own_errors.contains(place) {
            // The student may have that crate, and then their code has its methods.
            let lacks_crate =
                |item: &&Rejected| item.errors.iter().any(|it| it.summary().contains("unlinked crate"));
            return items
                .find(lacks_crate)
                .filter(|item| may_cause_unnamed(&item.unit, error) && item.unit.text.starts_with("use "));
        }
        let quoted = error.message.split('`').skip(1).step_by(2);
        let named = crate::text::joined(quoted.chain([place.marked().as_str()]), " ");
        let by_name = items.clone().find(|item| item.unit.is_named_in(&named));
        by_name.or_else(|| items.find(|item| may_cause_unnamed(&item.unit, error)))
    }
}

fn may_cause_unnamed(unit: &Unit, error: &Remark) -> bool {
    let Some(number) = error.number() else { return false };
    let keyword = split_into_words(&unit.text)
        .find(|word| ["impl", "use", "fn", "struct", "enum", "const"].contains(word));
    let is_import = keyword == Some("use") || keyword.is_none();
    let brings_any_name = is_import && (unit.text.contains('*') || unit.text.contains('!'));
    if OF_MISSING_NAME.contains(&number) {
        return brings_any_name;
    }
    OF_MISSING_TRAIT.contains(&number) && (is_import || (keyword == Some("impl") && unit.name.is_none()))
}
