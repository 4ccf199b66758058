//! Finds the test code that hidden checks use, and the test code that everything else uses.

use super::items::{Item, TestCode};
use super::links::Links;
use ra_ap_syntax::SyntaxKind;
use std::collections::BTreeSet;

/// The numbers of the items that each side uses. Many are in both sets.
pub(super) struct Usage {
    pub by_hidden: BTreeSet<usize>,
    pub by_public: BTreeSet<usize>,
}

/// The ids of the tests, the drivers and the makers of cases that checks call, and of the drivers' types.
pub(super) struct EntryPoints {
    /// No public check calls these.
    pub hidden: BTreeSet<String>,
    pub public: BTreeSet<String>,
}

impl Usage {
    pub fn of(code: &TestCode, entry_points: &EntryPoints) -> Usage {
        let links = Links::of(code);
        let numbers = |is_wanted: &dyn Fn(&Item) -> bool| -> BTreeSet<usize> {
            (0..code.items.len()).filter(|number| is_wanted(&code.items[*number])).collect()
        };
        let secret = numbers(&|item| {
            let is_function = item.node.kind() == SyntaxKind::FN;
            code.is_in_hidden_crates_only(item)
                || (is_function && item.ids().any(|id| entry_points.hidden.contains(&id)))
        });
        let by_hidden = links.reached(secret.clone(), &BTreeSet::new());

        // A test that a macro makes is no item, so the module that has it stands for it.
        let leads_to_public_check = |id: String| {
            let start = format!("{id}::");
            entry_points.public.iter().any(|it| *it == id || it.starts_with(&start))
        };
        let mut by_public = numbers(&|item| item.is_test() || item.ids().any(leads_to_public_check));
        by_public.extend(code.users_in_students_code.iter().flat_map(|user| links.used_by(user)));
        // What no hidden check uses stays wherever its module does, and keeps all that it needs to compile.
        loop {
            by_public = links.reached(by_public, &secret);
            let stays = |number: &usize| {
                let item = &code.items[*number];
                let is_free = item.names.is_empty() || !by_hidden.contains(number);
                let has_home =
                    item.parents.is_empty() || item.parents.iter().any(|it| by_public.contains(it));
                is_free && has_home && !secret.contains(number) && !by_public.contains(number)
            };
            let more: Vec<usize> = (0..code.items.len()).filter(stays).collect();
            if more.is_empty() {
                return Usage { by_hidden, by_public };
            }
            by_public.extend(more);
        }
    }

    pub fn hidden_items<'a>(&self, code: &'a TestCode) -> impl Iterator<Item = &'a Item> {
        let numbered = code.items.iter().enumerate();
        numbered.filter(|(number, _)| !self.by_public.contains(number)).map(|(_, item)| item)
    }

    /// The roots of the hidden crates, and the files that only hidden `mod` lines lead to.
    pub fn hidden_modules(&self, code: &TestCode) -> BTreeSet<String> {
        let mut files: BTreeSet<String> = code.hidden_crates.iter().map(|it| it.root.clone()).collect();
        files.extend(self.hidden_items(code).filter_map(|item| item.own_file.clone()));
        for item in self.by_public.iter().map(|number| &code.items[*number]) {
            files.retain(|file| Some(file) != item.own_file.as_ref());
        }
        files
    }
}
