//! Builds the probe of a student's draft, in a folder of its own.

use super::built::Built;
use super::files::probe_source::ProbeSource;
use super::isolate::Attempt;
use super::package::PackageBuild;
use super::recovery::{Recovery, compile_limits};
use super::variants::Variants;
use super::{package, test_list};
use crate::compiler::generated::Generated;
use crate::compiler::{self, Breakdown, BuildDir, Builder, CompileLimits, Goal, Job, Outcome};
use crate::course::Kata;
use crate::error::{AtPath, Result};
use crate::read::Submission;
use crate::repair::draft::{Draft, Rejected};
use crate::repair::unit::Unit;
use crate::sandbox::{Permissions, Probe, platform};
use crate::syntax::{self, Sources};
use crate::text::digest;
use std::path::Path;

/// Only code with one of these words can keep a program from starting. For any other, the machine is at fault.
const MAY_ACT_BEFORE_MAIN: [&str; 5] = ["static", "unsafe", "extern", "global_asm", "include"];

/// What every build of one submission starts from.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub builder: &'a Builder,
    pub kata: &'a Kata,
    pub submission: &'a Submission,
}

impl Inputs<'_> {
    /// A folder to build in, with the files that the student's code includes.
    ///
    /// Work that is being edited at `home` gets the same folder each time, so that the compiler can reuse what it did there.
    pub fn folder(&self, home: Option<&Path>) -> Result<BuildDir> {
        let name = home.map(|home| digest([format!("{home:?} {}", self.kata.id), self.builder.identity()]));
        let folder = self.builder.cache.build_dir(name.as_deref())?;
        if let Some(user) = self.builder.user {
            platform::give(folder.path(), user).writing(folder.path())?;
        }
        for (name, bytes) in &self.submission.included {
            compiler::write_data(folder.path(), name, bytes)?;
        }
        Ok(folder)
    }

    /// A call of the compiler under the limits for a student's code.
    pub fn job<'a>(&self, files: &'a Sources, root: &'a str, goal: Goal, folder: &'a Path) -> Job<'a> {
        Job { files, root, goal, folder, user: self.builder.user, limits: compile_limits(self.kata) }
    }
}

pub(crate) fn build(inputs: Inputs, draft: Draft, with_tests: bool) -> Result<Built> {
    if let Some(package) = inputs.kata.package() {
        return package::build(inputs, package, draft);
    }
    let build_for = |goal, draft| build_for(goal, inputs, draft, &Variants::default());
    if !with_tests {
        return build_for(Goal::Probe, draft);
    }
    if test_list::are_self_contained(&draft.working) {
        return build_for(Goal::ProbeWithTests, draft);
    }
    let mut built = build_for(Goal::Probe, draft)?;
    let second = build_for(Goal::ProbeWithTests, built.draft.clone())?;
    // Whatever fails only in the second build is the tests' fault.
    for rejected in &second.draft.rejected[built.draft.rejected.len()..] {
        let unit = Unit { is_test: true, ..rejected.unit.clone() };
        built.draft.rejected.push(Rejected { unit, errors: rejected.errors.clone() });
    }
    built.tests = second.tests.clone();
    built.second = Some(Box::new(second));
    Ok(built)
}

/// Builds the code of an earlier build again, with variants of its functions.
pub(crate) fn build_variants(inputs: Inputs, built: &Built, variants: &Variants) -> Result<Built> {
    let mut draft = built.draft.clone();
    let Some(package) = &built.package else { return build_for(Goal::Probe, inputs, draft, variants) };
    let sources = &inputs.submission.sources;
    draft.working.retain(|file, _| sources.contains_key(file));
    draft.rejected.retain(|rejected| sources.contains_key(&rejected.unit.file));
    PackageBuild { inputs, package: &package.settings, variants }.for_all_checks(draft)
}

fn build_for(goal: Goal, inputs: Inputs, mut draft: Draft, variants: &Variants) -> Result<Built> {
    let Inputs { builder, kata, submission } = inputs;
    let folder = inputs.folder(submission.home.as_deref())?;
    let attempt = |draft: &Draft, limits: CompileLimits| -> Result<Attempt> {
        let generate = || ProbeSource::of_draft(kata, draft, goal).code;
        let compile = |code: &Generated| {
            builder
                .compile(&Job { limits, ..inputs.job(&code.texts(), &kata.root_file, goal, folder.path()) })
        };
        let Attempt { code, mut outcome } = variants.attempt(draft, &[&kata.root_file], generate, compile)?;
        if matches!(outcome, Outcome::Built(_)) && may_act_before_main(draft) {
            let program = builder.program(kata, Vec::new(), folder.path(), builder.user);
            if !Probe::new(program, 0, Permissions::default()).starts()? {
                let details = "the program does not start".to_owned();
                outcome = Outcome::Broke { cause: Breakdown::NoProgram, details };
            }
        }
        Ok(Attempt { code, outcome })
    };
    let warnings = Recovery { kata, submission, folder: folder.path(), attempt: &attempt }.run(&mut draft)?;

    let functions = kata.functions.iter().map(|function| function.name.clone()).collect();
    let mut program = builder.program(kata, functions, folder.path(), builder.user);
    let mut tests = Vec::new();
    if goal == Goal::ProbeWithTests {
        tests = test_list::of_student(test_list::list(&mut program)?, &draft.working);
    }
    Ok(Built { program, tests, draft, warnings, folder, second: None, package: None })
}

fn may_act_before_main(draft: &Draft) -> bool {
    draft.working.values().any(|text| syntax::has_word(text, &MAY_ACT_BEFORE_MAIN))
}
