//! Builds the probe of a student's draft.

use super::built::Built;
use super::draft::{Draft, Rejected};
use super::folder::build_dir;
use super::isolate::Attempt;
use super::probe_source::ProbeSource;
use super::recovery::Recovery;
use super::unit::Unit;
use super::{package, test_list};
use crate::compiler::{Breakdown, Builder, Goal, Job, Outcome};
use crate::course::{self, Kata};
use crate::error::Result;
use crate::read::Submission;
use crate::run::Probe;
use crate::syntax;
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
    if let Some(package) = course::package_of(kata)? {
        return package::build(builder, kata, &package, submission, draft);
    }
    if !with_tests {
        return build_for(Goal::Probe, builder, kata, submission, draft);
    }
    if test_list::are_self_contained(&draft.working) {
        return build_for(Goal::ProbeWithTests, builder, kata, submission, draft);
    }
    let mut built = build_for(Goal::Probe, builder, kata, submission, draft)?;
    let apart = build_for(Goal::ProbeWithTests, builder, kata, submission, built.draft.clone())?;
    // Whatever fails only in the second build is the tests' fault.
    for rejected in &apart.draft.rejected[built.draft.rejected.len()..] {
        let unit = Unit { is_test: true, ..rejected.unit.clone() };
        built.draft.rejected.push(Rejected { unit, errors: rejected.errors.clone() });
    }
    built.tests = apart.tests.clone();
    built.apart = Some(Box::new(apart));
    Ok(built)
}

fn build_for(
    goal: Goal,
    builder: &Builder,
    kata: &Kata,
    submission: &Submission,
    mut draft: Draft,
) -> Result<Built> {
    let folder = build_dir(builder, kata, submission.home.as_deref())?;
    let attempt = |draft: &Draft, cpu: Duration| -> Result<Attempt> {
        let source = ProbeSource::of_draft(kata, draft, goal);
        let files = source.code.texts();
        let job =
            Job { files: &files, root: &source.root, goal, folder: folder.path(), user: builder.user, cpu };
        let mut outcome = builder.compile(&job)?;
        if matches!(outcome, Outcome::Built(_)) && may_act_before_main(draft) {
            let program = builder.program(kata, source.functions.clone(), folder.path(), builder.user);
            if !Probe::new(program, 0).starts()? {
                let details = "the program does not start".to_owned();
                outcome = Outcome::Broke { cause: Breakdown::NoProgram, details };
            }
        }
        Ok(Attempt { code: source.code, outcome })
    };
    Recovery { kata, submission, folder: folder.path(), attempt: &attempt }.run(&mut draft)?;

    let source = ProbeSource::of_draft(kata, &draft, goal);
    let mut program = builder.program(kata, source.functions.clone(), folder.path(), builder.user);
    let mut tests = Vec::new();
    if goal == Goal::ProbeWithTests {
        tests = test_list::of_student(test_list::list(&mut program)?, &draft.working);
    }
    Ok(Built { program, tests, draft, _folder: folder, apart: None, package: None })
}

fn may_act_before_main(draft: &Draft) -> bool {
    let mut tokens = draft.working.values().flat_map(|text| syntax::tokens(&syntax::parse(text)));
    tokens.any(|token| MAY_ACT_BEFORE_MAIN.contains(&token.text().trim_start_matches("r#")))
}
