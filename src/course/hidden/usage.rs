//! Finds the test code that hidden checks use, and the test code that everything else uses.

use super::items::{Item, Place, TestCode};
use crate::syntax;
use ra_ap_syntax::{SyntaxKind, SyntaxToken, T};
use std::collections::{BTreeSet, HashMap};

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

/// Which items each item uses.
struct Links<'a> {
    code: &'a TestCode,
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Links<'a> {
    fn of(code: &'a TestCode) -> Links<'a> {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        // Nothing calls a test, and it often has the name of the function that it tries.
        for (number, item) in code.items.iter().enumerate().filter(|(_, item)| !item.is_test()) {
            for name in &item.names {
                by_name.entry(name.trim_start_matches("r#")).or_default().push(number);
            }
        }
        Links { code, by_name }
    }

    /// `start` and all that it leads to, without the `barred` items.
    fn reached(&self, start: BTreeSet<usize>, barred: &BTreeSet<usize>) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut pending = Vec::from_iter(start);
        while let Some(number) = pending.pop() {
            if !barred.contains(&number) && reached.insert(number) {
                let item = &self.code.items[number];
                pending.extend(&item.parents);
                pending.extend(self.used_by(item));
            }
        }
        reached
    }

    fn used_by(&self, user: &Item) -> Vec<usize> {
        let mut used = Vec::new();
        for Mention { name, is_plain } in self.mentions(user) {
            let Some(candidates) = self.by_name.get(name.as_str()) else { continue };
            let candidates = candidates.iter().map(|number| (*number, &self.code.items[*number]));
            let visible: Vec<(usize, &Item)> = candidates.filter(|(_, item)| can_see(user, item)).collect();
            // A plain name means the item of the user's own module, and not its namesakes elsewhere.
            let near = visible.iter().filter(|(_, item)| is_plain && is_beside(user, item));
            let near_kinds: Vec<SyntaxKind> = near.map(|(_, item)| item.node.kind()).collect();
            for (number, item) in visible {
                let is_shadowed = near_kinds.contains(&item.node.kind()) && !is_beside(user, item);
                if !is_shadowed || !can_be_shadowed(item) {
                    used.push(number);
                }
            }
        }
        used
    }

    /// The names in the item, and in the Rust files that it names and that are no modules.
    fn mentions(&self, item: &Item) -> BTreeSet<Mention> {
        let mut tokens = item.own_tokens();
        let strings: Vec<String> =
            tokens.iter().filter(|it| it.text().ends_with(".rs\"")).map(SyntaxToken::to_string).collect();
        for (file, text) in
            self.code.sources.iter().filter(|(file, _)| !self.code.module_files.contains(*file))
        {
            let name = &file[syntax::folder_of(file).len()..];
            if strings.iter().any(|string| string.contains(name)) {
                tokens.extend(syntax::tokens(&syntax::parse(text)));
            }
        }
        mentions(&tokens)
    }
}

fn can_be_shadowed(item: &Item) -> bool {
    !item.is_method() && !matches!(item.node.kind(), SyntaxKind::IMPL | SyntaxKind::USE_TREE)
}

fn any_places(user: &Item, item: &Item, fits: impl Fn(&Place, &Place) -> bool) -> bool {
    let is_pair = |from: &Place, to: &Place| from.test_crate.root == to.test_crate.root && fits(from, to);
    user.places.iter().any(|from| item.places.iter().any(|to| is_pair(from, to)))
}

/// A macro's names are looked up where it is called, so it sees its whole crate.
fn can_see(user: &Item, item: &Item) -> bool {
    let sees_all = user.node.kind() == SyntaxKind::MACRO_RULES || !item.is_private();
    any_places(user, item, |from, to| sees_all || from.module.starts_with(&to.module))
}

fn is_beside(user: &Item, item: &Item) -> bool {
    !item.is_method() && any_places(user, item, |from, to| from.module == to.module)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mention {
    name: String,
    /// It has no `::` or `.` before it.
    is_plain: bool,
}

/// Every name that may mean an item. One too many only keeps an item public, and one too few would break a test.
fn mentions(tokens: &[SyntaxToken]) -> BTreeSet<Mention> {
    let mut found = BTreeSet::new();
    let mut variables = BTreeSet::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind() == SyntaxKind::STRING {
            found.extend(names_in_string(token).into_iter().map(|name| Mention { name, is_plain: false }));
        }
        if token.kind() != T![ident] || is_name_of_item(token) {
            continue;
        }
        let name = token.text().trim_start_matches("r#").to_owned();
        let before = index.checked_sub(1).map(|before| tokens[before].kind());
        let after = tokens.get(index + 1).map(SyntaxToken::kind);
        let is_plain = !matches!(before, Some(T![::] | T![:] | T![.]));
        let is_called = matches!(after, Some(T!['('] | T![!] | T![::] | T![:]));
        if matches!(before, Some(T![let] | T![for])) && !is_called && !name.starts_with(char::is_uppercase) {
            variables.insert(name);
        } else if is_called || !is_plain || !variables.contains(&name) || is_in_let_of(token) {
            found.insert(Mention { name, is_plain });
        }
    }
    found
}

fn is_name_of_item(token: &SyntaxToken) -> bool {
    let Some(name) = token.parent().filter(|parent| parent.kind() == SyntaxKind::NAME) else { return false };
    name.parent().is_some_and(|declared| declared.kind() != SyntaxKind::IDENT_PAT)
}

/// Whether it stands in the `let` that makes a variable of its name, as in `let f = twice(f);`.
fn is_in_let_of(token: &SyntaxToken) -> bool {
    let mut lets = token.parent_ancestors().filter(|node| node.kind() == SyntaxKind::LET_STMT);
    lets.any(|statement| syntax::tokens(&statement).nth(1).is_some_and(|it| it.text() == token.text()))
}

/// The words of a format string that stand between braces, or all words of a string in an attribute.
fn names_in_string(token: &SyntaxToken) -> Vec<String> {
    let is_in_attribute = token.parent_ancestors().any(|node| node.kind() == SyntaxKind::ATTR);
    let pieces: Vec<&str> = if is_in_attribute {
        vec![token.text()]
    } else {
        token.text().split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect()
    };
    let words = pieces.into_iter().flat_map(|piece| piece.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.map(str::to_owned).collect()
}
