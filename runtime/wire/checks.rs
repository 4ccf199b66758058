//! The types that a kata's `checks.rs` is written with.

use super::{FromValue, ToValue, Value, record};

/// The name of the value in `returns` that stands for a panic. No type can have it.
const PANIC: &str = "panic!";

/// One call of the function under test.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Case {
    /// The arguments, but for the generator, which the grader supplies.
    pub args: Vec<Value>,
    pub typed: Vec<String>,
    pub scripts: Vec<(String, Vec<Value>)>,
    pub returns: Option<Value>,
    pub times: u32,
}
record!(Case { args, typed, scripts, returns, times });

impl Case {
    /// `args` is a tuple: `()`, `(a,)`, `(a, b)`.
    pub fn new(args: impl ToValue) -> Case {
        let Value::Tuple(args) = args.to_value() else {
            panic!("Case::new takes a tuple of arguments: write (a,) for one")
        };
        Case { args, times: 1, ..Case::default() }
    }

    /// The lines to type, each when the program waits for it.
    pub fn typing(mut self, lines: impl IntoIterator<Item = impl ToString>) -> Case {
        self.typed = lines.into_iter().map(|line| line.to_string()).collect();
        self
    }

    /// Has `function` give these answers in turn, and then the last one again and again.
    pub fn scripting(mut self, function: &str, answers: impl IntoIterator<Item = impl ToValue>) -> Case {
        let answers = answers.into_iter().map(|answer| answer.to_value());
        self.scripts.push((function.to_owned(), answers.collect()));
        self
    }

    pub fn returning(mut self, answer: impl ToValue) -> Case {
        self.returns = Some(answer.to_value());
        self
    }

    /// The call must panic, with `words` in its message. With `""`, any message will do.
    pub fn panicking(mut self, words: &str) -> Case {
        self.returns = Some(Value::named(PANIC, vec![("0", words.to_value())]));
        self
    }

    /// The words that were given to `panicking`. `None` if the call must return.
    #[allow(dead_code, reason = "a probe never asks")]
    pub(crate) fn expected_panic(&self) -> Option<&str> {
        let Some(Value::Named(named)) = &self.returns else { return None };
        match &named.fields[..] {
            [(_, Value::Text(words))] if named.name == PANIC => Some(words),
            _ => None,
        }
    }

    /// Repeats the call with one generator, for a property or a distribution.
    pub fn times(mut self, times: u32) -> Case {
        self.times = times;
        self
    }
}

/// What the function under test did in one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub args: Vec<Value>,
    pub results: Vec<Value>,
    pub printed: String,
    pub calls: Vec<Call>,
}
record!(Run { args, results, printed, calls });

/// Calls to a stand-in that had the same arguments and the same answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub function: String,
    pub args: Vec<Value>,
    /// `None` if it never returned.
    pub result: Option<Value>,
    pub times: u32,
}
record!(Call { function, args, result, times });

fn typed<T: FromValue>(value: Value) -> T {
    T::from_value(value).unwrap_or_else(|| panic!("a value is not a {}", std::any::type_name::<T>()))
}

impl Run {
    /// As `to_value`, without a copy of the results.
    pub fn into_value(mut self) -> Value {
        let results = Value::List(std::mem::take(&mut self.results));
        Value::Tuple(vec![self.args.to_value(), results, self.printed.to_value(), self.calls.to_value()])
    }

    pub fn args<T: FromValue>(&self) -> T {
        typed(Value::Tuple(self.args.clone()))
    }

    pub fn result<T: FromValue>(&self) -> T {
        typed(self.results[0].clone())
    }

    pub fn results<T: FromValue>(&self) -> Vec<T> {
        self.results.iter().cloned().map(typed).collect()
    }

    pub fn calls_to(&self, function: &str) -> Vec<&Call> {
        self.calls.iter().filter(|call| call.function == function).collect()
    }

    pub fn count(&self, function: &str) -> u32 {
        self.calls_to(function).iter().fold(0, |sum, call| sum.saturating_add(call.times))
    }
}

impl Call {
    /// `None` only for a report that student code has tampered with.
    pub fn args<T: FromValue>(&self) -> Option<T> {
        T::from_value(Value::Tuple(self.args.clone()))
    }

    pub fn result<T: FromValue>(&self) -> Option<T> {
        T::from_value(self.result.clone()?)
    }
}

/// How often something happened in independent trials, and how likely it is in each.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// Tallies with the same title are drawn as one histogram.
    pub title: String,
    pub label: String,
    pub seen: u32,
    pub trials: u32,
    pub chance: f64,
    /// The chance is only an upper bound, so no count is too low.
    pub at_most: bool,
    pub example: Option<Value>,
}
record!(Tally { title, label, seen, trials, chance, at_most, example });

impl Tally {
    /// Counts the trials for which `happened` holds.
    pub fn of<T: ToValue>(
        title: &str,
        label: impl ToString,
        chance: f64,
        trials: &[T],
        happened: impl Fn(&T) -> bool,
    ) -> Tally {
        let mut hits = trials.iter().filter(|trial| happened(trial)).peekable();
        let example = hits.peek().map(|hit| hit.to_value());
        Tally { example, ..Tally::counted(title, label, chance, hits.count(), trials.len()) }
    }

    pub fn counted(title: &str, label: impl ToString, chance: f64, seen: usize, trials: usize) -> Tally {
        Tally {
            title: title.to_owned(),
            label: label.to_string(),
            seen: seen as u32,
            trials: trials as u32,
            chance,
            at_most: false,
            example: None,
        }
    }

    /// Something that must not happen once. `what` follows "The answer", as in "has a number twice".
    pub fn never<T: ToValue>(what: &str, trials: &[T], happened: impl Fn(&T) -> bool) -> Tally {
        Tally::of("", what, 0.0, trials, happened)
    }

    pub fn or_fewer(self) -> Tally {
        Tally { at_most: true, ..self }
    }
}
