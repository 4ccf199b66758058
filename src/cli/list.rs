//! `kata list`.

use super::context::Context;
use super::{Outcome, clone, greetings, output, own_work};
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::judge::Options;
use crate::pipeline::Grader;
use crate::read::Submission;
use crate::student::{Attempt, Progress, Work};
use crate::text::joined;

const BAR_WIDTH: usize = 10;

pub(super) fn run(context: &Context) -> Result<Outcome> {
    let list = match context.work {
        Some(_) => progress_list(context, &output::open_builder()?)?,
        None => title_list(context.katas()?),
    };
    output::say(&list);
    Ok(Outcome::Good)
}

/// A line for each kata, with its title.
fn title_list(katas: &[Kata]) -> String {
    joined(katas.iter().map(|kata| format!("{:12} {}", kata.id, kata.title)), "\n")
}

/// A line for each kata, with how far the student has come in it.
pub(super) fn progress_list(context: &Context, builder: &Builder) -> Result<String> {
    let work = context.work()?;
    let all = context.katas()?;
    let current = context.kata(None)?;
    // Grading for the list writes the progress file, whose time would then hide which kata was edited last.
    Progress::update(work, |progress| progress.current = current.id.clone());
    let width = all.iter().map(|kata| kata.id.len()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for kata in all {
        let marker = if kata.id == current.id { ">" } else { " " };
        let state = if work.folder(kata).is_dir() {
            state(context, builder, kata)?
        } else {
            format!("not set up; `{} --kata {}` adds it", context.command("init"), kata.id)
        };
        lines.push(format!("{marker} {:width$}  {state}", kata.id));
    }
    Ok(lines.join("\n"))
}

/// How far the student has come in a kata that has a folder.
fn state(context: &Context, builder: &Builder, kata: &Kata) -> Result<String> {
    let work = context.work()?;
    let submission = match own_work::read(work, kata) {
        Ok(submission) => submission,
        Err(Error::Usage(why)) => return Ok(why),
        Err(error) => return Err(error),
    };
    let is_skeleton = submission.sources.iter().all(|(file, text)| kata.skeleton.get(file) == Some(text));
    let built_in_edit = context.repository.as_ref().and_then(|clone| clone::built_in_edit(clone, kata));
    if is_skeleton && built_in_edit.is_none() {
        return Ok("not started".to_owned());
    }
    if greetings::is_unchecked(kata) {
        return Ok("started; only your instructor can grade it".to_owned());
    }
    let attempt = latest_attempt(builder, work, kata, &submission)?;
    let filled = (BAR_WIDTH as f64 * attempt.score / attempt.max.max(f64::EPSILON)) as usize;
    let bar = "#".repeat(filled.min(BAR_WIDTH));
    let left = what_is_left(&attempt, kata, &submission);
    Ok(format!("[{bar:<BAR_WIDTH$}] {} of {}, {left}", attempt.score, attempt.max))
}

/// The stored result, if it is of this code and this kata. Otherwise the code is graded now.
fn latest_attempt(builder: &Builder, work: &Work, kata: &Kata, submission: &Submission) -> Result<Attempt> {
    if let Some(stored) = Progress::load(work).attempts.get(&kata.id)
        && stored.is_of(submission, kata)
    {
        return Ok(stored.clone());
    }
    let grade = Grader::new(builder, kata).grade(submission, &Options::default())?;
    let attempt = Attempt::of(&grade);
    Progress::update(work, |progress| progress.attempts.insert(kata.id.clone(), attempt.clone()));
    Ok(attempt)
}

fn what_is_left(attempt: &Attempt, kata: &Kata, submission: &Submission) -> String {
    if let Some(part) = &attempt.next_part {
        return format!("next: {part}");
    }
    if !attempt.complete {
        return "has small errors to fix".to_owned();
    }
    if let Some(file) = kata.documents().find(|file| !submission.documents.contains_key(*file)) {
        return format!("the code is done; {file} is missing");
    }
    "done".to_owned()
}
