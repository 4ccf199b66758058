//! `kata export`.

use crate::author::export::{self, BinaryChange, ReadyBinary};
use crate::cli::flags::Scope;
use crate::cli::{Outcome, context, init, instructor, output};
use crate::course::{Course, Kata};
use crate::error::{Error, Result};
use crate::text::{joined, rounded};
use clap::{Args, Subcommand};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  kata export student --course my-course --out handout\n  kata export gradescope --kata ID --out autograder.zip"
)]
pub(crate) struct Export {
    #[command(subcommand)]
    bundle: Bundle,
}

#[derive(Subcommand)]
enum Bundle {
    /// A repository to hand out, with no solution and no hidden check in it
    Student {
        /// These katas, and not the course's usual ones
        #[arg(long, value_delimiter = ',', value_name = "ID,..")]
        kata: Vec<String>,
        /// A new or empty folder, or an exported repository to update
        #[arg(long, value_name = "DIR", default_value = "student-repository")]
        out: PathBuf,
        #[command(flatten)]
        binary: BinaryFlags,
    },
    /// The zip to upload as an autograder
    Gradescope {
        /// The kata [default: the course's only one]
        #[arg(long, value_name = "ID")]
        kata: Option<String>,
        #[command(flatten)]
        scope: Scope,
        #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
        out: PathBuf,
        #[command(flatten)]
        binary: BinaryFlags,
    },
}

#[derive(Args)]
struct BinaryFlags {
    /// A ready `kata` of this version for Linux, so that CI need not build it [default for Gradescope: this program]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Where you publish that file; the export then has only its hash, and fetches it
    #[arg(long, value_name = "URL", requires = "binary")]
    binary_url: Option<String>,
}

impl BinaryFlags {
    fn open(&self) -> Result<Option<ReadyBinary>> {
        let Some(path) = &self.binary else { return Ok(None) };
        ReadyBinary::open(path, self.binary_url.as_deref()).map(Some)
    }
}

impl Export {
    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let course = context::course(flag)?;
        match &self.bundle {
            Bundle::Student { kata: ids, out, binary } => {
                write_repository(&course, ids, binary.open()?, out)?
            }
            Bundle::Gradescope { kata: id, scope, out, binary } => {
                let kata = named_or_only_kata(&course, id.as_deref())?;
                write_autograder(&kata, scope, binary.open()?.or_else(ReadyBinary::running), out)?;
            }
        }
        Ok(Outcome::Good)
    }
}

fn write_repository(course: &Course, ids: &[String], binary: Option<ReadyBinary>, out: &Path) -> Result<()> {
    if let Some(binary) = &binary {
        binary.require_no_secret_of(course)?;
    }
    let folder = instructor::lock(out)?;
    let is_update = export::is_student_repository(out)?;
    if !is_update && !folder.is_empty()? {
        return Err(Error::Usage(format!(
            "{} is not empty, and `kata export student` did not make it; give --out a new folder",
            out.display()
        )));
    }
    let katas = course.chosen(ids)?;
    init::name_backups(course, &katas);
    if is_update {
        return update_repository(&katas, binary.as_ref(), out);
    }
    let builder = output::open_builder()?;
    let files = export::student_repository(&builder, &Vec::from_iter(&katas), binary.as_ref())?;
    folder.add(&files, crate::student::SETTINGS)?;
    let ids = joined(katas.iter().map(|kata| &kata.id), ", ");
    output::say(&format!(
        "Wrote {} with {ids}. Commit all of it, and hand out the repository.",
        out.display()
    ));
    Ok(())
}

fn update_repository(katas: &[Kata], binary: Option<&ReadyBinary>, out: &Path) -> Result<()> {
    let builder = output::open_builder()?;
    let update = export::update_repository(&builder, &Vec::from_iter(katas), binary, out)?;
    let changes = changes_of(&update);
    if changes.is_empty() {
        output::say(&format!("{} is up to date. Nothing was changed.", out.display()));
    } else {
        output::say(&format!("Updated {}. Commit all of it, and have students pull it.", out.display()));
    }
    for line in changes.into_iter().chain(what_stays(&update)) {
        output::say(&format!("  - {line}"));
    }
    Ok(())
}

/// A line with the title and the names, if there are any.
fn listed(title: &str, names: &[String]) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    Some(format!("{title}: {}", names.join(", ")))
}

fn changes_of(update: &export::Update) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(listed("new katas", &update.added_katas));
    lines.extend(listed("changed katas", &update.changed_katas));
    lines.extend(listed("files written", &update.written_files));
    lines.extend(listed("files removed", &update.removed_files));
    if update.has_new_grader {
        lines.push("the grader has changed; students must install it again, as README.md says".to_owned());
    }
    match update.binary {
        BinaryChange::None => {}
        BinaryChange::Written => lines.push("there is a new ready binary".to_owned()),
        BinaryChange::Removed => {
            lines.push("the old ready binary was removed; give --binary a new one".to_owned())
        }
    }
    lines
}

fn what_stays(update: &export::Update) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(listed("left as they are, since this run does not name them", &update.unnamed_katas));
    lines.extend(listed(
        "students' code, left as it is although the skeleton differs (`kata reset` gives the new one)",
        &update.kept_student_files,
    ));
    lines.extend(listed(
        "edited files, left as they are although there is a new version (export to a new folder to compare)",
        &update.kept_edited_files,
    ));
    lines
}

fn named_or_only_kata(course: &Course, id: Option<&str>) -> Result<Kata> {
    if let Some(id) = id {
        return course.kata(id);
    }
    let ids = course.ids();
    if let [only] = ids[..] {
        return course.kata(only);
    }
    Err(Error::Usage(format!("an autograder grades one kata; give --kata one of {}", ids.join(", "))))
}

/// Writes the zip to `out`, or into it if it is not the name of a zip file.
fn write_autograder(kata: &Kata, scope: &Scope, binary: Option<ReadyBinary>, out: &Path) -> Result<()> {
    let is_zip = out.extension().is_some_and(|extension| extension == "zip");
    let path = if is_zip { out.to_owned() } else { out.join("autograder.zip") };
    let options = scope.options();
    let mut files = export::gradescope_autograder(kata, &options.only, options.seed)?;
    files.extend(binary.iter().flat_map(export::ready_files_for_autograder));
    crate::files::write_zip(&path, &files, &["run_autograder".to_owned()])?;
    let automatic = kata.select(&options.only)?.into_iter().filter(|part| !part.extra && !part.is_manual());
    let points = rounded(automatic.map(|part| part.points).sum());
    output::say(&format!(
        "Wrote {}. Upload it to Gradescope, and set the autograder's points to {points}.\nIt holds the solutions: do not give it to students.",
        path.display()
    ));
    Ok(())
}
