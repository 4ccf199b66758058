//! Makes up small, seeded calls.

use super::literals::Literals;
use super::surface::{Entry, Form};
use super::types::{ListKind, Ty};
use crate::text::digest;
use crate::wire::{Named, ToValue, Value, record};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const MOST_STEPS: u8 = 5;
const TRIES_FOR_EACH_CALL: usize = 3;
const ODD_CHARS: [char; 16] =
    ['a', 'b', 'z', 'A', 'Z', '0', '1', '9', ' ', ' ', '-', ',', '.', '?', 'é', 'Ö'];

/// A call of a function, or a value and then calls of its methods. Its answer is that of the last step.
#[derive(Clone, PartialEq)]
pub(super) struct Calls {
    pub receiver: Option<Value>,
    pub steps: Vec<Step>,
}
record!(Calls { receiver, steps });

#[derive(Clone, PartialEq)]
pub(super) struct Step {
    /// Its place among the entry's functions.
    pub function: usize,
    pub args: Vec<Value>,
}
record!(Step { function, args });

/// How large some calls are. Fewer steps count first, then fewer items, and then smaller numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Size {
    steps: usize,
    items: usize,
    numbers: u128,
}

impl Calls {
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.receiver.iter().chain(self.steps.iter().flat_map(|step| &step.args))
    }

    pub fn size(&self) -> Size {
        let mut size = Size { steps: self.steps.len(), ..Size::default() };
        self.values().for_each(|value| size.add(value));
        size
    }
}

impl Size {
    fn add(&mut self, value: &Value) {
        self.items += 1;
        let number = match value {
            Value::Bool(flag) => u128::from(*flag),
            Value::Int(number) => {
                number.unsigned_abs().saturating_mul(2).saturating_add((*number < 0).into())
            }
            Value::Float(number) => (number.abs() * 2.0) as u128 + number.to_string().len() as u128,
            Value::Char(c) => u128::from(*c != 'a'),
            Value::Text(text) => {
                self.items += text.chars().count();
                text.chars().filter(|c| *c != 'a').count() as u128
            }
            _ => 0,
        };
        self.numbers = self.numbers.saturating_add(number);
        parts_of(value).into_iter().for_each(|part| self.add(part));
    }
}

pub(super) fn parts_of(value: &Value) -> Vec<&Value> {
    match value {
        Value::Option(Some(inner)) => vec![inner],
        Value::List(items) | Value::Tuple(items) | Value::Set(items) | Value::Map(items) => {
            items.iter().collect()
        }
        Value::Named(named) => named.fields.iter().map(|(_, field)| field).collect(),
        _ => Vec::new(),
    }
}

/// At most `count` calls that all differ, the smallest first. They depend on nothing but the entry.
pub(super) fn calls(entry: &Entry, count: usize) -> Vec<Calls> {
    let seed = u64::from_str_radix(&digest([&entry.name])[..16], 16).unwrap_or_default();
    let mut maker = ValueMaker { rng: Rng::with_seed(seed), literals: &entry.literals, used: Vec::new() };
    let mut all = BTreeMap::new();
    for _ in 0..count * TRIES_FOR_EACH_CALL {
        if all.len() == count {
            break;
        }
        let calls = maker.calls(entry);
        all.insert((calls.size(), calls.to_value().to_bytes()), calls);
    }
    all.into_values().collect()
}

struct ValueMaker<'a> {
    rng: Rng,
    literals: &'a Literals,
    /// The numbers and texts so far in these calls. Bugs often need one value twice.
    used: Vec<Value>,
}

impl ValueMaker<'_> {
    /// A number below `end`. It is drawn as a `u32`, so it is the same on every system.
    fn below(&mut self, end: usize) -> usize {
        self.rng.u32(..end as u32) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.below(items.len())].clone())
    }

    fn calls(&mut self, entry: &Entry) -> Calls {
        self.used.clear();
        let receiver = entry.receiver.as_ref().map(|ty| self.value(ty));
        let those = |is_wanted: &dyn Fn(usize) -> bool| {
            Vec::from_iter((0..entry.functions.len()).filter(|it| is_wanted(*it)))
        };
        let changing = those(&|it| matches!(entry.functions[it].form, Form::Changes | Form::Replaces));
        let answering = those(&|it| !entry.functions[it].returns.is_unit());
        let mut numbers = Vec::new();
        for _ in 0..self.rng.u8(..MOST_STEPS) {
            numbers.extend(self.pick(&changing));
        }
        numbers.push(self.pick(&answering).unwrap_or_default());
        let step = |function: usize| Step { function, args: self.values(&entry.functions[function].params) };
        Calls { receiver, steps: numbers.into_iter().map(step).collect() }
    }

    fn values(&mut self, types: &[Ty]) -> Vec<Value> {
        types.iter().map(|ty| self.value(ty)).collect()
    }

    fn value(&mut self, ty: &Ty) -> Value {
        let earlier = Vec::from_iter(self.used.iter().filter(|value| fits(value, ty)).cloned());
        if self.one_in(4)
            && let Some(value) = self.pick(&earlier)
        {
            return if self.one_in(2) { value } else { self.changed(value, ty) };
        }
        let value = self.new_value(ty);
        self.used.push(value.clone());
        value
    }

    fn new_value(&mut self, ty: &Ty) -> Value {
        match ty {
            Ty::Bool => Value::Bool(self.rng.bool()),
            Ty::Char => Value::Char(self.char()),
            Ty::Int(name) => Value::Int(self.number(range_of(name))),
            Ty::Float(_) => {
                let named = self.pick(&self.literals.floats).filter(|_| self.one_in(2));
                Value::Float(
                    named.unwrap_or_else(|| self.number(-1000..=1000) as f64 / [1.0, 2.0][self.below(2)]),
                )
            }
            Ty::String | Ty::Str => Value::Text(self.text()),
            Ty::List(ListKind::Set(_), item) => Value::Set(without_repeats(self.list(ty, item), |it| it)),
            Ty::List(_, item) => Value::List(self.list(ty, item)),
            Ty::Map(_, entry) => {
                Value::Map(without_repeats(self.list(ty, entry), |entry| parts_of(entry)[0]))
            }
            Ty::Tuple(items) => Value::Tuple(self.values(items)),
            Ty::Option(_) if self.one_in(3) => Value::Option(None),
            Ty::Option(inner) => Value::Option(Some(Box::new(self.value(inner)))),
            Ty::Result(_, error) if self.one_in(3) => Value::named("Err", vec![("0", self.value(error))]),
            Ty::Result(value, _) => Value::named("Ok", vec![("0", self.value(value))]),
            Ty::Shared(inner) | Ty::Mutable(inner) => self.new_value(inner),
            Ty::Own(own) => {
                let maker = &own.makers[self.below(own.makers.len())];
                let fields = maker.fields.iter().map(|(name, ty)| (name.clone(), self.value(ty))).collect();
                Value::Named(Box::new(Named { name: maker.path.clone(), fields }))
            }
            Ty::Unknown(_) => Value::UNIT,
        }
    }

    fn number(&mut self, range: RangeInclusive<i128>) -> i128 {
        let named = self.pick(&self.literals.numbers).unwrap_or(1);
        let number = match self.below(20) {
            0..5 => named,
            5..8 => named.saturating_add([-1, 1][self.below(2)]),
            8..14 => self.rng.i128(0..=10),
            14..16 => self.rng.i128(0..=100),
            16 => self.rng.i128(-10..0),
            17 => -named,
            18 => named.clamp(-500, 500) * self.rng.i128(2..=20),
            _ => self.rng.i128(0..=3000),
        };
        if range.contains(&number) { number } else { self.rng.i128(0..=5) }
    }

    fn char(&mut self) -> char {
        let named = match self.below(5) {
            0 => None,
            1 if !self.literals.chars.is_empty() => self.pick(&self.literals.chars),
            _ => self.pick(&self.literals.texts).and_then(|text| self.pick(&Vec::from_iter(text.chars()))),
        };
        named.or_else(|| self.pick(&self.literals.chars).filter(|_| self.one_in(2))).unwrap_or_else(|| {
            if self.one_in(4) { self.rng.alphanumeric() } else { ODD_CHARS[self.below(ODD_CHARS.len())] }
        })
    }

    /// Now and then, a length that is at or beside a number of the kata's, which may be a limit.
    fn named_length(&mut self) -> Option<usize> {
        let named =
            self.pick(&self.literals.numbers).filter(|it| (4..=100).contains(it) && self.one_in(4))?;
        Some(named as usize + self.below(3) - 1)
    }

    fn text(&mut self) -> String {
        if let Some(length) = self.named_length() {
            let known = self.pick(&self.literals.texts).filter(|text| !text.is_empty() && self.one_in(2));
            return known.as_deref().unwrap_or("a").chars().cycle().take(length).collect();
        }
        let Some(mut text) = self.pick(&self.literals.texts).filter(|_| !self.one_in(3)) else {
            return (0..self.below(7)).map(|_| self.char()).collect();
        };
        for _ in 0..self.below(4) {
            text = self.changed_text(&text);
        }
        text
    }

    fn changed_text(&mut self, text: &str) -> String {
        let other = self.pick(&self.literals.texts).unwrap_or_default();
        match self.below(17) {
            15 => text.chars().rev().collect(),
            16 => {
                text.chars().rev().map(|c| if self.one_in(2) { c.to_ascii_uppercase() } else { c }).collect()
            }
            10.. => self.with_like_char(text),
            0 => format!("{text}{other}"),
            1 => format!("{text} {other}"),
            2 if self.one_in(2) => text.to_uppercase(),
            2 => text.to_lowercase(),
            3 | 4 => {
                let word = self.pick(&Vec::from_iter(other.split(' '))).unwrap_or_default();
                self.changed_list(text.split(' ').collect(), word).join(" ")
            }
            _ => {
                let new = self.char();
                self.changed_list(text.chars().collect(), new).into_iter().collect()
            }
        }
    }

    /// One digit, letter or sign becomes another, so that text with a fixed form keeps it.
    fn with_like_char(&mut self, text: &str) -> String {
        let sort = |c: char| (c.is_lowercase(), c.is_alphanumeric());
        let mut chars = Vec::from_iter(text.chars());
        if !chars.is_empty() {
            let at = self.below(chars.len());
            let mut others = (0..10).map(|_| self.char());
            chars[at] = others.find(|c| *c != chars[at] && sort(*c) == sort(chars[at])).unwrap_or(chars[at]);
        }
        chars.into_iter().collect()
    }

    fn list(&mut self, ty: &Ty, item: &Ty) -> Vec<Value> {
        let named = Vec::from_iter(self.literals.lists.iter().filter(|list| fits(list, ty)));
        if let Some(list) = self.pick(&named).filter(|_| self.one_in(2)) {
            let list = (0..self.below(4)).fold(list.clone(), |list, _| self.changed(list, ty));
            return parts_of(&list).into_iter().cloned().collect();
        }
        let length = match ty {
            Ty::List(ListKind::Array(length), _) => *length,
            _ if item.inner().is_empty()
                && self.one_in(3)
                && let Some(length) = self.named_length() =>
            {
                length
            }
            _ => [0, 1, 1, 2, 2, 3, 3, 4, 5, 7][self.below(10)],
        };
        let mut items: Vec<Value> = (0..length).map(|_| self.value(item)).collect();
        if self.one_in(4) {
            items = Value::sorted(items);
        }
        // Rows of one length, as a grid has.
        if self.one_in(3)
            && let Some(first) = items.first().cloned()
        {
            items = items.iter().map(|_| self.of_same_length(&first, item)).collect();
        }
        items
    }

    fn of_same_length(&mut self, value: &Value, ty: &Ty) -> Value {
        match (value, ty.without_references()) {
            (Value::Text(text), _) => Value::Text(text.chars().map(|_| self.char()).collect()),
            (Value::List(items), Ty::List(_, item)) => {
                Value::List(items.iter().map(|_| self.value(item)).collect())
            }
            _ => self.value(ty),
        }
    }

    /// A value that is close to this one.
    fn changed(&mut self, value: Value, ty: &Ty) -> Value {
        match (value, ty.without_references()) {
            (Value::Text(text), _) => Value::Text(self.changed_text(&text)),
            (Value::Int(number), Ty::Int(name)) => {
                let near = number.saturating_add([-1, 1][self.below(2)]);
                Value::Int(if range_of(name).contains(&near) { near } else { number })
            }
            (Value::List(mut items), Ty::List(kind, item)) => {
                if !items.is_empty() && (matches!(kind, ListKind::Array(_)) || self.one_in(2)) {
                    let at = self.below(items.len());
                    items[at] = self.changed(items[at].clone(), item);
                } else if !matches!(kind, ListKind::Array(_)) {
                    let new = self.value(item);
                    items = self.changed_list(items, new);
                }
                Value::List(items)
            }
            _ => self.new_value(ty),
        }
    }

    fn changed_list<T: Clone>(&mut self, mut items: Vec<T>, new: T) -> Vec<T> {
        if items.is_empty() {
            return vec![new];
        }
        let (at, other) = (self.below(items.len()), self.below(items.len()));
        match self.below(8) {
            0 => drop(items.remove(at)),
            1 => items.insert(at, new),
            2 => items.push(new),
            3 => items.insert(at, items[other].clone()),
            4 => items.swap(at, other),
            5 => items.truncate(at),
            _ => items[at] = new,
        }
        items
    }
}

fn without_repeats(items: Vec<Value>, key: impl Fn(&Value) -> &Value) -> Vec<Value> {
    let mut items = Value::sorted(items);
    items.dedup_by(|a, b| key(a) == key(b));
    items
}

/// `usize` is taken to have 64 bits.
fn range_of(integer: &str) -> RangeInclusive<i128> {
    let unused_bits = 128 - integer[1..].parse().unwrap_or(64);
    if integer.starts_with('i') {
        i128::MIN >> unused_bits..=i128::MAX >> unused_bits
    } else {
        0..=i128::try_from(u128::MAX >> unused_bits).unwrap_or(i128::MAX)
    }
}

/// Whether a number, a text or a list of those is of this type.
fn fits(value: &Value, ty: &Ty) -> bool {
    match (value, ty.without_references()) {
        (Value::Int(number), Ty::Int(name)) => range_of(name).contains(number),
        (Value::Char(_), Ty::Char)
        | (Value::Float(_), Ty::Float(_))
        | (Value::Text(_), Ty::String | Ty::Str) => true,
        (Value::List(items), Ty::List(ListKind::Array(length), _)) if items.len() != *length => false,
        (Value::List(_), Ty::List(ListKind::Set(_), _)) => false,
        (Value::List(items), Ty::List(_, item)) => items.iter().all(|it| fits(it, item)),
        (Value::Tuple(items), Ty::Tuple(types)) => {
            items.len() == types.len() && items.iter().zip(types).all(|(it, ty)| fits(it, ty))
        }
        _ => false,
    }
}
