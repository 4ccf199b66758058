//! Finds the test code that hidden checks use, and the test code that everything else uses, by following each item
//! to the items that it uses.

use super::items::{self, Item, Place, TestCode};
use super::mentions::{Form, Mention, mentions};
use crate::syntax;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken, T, ast};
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

struct Links<'a> {
    code: &'a TestCode,
    by_name: HashMap<&'a str, Vec<usize>>,
    modules: BTreeSet<String>,
    /// The names that `as` and `type` give. They may stand for any module or type.
    aliases: BTreeSet<String>,
    /// The modules whose names a `*` may bring to any place.
    opened: BTreeSet<String>,
    trait_members: BTreeSet<String>,
    /// The package's macros, if one of them puts an argument after a `.` or a `::`. They may call each other.
    pasting_macros: BTreeSet<String>,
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
        let roots = Vec::from_iter(code.sources.values().map(|text| syntax::parse(text)));
        let words = Vec::from_iter(roots.iter().flat_map(syntax::words));
        let words_after = |marks: &[&str]| -> BTreeSet<String> {
            let marked = words.windows(2).filter(|pair| marks.contains(&pair[0].as_str()));
            marked.map(|pair| pair[1].clone()).collect()
        };
        let nodes = || roots.iter().flat_map(|root| root.descendants());
        let pastes =
            words.windows(3).any(|it| it[2] == "$" && (it[1] == "." || (it[0] == ":" && it[1] == ":")));
        let macros = nodes().filter(|node| pastes && node.kind() == SyntaxKind::MACRO_RULES);
        let traits = code.items.iter().filter(|item| item.node.kind() == SyntaxKind::TRAIT);
        let globs = nodes().filter(|node| items::is_glob(node) && !is_private_to_test_code(code, node));
        Links {
            code,
            by_name,
            modules: words_after(&["mod"]),
            aliases: words_after(&["as", "type"]),
            opened: globs.filter_map(|glob| items::path_of(&glob).pop()).collect(),
            trait_members: traits.flat_map(|item| item.names.iter().skip(1).cloned()).collect(),
            pasting_macros: macros.filter_map(|node| syntax::name_of(&node)).collect(),
        }
    }

    /// `start` and all that it leads to, without the `barred` items.
    fn reached(&self, start: BTreeSet<usize>, barred: &BTreeSet<usize>) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut pending = Vec::from_iter(start);
        let mut named = Vec::new();
        while let Some(number) = pending.pop() {
            if !barred.contains(&number) && reached.insert(number) {
                let item = &self.code.items[number];
                pending.extend(&item.parents);
                named.extend(self.used_by(item));
            }
            pending.extend(named.extract_if(.., |number| !self.waits_for_its_type(*number, &reached)));
        }
        reached
    }

    /// A method is used only if its `impl` is, and that is used only if its type is.
    fn waits_for_its_type(&self, number: usize, reached: &BTreeSet<usize>) -> bool {
        let item = &self.code.items[number];
        let waits_for = |block: &usize| !self.code.items[*block].names.is_empty() && !reached.contains(block);
        if item.is_method() {
            return item.parents.iter().all(waits_for);
        }
        let is_its_type = |it: &Item| {
            ast::Adt::can_cast(it.node.kind()) && item.names.contains(&it.names[0]) && is_beside(item, it)
        };
        item.node.kind() == SyntaxKind::IMPL && {
            let named = item.names.iter().filter_map(|name| self.by_name.get(name.as_str())).flatten();
            let types = Vec::from_iter(named.filter(|it| is_its_type(&self.code.items[**it])));
            !types.is_empty() && !types.iter().any(|it| reached.contains(it))
        }
    }

    fn used_by(&self, user: &Item) -> Vec<usize> {
        let mut used = Vec::new();
        for mention in self.mentions(user) {
            let Some(candidates) = self.by_name.get(mention.name.as_str()) else { continue };
            let candidates = candidates.iter().map(|number| (*number, &self.code.items[*number]));
            let fitting = Vec::from_iter(
                candidates.filter(|(_, item)| can_see(user, item) && self.may_mean(user, &mention, item)),
            );
            // A module's own item comes before a namesake that a `*` brings in.
            let is_own = |item: &Item| is_in_named_module(user, &mention.form, item);
            let own_kinds =
                Vec::from_iter(fitting.iter().filter(|it| is_own(it.1)).map(|it| it.1.node.kind()));
            for (number, item) in fitting {
                if is_own(item) || !own_kinds.contains(&item.node.kind()) || !can_be_shadowed(item) {
                    used.push(number);
                }
            }
        }
        used
    }

    fn may_mean(&self, user: &Item, mention: &Mention, item: &Item) -> bool {
        use SyntaxKind::{IMPL, MACRO_RULES, TRAIT, USE_TREE};
        let kind = item.node.kind();
        if matches!(kind, TRAIT | IMPL | USE_TREE) && self.trait_members.contains(&mention.name) {
            return true;
        }
        let is_in_scope = || {
            matches!(kind, IMPL | MACRO_RULES)
                || is_in_named_module(user, &mention.form, item)
                || (!item.is_method() && self.may_be_brought_in(user, item))
        };
        match &mention.form {
            Form::Unknown => true,
            Form::Plain => is_in_scope(),
            Form::Method => {
                item.is_method() && item.node.descendants().any(|it| it.kind() == SyntaxKind::SELF_PARAM)
            }
            Form::Inside(owner) if self.aliases.contains(owner) => true,
            Form::Inside(owner) if item.is_method() => {
                let mut blocks = item.parents.iter().map(|block| self.code.items[*block].own_tokens());
                blocks
                    .any(|head| head.iter().any(|it| it.text() == owner || self.aliases.contains(it.text())))
            }
            Form::Inside(owner) => self.modules.contains(owner) && is_in_scope(),
        }
    }

    /// Whether a `use module::*` may give the item's name to the user.
    fn may_be_brought_in(&self, user: &Item, item: &Item) -> bool {
        let globs = self.code.items.iter().filter(|it| items::is_glob(&it.node) && is_around(it, user));
        let near = Vec::from_iter(globs.filter_map(|glob| items::path_of(&glob.node).pop()));
        let opens_it = |module: &String| is_in_module(item, module) || self.aliases.contains(module);
        is_around(item, user)
            || self.opened.contains("super")
            || near.iter().chain(&self.opened).any(opens_it)
    }

    /// The names in the item, and in the Rust files that it names and that are no modules.
    fn mentions(&self, item: &Item) -> BTreeSet<Mention> {
        let mut tokens = item.own_tokens();
        let strings: Vec<String> =
            tokens.iter().filter(|it| it.text().ends_with(".rs\"")).map(SyntaxToken::to_string).collect();
        for (file, text) in
            self.code.sources.iter().filter(|(file, _)| !self.code.module_files.contains(*file))
        {
            if strings.iter().any(|string| string.contains(syntax::file_name(file))) {
                // The file may be one expression, which only a function can hold.
                tokens
                    .extend(syntax::tokens(&syntax::parse(&format!("fn f() {{ include! {{ {text}\n}} }}"))));
            }
        }
        let mut found = mentions(&tokens, &self.pasting_macros);
        // A type leads to its `impl` blocks, and a `*` in a macro may bring in any name.
        if ast::Adt::can_cast(item.node.kind()) {
            found.extend(item.names.iter().map(|name| Mention { name: name.clone(), form: Form::Plain }));
        }
        if tokens.windows(2).any(|pair| pair[0].kind() == T![:] && pair[1].kind() == T![*]) {
            return found.into_iter().map(|mention| Mention { form: Form::Unknown, ..mention }).collect();
        }
        found
    }
}

/// Whether the glob is an item of the test code that only its own module, and those inside that, can use.
fn is_private_to_test_code(code: &TestCode, glob: &SyntaxNode) -> bool {
    let is_it = |item: &&Item| item.node.text_range() == glob.text_range() && item.node.text() == glob.text();
    code.items.iter().find(is_it).is_some_and(Item::is_private)
}

/// Whether the item is in the very module in which the name is looked up.
fn is_in_named_module(user: &Item, form: &Form, item: &Item) -> bool {
    match form {
        Form::Plain => is_beside(user, item),
        Form::Inside(module) => !item.is_method() && is_in_module(item, module),
        Form::Method | Form::Unknown => false,
    }
}

fn is_in_module(item: &Item, name: &String) -> bool {
    item.places.iter().any(|place| place.module.last() == Some(name))
}

/// Whether the item is in the user's module, or in one around that.
fn is_around(item: &Item, user: &Item) -> bool {
    any_places(user, item, |from, to| from.module.starts_with(&to.module))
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
