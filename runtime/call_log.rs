//! The calls that the function under test makes to its helpers in one trial.
//!
//! Calls are compared as bytes, by which a NaN equals itself. So a call that is repeated is always one entry.

use crate::wire::{Call, Value};
use std::collections::{HashMap, HashSet};

/// Past this many different calls, a new one only adds to the count of its function's last.
const LONGEST_LOG: usize = 100;
/// With no limit, an endless loop would run out of memory here, and be blamed for that.
const MOST_GENERATORS: usize = 100_000;

/// The bytes of one call: the function's number, the arguments, and at last the result.
pub(crate) struct CallBytes {
    pub bytes: Vec<u8>,
}

impl CallBytes {
    pub fn of(function: usize) -> CallBytes {
        let mut bytes = Vec::with_capacity(64);
        bytes.extend_from_slice(&function.to_le_bytes());
        CallBytes { bytes }
    }

    /// All that follows the function's number.
    pub fn values(&self) -> Vec<Value> {
        Value::all_from_own_bytes(&self.bytes[size_of::<usize>()..])
    }
}

#[derive(Default)]
pub(crate) struct CallLog {
    pub calls: Vec<Call>,
    /// The position in `calls`, by the bytes of a call.
    positions: HashMap<Vec<u8>, usize>,
    generators: HashSet<u64>,
    /// Two calls were handed a generator in the same state.
    pub generator_copied: bool,
}

impl CallLog {
    /// `seed` stands for the state of the generator that a call is handed.
    pub fn note_generator(&mut self, seed: u64) {
        let has_room = self.generators.len() < MOST_GENERATORS;
        let is_new = if has_room { self.generators.insert(seed) } else { !self.generators.contains(&seed) };
        if !is_new {
            self.generator_copied = true;
        }
    }

    /// `call` ends in its result. One that has not returned has `()` there.
    pub fn add(&mut self, function: &str, call: CallBytes, has_returned: bool) {
        if let Some(position) = self.existing_entry(function, &call.bytes) {
            let known = &mut self.calls[position];
            known.times = known.times.saturating_add(1);
            return;
        }
        let mut args = call.values();
        let last = args.pop();
        let result = if has_returned { last } else { None };
        self.positions.insert(call.bytes, self.calls.len());
        self.calls.push(Call { function: function.to_owned(), args, result, times: 1 });
    }

    /// The position of the entry that counts this call. `None` if the call needs an entry of its own.
    fn existing_entry(&self, function: &str, key: &[u8]) -> Option<usize> {
        if let Some(position) = self.positions.get(key) {
            return Some(*position);
        }
        if self.calls.len() < LONGEST_LOG {
            return None;
        }
        self.calls.iter().rposition(|call| call.function == function)
    }
}
