//! A function's name, parameters and result, as the kata declares them.

use super::tree::name_of;
use ra_ap_syntax::ast::{self, HasGenericArgs, HasGenericParams, HasVisibility};
use ra_ap_syntax::{AstNode, SyntaxKind};

/// A function without its body.
#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub file: String,
    pub public: bool,
    /// The doc comment, as one line.
    pub doc: String,
    /// `<'a>`, or nothing.
    pub generics: String,
    pub params: Vec<Param>,
    pub returns: Type,
}

/// One parameter of a function.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub ty: Type,
}

/// A type, as it is written.
#[derive(Clone, Debug)]
pub struct Type {
    pub text: String,
    pub form: Form,
    /// What a reference points to, a list's element, a tuple's fields or a name's arguments.
    pub inner: Vec<Type>,
}

/// The outermost layer of a type.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// `&T`
    Shared,
    /// `&mut T`
    Mutable,
    /// A slice or an array.
    Brackets,
    Tuple,
    Named(String),
}

impl Type {
    /// The type of this node. No node means `()`.
    pub fn of(ty: Option<ast::Type>) -> Type {
        let Some(ty) = ty else {
            return Type { text: "()".to_owned(), form: Form::Tuple, inner: Vec::new() };
        };
        let text = ty.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        let inner = inner_types(&ty).into_iter().map(|inner| Type::of(Some(inner))).collect();
        Type { text, form: form_of(&ty), inner }
    }

    pub fn is_named(&self, name: &str) -> bool {
        matches!(&self.form, Form::Named(own) if own == name)
    }

    /// Every name in the type.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        if let Form::Named(name) = &self.form {
            names.push(name.clone());
        }
        names.extend(self.inner.iter().flat_map(Type::names));
        names
    }
}

fn form_of(ty: &ast::Type) -> Form {
    match ty {
        ast::Type::RefType(to) if to.mut_token().is_some() => Form::Mutable,
        ast::Type::RefType(_) => Form::Shared,
        ast::Type::SliceType(_) | ast::Type::ArrayType(_) => Form::Brackets,
        ast::Type::TupleType(_) => Form::Tuple,
        other => {
            let name = last_segment(other).and_then(|last| last.name_ref());
            Form::Named(name.map(|name| name.to_string()).unwrap_or_default())
        }
    }
}

fn inner_types(ty: &ast::Type) -> Vec<ast::Type> {
    match ty {
        ast::Type::RefType(to) => Vec::from_iter(to.ty()),
        ast::Type::SliceType(list) => Vec::from_iter(list.ty()),
        ast::Type::ArrayType(list) => Vec::from_iter(list.ty()),
        ast::Type::TupleType(tuple) => tuple.fields().collect(),
        other => {
            let Some(list) = last_segment(other).and_then(|last| last.generic_arg_list()) else {
                return Vec::new();
            };
            list.generic_args().filter_map(|arg| arg.syntax().children().find_map(ast::Type::cast)).collect()
        }
    }
}

/// The `Vec<u8>` of `std::vec::Vec<u8>`.
fn last_segment(ty: &ast::Type) -> Option<ast::PathSegment> {
    ty.syntax().children().find_map(ast::Path::cast)?.segment()
}

impl Param {
    /// Whether it is the random generator. The grader supplies that, so cases and logs leave it out.
    pub fn is_generator(&self) -> bool {
        self.ty.form == Form::Mutable && self.ty.inner.iter().any(|inner| inner.is_named("Pcg64"))
    }

    /// Whether what the function leaves in this argument is part of its answer.
    pub fn is_changed(&self) -> bool {
        self.ty.form == Form::Mutable && !self.is_generator()
    }
}

impl Signature {
    pub fn of(function: &ast::Fn, file: &str) -> Signature {
        let params = function.param_list().into_iter().flat_map(|list| list.params()).map(|param| Param {
            name: param.pat().map_or(String::new(), |pat| name_of(pat.syntax()).unwrap_or(pat.to_string())),
            ty: Type::of(param.ty()),
        });
        // The comments come before the name.
        let start = function.syntax().children_with_tokens().take_while(|it| it.kind() != SyntaxKind::NAME);
        let source = crate::text::joined(start, "");
        let doc = source.lines().map_while(|line| line.trim().strip_prefix("///")).map(str::trim);
        Signature {
            doc: crate::text::joined(doc, " "),
            name: name_of(function.syntax()).unwrap_or_default(),
            file: file.to_owned(),
            public: function.visibility().is_some(),
            generics: function.generic_param_list().map(|list| list.to_string()).unwrap_or_default(),
            params: params.collect(),
            returns: Type::of(function.ret_type().and_then(|returns| returns.ty())),
        }
    }

    /// The parameters that a case gives values for.
    pub fn inputs(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| !param.is_generator())
    }

    /// Whether it is the program's `main`, which is run for what it prints.
    pub(crate) fn is_main(&self) -> bool {
        self.name == "main"
    }

    pub fn takes_generator(&self) -> bool {
        self.params.iter().any(Param::is_generator)
    }

    pub fn returns_nothing(&self) -> bool {
        self.returns.text == "()"
    }
}

impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let params = self.params.iter().map(|param| format!("{}: {}", param.name, param.ty.text));
        let public = if self.public { "pub " } else { "" };
        write!(f, "{public}fn {}{}({})", self.name, self.generics, crate::text::joined(params, ", "))?;
        if !self.returns_nothing() {
            write!(f, " -> {}", self.returns.text)?;
        }
        Ok(())
    }
}
