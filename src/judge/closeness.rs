//! Whether an answer is the expected one, with the leeway that floats need.

use crate::course::Kata;
use crate::syntax::Signature;
use crate::wire::{Named, ToValue, Value};

/// How near a float must be to the expected one.
#[derive(Clone, Copy)]
pub(super) struct Closeness {
    tolerance: f64,
    /// Every float travels as an `f64`, and an example may have more digits than an `f32` holds.
    may_be_f32: bool,
}

impl Closeness {
    pub fn of(kata: &Kata, function: &Signature, tolerance: f64) -> Closeness {
        let in_signature = function.to_string().contains("f32");
        let in_own_type = kata.types.iter().any(|definition| definition.text.contains("f32"));
        Closeness { tolerance, may_be_f32: in_signature || in_own_type }
    }

    /// An example may write a whole number for a float, and a list for a set.
    pub fn accepts(self, expected: &Value, got: &Value) -> bool {
        match (expected, got) {
            (Value::Int(a), Value::Float(b)) => self.accepts_float(*a as f64, *b),
            (Value::Float(a), Value::Float(b)) => self.accepts_float(*a, *b),
            (Value::Option(Some(a)), Value::Option(Some(b))) => self.accepts(a, b),
            (Value::List(a), Value::Set(b) | Value::Map(b)) => self.accepts_all(&Value::sorted(a.clone()), b),
            (Value::List(a), Value::List(b))
            | (Value::Tuple(a), Value::Tuple(b))
            | (Value::Set(a), Value::Set(b))
            | (Value::Map(a), Value::Map(b)) => self.accepts_all(a, b),
            (Value::Named(a), Value::Named(b)) => self.accepts_named(a, b),
            _ => expected == got,
        }
    }

    fn accepts_float(self, expected: f64, got: f64) -> bool {
        if expected == got || (expected - got).abs() <= self.tolerance {
            return true;
        }
        if expected.is_nan() {
            return got.is_nan();
        }
        self.may_be_f32 && (expected as f32).to_value() == Value::Float(got)
    }

    fn accepts_all(self, expected: &[Value], got: &[Value]) -> bool {
        expected.len() == got.len() && expected.iter().zip(got).all(|(a, b)| self.accepts(a, b))
    }

    /// An example may write the fields in any order.
    fn accepts_named(self, expected: &Named, got: &Named) -> bool {
        let is_there = |(name, value): &(String, Value)| {
            got.fields.iter().any(|(other, got)| other == name && self.accepts(value, got))
        };
        expected.name == got.name
            && expected.fields.len() == got.fields.len()
            && expected.fields.iter().all(is_there)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::literal;

    #[test]
    fn the_tolerance_reaches_into_any_value() {
        let check = |expected, got, tolerance| {
            Closeness { tolerance, may_be_f32: false }
                .accepts(&literal::parse(expected).unwrap(), &literal::parse(got).unwrap())
        };
        assert!(check("Some([P { x: 1, y: 0.5 }])", "Some([P { y: 0.501, x: 1.0 }])", 0.01));
        assert!(!check("Some([P { x: 1, y: 0.5 }])", "Some([P { y: 0.52, x: 1.0 }])", 0.01));
        assert!(!check("[1]", "[1, 1]", 1.0));
        assert!(!check("1", "2", 5.0));
    }

    #[test]
    fn an_f32_is_compared_as_one() {
        let third = (Value::Float(1.0 / 3.0), (1.0_f32 / 3.0).to_value());
        let single = Closeness { tolerance: 0.0, may_be_f32: true };
        assert!(single.accepts(&third.0, &third.1) && !single.accepts(&third.0, &0.3333_f32.to_value()));
        assert!(!Closeness { may_be_f32: false, ..single }.accepts(&third.0, &third.1));
    }
}
