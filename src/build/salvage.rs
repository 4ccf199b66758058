//! Builds as much of a submission as will compile. What the compiler rejects is set aside, and the rest is built again.

use super::cache::Yard;
use super::compiler::{Breakdown, Goal, Outcome, STUDENT_CPU};
use super::diagnostics::Diagnostic;
use super::listing::{Listing, Owner, TestFunction};
use super::{Workshop, isolate, tests};
use crate::course::Kata;
use crate::error::{AtPath, Result};
use crate::platform;
use crate::read::Submission;
use crate::repair::{Draft, Mend, Rejected, Unit};
use crate::result::Remark;
use crate::run::{Probe, Program};
use crate::syntax::{self, Sources};
use ra_ap_syntax::AstNode;
use std::time::Duration;

/// Each round mends or sets aside at least one thing. Real work needs a few.
const MOST_ROUNDS: usize = 30;

const MOST_ERRORS_A_ROUND: usize = 100;
const TOO_MANY_ERRORS: &str = "the file has too many errors to tell which functions are sound";

pub struct Built {
    pub program: Program,
    pub tests: Vec<TestFunction>,
    pub draft: Draft,
    _folder: Yard,
    /// A build of its own for the tests, where they would change the graded code.
    tests_apart: Option<Box<Built>>,
}

impl Built {
    /// The probe that has the student's tests.
    pub(crate) fn test_program(&self) -> &Program {
        self.tests_apart.as_ref().map_or(&self.program, |apart| &apart.program)
    }
}

pub(super) struct Job<'a> {
    workshop: &'a Workshop,
    pub kata: &'a Kata,
    folder: Yard,
    with_tests: bool,
}

impl Job<'_> {
    pub fn attempt(&self, sources: &Sources, goal: Goal, cpu: Duration) -> Result<(Listing, Outcome)> {
        let (workshop, folder) = (self.workshop, self.folder.path());
        let listing = Listing::of_solution(self.kata, sources, goal, self.with_tests);
        let mut outcome = workshop.compile(&listing, goal, folder, workshop.user, cpu)?;
        if let (Goal::Probe, Outcome::Built) = (goal, &outcome)
            && sources.values().any(|text| may_act_before_main(text))
            && !Probe::new(workshop.program(self.kata, &listing, folder, workshop.user), 0).starts()?
        {
            outcome = Outcome::Broke {
                cause: Breakdown::NoProgram,
                details: "the program does not start".to_owned(),
            };
        }
        Ok((listing, outcome))
    }

    /// Fails if the machine can't build even an empty submission.
    pub fn require_sound_machine(&self) -> Result<()> {
        self.workshop.require_built(self.attempt(&Sources::new(), Goal::Probe, STUDENT_CPU)?.1)
    }
}

/// Only such code can keep a program from starting. For any other, that would be the machine's fault.
fn may_act_before_main(text: &str) -> bool {
    syntax::tokens(&syntax::parse(text)).any(|token| {
        matches!(
            token.text().trim_start_matches("r#"),
            "static" | "unsafe" | "extern" | "global_asm" | "include"
        )
    })
}

pub fn build(
    workshop: &Workshop,
    kata: &Kata,
    submission: &Submission,
    draft: Draft,
    with_tests: bool,
) -> Result<Built> {
    if !with_tests || tests::are_self_contained(&draft.working) {
        return build_one(workshop, kata, submission, draft, with_tests);
    }
    let mut built = build_one(workshop, kata, submission, draft, false)?;
    let apart = build_one(workshop, kata, submission, built.draft.clone(), true)?;
    // Whatever fails only in the second build is the tests' fault.
    for rejected in &apart.draft.rejected[built.draft.rejected.len()..] {
        let unit = Unit { is_test: true, ..rejected.unit.clone() };
        built.draft.rejected.push(Rejected { unit, errors: rejected.errors.clone() });
    }
    built.tests = apart.tests.clone();
    built.tests_apart = Some(Box::new(apart));
    Ok(built)
}

fn build_one(
    workshop: &Workshop,
    kata: &Kata,
    submission: &Submission,
    mut draft: Draft,
    with_tests: bool,
) -> Result<Built> {
    let lineage = submission
        .home
        .as_ref()
        .map(|home| crate::text::digest([format!("{home:?} {}", kata.id), workshop.identity()]));
    let folder = workshop.cache.yard(lineage.as_deref())?;
    if matches!(folder, Yard::Kept { .. }) {
        std::fs::create_dir_all(folder.path().join(Yard::MEMORY)).writing(folder.path())?;
    }
    workshop.user.map(|user| platform::give(folder.path(), user)).transpose().writing(folder.path())?;
    let job = Job { workshop, kata, folder, with_tests };
    for round in 0..=MOST_ROUNDS {
        if round == MOST_ROUNDS {
            job.require_sound_machine()?;
            draft.reject_all(submission, TOO_MANY_ERRORS);
        }
        let (listing, outcome) = job.attempt(&draft.working, Goal::Probe, STUDENT_CPU)?;
        match outcome {
            Outcome::Built => {
                let mut program = workshop.program(kata, &listing, job.folder.path(), workshop.user);
                let listed = if with_tests { tests::list(&mut program)? } else { Vec::new() };
                let tests = tests::of_student(listed, &draft.working);
                return Ok(Built { program, tests, draft, _folder: job.folder, tests_apart: None });
            }
            Outcome::Rejected(errors) => {
                // Some errors come only from a full build, and some only from the glue.
                let handled = handle_plain_errors(&job, submission, &mut draft)?
                    || set_aside(kata, submission, &mut draft, &listing, &errors);
                if !handled {
                    isolate::set_aside_culprits(&job, submission, &mut draft)?;
                }
            }
            // The compiler's own cache may be the cause, so it goes before anyone is blamed.
            Outcome::Broke { cause, .. }
                if std::fs::remove_dir_all(job.folder.path().join(Yard::MEMORY)).is_ok()
                    && cause == Breakdown::NoProgram => {}
            Outcome::Broke { .. } => isolate::set_aside_culprits(&job, submission, &mut draft)?,
        }
    }
    Err(crate::error::Error::Fault(
        "the compiler gives different results for the same code; run the check again".to_owned(),
    ))
}

/// Works on the errors that the student's own compiler gives, until there are none. False if it could do nothing.
fn handle_plain_errors(job: &Job, submission: &Submission, draft: &mut Draft) -> Result<bool> {
    for round in 0..=MOST_ROUNDS {
        let (listing, outcome) = job.attempt(&draft.working, Goal::Messages, STUDENT_CPU)?;
        let Outcome::Rejected(mut errors) = outcome else { return Ok(round > 0) };
        errors.truncate(MOST_ERRORS_A_ROUND);
        if round == MOST_ROUNDS {
            errors
                .iter()
                .for_each(|error| draft.reject_file(submission, &error.blamed.file_name, TOO_MANY_ERRORS));
            break;
        }
        let mends: Vec<Mend> = errors.iter().filter_map(|error| mend_for(error, draft)).collect();
        if !(draft.mend(job.kata, submission, mends)
            || set_aside(job.kata, submission, draft, &listing, &errors))
        {
            return Ok(round > 0);
        }
    }
    Ok(true)
}

fn mend_for(error: &Diagnostic, draft: &Draft) -> Option<Mend> {
    let file = &error.blamed.file_name;
    let text = draft.working.get(file)?;
    let offered = || error.suggestions.iter().filter(|suggestion| suggestion.file == *file);
    let adds_only =
        |range: &std::ops::Range<usize>| text.get(range.clone()).is_some_and(|old| old.trim().is_empty());
    if let Some(mark) =
        offered().find(|it| it.is_sure && matches!(it.replacement.trim(), ";" | ",") && adds_only(&it.range))
    {
        return Some(Mend::Punctuation {
            file: file.clone(),
            offset: mark.range.start,
            mark: mark.replacement.trim().to_owned(),
        });
    }
    // The compiler does not look in `rand_pcg` for a name, and every signature that draws needs this one.
    let generator = error.message.starts_with("cannot find type `Pcg64`").then_some("use rand_pcg::Pcg64;");
    let imports = offered()
        .map(|it| it.replacement.trim())
        .filter(|line| line.starts_with("use ") && line.ends_with(';'))
        .chain(generator);
    let import = imports.min_by_key(|line| {
        !["use crate::", "use std::", "use rand_pcg::"].iter().any(|home| line.starts_with(home))
    })?;
    Some(Mend::Import { file: file.clone(), offset: error.blamed_offset(text), line: import.to_owned() })
}

/// Errors of one rank can cause those of a later one, so only the first rank is believed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Syntax,
    Signature,
    Helper,
    Graded,
}

fn set_aside(
    kata: &Kata,
    submission: &Submission,
    draft: &mut Draft,
    listing: &Listing,
    errors: &[Diagnostic],
) -> bool {
    let trees: Vec<_> = draft.working.iter().map(|(file, text)| (file, text, syntax::parse(text))).collect();
    let mut blamed: Vec<(Rank, Unit, Remark)> = Vec::new();
    for error in errors {
        let owner = listing.owners.get(&(error.blamed.file_name.clone(), error.blamed.line_start));
        for (file, text, root) in &trees {
            let named =
                |name: &str| root.children().find(|item| syntax::name_of(item).as_deref() == Some(name));
            let found = match owner {
                Some(Owner::Function(name)) => {
                    kata.function(name).filter(|function| function.file == **file).and_then(|function| {
                        let start = syntax::start_of(syntax::function(root, name)?.syntax());
                        let remark = Remark::at(
                            submission.place_at(file, text, start, name.len()),
                            format!("`{name}` must keep the signature that the skeleton gave it"),
                        );
                        Some((
                            Rank::Signature,
                            start,
                            Remark { help: vec![format!("it is `{function}`")], ..remark },
                        ))
                    })
                }
                Some(Owner::Type(name)) => named(name).map(|item| {
                    let start = syntax::start_of(&item);
                    let message =
                        format!("`{name}` is not as the skeleton gave it, so the kata's own is used");
                    (
                        Rank::Signature,
                        start,
                        Remark::at(submission.place_at(file, text, start, name.len()), message),
                    )
                }),
                Some(Owner::Hook(_)) => None,
                None => (error.blamed.file_name == **file)
                    .then(|| (Rank::Graded, error.blamed_offset(text), error.remark(submission))),
            };
            let Some((rank, offset, remark)) = found else { continue };
            let Some(unit) = Unit::at(file, root, offset) else { continue };
            let rank = match rank {
                Rank::Graded if !error.has_code => Rank::Syntax,
                Rank::Graded if !unit.is_test && !unit.is_graded(kata) => Rank::Helper,
                rank => rank,
            };
            blamed.push((rank, unit, remark));
        }
    }
    let Some(first) = blamed.iter().map(|(rank, ..)| *rank).min() else { return false };
    let before = draft.working.clone();
    for (_, unit, remark) in blamed.into_iter().filter(|(rank, ..)| *rank == first) {
        draft.reject(unit, remark);
    }
    draft.working != before
}
