//! `kata reset`.

use super::context::Context;
use super::own_work::{Choice, Which};
use super::{Outcome, clone, output};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::text::suggestion;

pub(super) fn run(context: &Context, which: &Which) -> Result<Outcome> {
    let work = context.work()?;
    let Choice { kata, item: file } = which.kata_and_item(context)?;
    if let Some(file) = file {
        require_known_file(file, &kata, context)?;
    }
    if let Some(repository) = &context.repository {
        clone::require_original(repository, &kata)?;
    }
    let backup = work.reset(&kata, file)?;
    let what = file.unwrap_or(&kata.id);
    let message = match backup {
        Some(folder) => format!(
            "{what} is the skeleton again. Your code is saved in {}. To undo the reset, copy it back.",
            output::shown(&folder)
        ),
        None => format!("{what} is the same as the skeleton. There was nothing to reset."),
    };
    output::say(&message);
    if let Some(repository) = &context.repository {
        for message in clone::edits_left(repository, &kata) {
            output::say(&message);
        }
    }
    Ok(Outcome::Good)
}

fn require_known_file(name: &str, kata: &Kata, context: &Context) -> Result<()> {
    let files = crate::student::kata_files(kata);
    if files.contains_key(name) {
        return Ok(());
    }
    let advice = suggestion(name, files.keys().map(String::as_str).chain(context.course.ids()));
    Err(Error::Usage(format!("`{name}` is neither a kata nor a file of {}; {advice}", kata.id)))
}
