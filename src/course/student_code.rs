//! The code that a student writes, as the skeleton and the reference have it.

use super::Kata;
use super::manifest::kata::package_of;
use super::package::{SOURCE_FOLDER, rust_files};
use crate::error::{Error, Result};
use crate::syntax::Sources;

impl Kata {
    /// The student files as they are handed out. For a package, all the code in `src/`, with no hidden test.
    pub(crate) fn skeleton(&self) -> Sources {
        if let Ok(Some(package)) = package_of(self) {
            let mut sources = rust_files(&package.public_files(self));
            sources.retain(|name, _| name.starts_with(SOURCE_FOLDER));
            return sources;
        }
        let mut sources = Sources::new();
        for name in &self.student_files {
            // Loading has made sure that the skeleton has each one.
            if let Some(text) = self.text("skeleton", name) {
                sources.insert(name.clone(), text.to_owned());
            }
        }
        sources
    }

    /// The student files, solved. `None` in a student's copy of a course.
    pub(crate) fn reference(&self) -> Option<Sources> {
        if self.is_package() {
            return self.package_reference();
        }
        let mut sources = Sources::new();
        for name in &self.student_files {
            sources.insert(name.clone(), self.text("solutions", name)?.to_owned());
        }
        Some(sources)
    }

    /// The reference, or an error that says to use the instructor's course.
    pub(crate) fn required_reference(&self) -> Result<Sources> {
        self.reference().ok_or_else(|| {
            if self.is_package() {
                let folder = self.path("solutions", SOURCE_FOLDER);
                return Error::Usage(format!("this needs a reference solution; put one in {folder}"));
            }
            Error::Usage(format!(
                "this copy of {} has no solutions; use the instructor's course, with --course",
                self.id
            ))
        })
    }

    /// The skeleton's code, with the files of the solution put over it. `None` if there is no solution.
    fn package_reference(&self) -> Option<Sources> {
        let mut solved = Sources::new();
        for (name, _) in self.folder("solutions") {
            if name.starts_with(SOURCE_FOLDER) && name.ends_with(".rs") {
                solved.insert(name.to_owned(), self.text("solutions", name)?.to_owned());
            }
        }
        if solved.is_empty() {
            return None;
        }
        let mut sources = self.skeleton();
        sources.extend(solved);
        Some(sources)
    }
}
