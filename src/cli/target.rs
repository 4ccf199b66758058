//! Finds what `kata check` is to grade: a kata of the work folder, or a path.

use super::context::Context;
use super::flags::SandboxFlag;
use super::{output, own_work};
use crate::compiler::Builder;
use crate::course::Kata;
use crate::course::package::SOURCE_FOLDER;
use crate::error::Result;
use crate::read::{self, Submission, Upload};
use crate::student::Work;
use std::path::Path;

/// A submission with its kata.
pub(super) struct Target {
    pub(super) kata: Kata,
    pub(super) submission: Submission,
    /// The command that checks it again.
    pub(super) command: String,
    /// Whether it is the kata's code in the work folder that the command was started in.
    is_own_work: bool,
}

impl Target {
    /// The named kata of the work folder, or else the one that has the parts in `only`.
    pub(super) fn in_work_folder(
        context: &Context,
        work: &Work,
        id: Option<&str>,
        only: &[String],
    ) -> Result<Target> {
        let kata = match id {
            Some(_) => context.kata(id)?,
            None => context.kata_with_parts(only)?,
        };
        let submission = own_work::read(work, &kata)?;
        let command = context.command_for("check", &kata);
        Ok(Target { kata, submission, command, is_own_work: true })
    }

    /// The file, folder or archive at `path`, for the named kata or else the one that its files suggest.
    pub(super) fn at_path(context: &Context, path: &Path, id: Option<&str>) -> Result<Target> {
        let named = id.map(|id| context.course.kata(id)).transpose()?;
        let mut upload = Upload::open_for_editing(path)?;
        warn_of_unused_course(context, path);
        let work = work_folder_at(path);
        let kata = match named {
            Some(kata) => kata,
            None => likely_kata(context, &upload, work.as_ref())?,
        };
        if let Some(work) = &work
            && work.folder(&kata).is_dir()
        {
            upload = Upload::open_for_editing(&work.folder(&kata))?;
        }
        warn_of_file_left_out(path, &kata);
        let mut command = format!("{} {}", context.command("check"), output::quoted(path));
        if id.is_some() || work.is_some() {
            command += &format!(" --kata {}", kata.id);
        }
        let submission = read::read(&upload, &kata)?;
        let is_own_work = context.work.as_ref().is_some_and(|own| is_katas_code(path, own, &kata));
        Ok(Target { kata, submission, command, is_own_work })
    }

    /// Gets ready to build it. An unknown part is refused first, and other people's code needs a sandbox.
    pub(super) fn open_builder(&self, only: &[String], sandbox: SandboxFlag) -> Result<Builder> {
        self.kata.select(only)?;
        let builder = output::open_builder()?;
        if !self.is_own_work {
            sandbox.require_sandbox(&builder)?;
        }
        Ok(builder)
    }
}

/// Whether the path is the work folder, or the kata's folder or source there. A download may lie beside those.
fn is_katas_code(path: &Path, work: &Work, kata: &Kata) -> bool {
    let Ok(path) = dunce::canonicalize(path) else { return false };
    let folder = work.folder(kata);
    let mut own = vec![work.root.clone(), folder.clone(), folder.join(SOURCE_FOLDER)];
    own.extend(kata.student_files.iter().map(|file| folder.join(file)));
    folder.is_dir() && own.contains(&path)
}

/// The work folder whose top is this path. Damaged settings do not stop its code from being graded.
fn work_folder_at(path: &Path) -> Option<Work> {
    let root = dunce::canonicalize(path).ok().filter(|root| Work::is_at(root))?;
    Work::open(&root).ok()
}

/// The current kata of a whole work folder, or else the kata that the upload's files are for.
fn likely_kata(context: &Context, upload: &Upload, work: Option<&Work>) -> Result<Kata> {
    let katas = context.katas()?;
    if let Some(work) = work
        && let Some(current) = work.current(katas)
    {
        return Ok(current.clone());
    }
    context.kata_of(upload)
}

fn warn_of_unused_course(context: &Context, path: &Path) {
    let Ok(Some(work)) = Work::around(path) else { return };
    if work.course.is_some() && context.course.folder.is_none() {
        output::warn(
            "this work has a course of its own, which is used only from inside its folder; using the shipped katas",
        );
    }
}

/// Warns if the path is a single file, and another file of the kata lies beside it.
fn warn_of_file_left_out(path: &Path, kata: &Kata) {
    if !path.is_file() {
        return;
    }
    let mut files = kata.student_files.iter().map(|file| file.trim_start_matches(SOURCE_FOLDER));
    if let Some(file) = files.find(|file| !path.ends_with(file) && path.with_file_name(file).is_file()) {
        output::warn(&format!("only this file is graded; give its folder to have {file} graded too"));
    }
}
