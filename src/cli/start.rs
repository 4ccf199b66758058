//! The bare `kata`: sets up a work folder if there is none, and checks the kata to work on.

use super::context::{Context, default_work_folder};
use super::greetings::{self, NextKata};
use super::{Outcome, init, output, own_work, watch};
use crate::course::Kata;
use crate::error::Result;
use crate::report::terminal;
use crate::result::Grade;
use std::io::IsTerminal;
use std::path::Path;

pub(super) fn run(flag: Option<&Path>) -> Result<Outcome> {
    let mut context = Context::of_student(flag)?;
    if context.work.is_none() {
        let folder = default_work_folder();
        init::set_up(&folder, &[], flag)?;
        output::say(&format!(
            "Set up {}, with a folder for each kata.",
            Path::new(".").join(folder).display()
        ));
        context = Context::of_student(flag)?;
    }
    let work = context.work()?;
    let kata = kata_to_work_on(&context)?;
    if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        return watch::run(&context, kata);
    }
    if let Some(welcome) = greetings::welcome(&context) {
        output::say(&format!("{welcome}\n"));
    }
    let grade = own_work::grade(&output::open_builder()?, work, &kata)?;
    let view = output::view(context.command_for("check", &kata), 4);
    output::print(&terminal::coloured(&grade, &view));
    let ending = greetings::ending(&context, &kata, &grade, NextKata::ByCommand)?;
    let advice = ending.unwrap_or_else(|| next_step(&grade, &work.folder(&kata)));
    output::say(&format!("\n{advice}"));
    Ok(Outcome::Good)
}

/// The current kata, or the first unfinished one if that is done.
fn kata_to_work_on(context: &Context) -> Result<Kata> {
    let work = context.work()?;
    let current = context.kata(None)?;
    if context.kata_here().is_some() || !own_work::is_done(work, &current) {
        return Ok(current);
    }
    let all = context.katas()?;
    let unfinished = work.katas(all).into_iter().find(|kata| !own_work::is_done(work, kata));
    Ok(unfinished.cloned().unwrap_or(current))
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
        return format!("{start}.\nThen run `{program} check`. If you are stuck, run `{program} hint`.");
    }
    format!("Fix the errors above, then run `{program} check`.")
}
