//! Lists the items of a package's test code, each with the names that lead to it.

use crate::course::package::TestCrate;
use crate::syntax::{self, Module, Sources};
use ra_ap_syntax::ast::{self, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, SyntaxToken};
use std::collections::{BTreeSet, HashMap};

/// Modules of `std` that have no trait.
const WITHOUT_TRAITS: [&str; 9] =
    ["collections", "cell", "rc", "sync", "time", "path", "fs", "thread", "num"];

/// A function, a constant, a type, a module, an `impl`, a method, a macro, or one name of a `use` line.
pub(super) struct Item {
    pub file: String,
    pub node: SyntaxNode,
    /// Code that has one of these names uses the item. With none, it is needed wherever its module is.
    pub names: Vec<String>,
    /// The `mod` or the `impl` around it. A shared file has a `mod` line in each crate.
    pub parents: Vec<usize>,
    pub places: Vec<Place>,
    /// The file of a `mod` line, or of an `include!`.
    pub own_file: Option<String>,
}

/// A module of one crate.
#[derive(Clone)]
pub(super) struct Place {
    pub test_crate: TestCrate,
    pub module: Vec<String>,
}

pub(super) struct TestCode {
    pub sources: Sources,
    pub items: Vec<Item>,
    pub hidden_crates: Vec<TestCrate>,
    /// The files that some crate has as a module.
    pub module_files: BTreeSet<String>,
    /// The student's items that have a `cfg(test)` somewhere inside, and so may use test code.
    pub users_in_students_code: Vec<Item>,
    /// The number of each item, by its file and its offset.
    numbers: HashMap<(String, usize), usize>,
}

impl Item {
    fn new(file: &str, node: SyntaxNode) -> Item {
        let names = Vec::from_iter(syntax::name_of(&node));
        Item { file: file.to_owned(), node, names, parents: Vec::new(), places: Vec::new(), own_file: None }
    }

    /// What a check would call it, in each crate that has it.
    pub fn ids(&self) -> impl Iterator<Item = String> {
        let name = syntax::name_of(&self.node).filter(|_| !self.is_method());
        self.places.iter().filter_map(move |place| {
            let path = [&place.module[..], &[name.clone()?]].concat();
            Some(format!("{}{}", place.test_crate.prefix, path.join("::")))
        })
    }

    pub fn is_function_with_id(&self, id: &str) -> bool {
        self.node.kind() == SyntaxKind::FN && self.ids().any(|own| own == id)
    }

    pub fn is_method(&self) -> bool {
        self.node.parent().is_some_and(|parent| parent.kind() == SyntaxKind::ASSOC_ITEM_LIST)
    }

    /// Whether it has `#[test]`, or an attribute such as `#[rstest]` or `#[test_case(..)]`.
    pub fn is_test(&self) -> bool {
        let makes_test = |attribute: &str| attribute.split('(').next().is_some_and(|it| it.contains("test"));
        self.node.kind() == SyntaxKind::FN && syntax::attributes(&self.node).any(|(_, it)| makes_test(&it))
    }

    /// Whether only its own module, and those inside that, can name it.
    pub fn is_private(&self) -> bool {
        let declaration = self.node.ancestors().find_map(ast::AnyHasVisibility::cast);
        let has_no_scope =
            matches!(self.node.kind(), SyntaxKind::IMPL | SyntaxKind::MACRO_RULES | SyntaxKind::MACRO_CALL);
        !has_no_scope && !self.is_method() && declaration.is_some_and(|it| it.visibility().is_none())
    }

    /// Its tokens, without those of the items inside it. A name of a `use` line has its whole path.
    pub fn own_tokens(&self) -> Vec<SyntaxToken> {
        if self.node.kind() == SyntaxKind::USE_TREE {
            return tokens_of_import(&self.node);
        }
        let inner = self.node.children().find(|child| child.kind() == SyntaxKind::ITEM_LIST);
        let end = inner.or_else(|| methods(&self.node)).map(|list| list.text_range().start());
        let is_own = |token: &SyntaxToken| end.is_none_or(|end| token.text_range().start() < end);
        syntax::tokens(&self.node).take_while(is_own).collect()
    }
}

/// The list of an `impl` whose methods can go one by one. That of a trait needs them all.
fn methods(node: &SyntaxNode) -> Option<SyntaxNode> {
    let block = ast::Impl::cast(node.clone()).filter(|block| block.trait_().is_none())?;
    Some(block.assoc_item_list()?.syntax().clone())
}

impl TestCode {
    pub fn of(sources: Sources, crates: &[TestCrate], hidden_crates: Vec<TestCrate>) -> TestCode {
        let mut code = TestCode {
            sources,
            items: Vec::new(),
            hidden_crates,
            module_files: BTreeSet::new(),
            users_in_students_code: Vec::new(),
            numbers: HashMap::new(),
        };
        for test_crate in crates {
            let root = Place { test_crate: test_crate.clone(), module: Vec::new() };
            code.add_file(&test_crate.root, &root, None);
        }
        code.name_the_unnamed();
        code
    }

    pub fn is_in_hidden_crates_only(&self, item: &Item) -> bool {
        item.places.iter().all(|place| self.hidden_crates.iter().any(|it| it.root == place.test_crate.root))
    }

    /// Adds a crate's root, or a file that the item `includer` takes in at `start`, with all of its modules.
    fn add_file(&mut self, file: &str, start: &Place, includer: Option<usize>) {
        let test_crate = &start.test_crate;
        let mut declarations: HashMap<Vec<String>, usize> =
            includer.map(|it| (Vec::new(), it)).into_iter().collect();
        for module in syntax::modules(&self.sources, file) {
            self.module_files.insert(module.file.clone());
            let parent = declarations.get(&module.path).copied();
            if let Some(parent) = parent.filter(|_| !module.is_inline()) {
                self.items[parent].own_file = Some(module.file.clone());
            }
            let place =
                Place { test_crate: test_crate.clone(), module: [&start.module[..], &module.path].concat() };
            let is_test_module = !test_crate.is_inside || includer.is_some() || module.is_test;
            for node in module.items.children().filter(|node| ast::Item::can_cast(node.kind())) {
                if !is_test_module && !syntax::is_test_code(&node) {
                    self.add_students_item(&module, node, &place);
                } else if node.kind() == SyntaxKind::MODULE {
                    let number = self.add(&module.file, node, parent, &place);
                    declarations.insert([&module.path[..], &self.items[number].names].concat(), number);
                } else {
                    self.add_with_parts(&module.file, &node, parent, &place);
                }
            }
        }
    }

    fn add_with_parts(&mut self, file: &str, node: &SyntaxNode, parent: Option<usize>, place: &Place) {
        if node.kind() == SyntaxKind::USE {
            for leaf in syntax::import_leaves(node) {
                self.add(file, leaf.syntax().clone(), parent, place);
            }
            return;
        }
        let number = self.add(file, node.clone(), parent, place);
        for method in methods(node).iter().flat_map(SyntaxNode::children) {
            self.add(file, method, Some(number), place);
        }
        // Files can include each other in a circle.
        let places = self.items[number].places.iter();
        let is_new = places.filter(|it| it.test_crate.root == place.test_crate.root).count() == 1;
        if let Some(included) = included_file(file, node).filter(|_| is_new) {
            self.add_file(&included, place, Some(number));
        }
    }

    fn add_students_item(&mut self, module: &Module, node: SyntaxNode, place: &Place) {
        if node.kind() != SyntaxKind::MODULE && syntax::tokens(&node).any(|token| token.text() == "test") {
            let user = Item { places: vec![place.clone()], ..Item::new(&module.file, node) };
            self.users_in_students_code.push(user);
        }
    }

    fn add(&mut self, file: &str, node: SyntaxNode, parent: Option<usize>, place: &Place) -> usize {
        let key = (file.to_owned(), node.text_range().start().into());
        let number = *self.numbers.entry(key).or_insert(self.items.len());
        if number == self.items.len() {
            self.items.push(Item::new(file, node));
        }
        self.items[number].parents.extend(parent);
        self.items[number].places.push(place.clone());
        number
    }

    /// Finds the names that lead to an item without being its own. A `*` comes last, since it needs the others.
    fn name_the_unnamed(&mut self) {
        let types = self.type_names();
        for number in 0..self.items.len() {
            let item = &self.items[number];
            let more = match item.node.kind() {
                SyntaxKind::TRAIT => item.node.descendants().filter_map(member_name).collect(),
                SyntaxKind::IMPL => self.names_of_impl(item),
                SyntaxKind::MACRO_CALL => statics_made_by(item),
                SyntaxKind::USE_TREE => self.imported_names(item, &types),
                _ => Vec::new(),
            };
            self.items[number].names.extend(more);
        }
        for number in 0..self.items.len() {
            if is_glob(&self.items[number].node) {
                self.items[number].names = self.names_behind_glob(&self.items[number]);
            }
        }
    }

    /// The structs, enums and aliases of the whole package.
    fn type_names(&self) -> BTreeSet<String> {
        let nodes = self.sources.values().flat_map(|text| syntax::parse(text).descendants());
        let is_type = |node: &SyntaxNode| ast::Adt::can_cast(node.kind());
        nodes.filter(is_type).filter_map(|node| syntax::name_of(&node)).collect()
    }

    fn trait_named(&self, name: &str) -> Option<&Item> {
        let mut traits = self.items.iter().filter(|item| item.node.kind() == SyntaxKind::TRAIT);
        traits.find(|item| item.names.first().is_some_and(|own| own == name))
    }

    /// An `impl` goes with the test code's own type or, for any other type, with the test code's own trait.
    fn names_of_impl(&self, item: &Item) -> Vec<String> {
        let Some(block) = ast::Impl::cast(item.node.clone()) else { return Vec::new() };
        let words = |ty: Option<ast::Type>| ty.map(|ty| syntax::words(ty.syntax())).unwrap_or_default();
        let mut own_types = [words(block.self_ty()), words(block.trait_())].concat();
        own_types.retain(|word| {
            self.items.iter().any(|it| ast::Adt::can_cast(it.node.kind()) && it.names.contains(word))
        });
        if !own_types.is_empty() {
            return own_types;
        }
        let traits = words(block.trait_());
        traits.iter().filter_map(|name| self.trait_named(name)).flat_map(names_of_trait).collect()
    }

    /// A trait is used without its name. So an import that may be a trait from elsewhere has no name, and stays.
    fn imported_names(&self, item: &Item, types: &BTreeSet<String>) -> Vec<String> {
        let mut path = path_of(&item.node);
        path.retain(|name| name != "self");
        let Some(original) = path.last().filter(|_| !is_glob(&item.node)) else { return Vec::new() };
        let rename = item.node.children().find_map(|child| syntax::name_of(&child));
        let name = rename.unwrap_or(original.clone());
        if let Some(own_trait) = self.trait_named(original) {
            return names_of_trait(own_trait).into_iter().chain([name]).collect();
        }
        let is_camel_case = original.starts_with(char::is_uppercase) && original.contains(char::is_lowercase);
        let is_type_of_std = matches!(&path[..], [first, module, ..] if first == "std" && WITHOUT_TRAITS.contains(&module.as_str()));
        if is_camel_case && !is_type_of_std && !types.contains(original) {
            return Vec::new();
        }
        vec![name]
    }

    /// The names that `use module::*` brings in, if it is a module of the test code and all of them are known.
    fn names_behind_glob(&self, glob: &Item) -> Vec<String> {
        let Some(module) = path_of(&glob.node).pop() else { return Vec::new() };
        let is_the_module = |parent: &usize| {
            self.items[*parent].node.kind() == SyntaxKind::MODULE
                && self.items[*parent].names.contains(&module)
        };
        let mut inside: Vec<&Item> =
            self.items.iter().filter(|item| item.parents.iter().any(is_the_module)).collect();
        inside.retain(|item| item.node.kind() != SyntaxKind::IMPL && !item.is_private());
        if inside.iter().any(|item| item.names.is_empty() || is_glob(&item.node)) {
            return Vec::new();
        }
        inside.iter().flat_map(|item| item.names.clone()).collect()
    }
}

/// The file that the item takes in, if it is an `include!` of a plain string.
fn included_file(file: &str, item: &SyntaxNode) -> Option<String> {
    let call = ast::MacroCall::cast(item.clone())?;
    let argument = syntax::words(call.token_tree()?.syntax()).get(1)?.clone();
    let path = argument.strip_prefix('"')?.strip_suffix('"')?;
    let is_include = call.path()?.syntax().text() == "include";
    is_include.then(|| syntax::resolved(&format!("{}{path}", syntax::folder_of(file))))
}

fn member_name(node: SyntaxNode) -> Option<String> {
    syntax::name_of(&node).filter(|_| matches!(node.kind(), SyntaxKind::FN | SyntaxKind::CONST))
}

/// Its own name, and those of its methods and constants.
fn names_of_trait(item: &Item) -> Vec<String> {
    syntax::name_of(&item.node).into_iter().chain(item.node.descendants().filter_map(member_name)).collect()
}

pub(super) fn is_glob(node: &SyntaxNode) -> bool {
    ast::UseTree::cast(node.clone()).is_some_and(|tree| tree.star_token().is_some())
}

fn tokens_of_import(import: &SyntaxNode) -> Vec<SyntaxToken> {
    let mut paths: Vec<ast::Path> =
        import.ancestors().filter_map(|node| ast::UseTree::cast(node)?.path()).collect();
    paths.reverse();
    paths.iter().flat_map(|path| syntax::tokens(path.syntax())).collect()
}

pub(super) fn path_of(import: &SyntaxNode) -> Vec<String> {
    let words = tokens_of_import(import).into_iter().map(|token| token.text().to_owned());
    words.filter(|word| word != "::").collect()
}

/// The names that a `thread_local!` or a `lazy_static!` defines.
fn statics_made_by(call: &Item) -> Vec<String> {
    let mut words = syntax::words(&call.node);
    let mut path = words.iter().take_while(|word| *word != "!");
    if !path.any(|word| word == "thread_local" || word == "lazy_static") {
        return Vec::new();
    }
    words.retain(|word| word != "ref");
    words.windows(2).filter(|pair| pair[0] == "static").map(|pair| pair[1].clone()).collect()
}
