//! What is said around a report: the welcome on the first run, notices in `kata watch`, and the ending of a kata.

use super::context::Context;
use super::{output, own_work, solution};
use crate::course::Kata;
use crate::error::Result;
use crate::result::{Grade, Standing};
use crate::student::{Progress, Work};
use crate::text::joined;
use std::time::{Duration, Instant};

/// Two lines on a terminal, so that the first report still fits under them.
const WELCOME: &str = "Welcome! A kata is a small Rust exercise. You fix or write one part at a time.\n\
     A failing check is normal: read what comes after \"Next:\", and try again.";

/// How the student gets to the next kata.
#[derive(Clone, Copy)]
pub(super) enum NextKata {
    ByCommand,
    ByKey,
}

/// The welcome, if nothing in the work folder has been checked yet.
pub(super) fn welcome(context: &Context) -> Option<&'static str> {
    let progress = Progress::load(context.work.as_ref()?);
    progress.attempts.is_empty().then_some(WELCOME)
}

/// What to tell a student whose whole grade this is, if it has all the points that they can check.
pub(super) fn ending(
    context: &Context,
    kata: &Kata,
    grade: &Grade,
    next: NextKata,
) -> Result<Option<String>> {
    if !grade.is_complete() {
        return Ok(None);
    }
    let work = context.work()?;
    let mut lines = vec![what_is_finished(kata, grade)];
    if solution::why_there_is_none(kata).is_none() {
        lines.push(format!("`{}` shows the model answers.", context.command_for("solution", kata)));
    }
    lines.push(format!("`{}` makes the zip to hand in.", context.command_for("pack", kata)));
    lines.extend(what_comes_next(context, work, kata, next)?);
    Ok(Some(lines.join("\n")))
}

fn what_is_finished(kata: &Kata, grade: &Grade) -> String {
    let id = &kata.id;
    if is_unchecked(kata) {
        return format!("Test {id} yourself, and hand it in when you think that it is right.");
    }
    let missing = grade.parts.iter().filter(|part| part.standing == Standing::NotHandedIn && !part.extra);
    let missing = joined(missing.map(|part| &part.file), " and ");
    if !missing.is_empty() {
        return format!("Well done! Your code for {id} passes. You still need to write {missing}.");
    }
    if has_withheld_checks(kata) {
        return format!("Well done! {id} passes every check that you can run. Your instructor has more.");
    }
    format!("Well done! You have finished {id}.")
}

/// The next kata to work on, or the last words if there is none.
fn what_comes_next(context: &Context, work: &Work, current: &Kata, how: NextKata) -> Result<Option<String>> {
    let mut others = context.course.ids_in_teaching_order();
    others.retain(|id| *id != current.id && work.root.join(id).is_dir());
    if others.is_empty() {
        return Ok(None);
    }
    if let Some(next) = first_unfinished(context, work, &others) {
        let command = context.command(&format!("watch {next}"));
        return Ok(Some(match how {
            NextKata::ByCommand => format!("The next kata is {next}. To start it, run `{command}`."),
            NextKata::ByKey => "Press n for the next kata.".to_owned(),
        }));
    }
    let katas = work.katas(context.katas()?);
    if katas.len() == 1 || katas.iter().any(|kata| is_unchecked(kata)) {
        return Ok(None);
    }
    if katas.iter().any(|kata| has_withheld_checks(kata) || lacks_a_document(work, kata)) {
        let list = format!("{} list", output::program());
        return Ok(Some(format!(
            "Your code passes in all {} katas. `{list}` shows what is left.",
            katas.len()
        )));
    }
    Ok(Some(format!("You have finished all {} katas. Congratulations!", katas.len())))
}

/// The first of these katas that is not done. Only one whose last check was complete has to be loaded.
fn first_unfinished<'a>(context: &Context, work: &Work, ids: &[&'a str]) -> Option<&'a str> {
    let attempts = Progress::load(work).attempts;
    let is_unfinished = |id: &str| {
        if !attempts.get(id).is_some_and(|attempt| attempt.complete) {
            return true;
        }
        context.course.kata(id).is_ok_and(|kata| !own_work::is_done(work, &kata))
    };
    ids.iter().copied().find(|id| is_unfinished(id))
}

/// Whether this copy of the kata can check none of its required parts.
pub(super) fn is_unchecked(kata: &Kata) -> bool {
    kata.parts.iter().all(|part| part.extra || part.is_manual() || part.is_withheld())
}

fn has_withheld_checks(kata: &Kata) -> bool {
    kata.parts.iter().any(|part| part.withheld_weight > 0.0)
}

fn lacks_a_document(work: &Work, kata: &Kata) -> bool {
    let Ok(submission) = own_work::read(work, kata) else { return true };
    kata.documents().any(|file| !submission.documents.contains_key(file))
}

const LOOK_EVERY: Duration = Duration::from_millis(300);

/// A message that stays on the screen for one check.
pub(super) struct Notice {
    text: String,
    /// Whether no check has started since the text came.
    is_new: bool,
    last_look: Instant,
}

impl Notice {
    pub(super) fn at_start(context: &Context, messages: Vec<String>) -> Notice {
        let mut lines = Vec::from_iter(welcome(context).map(str::to_owned));
        lines.extend(messages);
        Notice { text: lines.join("\n"), is_new: true, last_look: Instant::now() }
    }

    /// Copies new edits from `skeleton/`. Returns whether the text has changed.
    pub(super) fn look_for_edits(&mut self, context: &Context) -> bool {
        if self.last_look.elapsed() < LOOK_EVERY {
            return false;
        }
        self.last_look = Instant::now();
        let text = match context.copy_skeleton_edits() {
            Ok(messages) => messages.join("\n"),
            Err(error) => error.to_string(),
        };
        if text.is_empty() {
            return false;
        }
        self.is_new = true;
        let has_changed = text != self.text;
        self.text = text;
        has_changed
    }

    pub(super) fn check_starts(&mut self) {
        if !self.is_new {
            self.text.clear();
        }
        self.is_new = false;
    }

    /// The lines to show, with an empty one after them. Nothing, if there is no message.
    pub(super) fn lines(&self) -> String {
        if self.text.is_empty() {
            return String::new();
        }
        output::fitted(&self.text) + "\n\n"
    }
}
