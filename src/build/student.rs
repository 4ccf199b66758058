//! Builds the probe of a student's draft, in a folder of its own.

use super::built::Built;
use super::files::probe_source::ProbeSource;
use super::isolate::Attempt;
use super::recovery::Recovery;
use super::variants::Variants;
use super::{package, test_list};
use crate::compiler::{Breakdown, BuildDir, Builder, Goal, Job, Outcome};
use crate::course::Kata;
use crate::error::{AtPath, Result};
use crate::read::Submission;
use crate::repair::draft::{Draft, Rejected};
use crate::repair::unit::Unit;
use crate::sandbox::{Permissions, Probe, platform};
use crate::syntax;
use crate::text::digest;
use std::path::Path;
use std::time::Duration;

/// Only code with one of these words can keep a program from starting. For any other, the machine is at fault.
const MAY_ACT_BEFORE_MAIN: [&str; 5] = ["static", "unsafe", "extern", "global_asm", "include"];

pub fn build(
    builder: &Builder,
    kata: &Kata,
    submission: &Submission,
    draft: Draft,
    with_tests: bool,
) -> Result<Built> {
    if let Some(package) = kata.package() {
        return package::build(builder, kata, package, submission, draft);
    }
    let build_for = |goal, draft| build_for(goal, builder, kata, submission, draft, &Variants::default());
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
pub(crate) fn build_variants(
    builder: &Builder,
    kata: &Kata,
    submission: &Submission,
    built: &Built,
    variants: &Variants,
) -> Result<Built> {
    let mut draft = built.draft.clone();
    let Some(package) = &built.package else {
        return build_for(Goal::Probe, builder, kata, submission, draft, variants);
    };
    draft.working.retain(|file, _| submission.sources.contains_key(file));
    draft.rejected.retain(|rejected| submission.sources.contains_key(&rejected.unit.file));
    package::build_checks(builder, kata, &package.settings, submission, draft, variants)
}

fn build_for(
    goal: Goal,
    builder: &Builder,
    kata: &Kata,
    submission: &Submission,
    mut draft: Draft,
    variants: &Variants,
) -> Result<Built> {
    let folder = build_dir(builder, kata, submission.home.as_deref())?;
    let attempt = |draft: &Draft, cpu: Duration| -> Result<Attempt> {
        let generate = || ProbeSource::of_draft(kata, draft, goal).code;
        let Attempt { code, mut outcome } =
            variants.attempt(draft, &[&kata.root_file], generate, |code| {
                let (files, root) = (&code.texts(), &kata.root_file);
                let job = Job { files, root, goal, folder: folder.path(), user: builder.user, cpu };
                builder.compile(&job)
            })?;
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
    Ok(Built { program, tests, draft, warnings, _folder: folder, second: None, package: None })
}

fn may_act_before_main(draft: &Draft) -> bool {
    draft.working.values().any(|text| syntax::has_word(text, &MAY_ACT_BEFORE_MAIN))
}

/// Work that is being edited at `home` gets the same folder each time, so that the compiler can reuse what it did there.
pub(crate) fn build_dir(builder: &Builder, kata: &Kata, home: Option<&Path>) -> Result<BuildDir> {
    let name = home.map(|home| digest([format!("{home:?} {}", kata.id), builder.identity()]));
    let folder = builder.cache.build_dir(name.as_deref())?;
    if let Some(user) = builder.user {
        platform::give(folder.path(), user).writing(folder.path())?;
    }
    Ok(folder)
}
