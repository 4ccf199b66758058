//! Code that is deleted has no error and no warning. So the checks that ask only for that also need the code to be there.

use super::parts::Judge;
use super::reach::Reach;
use crate::course::check::ProgramRun;
use crate::course::{Action, Check};
use crate::result::{Failure, Remark};
use crate::syntax::outline::body_size;
use crate::syntax::{self, Outline};
use std::collections::BTreeSet;

/// A function with less than one of this many parts of its code is emptied.
const SHRINKS_AT_MOST: usize = 3;
const HELP: &str = "Fix the code that you got, and keep what it does. `kata reset` brings it back.";

impl Judge<'_> {
    pub(super) fn deleted_code(&self) -> Option<Failure> {
        self.missing_item().or_else(|| self.emptied_function())
    }

    /// An item of the skeleton's that the reference has too, and the student's code does not.
    pub(super) fn missing_item(&self) -> Option<Failure> {
        let code = &self.built.draft.repaired;
        let own = Outline::of(code);
        // A macro may make the item.
        let in_macro = |name: &str| {
            let macros = own.items.iter().filter(|item| item.name.is_empty() && is_macro(&item.node));
            macros
                .flat_map(|item| syntax::words(&item.node))
                .any(|word| name.rsplit("::").next() == Some(&word))
        };
        let name = self.kata.facts().kept.iter().find(|name| !own.has(name) && !in_macro(name))?;
        Some(Failure::new(format!("The starting code has `{name}`, and your code does not.")).helped(HELP))
    }

    /// Where a test reaches a function, the test says whether it still works.
    pub(super) fn emptied_function(&self) -> Option<Failure> {
        let facts = self.kata.facts();
        let code = &self.built.draft.repaired;
        let (own, given) = (Outline::of(code), Outline::of(&self.kata.skeleton));
        // Code that was moved into a new helper is not lost.
        let moved: usize =
            own.functions().filter(|(it, _)| !given.has(&it.name)).map(|(_, it)| body_size(&it)).sum();
        let mut emptied: Vec<_> = own.functions().collect();
        emptied.retain(|(item, function)| {
            let Some(size) = facts.sizes.get(&item.name) else { return false };
            let has_shrunk = (body_size(function) + moved) * SHRINKS_AT_MOST < *size;
            (has_shrunk || facts.is_gutted(item)) && !given.has_same(&item.node)
        });
        if emptied.is_empty() {
            return None;
        }
        let tested = self.tested_functions();
        let (item, _) = emptied.iter().find(|(item, _)| !tested.contains(&item.name))?;
        let place = self.submission.place_at(&item.file, &code[&item.file], syntax::start_of(&item.node), 1);
        let mut failure = Failure::new(format!("Most of the code of `{}` is gone.", item.name)).helped(HELP);
        failure.remarks.push(Remark::at(place, "this function must still do its work"));
        Some(failure)
    }

    fn tested_functions(&self) -> BTreeSet<String> {
        let reach = Reach::new(self.submission, self.built);
        let mut names = BTreeSet::new();
        for part in &self.kata.parts {
            for check in part.checks.iter().filter(|check| needs_working_code(check) && !check.hidden) {
                names.extend(reach.functions(part, check).into_iter().map(|item| item.name));
            }
        }
        names
    }
}

/// A program that gets no input could just print the expected text.
fn needs_working_code(check: &Check) -> bool {
    match &check.action {
        Action::Program(runs) => check.tests_behaviour() && runs.iter().any(ProgramRun::has_input),
        _ => check.tests_behaviour(),
    }
}

fn is_macro(node: &ra_ap_syntax::SyntaxNode) -> bool {
    node.kind() == ra_ap_syntax::SyntaxKind::MACRO_CALL
}
