//! The constants by which a handout names some values, such as `NORTH` for 1. Reports show the names too.

use crate::syntax::{Signature, literal};
use crate::wire::Value;

/// The key of `names` that stands for a function's result. No parameter can have this name.
pub(super) const RESULT: &str = "return";

/// A constant of `given.rs` that names a value of one parameter, or of one function's result.
#[derive(Clone)]
pub(super) struct ValueName {
    pub function: String,
    /// The name of a parameter, or [`RESULT`].
    pub place: String,
    pub constant: String,
    pub value: Value,
}

/// All the `names` of a kata. The values that it gives back are for showing, and never for comparing.
#[derive(Clone, Default)]
pub struct ValueNames {
    pub(super) names: Vec<ValueName>,
}

impl ValueNames {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// A call that a student could paste into a test, with each argument by its name if it has one.
    pub fn call(&self, function: &Signature, args: &[Value]) -> String {
        let mut named = Vec::new();
        for (param, arg) in function.inputs().zip(args) {
            named.push(self.named(&function.name, &param.name, arg));
        }
        literal::call(function, &named)
    }

    /// What a function returns, by its name if it has one.
    pub fn result(&self, function: &Signature, answer: &Value) -> Value {
        let changed: Vec<_> = function.params.iter().filter(|param| param.is_changed()).collect();
        if changed.is_empty() {
            return self.named(&function.name, RESULT, answer);
        }
        // The answer is then a tuple of the result and each `&mut` argument.
        let places = [RESULT].into_iter().chain(changed.iter().map(|param| param.name.as_str()));
        match answer {
            Value::Tuple(items) if items.len() == changed.len() + 1 => {
                let named = places.zip(items).map(|(place, item)| self.named(&function.name, place, item));
                Value::Tuple(named.collect())
            }
            _ => answer.clone(),
        }
    }

    /// The value with a constant in its place, or in the place of each item if it is a list or an `Option`.
    fn named(&self, function: &str, place: &str, value: &Value) -> Value {
        let fits =
            |name: &&ValueName| name.function == function && name.place == place && name.value == *value;
        if let Some(name) = self.names.iter().find(fits) {
            return Value::named(&name.constant, Vec::new());
        }
        match value {
            Value::List(items) => {
                Value::List(items.iter().map(|item| self.named(function, place, item)).collect())
            }
            Value::Option(Some(inner)) => Value::Option(Some(Box::new(self.named(function, place, inner)))),
            _ => value.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::{Course, Kata};
    use crate::error::Result;
    use crate::files::Files;

    fn kata_with(names: &str) -> Result<Kata> {
        let code = "mod given;\nfn turn(from: i32, steps: i32, seen: &[i32]) -> Option<i32> { None }";
        let given = "pub const UP: i32 = 1;\npub const DOWN: i32 = -1;\npub const TOP: i32 = 1;\npub const SUM: i32 = 1 + 1;";
        let manifest = format!(
            "format = 2\ntitle = 'T'\nfiles = ['t.rs']\n[[part]]\nid = 'turn'\npoints = 1\n{names}\n\
             [[part.check]]\nid = 'c'\ntitle = 'c'\nkind = 'examples'\n\
             examples = [{{ args = '1, 1, []', returns = 'None' }}]"
        );
        let files =
            [("skeleton/t/t.rs", code), ("skeleton/t/given.rs", given), ("checks/t/kata.toml", &manifest)];
        Course::of(Files::from_iter(files.map(|(path, text)| (path.to_owned(), text.into())))).kata("t")
    }

    #[test]
    fn only_the_listed_values_of_the_listed_places_get_names() {
        let kata = kata_with("names = { from = ['UP'], seen = ['UP', 'DOWN'], return = ['DOWN'] }").unwrap();
        let names = kata.names.clone();
        let turn = kata.function("turn").unwrap();
        let args = literal::parse_list("1, 1, [-1, 7, 1]").unwrap();
        assert_eq!(names.call(turn, &args), "turn(UP, 1, &[DOWN, 7, UP])");
        let result = |text: &str| literal::shown(&names.result(turn, &literal::parse(text).unwrap()));
        assert_eq!([result("Some(-1)"), result("Some(1)")], ["Some(DOWN)", "Some(1)"]);
    }

    #[test]
    fn a_wrong_name_is_refused_with_its_line() {
        for (names, words) in [
            ("names.form = ['UP']", "did you mean `from`?"),
            ("names.from = ['UPP']", "did you mean `UP`?"),
            ("names.from = ['SUM']", "plain value"),
            ("names.from = ['UP', 'TOP']", "`UP` has the same value"),
        ] {
            let error = kata_with(names).err().unwrap().to_string();
            assert!(error.contains("kata.toml:7") && error.contains(words), "{error}");
        }
    }
}
