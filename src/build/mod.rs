//! The **build** stage: turns source into a probe, with one `rustc` call when the source compiles.
//!
//! A student's Cargo.toml and build.rs are never used.

mod artifacts;
mod cache;
mod compiler;
mod diagnostics;
mod glue;
mod isolate;
mod libraries;
mod listing;
mod own_methods;
mod salvage;
mod tests;
mod toolchain;

pub use cache::Cache;
pub use libraries::{LIBRARIES_LOCK, LIBRARIES_MANIFEST};
pub use listing::TestFunction;
pub(crate) use own_methods::calls_to_own_methods;
pub use salvage::{Built, build};

use crate::course::{CHECKS, Kata, Limits};
use crate::error::{AtPath, Error, Result};
use crate::platform::{self, Linker, Role, User};
use crate::run::{Cancel, Program};
use crate::text::{digest, joined};
use compiler::{Goal, Outcome};
use listing::Listing;
use std::path::{Path, PathBuf};
use toolchain::Toolchain;

/// All that builds share: the toolchain, and the libraries built with it.
pub struct Workshop {
    pub cache: Cache,
    pub cancel: Cancel,
    pub user: Option<User>,
    toolchain: Toolchain,
    linker: Linker,
    libraries: PathBuf,
}

impl Workshop {
    /// `announce` is called if the libraries must be built first. What it returns is dropped when they are.
    pub fn open<Guard>(announce: impl FnOnce() -> Guard) -> Result<Workshop> {
        Workshop::in_cache(Cache::open()?, announce)
    }

    pub fn in_cache<Guard>(cache: Cache, announce: impl FnOnce() -> Guard) -> Result<Workshop> {
        let user = platform::sandbox_user()?;
        let (toolchain, linker) = (Toolchain::find(&cache)?, platform::linker()?);
        let libraries = libraries::ready(&cache, &toolchain, announce)?;
        Ok(Workshop { cache, cancel: Cancel::default(), user, toolchain, linker, libraries })
    }

    /// Changes with the toolchain and the libraries.
    pub fn identity(&self) -> String {
        self.libraries.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The probe of the reference solution, or `None` in a student's copy of a course.
    pub fn reference(&self, kata: &Kata) -> Result<Option<Program>> {
        let listing =
            kata.reference().map(|sources| Listing::of_solution(kata, &sources, Goal::Probe, false));
        listing.map(|listing| self.trusted(kata, &listing, Goal::Probe, "solutions")).transpose()
    }

    /// The probe of the kata's `checks.rs`.
    pub fn examiner(&self, kata: &Kata) -> Result<Program> {
        let listing = Listing::of_checks(kata, kata.text("checks", CHECKS).unwrap_or_default());
        let limits = Limits {
            call_milliseconds: 20_000,
            part_seconds: 600,
            answer_kilobytes: 16 << 10,
            ..Limits::default()
        };
        Ok(Program { limits, role: Role::Service, ..self.trusted(kata, &listing, Goal::Examiner, "checks")? })
    }

    fn trusted(&self, kata: &Kata, listing: &Listing, goal: Goal, folder: &str) -> Result<Program> {
        let sources = listing.files.iter().flat_map(|(name, text)| [name.as_str(), text]);
        let key = format!("probe-{}", digest(sources.chain([self.identity().as_str(), compiler::RECIPE])));
        let entry = self.cache.private_entry(&key, |entry| {
            let outcome = self.compile_into_entry(listing, goal, entry)?;
            let Outcome::Rejected(errors) = outcome else { return self.require_built(outcome) };
            let errors = errors.iter().take(3).map(|error| for_author(kata, listing, folder, error));
            Err(Error::Fault(format!(
                "the kata does not compile; fix it and run `kata verify`\n{}",
                joined(errors, "\n")
            )))
        })?;
        Ok(self.program(kata, listing, &entry, None))
    }

    /// Builds in a folder of its own, and moves only the program into the entry.
    /// A linker may leave folders and open files where it worked.
    fn compile_into_entry(&self, listing: &Listing, goal: Goal, entry: &Path) -> Result<Outcome> {
        let scratch = self.cache.scratch()?;
        let folder = scratch.path();
        platform::create_private_folder(folder).writing(folder)?;
        let outcome = self.compile(listing, goal, folder, None, compiler::TRUSTED_CPU)?;
        if matches!(outcome, Outcome::Built) {
            let program = compiler::executable_name();
            cache::with_retries(|| std::fs::rename(folder.join(&program), entry.join(&program)))
                .writing(entry)?;
        }
        Ok(outcome)
    }

    /// For code that is known to be right, so that a failure is the machine's.
    fn require_built(&self, outcome: Outcome) -> Result<()> {
        let why = match outcome {
            Outcome::Built => return Ok(()),
            Outcome::Rejected(errors) => joined(errors.iter().take(1).map(|error| error.for_author("")), ""),
            Outcome::Broke { details, .. } => details,
        };
        Err(Error::Fault(match why.contains("link") {
            true => format!("the linker does not work; {} ({why})", platform::LINKER_CURE),
            false => format!(
                "rustc can't build a program that is right ({why}); free some disk and memory, or reinstall Rust"
            ),
        }))
    }

    fn program(&self, kata: &Kata, listing: &Listing, folder: &Path, user: Option<User>) -> Program {
        Program {
            executable: folder.join(compiler::executable_name()),
            target_libraries: self.toolchain.target_libraries.clone(),
            functions: listing.functions.clone(),
            limits: kata.limits,
            role: Role::Program,
            user,
            cancel: self.cancel.clone(),
        }
    }
}

/// An error in the glue of a function of `checks.rs` is told at that function's own line.
fn for_author(kata: &Kata, listing: &Listing, folder: &str, error: &diagnostics::Diagnostic) -> String {
    let owner = listing.owners.get(&(error.blamed.file_name.clone(), error.blamed.line_start));
    let Some(listing::Owner::Hook(name)) = owner else { return error.for_author(&kata.path(folder, "")) };
    let text = kata.text("checks", CHECKS).unwrap_or_default();
    let function = crate::syntax::function(&crate::syntax::parse(text), name);
    let start =
        function.map_or(0, |function| crate::syntax::start_of(ra_ap_syntax::AstNode::syntax(&function)));
    format!(
        "{}:{}: `{name}` has a type that is not supported ({}); if no check names it, take its `pub` away",
        kata.path("checks", CHECKS),
        crate::syntax::line_of(text, start),
        error.message
    )
}
