//! Which course, which work folder and which kata a command is about.

use super::output;
use crate::course::{Course, Kata, Loaded};
use crate::error::{Error, Result};
use crate::read::{self, Upload};
use crate::work::{DEFAULT_FOLDER, SETTINGS, Work};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(crate) struct Context {
    pub course: Course,
    pub work: Option<Work>,
    /// `--course`, if it was given.
    flag: Option<PathBuf>,
    loaded: OnceLock<Loaded>,
}

pub(crate) fn course(folder: Option<&Path>) -> Result<Course> {
    folder.map_or_else(|| Ok(Course::shipped()), Course::open)
}

impl Context {
    /// The work folder is the one that the user is in, or else `./work`. A submission never chooses its own course.
    pub(crate) fn of_student(flag: Option<&Path>) -> Result<Context> {
        let beside = Path::new(DEFAULT_FOLDER);
        let work = match Work::around(Path::new("."))? {
            None if beside.join(SETTINGS).is_file() => Some(Work::open(beside)?),
            work => work,
        };
        let course = course(flag.or(work.as_ref().and_then(|work| work.course.as_deref())))?;
        Ok(Context { course, work, flag: flag.map(Path::to_owned), loaded: OnceLock::new() })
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
    pub(crate) fn katas(&self) -> Result<Vec<Kata>> {
        let loaded = self.loaded();
        match loaded.errors.first() {
            Some(error) if loaded.katas.is_empty() => Err(error.clone()),
            _ => Ok(loaded.katas.clone()),
        }
    }

    /// The kata that an upload is for. While a kata is broken, the work could be for that one,
    /// so another is chosen only if its own file is there by name.
    pub(crate) fn kata_of(&self, upload: &Upload) -> Result<Kata> {
        let katas = self.katas()?;
        let inferred = read::infer(upload, &katas).cloned();
        let Some(error) = self.loaded().errors.first() else { return inferred };
        let has_its_file = |kata: &Kata| {
            upload.entries.iter().any(|entry| Path::new(&entry.path).ends_with(&kata.student_files[0]))
        };
        inferred.ok().filter(has_its_file).ok_or_else(|| error.clone())
    }

    pub(crate) fn work(&self) -> Result<&Work> {
        let cure = format!(
            "this is not a work folder; go into yours, or make one with `{} init`",
            output::program()
        );
        self.work.as_ref().ok_or(Error::Usage(cure))
    }

    /// The named kata, or the one whose folder the user is in, or the current one.
    pub(crate) fn kata(&self, id: Option<&str>) -> Result<Kata> {
        let work = self.work()?;
        if let Some(id) = id.or(self.kata_here()) {
            return self.course.kata(id);
        }
        let cure =
            format!("{} has no kata's folder; run `{} init` on it", work.root.display(), output::program());
        work.current(&self.katas()?).cloned().ok_or(Error::Usage(cure))
    }

    pub(crate) fn kata_here(&self) -> Option<&str> {
        let (here, root) = (dunce::canonicalize(".").ok()?, &self.work.as_ref()?.root);
        self.course.ids().into_iter().find(|id| here.starts_with(root.join(id)))
    }

    /// The start of a command that uses the same course.
    pub(crate) fn command(&self, name: &str) -> String {
        let course = self
            .flag
            .as_ref()
            .map_or(String::new(), |folder| format!(" --course {}", output::quoted(folder)));
        format!("{} {name}{course}", output::program())
    }

    /// A command that is about this kata of the work folder.
    pub(crate) fn command_for(&self, name: &str, kata: &Kata) -> String {
        let choice =
            if self.kata_here() == Some(&kata.id) { String::new() } else { format!(" --kata {}", kata.id) };
        self.command(name) + &choice
    }
}
