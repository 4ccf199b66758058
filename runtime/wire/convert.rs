//! Converts the types of a first course to and from [`Value`].

use super::Value;
use super::value::{open_option, write_int, write_text};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::Hash;

pub trait ToValue {
    fn to_value(&self) -> Value;

    /// The bytes of [`to_value`](Self::to_value). What holds many values writes them without a copy.
    #[inline(never)]
    fn write(&self, out: &mut Vec<u8>) {
        Value::write(&self.to_value(), out);
    }
}

pub trait FromValue: Sized {
    /// `None` when the value is of another type.
    fn from_value(value: Value) -> Option<Self>;
}

impl ToValue for Value {
    fn to_value(&self) -> Value {
        self.clone()
    }

    fn write(&self, out: &mut Vec<u8>) {
        Value::write(self, out);
    }
}

impl FromValue for Value {
    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}

fn narrowed<T: TryFrom<i128>>(number: i128) -> Option<T> {
    number.try_into().ok()
}

// `inline(never)` keeps a function in the library, so that it is not compiled again with each student's code.
macro_rules! integers {
    ($($type:ty),*) => {$(
        impl ToValue for $type {
            #[inline(never)]
            fn to_value(&self) -> Value {
                Value::Int(*self as i128)
            }

            #[inline(never)]
            fn write(&self, out: &mut Vec<u8>) {
                write_int(*self as i128, out);
            }
        }
        impl FromValue for $type {
            fn from_value(value: Value) -> Option<Self> {
                let Value::Int(number) = value else { return None };
                narrowed(number)
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize);

macro_rules! scalars {
    ($($variant:ident as $type:ty: $($pattern:pat => $back:expr),*;)*) => {$(
        impl ToValue for $type {
            #[inline(never)]
            fn to_value(&self) -> Value {
                Value::$variant(*self)
            }
        }
        impl FromValue for $type {
            fn from_value(value: Value) -> Option<Self> {
                match value {
                    $($pattern => Some($back),)*
                    _ => None,
                }
            }
        }
    )*};
}
scalars! {
    Float as f64: Value::Float(x) => x, Value::Int(n) => n as f64;
    Bool as bool: Value::Bool(flag) => flag;
    Char as char: Value::Char(c) => c;
}

/// It travels as the `f64` with the same digits, so that 0.1 stays 0.1.
impl ToValue for f32 {
    fn to_value(&self) -> Value {
        Value::Float(self.to_string().parse().unwrap_or(f64::from(*self)))
    }
}

impl FromValue for f32 {
    fn from_value(value: Value) -> Option<Self> {
        f64::from_value(value).map(|wide| wide as f32)
    }
}

/// One that is too large for [`Value::Int`] travels as a name made of its digits.
impl ToValue for u128 {
    fn to_value(&self) -> Value {
        match i128::try_from(*self) {
            Ok(number) => Value::Int(number),
            Err(_) => Value::named(&self.to_string(), Vec::new()),
        }
    }
}

impl FromValue for u128 {
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Int(number) => narrowed(number),
            Value::Named(digits) => digits.name.parse().ok(),
            _ => None,
        }
    }
}

impl ToValue for str {
    fn to_value(&self) -> Value {
        Value::Text(self.to_owned())
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_text(self, out);
    }
}

impl ToValue for String {
    fn to_value(&self) -> Value {
        self.as_str().to_value()
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_text(self, out);
    }
}

impl FromValue for String {
    fn from_value(value: Value) -> Option<Self> {
        let Value::Text(text) = value else { return None };
        Some(text)
    }
}

impl<T: ToValue> ToValue for Option<T> {
    #[inline(never)]
    fn to_value(&self) -> Value {
        Value::Option(self.as_ref().map(|inner| Box::new(inner.to_value())))
    }

    #[inline(never)]
    fn write(&self, out: &mut Vec<u8>) {
        open_option(self.is_some(), out);
        if let Some(inner) = self {
            inner.write(out);
        }
    }
}

impl<T: FromValue> FromValue for Option<T> {
    #[inline(never)]
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Option(None) => Some(None),
            Value::Option(Some(inner)) => T::from_value(*inner).map(Some),
            _ => None,
        }
    }
}

impl<T: ToValue, E: ToValue> ToValue for Result<T, E> {
    fn to_value(&self) -> Value {
        match self {
            Ok(value) => Value::named("Ok", vec![("0", value.to_value())]),
            Err(error) => Value::named("Err", vec![("0", error.to_value())]),
        }
    }
}

impl<T: FromValue, E: FromValue> FromValue for Result<T, E> {
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Named(mut named) if named.name == "Ok" => named.take("0").map(Ok),
            Value::Named(mut named) if named.name == "Err" => named.take("0").map(Err),
            _ => None,
        }
    }
}

impl<T: ToValue> ToValue for [T] {
    #[inline(never)]
    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    #[inline(never)]
    fn write(&self, out: &mut Vec<u8>) {
        Value::open_list(self.len(), out);
        self.iter().for_each(|item| item.write(out));
    }
}

impl<T: ToValue> ToValue for Vec<T> {
    #[inline(never)]
    fn to_value(&self) -> Value {
        self.as_slice().to_value()
    }

    #[inline(never)]
    fn write(&self, out: &mut Vec<u8>) {
        self.as_slice().write(out);
    }
}

impl<T: ToValue, const N: usize> ToValue for [T; N] {
    fn to_value(&self) -> Value {
        self.as_slice().to_value()
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    #[inline(never)]
    fn from_value(value: Value) -> Option<Self> {
        let (Value::List(items) | Value::Set(items) | Value::Map(items)) = value else {
            return None;
        };
        let mut list = Vec::with_capacity(items.len());
        for item in items {
            list.push(T::from_value(item)?);
        }
        Some(list)
    }
}

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    fn from_value(value: Value) -> Option<Self> {
        Vec::from_value(value)?.try_into().ok()
    }
}

macro_rules! collections {
    ($($variant:ident: $collection:ident<$key:ident: $first:ident $(+ $bound:ident)* $(, $item:ident)?>;)*) => {$(
        impl<$key: ToValue $(, $item: ToValue)?> ToValue for $collection<$key $(, $item)?> {
            fn to_value(&self) -> Value {
                Value::$variant(Value::sorted(self.iter().map(|entry| entry.to_value()).collect()))
            }
        }
        impl<$key: FromValue + $first $(+ $bound)* $(, $item: FromValue)?> FromValue
            for $collection<$key $(, $item)?>
        {
            fn from_value(value: Value) -> Option<Self> {
                let entries: Vec<<Self as IntoIterator>::Item> = Vec::from_value(value)?;
                Some(entries.into_iter().collect())
            }
        }
    )*};
}
collections! {
    Set: HashSet<K: Eq + Hash>;
    Set: BTreeSet<K: Ord>;
    Map: HashMap<K: Eq + Hash, V>;
    Map: BTreeMap<K: Ord, V>;
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),*))*) => {$(
        impl<$($item: ToValue),*> ToValue for ($($item,)*) {
            #[inline(never)]
            fn to_value(&self) -> Value {
                Value::Tuple(vec![$(self.$index.to_value()),*])
            }
        }
        impl<$($item: FromValue),*> FromValue for ($($item,)*) {
            #[inline(never)]
            fn from_value(value: Value) -> Option<Self> {
                let Value::Tuple(items) = value else { return None };
                let mut items = items.into_iter();
                let tuple = ($($item::from_value(items.next()?)?,)*);
                items.next().is_none().then_some(tuple)
            }
        }
    )*};
}
tuples! {
    () (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T: ToValue + ?Sized> ToValue for $pointer {
            #[inline(never)]
            fn to_value(&self) -> Value {
                (**self).to_value()
            }

            #[inline(never)]
            fn write(&self, out: &mut Vec<u8>) {
                (**self).write(out);
            }
        }
    )*};
}
pointers!(&T, &mut T, Box<T>);

impl<T: FromValue> FromValue for Box<T> {
    fn from_value(value: Value) -> Option<Self> {
        T::from_value(value).map(Box::new)
    }
}

/// A borrowed argument is leaked. A probe lives for a moment, and so it needs no owned twin of each type.
macro_rules! borrowed {
    ($($reference:ty $(where $item:ident)? => $owned:ty, $leak:expr;)*) => {$(
        impl<$($item: FromValue)?> FromValue for $reference {
            #[inline(never)]
            fn from_value(value: Value) -> Option<Self> {
                Some($leak(<$owned>::from_value(value)?))
            }
        }
    )*};
}
borrowed! {
    &str => String, String::leak;
    &[T] where T => Vec<T>, Vec::leak;
    &mut [T] where T => Vec<T>, Vec::leak;
    &T where T => Box<T>, Box::leak;
    &mut T where T => Box<T>, Box::leak;
}
