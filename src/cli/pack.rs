//! `kata pack`.

use super::context::Context;
use super::own_work::{self, Which};
use super::{Outcome, output};
use crate::course::Kata;
use crate::course::package::CARGO_TOML;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::judge::Options;
use crate::pipeline::Grader;
use crate::read::{self, LARGEST_DOCUMENT, Submission, Upload};
use crate::report::terminal;
use crate::result::Grade;
use crate::student::Work;
use crate::text::joined;
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(after_help = "Examples:\n  kata pack\n  kata pack --out ~/Desktop/week4.zip")]
pub(crate) struct Pack {
    #[command(flatten)]
    which: Which,
    /// [default: KATA.zip in the work folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Pack {
    pub(crate) fn run(&self, context: &Context) -> Result<Outcome> {
        let work = context.work()?;
        let kata = self.which.kata_alone(context)?;
        let path = self.zip_path(work, &kata)?;
        let files = files_to_hand_in(own_work::read(work, &kata)?, &kata)?;
        crate::files::write_zip(&path, &files, &kata.student_files)?;

        let grade = grade_zip(&path, &kata)?;
        let view = output::view(context.command_for("check", &kata), 5);
        output::print(&terminal::coloured(&grade.redacted(), &view));
        output::say(&format!(
            "\nThat is the grade of {}. Hand in that file; it contains {}.",
            output::shown(&path),
            joined(files.keys(), ", ")
        ));
        warn_of_missing_documents(&files, work, &kata);
        Ok(Outcome::Good)
    }

    fn zip_path(&self, work: &Work, kata: &Kata) -> Result<PathBuf> {
        let Some(path) = &self.out else { return Ok(work.root.join(format!("{}.zip", kata.id))) };
        if path.extension().is_none_or(|extension| extension != "zip") {
            return Err(Error::Usage(format!(
                "{} does not end in .zip; give --out the name of a zip file",
                path.display()
            )));
        }
        Ok(path.clone())
    }
}

fn files_to_hand_in(submission: Submission, kata: &Kata) -> Result<Files> {
    let mut files = submission.included;
    // It is not graded, but it says which kata the zip is for.
    if let Some(manifest) = kata.text("skeleton", CARGO_TOML) {
        files.insert(CARGO_TOML.to_owned(), manifest.into());
    }
    for (name, text) in submission.sources {
        files.insert(name, text.into_bytes());
    }
    for (name, document) in submission.documents {
        files.insert(name, document.entry.bytes(LARGEST_DOCUMENT)?);
    }
    Ok(files)
}

/// Grades the zip itself, so that the student sees what the instructor will.
fn grade_zip(path: &Path, kata: &Kata) -> Result<Grade> {
    let builder = output::open_builder()?;
    let submission = read::read(&Upload::open(path)?, kata)?;
    Grader::new(&builder, kata).grade(&submission, &Options::default())
}

fn warn_of_missing_documents(packed: &Files, work: &Work, kata: &Kata) {
    let folder = output::shown(&work.folder(kata));
    for part in &kata.parts {
        let file = &part.file;
        if part.document().is_some() && !packed.contains_key(file) {
            output::say(&format!(
                "Warning: {file} is missing, and is worth {} points. Save it in {folder}, and pack again.",
                part.points
            ));
        }
    }
}
