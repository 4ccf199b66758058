//! The types whose values can be made up and compared, and how they are read from a signature.

use crate::syntax::{self, outline};
use ra_ap_syntax::ast::{self, HasGenericArgs, HasGenericParams, HasTypeBounds};
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode};
use std::collections::BTreeMap;
use std::sync::Arc;

const INTEGERS: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];
const LONGEST_TUPLE: usize = 7;
const LONGEST_ARRAY: usize = 32;

#[derive(Clone)]
pub(super) enum Ty {
    Bool,
    Char,
    Int(&'static str),
    Float(&'static str),
    String,
    /// `str`, which stands behind a reference.
    Str,
    List(ListKind, Box<Ty>),
    /// Its name, and the tuple of a key and a value.
    Map(&'static str, Box<Ty>),
    Tuple(Vec<Ty>),
    Option(Box<Ty>),
    Result(Box<Ty>, Box<Ty>),
    Shared(Box<Ty>),
    Mutable(Box<Ty>),
    Own(Arc<OwnType>),
    /// Any other type, as it is written. Its values are neither made nor looked at.
    Unknown(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ListKind {
    Vec,
    Slice,
    Array(usize),
    Set(&'static str),
    Iterator,
}

/// A struct or an enum of the kata's.
pub(super) struct OwnType {
    pub name: String,
    pub makers: Vec<Maker>,
    /// Whether the task fixes all its fields or variants, so that its values can be compared.
    pub is_plain: bool,
}

/// A variant, a struct with public fields, or a function that returns the type. Its `Value` has its path as a name.
#[derive(Clone)]
pub(super) struct Maker {
    pub path: String,
    /// Parameters are named "0", "1" and so on, as the fields of a tuple struct are.
    pub fields: Vec<(String, Ty)>,
    pub kind: MakerKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MakerKind {
    Literal,
    Function,
    ReturnsOption,
    ReturnsResult,
}

impl Ty {
    pub const UNIT: Ty = Ty::Tuple(Vec::new());

    pub fn inner(&self) -> Vec<&Ty> {
        match self {
            Ty::List(_, inner) | Ty::Map(_, inner) | Ty::Option(inner) => vec![inner],
            Ty::Shared(inner) | Ty::Mutable(inner) => vec![inner],
            Ty::Result(value, error) => vec![value, error],
            Ty::Tuple(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The first type that fits, among this one and those inside it.
    pub fn find(&self, fits: &dyn Fn(&Ty) -> bool) -> Option<&Ty> {
        if fits(self) { Some(self) } else { self.inner().into_iter().find_map(|inner| inner.find(fits)) }
    }

    /// Whether the runtime can send it as it is.
    pub fn is_standard(&self) -> bool {
        self.find(&|ty| matches!(ty, Ty::Own(_) | Ty::Unknown(_) | Ty::List(ListKind::Iterator, _))).is_none()
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Ty::Tuple(items) if items.is_empty())
    }

    /// The type in it of which no value can be made.
    pub fn that_cannot_be_made(&self) -> Option<&Ty> {
        self.find(&|ty| match ty {
            Ty::Unknown(_) => true,
            Ty::Own(own) => own.makers.is_empty(),
            _ => false,
        })
    }

    /// Whether an answer of this type tells something. Of an `Option<Unknown>`, only `Some` or `None` is seen.
    pub fn can_be_compared(&self) -> bool {
        match self {
            Ty::Unknown(_) => false,
            Ty::Own(own) => own.is_plain,
            Ty::Map(..) | Ty::List(ListKind::Set(_), _) => self.is_standard(),
            Ty::Shared(inner) | Ty::Mutable(inner) => inner.can_be_compared(),
            _ => true,
        }
    }

    pub fn without_references(&self) -> &Ty {
        match self {
            Ty::Shared(inner) | Ty::Mutable(inner) => inner.without_references(),
            _ => self,
        }
    }
}

impl std::fmt::Display for Ty {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Ty::Bool => write!(f, "bool"),
            Ty::Char => write!(f, "char"),
            Ty::Int(name) | Ty::Float(name) => write!(f, "{name}"),
            Ty::String => write!(f, "String"),
            Ty::Str => write!(f, "str"),
            Ty::List(ListKind::Vec, item) => write!(f, "Vec<{item}>"),
            Ty::List(ListKind::Slice, item) => write!(f, "[{item}]"),
            Ty::List(ListKind::Array(length), item) => write!(f, "[{item}; {length}]"),
            Ty::List(ListKind::Set(name), item) => write!(f, "std::collections::{name}<{item}>"),
            Ty::List(ListKind::Iterator, item) => write!(f, "impl Iterator<Item = {item}>"),
            Ty::Map(name, entry) => {
                write!(f, "std::collections::{name}<{}>", crate::text::joined(entry.inner(), ", "))
            }
            Ty::Tuple(items) => {
                write!(f, "{}", syntax::literal::tuple(items.iter().map(Ty::to_string).collect()))
            }
            Ty::Option(inner) => write!(f, "Option<{inner}>"),
            Ty::Result(value, error) => write!(f, "Result<{value}, {error}>"),
            Ty::Shared(inner) => write!(f, "&{inner}"),
            Ty::Mutable(inner) => write!(f, "&mut {inner}"),
            Ty::Own(own) => write!(f, "{}", own.name),
            Ty::Unknown(text) => write!(f, "{text}"),
        }
    }
}

/// Reads the types in one item.
pub(super) struct Scope<'a> {
    /// The bounds of each type parameter.
    generics: BTreeMap<String, Vec<ast::TypeBound>>,
    owner: Option<String>,
    /// What a type parameter stands for, if its bounds leave that open.
    any: &'a Ty,
    /// The kata's type with a name.
    named: &'a dyn Fn(&str) -> Option<Ty>,
}

impl<'a> Scope<'a> {
    pub fn of(item: &SyntaxNode, any: &'a Ty, named: &'a dyn Fn(&str) -> Option<Ty>) -> Scope<'a> {
        let mut generics: BTreeMap<String, Vec<ast::TypeBound>> = BTreeMap::new();
        let mut add = |name: Option<String>, list: Option<ast::TypeBoundList>| {
            let bounds = list.into_iter().flat_map(|list| list.bounds());
            generics.entry(name.unwrap_or_default()).or_default().extend(bounds);
        };
        for outer in item.ancestors().filter_map(ast::AnyHasGenericParams::cast) {
            for parameter in type_parameters(outer.syntax()) {
                add(syntax::name_of(parameter.syntax()), parameter.type_bound_list());
            }
            for demand in outer.where_clause().iter().flat_map(|clause| clause.predicates()) {
                add(demand.ty().map(|ty| ty.to_string()), demand.type_bound_list());
            }
        }
        Scope { generics, owner: outline::owner_of(item), any, named }
    }

    /// No type means `()`.
    pub fn read(&self, ty: Option<ast::Type>) -> Ty {
        let Some(ty) = ty else { return Ty::UNIT };
        let inner = |ty: Option<ast::Type>| Box::new(self.read(ty));
        let known = match &ty {
            ast::Type::RefType(to) if to.mut_token().is_some() => Some(Ty::Mutable(inner(to.ty()))),
            ast::Type::RefType(to) => Some(Ty::Shared(inner(to.ty()))),
            ast::Type::ParenType(around) => Some(self.read(around.ty())),
            ast::Type::SliceType(list) => Some(Ty::List(ListKind::Slice, inner(list.ty()))),
            ast::Type::ArrayType(list) => {
                let length = list.const_arg().and_then(|length| length.to_string().parse().ok());
                let length = length.filter(|length| *length <= LONGEST_ARRAY);
                length.map(|length| Ty::List(ListKind::Array(length), inner(list.ty())))
            }
            ast::Type::TupleType(tuple) if tuple.fields().count() <= LONGEST_TUPLE => {
                Some(Ty::Tuple(tuple.fields().map(|field| self.read(Some(field))).collect()))
            }
            ast::Type::ImplTraitType(bounded) => {
                self.within(&Vec::from_iter(bounded.type_bound_list().into_iter().flat_map(|it| it.bounds())))
            }
            _ => last_segment(&ty).and_then(|segment| self.by_name(&segment)),
        };
        known.unwrap_or_else(|| Ty::Unknown(ty.to_string()))
    }

    fn by_name(&self, segment: &ast::PathSegment) -> Option<Ty> {
        let name = segment.name_ref()?.to_string();
        if let Some(bounds) = self.generics.get(&name) {
            // A bound may name the parameter itself.
            let mut generics = self.generics.clone();
            generics.insert(name, Vec::new());
            return Scope { generics, owner: self.owner.clone(), ..*self }.within(bounds);
        }
        let among = |names: &[&'static str]| names.iter().copied().find(|known| *known == name);
        let mut arguments = self.arguments(segment).into_iter().map(Box::new);
        Some(match name.as_str() {
            "Self" => (self.named)(self.owner.as_ref()?)?,
            "bool" => Ty::Bool,
            "char" => Ty::Char,
            "str" => Ty::Str,
            "String" => Ty::String,
            "f32" | "f64" => Ty::Float(among(&["f32", "f64"])?),
            "Vec" => Ty::List(ListKind::Vec, arguments.next()?),
            "Option" => Ty::Option(arguments.next()?),
            "HashSet" | "BTreeSet" => {
                Ty::List(ListKind::Set(among(&["HashSet", "BTreeSet"])?), arguments.next()?)
            }
            "HashMap" | "BTreeMap" => {
                let entry = Ty::Tuple(vec![*arguments.next()?, *arguments.next()?]);
                Ty::Map(among(&["HashMap", "BTreeMap"])?, Box::new(entry))
            }
            "Result" if arguments.len() > 0 => Ty::Result(
                arguments.next()?,
                arguments.next().unwrap_or(Box::new(Ty::Unknown("_".to_owned()))),
            ),
            _ => among(&INTEGERS).map(Ty::Int).or_else(|| (self.named)(&name))?,
        })
    }

    /// The types in angle brackets, those after `Item =` among them.
    fn arguments(&self, segment: &ast::PathSegment) -> Vec<Ty> {
        let arguments = segment.generic_arg_list().into_iter().flat_map(|list| list.generic_args());
        let types = arguments.filter_map(|argument| argument.syntax().children().find_map(ast::Type::cast));
        types.map(|ty| self.read(Some(ty))).collect()
    }

    /// A type that is within the bounds.
    fn within(&self, bounds: &[ast::TypeBound]) -> Option<Ty> {
        for segment in bounds.iter().filter_map(|bound| last_segment(&bound.ty()?)) {
            let argument = || self.arguments(&segment).into_iter().next().unwrap_or(self.any.clone());
            match segment.name_ref()?.to_string().as_str() {
                "AsRef" | "Borrow" => return Some(Ty::Shared(Box::new(argument()))),
                "Into" => return Some(argument()),
                "Fn" | "FnMut" | "FnOnce" | "Read" | "BufRead" | "Write" | "Rng" | "Future" | "Error" => {
                    return None;
                }
                name if name.ends_with("Iterator") => {
                    return Some(Ty::List(ListKind::Iterator, Box::new(argument())));
                }
                _ => {}
            }
        }
        Some(self.any.clone())
    }
}

pub(super) fn type_parameters(item: &SyntaxNode) -> impl Iterator<Item = ast::TypeParam> + use<> {
    let lists = item.children().filter(|child| child.kind() == SyntaxKind::GENERIC_PARAM_LIST);
    lists.flat_map(|list| list.children()).filter_map(ast::TypeParam::cast)
}

pub(super) fn last_segment(ty: &ast::Type) -> Option<ast::PathSegment> {
    let ast::Type::PathType(ty) = ty else { return None };
    ty.path()?.segment()
}
