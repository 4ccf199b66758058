//! The bare `kata`: sets up a work folder if there is none, and checks the kata to work on.

use super::context::Context;
use super::{Outcome, init, output, own_work, watch};
use crate::course::Kata;
use crate::error::Result;
use crate::report::terminal;
use crate::result::Grade;
use crate::work::{DEFAULT_FOLDER, Progress, Work};
use std::io::IsTerminal;
use std::path::Path;

pub(super) fn run(flag: Option<&Path>) -> Result<Outcome> {
    let mut context = Context::of_student(flag)?;
    if context.work.is_none() {
        init::set_up(Path::new(DEFAULT_FOLDER), &[], flag)?;
        output::say(&format!("Set up ./{DEFAULT_FOLDER}, with a folder for each kata.\n"));
        context = Context::of_student(flag)?;
    }
    let work = context.work()?;
    let kata = kata_to_work_on(&context)?;
    if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        return watch::run(&context, kata);
    }
    let grade = own_work::grade(&output::open_builder()?, work, &kata)?;
    let view = output::view(context.command_for("check", &kata), 4);
    output::print(&terminal::coloured(&grade, &view));
    output::say(&next_step(&grade, &work.folder(&kata)));
    Ok(Outcome::Good)
}

/// The current kata, or the first unfinished one if that is done.
fn kata_to_work_on(context: &Context) -> Result<Kata> {
    let work = context.work()?;
    let current = context.kata(None)?;
    let progress = Progress::load(work);
    if context.kata_here().is_some() || !is_done(&current, work, &progress) {
        return Ok(current);
    }
    let all = context.katas()?;
    let unfinished = work.katas(&all).into_iter().find(|kata| !is_done(kata, work, &progress));
    Ok(unfinished.cloned().unwrap_or(current))
}

/// Whether the kata's last check was complete, and its files have not changed since.
fn is_done(kata: &Kata, work: &Work, progress: &Progress) -> bool {
    let Some(attempt) = progress.attempts.get(&kata.id) else { return false };
    attempt.complete && own_work::read(work, kata).is_ok_and(|now| now.hash == attempt.submission)
}

/// What the student should do next. `folder` is the kata's.
fn next_step(grade: &Grade, folder: &Path) -> String {
    let program = output::program();
    if let Some(fix) = own_work::where_to_fix(grade, folder) {
        return format!("\n{fix}. Then run `{program} check`.");
    }
    if let Some(part) = grade.next_part()
        && !part.extra
    {
        let start = own_work::where_to_start(part, folder);
        return format!("\n{start}.\nThen run `{program} check`. If you are stuck, run `{program} hint`.");
    }
    format!("\n`{program} pack` makes the zip to hand in. `{program} list` shows what is left.")
}
