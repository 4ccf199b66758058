//! The calls that are a little smaller than some others, by which a difference is made short.

use super::generate::{Calls, parts_of};
use crate::wire::{Named, ToValue, Value};
use std::collections::BTreeSet;

/// The calls with one step less or one smaller value, the smallest first.
pub(super) fn smaller_calls(calls: &Calls) -> Vec<Calls> {
    const MOST: usize = 60;
    let mut all = Vec::new();
    let mut add = |change: &dyn Fn(&mut Calls)| {
        let mut smaller = calls.clone();
        change(&mut smaller);
        all.push(smaller);
    };
    for value in calls.receiver.iter().flat_map(smaller_values) {
        add(&|calls| calls.receiver = Some(value.clone()));
    }
    for (at, step) in calls.steps.iter().enumerate() {
        if at + 1 < calls.steps.len() {
            add(&|calls| drop(calls.steps.remove(at)));
        }
        for (number, arg) in step.args.iter().enumerate() {
            for value in smaller_values(arg) {
                add(&|calls| calls.steps[at].args[number] = value.clone());
            }
        }
    }
    // A bug may need one number in two places.
    for number in calls.values().flat_map(numbers_in).collect::<BTreeSet<i128>>() {
        for new in [0, 1, number / 2] {
            add(&|calls| {
                let args = calls.steps.iter_mut().flat_map(|step| &mut step.args);
                calls.receiver.iter_mut().chain(args).for_each(|value| replace_number(value, number, new));
            });
        }
    }
    all.retain(|smaller| smaller.size() < calls.size());
    all.sort_by_cached_key(|smaller| (smaller.size(), smaller.to_value().to_bytes()));
    all.dedup();
    all.truncate(MOST);
    all
}

fn numbers_in(value: &Value) -> Vec<i128> {
    if let Value::Int(number) = value {
        vec![*number]
    } else {
        parts_of(value).into_iter().flat_map(numbers_in).collect()
    }
}

fn replace_number(value: &mut Value, old: i128, new: i128) {
    match value {
        Value::Int(number) if *number == old => *number = new,
        Value::List(items) | Value::Tuple(items) => {
            items.iter_mut().for_each(|it| replace_number(it, old, new))
        }
        Value::Named(named) => named.fields.iter_mut().for_each(|(_, it)| replace_number(it, old, new)),
        _ => {}
    }
}

/// One that is of the wrong type, such as a shorter array, gets no answer from the reference.
fn smaller_values(value: &Value) -> Vec<Value> {
    match value {
        Value::Bool(_) => vec![Value::Bool(false)],
        Value::Int(n) => [0, 1, n.signum(), n.saturating_abs(), n / 10, n / 2, n - n / 8, n - n.signum()]
            .map(Value::Int)
            .to_vec(),
        Value::Float(x) => [0.0, 1.0, x.trunc(), (x / 2.0).trunc()].map(Value::Float).to_vec(),
        Value::Char(_) => vec![Value::Char('a')],
        Value::Text(text) => {
            let smaller = smaller_lists(&Vec::from_iter(text.chars()), |_| vec!['a']);
            smaller.into_iter().map(|chars| Value::Text(chars.into_iter().collect())).collect()
        }
        Value::Option(None) => Vec::new(),
        Value::Option(Some(inner)) => {
            let smaller = smaller_values(inner).into_iter().map(|it| Some(Box::new(it)));
            smaller.chain([None]).map(Value::Option).collect()
        }
        Value::List(items) => smaller_lists(items, smaller_values).into_iter().map(Value::List).collect(),
        Value::Set(items) => smaller_lists(items, |_| Vec::new()).into_iter().map(Value::Set).collect(),
        Value::Map(items) => smaller_lists(items, |_| Vec::new()).into_iter().map(Value::Map).collect(),
        Value::Tuple(items) => {
            with_one_smaller(items, smaller_values).into_iter().map(Value::Tuple).collect()
        }
        Value::Named(named) => {
            let smaller = |(name, field): &(String, Value)| {
                smaller_values(field).into_iter().map(|it| (name.clone(), it)).collect()
            };
            let with_fields = |fields| Value::Named(Box::new(Named { name: named.name.clone(), fields }));
            with_one_smaller(&named.fields, smaller).into_iter().map(with_fields).collect()
        }
    }
}

fn smaller_lists<T: Clone>(items: &[T], smaller: impl Fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
    let mut all = with_one_smaller(items, smaller);
    for length in [items.len(), items.len() / 2, items.len() / 4, 2, 1].into_iter().filter(|it| *it > 0) {
        for start in (0..items.len()).step_by(length) {
            all.push([&items[..start], &items[(start + length).min(items.len())..]].concat());
        }
    }
    all
}

fn with_one_smaller<T: Clone>(items: &[T], smaller: impl Fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
    let mut all = Vec::new();
    for (at, item) in items.iter().enumerate() {
        all.extend(smaller(item).into_iter().map(|new| [&items[..at], &[new], &items[at + 1..]].concat()));
    }
    all
}
