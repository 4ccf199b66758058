//! A few generated calls with the reference's answers, by which a near miss and a table of inputs are checked.
//!
//! They are made from what is public, and hold only a digest of each answer, so a student's copy can have them.

use super::caller::{Answer, Callable};
use super::driver::EntryCode;
use super::generate::Calls;
use super::literals::Knowledge;
use super::reference::{Care, Reference};
use crate::build::Built;
use crate::error::{AtPath, Result};
use crate::judge::Judge;
use crate::judge::key::Key;
use crate::sandbox::Permissions;
use crate::syntax::{self, DefinitionIndex, literal};
use crate::text::digest;
use crate::wire::{FromValue, ToValue, Value, record};
use std::ops::RangeInclusive;

const FORMAT: u32 = 1;
const CALLS_OF_AN_ENTRY: usize = 100;

#[derive(Default)]
pub(crate) struct Recorded {
    entries: Vec<RecordedEntry>,
}

struct RecordedEntry {
    name: String,
    is_type: bool,
    code: EntryCode,
    calls: Vec<Calls>,
    digests: Vec<String>,
}
record!(RecordedEntry { name, is_type, code, calls, digests });

/// The recorded calls that may reach one function, ready to be made on one build.
pub(crate) struct Witness<'a> {
    entries: Vec<&'a RecordedEntry>,
    callable: Callable,
}

fn digest_of(answer: &Value) -> String {
    digest([literal::shown(answer)])[..8].to_owned()
}

impl Recorded {
    /// Its name in the `checks/` of a student's copy.
    pub const FILE: &str = "calls.bin";

    /// It is empty if the kata has neither a reference nor the file.
    pub fn of(key: &Key) -> Result<Recorded> {
        let stored = Value::from_bytes(&Recorded::bytes(key)?).and_then(FromValue::from_value);
        let Some((FORMAT, entries)) = stored else { return Ok(Recorded::default()) };
        Ok(Recorded { entries })
    }

    pub fn bytes(key: &Key) -> Result<Vec<u8>> {
        let kata = key.kata;
        if kata.reference.is_none() {
            return Ok(kata.files.get(&kata.path("checks", Recorded::FILE)).cloned().unwrap_or_default());
        }
        let folder = key.builder.cache.private_entry(&key.entry_name("calls", ""), |folder| {
            std::fs::write(folder.join(Recorded::FILE), (FORMAT, record(key)?).to_value().to_bytes())
                .writing(folder)
        })?;
        std::fs::read(folder.join(Recorded::FILE)).reading_back(&folder)
    }

    /// `None` if no call can reach the student's function of this name.
    pub fn witness(&self, judge: &Judge, built: &Built, function: &str) -> Result<Option<Witness<'_>>> {
        let index = DefinitionIndex::without_tests(&built.draft.repaired);
        let may_reach = |entry: &&RecordedEntry| {
            let mut starts = index.definitions.iter().filter(|it| it.name == syntax::last_name(&entry.name));
            entry.is_type
                || starts.any(|start| index.reached(start, &[]).iter().any(|it| it.name == function))
        };
        let entries: Vec<&RecordedEntry> = self.entries.iter().filter(may_reach).collect();
        if entries.is_empty() {
            return Ok(None);
        }
        let named = Vec::from_iter(entries.iter().map(|entry| (&entry.name, &entry.code)));
        Ok(Callable::of(judge.inputs(), built, &named)?.map(|callable| Witness { entries, callable }))
    }
}

/// A function of a single file that generated cases check already needs no more, and may need stand-ins.
fn record(key: &Key) -> Result<Vec<RecordedEntry>> {
    let needs_calls = |name: &str| {
        let part = key.kata.function_parts().find(|part| part.id == name);
        part.is_none_or(|it| {
            it.helpers.is_empty()
                && it.calls().all(|(check, calls)| check.hidden || calls.generator.is_none())
        })
    };
    let mut entries = Vec::new();
    if key.kata.package().is_none() && !key.kata.function_parts().any(|part| needs_calls(&part.id)) {
        return Ok(entries);
    }
    let reference = Reference::build(key, Knowledge::Public)?;
    for (number, entry) in
        reference.surface.entries.iter().enumerate().filter(|(_, it)| needs_calls(&it.name))
    {
        let cases = reference.cases(number, CALLS_OF_AN_ENTRY, Care::SURE)?;
        entries.push(RecordedEntry {
            name: entry.name.clone(),
            is_type: entry.receiver.is_some(),
            code: reference.code[number].clone(),
            digests: cases.iter().map(|(_, answer)| digest_of(answer)).collect(),
            calls: cases.into_iter().map(|(calls, _)| calls).collect(),
        });
    }
    entries.retain(|entry| !entry.calls.is_empty());
    Ok(entries)
}

impl Witness<'_> {
    /// Whether a call that agrees with the reference `before` an edit differs `after` it.
    pub fn sees_harm(&self, before: Permissions, after: Permissions) -> Result<bool> {
        let after = self.agreements(after)?;
        if !after.contains(&Some(false)) {
            return Ok(false);
        }
        Ok(self.agreements(before)?.into_iter().zip(after).any(|pair| pair == (Some(true), Some(false))))
    }

    /// Whether the code gives the reference's answer to several calls and to all of them.
    /// With a `range`, only calls whose numbers are in it count.
    pub fn agrees(&self, permissions: Permissions, range: Option<RangeInclusive<i128>>) -> Result<bool> {
        const FEWEST_CALLS: usize = 5;
        let is_outside =
            |value: &Value| matches!((value, &range), (Value::Int(n), Some(range)) if !range.contains(n));
        let calls = self.entries.iter().flat_map(|entry| &entry.calls);
        let inside =
            calls.zip(self.agreements(permissions)?).filter(|(calls, _)| !calls.values().any(is_outside));
        let seen: Vec<bool> = inside.filter_map(|(_, agrees)| agrees).collect();
        Ok(seen.len() >= FEWEST_CALLS && !seen.contains(&false))
    }

    /// `None` for a call that tells nothing. That of a slow one could differ between runs.
    fn agreements(&self, permissions: Permissions) -> Result<Vec<Option<bool>>> {
        let mut caller = self.callable.caller(0, permissions);
        let mut all = Vec::new();
        for (number, entry) in self.entries.iter().enumerate() {
            for (answer, expected) in caller.answers(number, &entry.calls, 1, 1)?.iter().zip(&entry.digests) {
                all.push(match answer {
                    Answer::Value(value) => Some(digest_of(value) == *expected),
                    Answer::Stopped(stop) if !stop.is_slow() => Some(false),
                    Answer::Stopped(_) | Answer::NotCalled => None,
                });
            }
        }
        Ok(all)
    }
}
