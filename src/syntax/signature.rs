//! A function's name, parameters and result, as the kata declares them.

use super::name_of;
use ra_ap_syntax::AstNode;
use ra_ap_syntax::ast::{self, HasGenericArgs, HasGenericParams, HasVisibility};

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

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub text: String,
    pub form: Form,
    /// What a reference points to, a list's element, a tuple's fields or a name's arguments.
    pub inner: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Shared,
    Mutable,
    Brackets,
    Tuple,
    Named(String),
}

impl Type {
    pub fn of(ty: Option<ast::Type>) -> Type {
        let Some(ty) = ty else {
            return Type { text: "()".to_owned(), form: Form::Tuple, inner: Vec::new() };
        };
        let (form, inner): (Form, Vec<ast::Type>) = match &ty {
            ast::Type::RefType(to) if to.mut_token().is_some() => (Form::Mutable, Vec::from_iter(to.ty())),
            ast::Type::RefType(to) => (Form::Shared, Vec::from_iter(to.ty())),
            ast::Type::SliceType(list) => (Form::Brackets, Vec::from_iter(list.ty())),
            ast::Type::ArrayType(list) => (Form::Brackets, Vec::from_iter(list.ty())),
            ast::Type::TupleType(tuple) => (Form::Tuple, tuple.fields().collect()),
            other => {
                let last =
                    other.syntax().children().find_map(ast::Path::cast).and_then(|path| path.segment());
                let name = last.as_ref().and_then(|last| last.name_ref()).map(|name| name.to_string());
                let args = last
                    .and_then(|last| last.generic_arg_list())
                    .into_iter()
                    .flat_map(|list| list.generic_args());
                let types = args.filter_map(|arg| arg.syntax().children().find_map(ast::Type::cast));
                (Form::Named(name.unwrap_or_default()), types.collect())
            }
        };
        let text = ty.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        Type { text, form, inner: inner.into_iter().map(|ty| Type::of(Some(ty))).collect() }
    }

    pub fn is_named(&self, name: &str) -> bool {
        matches!(&self.form, Form::Named(own) if own == name)
    }

    /// Every name in the type.
    pub fn names(&self) -> Vec<String> {
        let own = if let Form::Named(name) = &self.form { Some(name.clone()) } else { None };
        own.into_iter().chain(self.inner.iter().flat_map(Type::names)).collect()
    }
}

impl Param {
    /// The grader supplies this argument, so cases and logs leave it out.
    pub fn is_generator(&self) -> bool {
        self.ty.form == Form::Mutable && self.ty.inner.iter().any(|inner| inner.is_named("Pcg64"))
    }

    /// What the function leaves in this argument is part of its answer.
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
        let source = function.to_string();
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
        if self.returns_nothing() { Ok(()) } else { write!(f, " -> {}", self.returns.text) }
    }
}
