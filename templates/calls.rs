// The start of the driver that makes a package's generated calls. `src/calls/driver.rs` writes the rest.
#![allow(warnings)]

use __kata::probe::Invocation;
use __kata::wire::{FromValue, ToValue, Value};

/// For a call that this code's signatures do not allow.
fn not_called() -> ! {
    panic!("__kata_not_called")
}

fn take<T: FromValue>(value: Value) -> T {
    T::from_value(value).unwrap_or_else(|| not_called())
}

fn leak<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

/// The parts of a value, which are taken in their order.
struct Parts {
    name: String,
    rest: std::vec::IntoIter<Value>,
}

impl Parts {
    fn one(&mut self) -> Value {
        self.rest.next().unwrap_or_else(|| not_called())
    }
}

fn parts(value: Value) -> Parts {
    let (name, rest) = match value {
        Value::Named(named) => (named.name, named.fields.into_iter().map(|(_, field)| field).collect()),
        Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => (String::new(), items),
        Value::Option(Some(inner)) => ("Some".to_owned(), vec![*inner]),
        _ => (String::new(), Vec::new()),
    };
    Parts { name, rest: rest.into_iter() }
}
