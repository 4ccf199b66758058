//! `kata list`, `hint`, `reset` and `pack`.

use super::context::Context;
use super::{Outcome, check, output};
use crate::build::Workshop;
use crate::course::{Files, Kata, Subject};
use crate::error::{Error, Result};
use crate::pipeline::{Grader, Options};
use crate::read::{self, LARGEST_DOCUMENT, Upload};
use crate::report::terminal;
use crate::text::{joined, suggestion};
use crate::work::{Attempt, Progress, Work};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub(crate) struct Which {
    /// A kata; for `hint` also a part, and for `reset` a file [default: the current kata]
    name: Option<String>,
    /// The kata
    #[arg(long, value_name = "ID")]
    kata: Option<String>,
}

impl Which {
    /// The kata, and the name if that is of something in it.
    fn split(&self, context: &Context) -> Result<(Kata, Option<&str>)> {
        match self.name.as_deref() {
            Some(id) if context.course.ids().contains(&id) && self.kata.is_none() => {
                Ok((context.kata(Some(id))?, None))
            }
            name => Ok((context.kata(self.kata.as_deref())?, name)),
        }
    }

    pub(crate) fn kata_alone(&self, context: &Context) -> Result<Kata> {
        context.kata(self.kata.as_deref().or(self.name.as_deref()))
    }
}

fn state(workshop: &Workshop, work: &Work, kata: &Kata) -> Result<String> {
    let submission = match check::read_work(work, kata) {
        Err(Error::Usage(why)) => return Ok(why),
        read => read?,
    };
    if submission.sources == kata.skeleton() {
        return Ok("not started".to_owned());
    }
    let known = Progress::load(work).attempts.remove(&kata.id);
    let attempt = match known
        .filter(|known| known.submission == submission.hash && known.revision == kata.revision())
    {
        Some(known) => known,
        None => {
            let attempt = Attempt::of(&Grader::new(workshop, kata).grade(&submission, &Options::default())?);
            Progress::update(work, |progress| progress.attempts.insert(kata.id.clone(), attempt.clone()));
            attempt
        }
    };
    let filled = (10.0 * attempt.score / attempt.max.max(f64::EPSILON)) as usize;

    let next =
        match (attempt.next_part, kata.documents().find(|file| !submission.documents.contains_key(*file))) {
            (Some(part), _) => format!("next: {part}"),
            _ if !attempt.complete => "has slips to mend".to_owned(),
            (None, Some(file)) => format!("done but for {file}"),
            (None, None) => "done".to_owned(),
        };
    Ok(format!("[{:<10}] {} of {}, {next}", "#".repeat(filled.min(10)), attempt.score, attempt.max))
}

pub(crate) fn progress_list(context: &Context, workshop: &Workshop) -> Result<String> {
    let (work, all, current) = (context.work()?, context.katas()?, context.kata(None)?);
    // Grading for the list writes the progress file, whose time would then hide which kata was edited last.
    Progress::update(work, |progress| progress.current = current.id.clone());
    let width = all.iter().map(|kata| kata.id.len()).max().unwrap_or(0);
    let lines = all.iter().map(|kata| {
        let state = match work.folder(kata).is_dir() {
            true => state(workshop, work, kata)?,
            false => format!("not set up; `{} --kata {}` adds it", context.command("init"), kata.id),
        };
        Ok(format!("{} {:width$}  {state}", if kata.id == current.id { ">" } else { " " }, kata.id))
    });
    Ok(joined(lines.collect::<Result<Vec<_>>>()?, "\n"))
}

pub(crate) fn list(context: &Context) -> Result<Outcome> {
    output::say(&match context.work {
        Some(_) => progress_list(context, &output::open_workshop()?)?,
        None => joined(context.katas()?.iter().map(|kata| format!("{:12} {}", kata.id, kata.title)), "\n"),
    });
    Ok(Outcome::Good)
}

pub(crate) fn hint(context: &Context, which: &Which) -> Result<Outcome> {
    let (work, (kata, part)) = (context.work()?, which.split(context)?);
    kata.select(&Vec::from_iter(part.map(str::to_owned)))?;
    let grade = check::grade_work(&output::open_workshop()?, work, &kata, &Options::default())?;
    output::say(&crate::work::next_hint(work, &grade, part.and_then(|id| grade.part(id))));
    Ok(Outcome::Good)
}

pub(crate) fn reset(context: &Context, which: &Which) -> Result<Outcome> {
    let (work, (kata, file)) = (context.work()?, which.split(context)?);
    let files = crate::work::kata_files(&kata);
    if let Some(unknown) = file.filter(|file| !files.contains_key(*file)) {
        let cure = suggestion(unknown, files.keys().map(String::as_str).chain(context.course.ids()));
        return Err(Error::Usage(format!("`{unknown}` is neither a kata nor a file of {}; {cure}", kata.id)));
    }
    let what = file.unwrap_or(&kata.id);
    output::say(&match work.reset(&kata, file)? {
        Some(copies) => {
            format!(
                "{what} is the skeleton again. What you had is kept in {}; to undo, copy it back.",
                output::shown(&copies)
            )
        }
        None => format!("{what} is as the skeleton has it."),
    });
    Ok(Outcome::Good)
}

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
        let (work, kata) = (context.work()?, self.which.kata_alone(context)?);
        let path = self.out.clone().unwrap_or_else(|| work.root.join(format!("{}.zip", kata.id)));
        if path.extension().is_none_or(|extension| extension != "zip") {
            return Err(Error::Usage(format!(
                "{} does not end in .zip; give --out the name of a zip file",
                path.display()
            )));
        }
        let submission = check::read_work(work, &kata)?;
        let mut files: Files =
            submission.sources.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
        for (name, document) in submission.documents {
            files.insert(name, document.bytes(LARGEST_DOCUMENT)?);
        }
        crate::files::write(&path, crate::files::zipped(&files)?)?;
        let workshop = output::open_workshop()?;
        let grade = Grader::new(&workshop, &kata)
            .grade(&read::read(&Upload::open(&path)?, &kata)?, &Options::default())?;
        output::print(&terminal::coloured(
            &grade.redacted(),
            &output::view(false, context.command_for("check", &kata), 5),
        ));
        output::say(&format!(
            "\nThat is the grade of {}. Hand in that file; it holds {}.",
            output::shown(&path),
            joined(files.keys(), ", ")
        ));
        for part in &kata.parts {
            if let Subject::Manual { file } = &part.subject
                && !files.contains_key(file)
            {
                let folder = output::shown(&work.folder(&kata));
                output::say(&format!(
                    "Warning: {file} is missing, and is worth {} points. Save it in {folder}, and pack again.",
                    part.points
                ));
            }
        }
        Ok(Outcome::Good)
    }
}
