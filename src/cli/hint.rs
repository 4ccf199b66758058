//! `kata hint`.

use super::context::Context;
use super::own_work::{self, Choice, Which};
use super::{Outcome, output};
use crate::error::Result;
use crate::student::next_hint;

pub(super) fn run(context: &Context, which: &Which) -> Result<Outcome> {
    let work = context.work()?;
    let Choice { kata, item: part } = which.kata_and_part(context)?;
    let grade = own_work::grade(&output::open_builder()?, work, &kata)?;
    let asked_about = part.and_then(|id| grade.part(id));
    output::say(&next_hint(work, &grade, asked_about));
    Ok(Outcome::Good)
}
