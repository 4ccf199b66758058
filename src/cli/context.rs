//! Which course, which work folder and which kata a command is about.

use super::{clone, output};
use crate::course::{Course, Kata, Loaded};
use crate::error::{Error, Result};
use crate::read::{self, Upload};
use crate::student::skeleton_edits::Repository;
use crate::student::{DEFAULT_FOLDER, Work};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The course and the work folder of a student's command.
pub(crate) struct Context {
    pub course: Course,
    pub work: Option<Work>,
    /// The clone of this repository whose `skeleton/` the student may have edited.
    pub repository: Option<Repository>,
    /// What the student was told of those edits when the command started.
    pub skeleton_messages: Vec<String>,
    /// `--course`, if it was given.
    flag: Option<PathBuf>,
    loaded: OnceLock<Loaded>,
}

/// The course in this folder, or else the shipped one.
pub(crate) fn course(folder: Option<&Path>) -> Result<Course> {
    match folder {
        Some(folder) => Course::open(folder),
        None => Ok(Course::shipped()),
    }
}

/// The course that `--course` names, or else the work folder's, or else the one that the user is in.
pub(super) fn course_for(flag: Option<&Path>, work: Option<&Work>) -> Result<Course> {
    match (flag, work) {
        (Some(_), _) => course(flag),
        (None, Some(work)) => course(work.course.as_deref()),
        (None, None) => course(course_here().as_deref()),
    }
}

/// The folder of the course that the user is in. A clone of this repository is none: its katas are the shipped ones.
pub(super) fn course_here() -> Option<PathBuf> {
    let here = dunce::canonicalize(".").ok()?;
    let folder = here.ancestors().find(|folder| Course::is_at(folder))?;
    if Repository::around(folder).is_some_and(|clone| clone.root == folder) {
        return None;
    }
    Some(if folder == here { ".".into() } else { folder.to_owned() })
}

/// The top of the clone, if the user is there or in its `skeleton/`.
fn repository_here() -> Option<Repository> {
    let here = dunce::canonicalize(".").ok()?;
    let repository = Repository::around(&here)?;
    let is_here = here == repository.root || here.starts_with(repository.skeleton_folder());
    is_here.then_some(repository)
}

/// Where a new work folder goes: `./work`, but never inside the `skeleton/` of a clone.
pub(super) fn default_work_folder() -> PathBuf {
    match repository_here() {
        Some(repository) => output::shown(&repository.root.join(DEFAULT_FOLDER)).into(),
        None => DEFAULT_FOLDER.into(),
    }
}

/// The work folder that the user is in, or else the default one.
fn nearest_work() -> Result<Option<Work>> {
    if let Some(work) = Work::around(Path::new("."))? {
        return Ok(Some(work));
    }
    let beside = &default_work_folder();
    if !Work::is_at(beside) {
        return Ok(None);
    }
    Ok(Some(Work::open(beside)?))
}

impl Context {
    /// The context of a command about the student's own work. In a clone, edits of `skeleton/` are copied to it first.
    pub(crate) fn of_student(flag: Option<&Path>) -> Result<Context> {
        let mut context = Context::open(flag)?;
        if context.work.is_none()
            && context.repository.as_ref().is_some_and(|clone| !clone.edits().is_empty())
        {
            let katas = context.course.chosen(&[])?;
            crate::student::set_up(&default_work_folder(), &Vec::from_iter(&katas), None)?;
            context = Context::open(flag)?;
        }
        context.skeleton_messages = context.copy_skeleton_edits()?;
        for message in &context.skeleton_messages {
            output::warn(message);
        }
        Ok(context)
    }

    /// The context of a command about the files at `path`. A work folder that only lies in a course's folder, and has
    /// neither the user nor those files in it, does not choose the course.
    pub(super) fn of_files(path: &Path, flag: Option<&Path>) -> Result<Context> {
        let context = Context::open(flag)?;
        let Some(work) = context.work.as_ref().filter(|_| flag.is_none()) else { return Ok(context) };
        let is_in_work =
            |path: &Path| dunce::canonicalize(path).is_ok_and(|path| path.starts_with(&work.root));
        match course_here() {
            Some(course) if !is_in_work(Path::new(".")) && !is_in_work(path) => Context::open(Some(&course)),
            _ => Ok(context),
        }
    }

    /// The context of a command that is run in the current folder. A submission never chooses its own course.
    pub(super) fn open(flag: Option<&Path>) -> Result<Context> {
        let work = nearest_work()?;
        let course = course_for(flag, work.as_ref())?;
        let repository = match &work {
            _ if course.folder.is_some() => None,
            Some(work) => Repository::around(&work.root),
            None => repository_here(),
        };
        Ok(Context {
            course,
            work,
            repository,
            skeleton_messages: Vec::new(),
            flag: flag.map(Path::to_owned),
            loaded: OnceLock::new(),
        })
    }

    /// Copies what was edited in the clone's `skeleton/` to the work folder. Returns what to tell the student.
    pub(super) fn copy_skeleton_edits(&self) -> Result<Vec<String>> {
        match (&self.repository, &self.work) {
            (Some(repository), Some(work)) => clone::copy_edits(repository, work),
            _ => Ok(Vec::new()),
        }
    }

    /// Loads every kata once, and warns of each that is broken while others are not.
    fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| {
            let loaded = self.course.load(|_| true);
            if !loaded.katas.is_empty() {
                for error in &loaded.errors {
                    output::warn(&format!("a kata is left out, because it has an error: {error}"));
                }
            }
            loaded
        })
    }

    /// The katas that load. It is an error only if none does.
    pub(crate) fn katas(&self) -> Result<&[Kata]> {
        let loaded = self.loaded();
        if loaded.katas.is_empty()
            && let Some(error) = loaded.errors.first()
        {
            return Err(error.clone());
        }
        Ok(&loaded.katas)
    }

    /// The kata that an upload is for. While a kata is broken, the work could be for that one,
    /// so another is chosen only if its own file or package is there by name.
    pub(crate) fn kata_of(&self, upload: &Upload) -> Result<Kata> {
        let inferred = read::infer(upload, self.katas()?).cloned();
        let Some(error) = self.loaded().errors.first() else { return inferred };
        let has_its_file = |kata: &Kata| {
            if kata.package().is_some() {
                return read::is_named_after(upload, kata);
            }
            upload.entries.iter().any(|entry| Path::new(&entry.path).ends_with(&kata.student_files[0]))
        };
        match inferred {
            Ok(kata) if has_its_file(&kata) => Ok(kata),
            _ => Err(error.clone()),
        }
    }

    /// The work folder, or an error that says how to get one.
    pub(crate) fn work(&self) -> Result<&Work> {
        let message = format!(
            "this is not a work folder; go into yours, or make one with `{} init`",
            output::program()
        );
        self.work.as_ref().ok_or(Error::Usage(message))
    }

    /// The named kata, or the one whose folder the user is in, or the current one.
    pub(crate) fn kata(&self, id: Option<&str>) -> Result<Kata> {
        let work = self.work()?;
        if let Some(id) = id.or(self.kata_here()) {
            return self.course.kata(id);
        }
        let message =
            format!("{} has no kata's folder; run `{} init` on it", work.root.display(), output::program());
        work.current(self.katas()?).cloned().ok_or(Error::Usage(message))
    }

    /// The current kata, unless it lacks one of these parts and another kata has them all.
    pub(super) fn kata_with_parts(&self, parts: &[String]) -> Result<Kata> {
        let current = self.kata(None)?;
        if current.select(parts).is_ok() {
            return Ok(current);
        }
        let all = self.katas()?;
        let other = self.work()?.katas(all).into_iter().find(|other| other.select(parts).is_ok());
        Ok(other.cloned().unwrap_or(current))
    }

    /// The id of the kata whose folder the user is in: in the work folder, or in the clone's `skeleton/`.
    pub(crate) fn kata_here(&self) -> Option<&str> {
        let here = dunce::canonicalize(".").ok()?;
        let mut roots = vec![self.work.as_ref()?.root.clone()];
        roots.extend(self.repository.as_ref().map(Repository::skeleton_folder));
        self.course.ids().into_iter().find(|id| roots.iter().any(|root| here.starts_with(root.join(id))))
    }

    /// The start of a command that uses the same course.
    pub(crate) fn command(&self, name: &str) -> String {
        let program = output::program();
        match &self.flag {
            Some(folder) => format!("{program} {name} --course {}", output::quoted(folder)),
            None => format!("{program} {name}"),
        }
    }

    /// A command that is about this kata of the work folder.
    pub(crate) fn command_for(&self, name: &str, kata: &Kata) -> String {
        let command = self.command(name);
        if self.kata_here() == Some(&kata.id) {
            return command;
        }
        format!("{command} --kata {}", kata.id)
    }
}
