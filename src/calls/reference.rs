//! The reference's answers to generated calls. A call that is outside the task has none.

use super::caller::{Answer, Callable};
use super::driver::EntryCode;
use super::generate::{self, Calls};
use super::literals::Knowledge;
use super::surface::Surface;
use crate::build::{self, Built, Inputs};
use crate::course::Kata;
use crate::error::Result;
use crate::judge::key::Key;
use crate::read::Submission;
use crate::repair::repairs;
use crate::sandbox::Permissions;
use crate::wire::Value;
use std::time::Duration;

const MOST_SLOW_CALLS: usize = 8;

/// How a call is tried in each of two processes.
#[derive(Clone, Copy)]
pub(super) struct Care {
    times: u32,
    /// For all those times. A call that takes longer is slow.
    milliseconds: u64,
}

impl Care {
    pub const QUICK: Care = Care { times: 1, milliseconds: 20 };
    /// An answer that is a matter of chance varies in so many calls.
    pub const SURE: Care = Care { times: 16, milliseconds: 50 };
}

pub(super) struct Reference<'a> {
    pub key: &'a Key<'a>,
    pub surface: Surface,
    pub code: Vec<EntryCode>,
    /// The kata with no tests to build.
    bare: Kata,
    /// The build has the folder that the program is in.
    program: Option<(Callable, Built)>,
}

impl<'a> Reference<'a> {
    pub fn build(key: &'a Key<'a>, knowledge: Knowledge) -> Result<Reference<'a>> {
        let kata = key.kata;
        let solved = Submission::of(kata.required_reference()?.clone());
        let surface = Surface::of(kata, knowledge);
        let library = kata.package().map_or("", |package| &package.crate_name);
        let code = surface.entries.iter().map(|entry| EntryCode::of(entry, library)).collect();
        let mut bare = kata.clone();
        if kata.package().is_some() {
            (bare.parts, bare.functions) = (Vec::new(), Vec::new());
        }
        let mut reference = Reference { key, surface, code, bare, program: None };
        if !reference.surface.entries.is_empty() {
            reference.program = reference.build_other(&solved)?;
        }
        Ok(reference)
    }

    /// Builds someone's code for the same calls.
    pub fn build_other(&self, submission: &Submission) -> Result<Option<(Callable, Built)>> {
        let inputs = Inputs { builder: self.key.builder, kata: &self.bare, submission };
        let built = build::build(inputs, repairs::repair(&self.bare, submission), false)?;
        let entries = Vec::from_iter(self.surface.entries.iter().map(|entry| &entry.name).zip(&self.code));
        Ok(Callable::of(inputs, &built, &entries)?.map(|callable| (callable, built)))
    }

    /// About `count` calls of an entry that are inside the task, each with its answer.
    pub fn cases(&self, entry: usize, count: usize, care: Care) -> Result<Vec<(Calls, Value)>> {
        self.answered(entry, generate::calls(&self.surface.entries[entry], count), care)
    }

    /// Leaves out the calls on which the reference panics, is slow, or gives more than one answer.
    pub fn answered(&self, entry: usize, mut all: Vec<Calls>, care: Care) -> Result<Vec<(Calls, Value)>> {
        let Some((callable, _)) = &self.program else { return Ok(Vec::new()) };
        let programs = self.key.programs()?;
        if let Some(accepts) =
            self.key.kata.part(&self.surface.entries[entry].name).and_then(|it| it.accepts.as_ref())
        {
            let questions = all.iter().map(|calls| calls.values().cloned().collect()).collect();
            let mut verdicts = programs.examiners.accepted(accepts, questions)?.into_iter();
            all.retain(|_| verdicts.next() == Some(true));
        }
        let permissions = Permissions {
            shorter_time: Some(Duration::from_millis(care.milliseconds)),
            ..programs.permissions.clone()
        };
        let answers = |seed: u64, all: &[Calls]| {
            callable.caller(seed, permissions.clone()).answers(entry, all, care.times, MOST_SLOW_CALLS)
        };
        let mut cases = Vec::new();
        for (answer, calls) in answers(1, &all)?.into_iter().zip(all) {
            if let Answer::Value(value) = answer {
                cases.push((calls, value));
            }
        }
        let mut again =
            answers(2, &Vec::from_iter(cases.iter().map(|(calls, _)| calls.clone())))?.into_iter();
        cases.retain(|(_, value)| again.next() == Some(Answer::Value(value.clone())));
        Ok(cases)
    }
}
