//! `kata tips`.

use super::context::Context;
use super::own_work::{self, Choice, Which};
use super::{Outcome, output};
use crate::course::Kata;
use crate::error::Result;
use crate::pipeline::{Advice, Grader};
use crate::report;
use crate::result::{Grade, PartStatus};

pub(super) fn run(context: &Context, which: &Which) -> Result<Outcome> {
    let work = context.work()?;
    let Choice { kata, item: part } = which.kata_and_item(context)?;
    if let Some(id) = part {
        // This refuses an unknown part before anything is built.
        kata.select(&[id.to_owned()])?;
    }
    let builder = output::open_builder()?;
    let check = context.command_for("check", &kata);
    match Grader::new(&builder, &kata).advice(&own_work::read(work, &kata)?, part)? {
        Advice::TooEarly => {
            let state =
                part.map_or("No part passes yet".to_owned(), |id| format!("`{id}` does not pass yet"));
            output::say(&format!("{state}. Tips are for code that works. `{check}` shows what to fix."));
            Ok(Outcome::NotYet)
        }
        Advice::Unreadable => {
            output::say(&format!("Clippy can't check your code until all of it compiles. Run `{check}`."));
            Ok(Outcome::NotYet)
        }
        Advice::Tips { parts, remarks, is_partial } => {
            let width = output::view(check.clone(), 0).width;
            output::print(&report::tips(&parts, &remarks, width));
            if is_partial {
                output::say(&format!("\nClippy skips code that has errors. `{check}` shows them."));
            }
            Ok(Outcome::Good)
        }
    }
}

/// The line that offers this command, once a part passes.
pub(super) fn offer(context: &Context, kata: &Kata, grade: &Grade) -> Option<String> {
    if !grade.parts.iter().any(|part| part.status == PartStatus::Pass) {
        return None;
    }
    Some(format!("`{}` shows clippy's advice on what passes.", context.command_for("tips", kata)))
}
