//! What the grader and the programs that it builds say to each other.
//!
//! Compiled into both sides. It uses `std` alone: a serialisation crate would be
//! compiled on every student's machine, and instantiated again in every check.

mod checks;
mod convert;
mod messages;
mod value;

pub use checks::{Call, Case, Run, Tally};
pub use convert::{FromValue, ToValue};
pub use messages::{Answer, Event, Halt, MARKER, Request, Slot, Source, Summary, Trial};
pub(crate) use messages::{
    AsksAhead, BROKEN_BODY, MOST_SEEDS_AHEAD, RETURNED_ERROR, THREADS_VARIABLE, UNFINISHED,
};
pub use value::{Named, Value};

/// Makes a struct travel as the tuple of its fields.
macro_rules! record {
    ($name:ident { $($field:ident),* }) => {
        impl $crate::wire::ToValue for $name {
            fn to_value(&self) -> $crate::wire::Value {
                $crate::wire::Value::Tuple(vec![$($crate::wire::ToValue::to_value(&self.$field)),*])
            }
            fn write(&self, out: &mut Vec<u8>) {
                $crate::wire::Value::write_tuple(&[$(&self.$field),*], out);
            }
        }
        impl $crate::wire::FromValue for $name {
            fn from_value(value: $crate::wire::Value) -> Option<Self> {
                let $crate::wire::Value::Tuple(fields) = value else { return None };
                let mut fields = fields.into_iter();
                Some($name { $($field: $crate::wire::FromValue::from_value(fields.next()?)?),* })
            }
        }
    };
}
pub(crate) use record;

/// Makes an enum travel as the name of its variant and then its fields.
macro_rules! choice {
    ($name:ident { $($variant:ident { $($field:ident),* }),* }) => {
        impl $crate::wire::ToValue for $name {
            fn to_value(&self) -> $crate::wire::Value {
                $crate::wire::Value::Tuple(match self {
                    $($name::$variant { $($field),* } => vec![
                        stringify!($variant).to_value(), $($field.to_value()),*
                    ],)*
                })
            }
            fn write(&self, out: &mut Vec<u8>) {
                match self {
                    $($name::$variant { $($field),* } => {
                        $crate::wire::Value::write_tuple(&[&stringify!($variant), $($field),*], out)
                    })*
                }
            }
        }
        impl $crate::wire::FromValue for $name {
            fn from_value(value: $crate::wire::Value) -> Option<Self> {
                let $crate::wire::Value::Tuple(fields) = value else { return None };
                let mut fields = fields.into_iter();
                match String::from_value(fields.next()?)?.as_str() {
                    $(stringify!($variant) => Some($name::$variant {
                        $($field: FromValue::from_value(fields.next()?)?),*
                    }),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use choice;
