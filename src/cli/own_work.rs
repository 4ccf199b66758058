//! Chooses, reads and grades a kata of the student's own work folder.

use super::context::Context;
use super::output;
use crate::compiler::Builder;
use crate::course::Kata;
use crate::course::package::{SOURCE_FOLDER, is_katas_own_file};
use crate::error::{Error, Result};
use crate::judge::Options;
use crate::pipeline::Grader;
use crate::read::{Submission, Upload};
use crate::result::{Grade, PartGrade};
use crate::student::{Attempt, Progress, Work};
use clap::Args;
use std::path::Path;

/// What is in the kata's folder now.
pub(super) fn read(work: &Work, kata: &Kata) -> Result<Submission> {
    let folder = work.folder(kata);
    if !folder.is_dir() {
        return Err(Error::Usage(format!(
            "the work folder has no {0}/; add it with `{1} init --kata {0}`",
            kata.id,
            output::program()
        )));
    }
    let mut upload = Upload::open_for_editing(&folder)?;
    upload.label = output::shown(&folder);
    crate::read::read(&upload, kata)
}

/// Makes the kata the current one, and keeps a whole result for `kata list`.
pub(super) fn remember(work: &Work, grade: &Grade, options: &Options) {
    Progress::update(work, |progress| {
        progress.current = grade.kata.clone();
        if options.only.is_empty() {
            progress.attempts.insert(grade.kata.clone(), Attempt::of(grade));
        }
    });
}

/// Grades every part, remembers the result, and returns it without the details of hidden checks.
pub(super) fn grade(builder: &Builder, work: &Work, kata: &Kata) -> Result<Grade> {
    let options = Options::default();
    let grade = Grader::new(builder, kata).grade(&read(work, kata)?, &options)?;
    remember(work, &grade, &options);
    Ok(grade.redacted())
}

/// Whether the kata's last check was complete, and neither its files nor its checks have changed since.
pub(super) fn is_done(work: &Work, kata: &Kata) -> bool {
    let Some(attempt) = Progress::load(work).attempts.remove(&kata.id) else { return false };
    attempt.complete && read(work, kata).is_ok_and(|now| attempt.is_of(&now, kata))
}

/// What to read and what to edit for a part that fails, as a sentence without its end. `folder` is the kata's.
pub(super) fn where_to_start(part: &PartGrade, folder: &Path) -> String {
    // A part of a package can be in any of its modules.
    let remarks = part.next_check().into_iter().flat_map(|check| &check.failure).flat_map(|it| &it.remarks);
    let mut files = remarks.flat_map(|remark| &remark.place).map(|place| &place.file);
    let module = files.find(|file| file.starts_with(SOURCE_FOLDER) && !is_katas_own_file(file));
    let file = output::shown(&folder.join(module.unwrap_or(&part.file)));
    let handout = folder.join("README.md");
    if !handout.is_file() {
        return format!("Edit {file}");
    }
    format!("Read {}, then edit {file}", output::shown(&handout))
}

/// What to edit when only small errors cost points, as a sentence without its end. `folder` is the kata's.
pub(super) fn where_to_fix(grade: &Grade, folder: &Path) -> Option<String> {
    if grade.deducted() == 0.0 || grade.next_part().is_some() {
        return None;
    }
    let Some(place) = grade.deductions.iter().find_map(|deduction| deduction.place.as_ref()) else {
        return Some("Fix the small errors above".to_owned());
    };
    Some(format!("Fix line {} of {}", place.line, output::shown(&folder.join(&place.file))))
}

#[derive(Args)]
pub(crate) struct Which {
    /// A kata; for `hint`, `tips` and `solution` also a part, and for `reset` a file [default: the current kata]
    name: Option<String>,
    /// The kata
    #[arg(long, value_name = "ID")]
    kata: Option<String>,
}

/// A kata, and perhaps something in it.
pub(super) struct Choice<'a> {
    pub(super) kata: Kata,
    /// The name of a part or of a file. It has not been looked up yet.
    pub(super) item: Option<&'a str>,
}

impl Which {
    /// The choice, for a command whose name may be a kata's or that of something in a kata.
    pub(super) fn kata_and_item(&self, context: &Context) -> Result<Choice<'_>> {
        let name = self.name.as_deref();
        let names_a_kata = name.is_some_and(|name| context.course.ids().contains(&name));
        if names_a_kata && self.kata.is_none() {
            return Ok(Choice { kata: context.kata(name)?, item: None });
        }
        Ok(Choice { kata: context.kata(self.kata.as_deref())?, item: name })
    }

    /// The choice, for a command whose name may be a kata's or a part's. An unknown part is an error.
    pub(super) fn kata_and_part(&self, context: &Context) -> Result<Choice<'_>> {
        let mut choice = self.kata_and_item(context)?;
        let Some(part) = choice.item else { return Ok(choice) };
        let parts = [part.to_owned()];
        if self.kata.is_none() {
            choice.kata = context.kata_with_parts(&parts)?;
        }
        choice.kata.select(&parts)?;
        Ok(choice)
    }

    /// The kata, for a command whose name can only be a kata's.
    pub(super) fn kata_alone(&self, context: &Context) -> Result<Kata> {
        context.kata(self.kata.as_deref().or(self.name.as_deref()))
    }
}
