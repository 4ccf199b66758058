//! What can be called in a kata: its public functions, and its types with their methods.
//!
//! Signatures are the skeleton's, since those are what students follow. The reference adds what only the tests name.

use super::literals::{Knowledge, Literals, Tests};
use super::types::{ListKind, Maker, MakerKind, OwnType, Scope, Ty, last_segment, type_parameters};
use crate::course::Kata;
use crate::course::package::LIBRARY;
use crate::syntax::outline::{full_name, owner_of};
use crate::syntax::{self, Sources};
use crate::text::joined;
use ra_ap_syntax::ast::{self, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};
use std::cell::RefCell;
use std::sync::Arc;

pub(super) struct Surface {
    pub entries: Vec<Entry>,
    /// Each function that can't be called, and why.
    pub left_out: Vec<(String, String)>,
}

/// A function, or a type whose methods are called one after the other.
pub(super) struct Entry {
    pub name: String,
    /// The value that the methods are called on.
    pub receiver: Option<Ty>,
    /// The one function, or the methods.
    pub functions: Vec<Function>,
    pub literals: Literals,
}

#[derive(Clone)]
pub(super) struct Function {
    /// As `Type::name` for a method.
    pub name: String,
    /// What a call of it starts with.
    pub path: String,
    pub params: Vec<Ty>,
    pub returns: Ty,
    pub form: Form,
    /// The tests sort its answer, so any order will do.
    pub is_sorted: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Free,
    Borrows,
    Changes,
    /// It takes `self`, so nothing can follow it.
    Consumes,
    /// It returns the value to go on with.
    Replaces,
    /// It is a public field.
    Field,
}

/// An item, and the way to it from the crate's root, such as `shapes::`.
struct Declared {
    node: SyntaxNode,
    module: String,
    /// It is in a file that students do not edit.
    is_given: bool,
}

struct Finder<'a> {
    kata: &'a Kata,
    tests: Tests,
    declared: Vec<Declared>,
    any: Ty,
    /// The types that are being read. One that holds itself is not followed.
    open: RefCell<Vec<String>>,
}

impl Surface {
    pub fn of(kata: &Kata, knowledge: Knowledge) -> Surface {
        let tests = Tests::of(kata, knowledge);
        let all = tests.literals_for("");
        let any = if all.numbers.is_empty() && all.texts.len() > all.chars.len() {
            Ty::Shared(Box::new(Ty::Str))
        } else if all.numbers.len() < all.chars.len() {
            Ty::Char
        } else {
            Ty::Int("i32")
        };
        let finder = Finder { kata, declared: declared(kata, &tests), tests, any, open: RefCell::default() };
        let mut surface = Surface { entries: Vec::new(), left_out: Vec::new() };
        for item in finder.declared.iter().filter(|item| !item.is_given) {
            match item.node.kind() {
                SyntaxKind::FN => finder.add_function(item, &mut surface),
                SyntaxKind::STRUCT | SyntaxKind::ENUM => finder.add_type(item, &mut surface),
                _ => {}
            }
        }
        for (item, function) in syntax::Outline::of(&kata.skeleton).functions() {
            let is_offered = finder.declared.iter().any(|known| full_name(&known.node) == item.name);
            if trait_of(&item.node).is_some()
                && syntax::is_unfinished(&function)
                && kata.is_student_file(&item.file)
                && !is_offered
            {
                surface.left_out.push((item.name.clone(), "it is a method of a trait".to_owned()));
            }
        }
        for entry in &mut surface.entries {
            entry.literals = finder.literals(entry, knowledge);
        }
        surface
    }
}

fn declared(kata: &Kata, tests: &Tests) -> Vec<Declared> {
    if kata.package().is_none() {
        let files = kata.callable_files.iter().filter_map(|file| kata.trusted(file));
        let items = files.flat_map(|text| syntax::parse(text).children());
        let is_graded = |node: &SyntaxNode| kata.function_parts().any(|part| part.id == full_name(node));
        let items = items.filter(|node| node.kind() != SyntaxKind::FN || is_graded(node));
        return items.map(|node| Declared { node, module: String::new(), is_given: false }).collect();
    }
    let mut all = public_items(kata, &kata.skeleton);
    for item in kata.reference.iter().flat_map(|solved| public_items(kata, solved)) {
        let is_named = tests.name(&called_name(&item.node)) || item.node.kind() == SyntaxKind::TYPE_ALIAS;
        if is_named && all.iter().all(|known| full_name(&known.node) != full_name(&item.node)) {
            all.push(item);
        }
    }
    all
}

/// The items of a private module are taken to be offered by the one around it. The compiler will tell.
fn public_items(kata: &Kata, sources: &Sources) -> Vec<Declared> {
    let modules = syntax::modules(sources, LIBRARY);
    let is_public = |node: &SyntaxNode| {
        ast::AnyHasVisibility::cast(node.clone())
            .and_then(|it| it.visibility())
            .is_some_and(|it| it.to_string() == "pub")
    };
    let is_public_module = |path: &[String]| {
        let outer = modules.iter().filter(|outer| outer.path == path[..path.len() - 1]);
        let mut items = outer.flat_map(|outer| outer.items.children());
        items.any(|it| {
            it.kind() == SyntaxKind::MODULE && syntax::name_of(&it).as_ref() == path.last() && is_public(&it)
        })
    };
    let mut all = Vec::new();
    for module in modules.iter().filter(|module| !module.is_test) {
        let is_given = kata.skeleton.contains_key(&module.file) && !kata.is_student_file(&module.file);
        let steps = (0..module.path.len()).take_while(|last| is_public_module(&module.path[..=*last]));
        let path = joined(steps.map(|step| format!("{}::", module.path[step])), "");
        for item in module.items.children().filter(|item| !syntax::is_test_code(item)) {
            let methods = ast::Impl::cast(item.clone()).and_then(|block| block.assoc_item_list());
            let nodes = methods.map_or(vec![item], |list| list.syntax().children().collect());
            let is_offered = |node: &SyntaxNode| match trait_of(node) {
                Some(name) => ["From", "Default", "Display"].contains(&name.as_str()),
                None => is_public(node) || node.kind() == SyntaxKind::TYPE_ALIAS,
            };
            all.extend(nodes.into_iter().filter(is_offered).map(|node| Declared {
                node,
                module: path.clone(),
                is_given,
            }));
        }
    }
    all
}

fn trait_of(method: &SyntaxNode) -> Option<String> {
    let block = ast::Impl::cast(method.parent()?.parent()?)?;
    Some(last_segment(&block.trait_()?)?.name_ref()?.to_string())
}

fn called_name(item: &SyntaxNode) -> String {
    if trait_of(item).as_deref() == Some("Display") {
        "to_string".to_owned()
    } else {
        syntax::name_of(item).unwrap_or_default()
    }
}

fn self_param(item: &SyntaxNode) -> Option<ast::SelfParam> {
    ast::Fn::cast(item.clone())?.param_list()?.self_param()
}

impl Finder<'_> {
    fn in_scope<T>(&self, item: &SyntaxNode, read: impl FnOnce(&Scope) -> T) -> T {
        read(&Scope::of(item, &self.any, &|name| self.named(name)))
    }

    fn declaration(&self, name: &str) -> Option<&Declared> {
        self.declared.iter().find(|it| it.node.kind() != SyntaxKind::FN && full_name(&it.node) == name)
    }

    fn named(&self, name: &str) -> Option<Ty> {
        let item = self.declaration(name)?;
        if self.open.borrow().iter().any(|open| open == name) {
            return Some(Ty::Own(Arc::new(OwnType {
                name: name.to_owned(),
                makers: Vec::new(),
                is_plain: false,
            })));
        }
        self.open.borrow_mut().push(name.to_owned());
        let ty = match ast::TypeAlias::cast(item.node.clone()) {
            Some(alias) => Some(self.in_scope(&item.node, |scope| scope.read(alias.ty()))),
            None => ast::Adt::cast(item.node.clone()).map(|adt| Ty::Own(Arc::new(self.own_type(item, &adt)))),
        };
        self.open.borrow_mut().pop();
        ty
    }

    fn own_type(&self, item: &Declared, adt: &ast::Adt) -> OwnType {
        let name = full_name(&item.node);
        let path = format!("{}{name}", item.module);
        let literals: Vec<Option<Maker>> = match adt {
            ast::Adt::Enum(choice) => {
                let variants = choice.variant_list().into_iter().flat_map(|list| list.variants());
                let maker = |variant: ast::Variant| {
                    self.literal(format!("{path}::{}", syntax::name_of(variant.syntax())?), variant.syntax())
                };
                variants.map(maker).collect()
            }
            _ => vec![self.literal(path, &item.node).filter(|maker| !maker.fields.is_empty())],
        };
        // A type that the student is to write, or to add to, is theirs.
        let is_given = |code: &Sources| syntax::Outline::of(code).has_same(&item.node);
        let is_fixed =
            self.kata.package().is_none() || (is_given(&self.kata.skeleton) && !literals.is_empty());
        let is_plain =
            is_fixed && literals.iter().all(Option::is_some) && self.has_same_names_when_solved(item);
        let makers =
            if is_plain { literals.into_iter().flatten().collect() } else { self.constructors(item) };
        OwnType { name, makers, is_plain }
    }

    fn has_same_names_when_solved(&self, item: &Declared) -> bool {
        let names = |node: &SyntaxNode| {
            let mut names = Vec::from_iter(node.descendants().filter_map(|inner| syntax::name_of(&inner)));
            names.sort();
            names
        };
        let solved = self.kata.reference.as_ref().map(syntax::Outline::of);
        let name = full_name(&item.node);
        solved.is_none_or(|solved| solved.named(&name).all(|it| names(&it.node) == names(&item.node)))
    }

    /// A struct or a variant, if all its fields can be set and compared.
    fn literal(&self, path: String, node: &SyntaxNode) -> Option<Maker> {
        let mut fields = Vec::new();
        let lists = node.children().filter(|child| ast::FieldList::can_cast(child.kind()));
        for (number, field) in lists.flat_map(|list| list.children()).enumerate() {
            let is_public =
                field.children().any(|it| it.kind() == SyntaxKind::VISIBILITY && it.text() == "pub");
            let is_open = is_public || node.kind() == SyntaxKind::VARIANT || self.kata.package().is_none();
            let ty = self.in_scope(node, |scope| scope.read(field.children().find_map(ast::Type::cast)));
            if !is_open || ty.that_cannot_be_made().is_some() || !ty.can_be_compared() {
                return None;
            }
            fields.push((syntax::name_of(&field).unwrap_or(number.to_string()), ty));
        }
        Some(Maker { path, fields, kind: MakerKind::Literal })
    }

    /// The functions that make the type from values that can be made.
    fn constructors(&self, item: &Declared) -> Vec<Maker> {
        let name = full_name(&item.node);
        let is_it = |ty: &Ty| matches!(ty, Ty::Own(own) if own.name == name);
        let mut makers: Vec<Maker> = Vec::new();
        for candidate in self.declared.iter().filter(|it| self_param(&it.node).is_none()) {
            let returns = ast::Fn::cast(candidate.node.clone()).and_then(|function| function.ret_type());
            let words = returns.map_or(Vec::new(), |returns| syntax::words(returns.syntax()));
            let is_own = owner_of(&candidate.node).as_ref() == Some(&name);
            if !words.iter().any(|word| *word == name || (is_own && word == "Self")) {
                continue;
            }
            let Ok(function) = self.function(candidate) else { continue };
            let kind = match &function.returns {
                ty if is_it(ty) => MakerKind::Function,
                Ty::Option(ty) if is_it(ty) => MakerKind::ReturnsOption,
                Ty::Result(ty, _) if is_it(ty) => MakerKind::ReturnsResult,
                _ => continue,
            };
            // `default` is most often `new` again, and a student need not have it.
            let is_needless = function.name.ends_with("::default") && !self.tests.name("default");
            if !is_needless && makers.iter().all(|known| known.path != function.path) {
                let fields = function.params.into_iter().enumerate().map(|(at, ty)| (at.to_string(), ty));
                makers.push(Maker { path: function.path, fields: fields.collect(), kind });
            }
        }
        let derives_default = syntax::attributes(&item.node).any(|(_, text)| text.contains("Default"));
        if makers.is_empty() && derives_default {
            let path = format!("{}::default", self.path_of_type(item));
            makers.push(Maker { path, fields: Vec::new(), kind: MakerKind::Function });
        }
        makers
    }

    fn path_of_type(&self, item: &Declared) -> String {
        let path = format!("{}{}", item.module, full_name(&item.node));
        let arguments = joined(type_parameters(&item.node).map(|_| &self.any), ", ");
        if arguments.is_empty() { path } else { format!("{path}::<{arguments}>") }
    }

    /// The error says why no call of it can be made.
    fn function(&self, item: &Declared) -> Result<Function, String> {
        let function = ast::Fn::cast(item.node.clone()).ok_or("it is no function")?;
        if function.async_token().is_some() || function.unsafe_token().is_some() {
            return Err("it is `async` or `unsafe`".to_owned());
        }
        let (name, owner) = (called_name(&item.node), owner_of(&item.node));
        let (mut params, mut returns) = self.in_scope(&item.node, |scope| {
            let params = function.param_list().into_iter().flat_map(|list| list.params());
            (
                Vec::from_iter(params.map(|it| scope.read(it.ty()))),
                scope.read(function.ret_type().and_then(|it| it.ty())),
            )
        });
        if trait_of(&item.node).as_deref() == Some("Display") {
            (params, returns) = (Vec::new(), Ty::String);
        }
        if let Some(ty) = params.iter().find_map(Ty::that_cannot_be_made) {
            return Err(format!("it takes a `{ty}`, which can't be made up"));
        }
        if let Ty::Result(_, error) = &mut returns
            && matches!(error.without_references(), Ty::String | Ty::Str)
            && self.kata.package().is_some()
            && !self.tests.read_errors_of(&name)
        {
            **error = Ty::Unknown("_".to_owned());
        }
        let is_own =
            |ty: &Ty| matches!(ty, Ty::Own(own) if !own.is_plain && Some(&own.name) == owner.as_ref());
        let form = match self_param(&item.node) {
            None => Form::Free,
            Some(_) if is_own(&returns) => Form::Replaces,
            Some(taken) if taken.amp_token().is_none() => Form::Consumes,
            Some(taken) if taken.mut_token().is_some() => Form::Changes,
            Some(_) => Form::Borrows,
        };
        if form != Form::Free && is_own(returns.without_references()) {
            returns = Ty::UNIT;
        }
        let path = match (&owner, form) {
            (None, _) => format!("{}{name}", item.module),
            (Some(owner), Form::Free) => {
                format!(
                    "{}::{name}",
                    self.path_of_type(self.declaration(owner).ok_or("its type is not public")?)
                )
            }
            (Some(_), _) => name.clone(),
        };
        let can_be_sorted = matches!(&returns, Ty::List(ListKind::Vec, item) if item.is_standard() && item.find(&|ty| matches!(ty, Ty::Float(_))).is_none());
        let is_sorted = can_be_sorted && self.tests.sort_after(&name);
        let name = owner.map_or(name.clone(), |owner| format!("{owner}::{name}"));
        Ok(Function { name, path, params, returns, form, is_sorted })
    }

    fn with_answer(&self, item: &Declared) -> Result<Function, String> {
        let function = self.function(item)?;
        if !function.returns.can_be_compared() {
            return Err(format!("it returns a `{}`, which can't be compared", function.returns));
        }
        let changes_an_argument = function.params.iter().any(|ty| matches!(ty, Ty::Mutable(_)));
        if function.form == Form::Free && function.returns.is_unit() && !changes_an_argument {
            return Err("it returns nothing".to_owned());
        }
        Ok(function)
    }

    fn add_function(&self, item: &Declared, surface: &mut Surface) {
        if self_param(&item.node).is_some() {
            return;
        }
        let name = full_name(&item.node);
        match self.with_answer(item) {
            Ok(function) if surface.entries.iter().any(|known| known.functions[0].path == function.path) => {}
            Ok(function) => surface.entries.push(Entry {
                name,
                receiver: None,
                functions: vec![function],
                literals: Literals::default(),
            }),
            // A constructor is called for its type's methods.
            Err(_) if self.function(item).is_ok_and(|it| matches!(it.returns, Ty::Own(_))) => {}
            Err(why) => surface.left_out.push((name, why)),
        }
    }

    fn add_type(&self, item: &Declared, surface: &mut Surface) {
        let name = full_name(&item.node);
        let Some(Ty::Own(own)) = self.named(&name) else { return };
        let mut functions = Vec::new();
        for method in self.declared.iter().filter(|it| owner_of(&it.node).as_ref() == Some(&name)) {
            if self_param(&method.node).is_none() {
                continue;
            }
            match self.with_answer(method) {
                Ok(_) if own.makers.is_empty() => {
                    surface.left_out.push((full_name(&method.node), format!("no `{name}` can be made up")));
                }
                Ok(function) => functions.push(function),
                Err(why) => surface.left_out.push((full_name(&method.node), why)),
            }
        }
        if own.is_plain
            && item.node.kind() == SyntaxKind::STRUCT
            && functions.iter().any(|it| it.form == Form::Changes)
        {
            for (field, ty) in &own.makers[0].fields {
                let (name, path, returns) = (format!("{name}::{field}"), field.clone(), ty.clone());
                functions.push(Function {
                    name,
                    path,
                    params: Vec::new(),
                    returns,
                    form: Form::Field,
                    is_sorted: false,
                });
            }
        }
        if functions.iter().any(|function| !function.returns.is_unit()) {
            surface.entries.push(Entry {
                name,
                receiver: Some(Ty::Own(own)),
                functions,
                literals: Literals::default(),
            });
        } else {
            let why = format!("no method of `{name}` gives an answer that can be compared");
            surface.left_out.extend(functions.into_iter().map(|function| (function.name, why.clone())));
        }
    }

    /// Those of the tests and the examples and, with all knowledge, of the reference's code that the entry leads to.
    fn literals(&self, entry: &Entry, knowledge: Knowledge) -> Literals {
        let mut literals = self.tests.literals_for(syntax::last_name(&entry.name));
        let checks = self.kata.part(&entry.name).into_iter().flat_map(|part| part.calls());
        for (_, calls) in checks.filter(|(check, _)| !check.hidden || knowledge == Knowledge::All) {
            calls.examples.iter().flat_map(|case| &case.args).for_each(|value| literals.add(value));
        }
        let Some(reference) = self.kata.reference.as_ref().filter(|_| knowledge == Knowledge::All) else {
            return literals;
        };
        let index = syntax::DefinitionIndex::without_tests(reference);
        let is_start =
            |node: &SyntaxNode| full_name(node) == entry.name || owner_of(node).as_ref() == Some(&entry.name);
        for start in index.definitions.iter().filter(|it| is_start(&it.node)) {
            index.reached(start, &[]).iter().for_each(|reached| literals.add_code(&reached.node));
        }
        literals
    }
}
