//! `kata solution`.

use super::context::Context;
use super::own_work::{self, Choice, Which};
use super::{Outcome, output};
use crate::course::{Kata, Part};
use crate::error::Result;
use crate::result::{Grade, PartStatus};
use crate::student::model_answer::{ModelAnswer, model_answer};
use crate::text::{counted, for_log, joined};

pub(super) fn run(context: &Context, which: &Which) -> Result<Outcome> {
    let work = context.work()?;
    let Choice { kata, item: asked_for } = which.kata_and_part(context)?;
    if let Some(reason) = why_there_is_none(&kata) {
        output::say(&reason);
        return Ok(Outcome::NotYet);
    }
    if let Some(part) = asked_for.and_then(|id| kata.part(id))
        && part.is_manual()
    {
        output::say(&format!("`{}` is marked by your instructor. It has no model answer.", part.id));
        return Ok(Outcome::NotYet);
    }

    let grade = own_work::grade(&output::open_builder()?, work, &kata)?;
    let (mut finished, unfinished): (Vec<&Part>, Vec<&Part>) =
        kata.parts.iter().filter(|part| !part.is_manual()).partition(|part| passes(&grade, part));
    if let Some(id) = asked_for {
        finished.retain(|part| part.id == id);
    }
    if finished.is_empty() {
        output::say(&not_finished(context, &kata, asked_for));
        return Ok(Outcome::NotYet);
    }

    let mut has_shown_code = false;
    for (index, part) in finished.iter().enumerate() {
        let answer = model_answer(&kata, part, &unfinished)?;
        if index > 0 {
            output::print("\n");
        }
        show_model_answer(part, &answer);
        if finished.len() == 1 {
            show_other_ways(&answer);
        } else if !answer.other_ways.is_empty() {
            let command = context.command_for(&format!("solution {}", part.id), &kata);
            output::say(&format!("\n`{command}` shows {}.", counted(answer.other_ways.len(), "other way")));
        }
        has_shown_code |= !answer.code.is_empty();
    }
    Ok(Outcome::of(has_shown_code))
}

/// Why no model answer of this kata can be shown, whatever the student has finished.
pub(super) fn why_there_is_none(kata: &Kata) -> Option<String> {
    if !kata.shows_solutions {
        return Some(format!("Your instructor has turned off the model answers of {}.", kata.id));
    }
    if kata.reference.is_none() {
        return Some(format!(
            "This copy of the course has no solutions for {}, so there is no model answer to show.",
            kata.id
        ));
    }
    None
}

fn passes(grade: &Grade, part: &Part) -> bool {
    grade.part(&part.id).is_some_and(|graded| graded.status == PartStatus::Pass)
}

fn not_finished(context: &Context, kata: &Kata, asked_for: Option<&str>) -> String {
    let (state, hint) = match asked_for {
        Some(id) => (format!("`{id}` does not pass yet"), format!("hint {id}")),
        None => (format!("No part of {} passes yet", kata.id), "hint".to_owned()),
    };
    format!(
        "{state}. You can see the model answer of a part when that part passes.\nIf you are stuck, run `{}`.",
        context.command_for(&hint, kata)
    )
}

fn show_model_answer(part: &Part, answer: &ModelAnswer) {
    let id = &part.id;
    let later = joined(answer.waits_for.iter().map(|id| format!("`{id}`")), " and ");
    if answer.code.is_empty() && later.is_empty() {
        output::say(&format!("`{id}` passes. Its model answer has no code that the skeleton lacks."));
        return;
    }
    if answer.code.is_empty() {
        output::say(&format!(
            "`{id}` passes, but its model answer would give away {later}. Finish that first."
        ));
        return;
    }
    output::say(&format!("The model answer of `{id}`:"));
    show_code(&answer.code);
    if !later.is_empty() {
        output::say(&format!(
            "\nSome code is left out, because it would give away {later}. Finish that to see it."
        ));
    }
}

fn show_other_ways(answer: &ModelAnswer) {
    for (index, way) in answer.other_ways.iter().enumerate() {
        let about = way.about.as_ref().map_or(String::new(), |about| format!(" {about}"));
        output::say(&format!("\nAnother right way ({} of {}).{about}", index + 1, answer.other_ways.len()));
        show_code(&way.code);
    }
}

/// Prints code, which is never wrapped.
fn show_code(code: &str) {
    output::print(&format!("\n{}\n", for_log(&textwrap::indent(code, "    "))));
}
