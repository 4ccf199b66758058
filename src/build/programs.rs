//! Builds a kata's own programs, the reference and the examiner, and keeps them in the cache.

use super::files::probe_source::ProbeSource;
use super::package;
use crate::compiler::generated::{self, Generated, Origin, Owner};
use crate::compiler::{self, Builder, CompileLimits, Diagnostic, Goal, Job, Outcome};
use crate::course::{CHECKS, Kata, Limits};
use crate::error::{AtPath, Error, Result};
use crate::sandbox::ProbeBinary;
use crate::sandbox::platform::{self, Role, User};
use crate::syntax;
use crate::text::{digest, joined};
use ra_ap_syntax::AstNode;
use std::path::{Path, PathBuf};

const MOST_ERRORS: usize = 3;

impl Builder {
    /// The probe of the reference solution, or `None` in a student's copy of a course.
    pub(crate) fn reference(&self, kata: &Kata) -> Result<Option<ProbeBinary>> {
        let Some(sources) = kata.reference.clone() else { return Ok(None) };
        let Some(package) = kata.package() else {
            let source = ProbeSource::of_solution(kata, &sources, Goal::Probe);
            return self.kept_probe(kata, &source, Goal::Probe).map(Some);
        };
        if kata.functions.is_empty() {
            return Ok(None);
        }
        let reference = package::Reference::of(kata, package, sources);
        // It depends on the package's Cargo.toml and its fixtures too.
        let entry = self.kept_program(kata, &reference.code, &kata.revision(), |folder| {
            reference.compile(self, folder)
        })?;
        let drivers = kata.functions.iter().map(|driver| driver.name.clone()).collect();
        Ok(Some(self.program(kata, drivers, &entry, None)))
    }

    /// The probe of the kata's `checks.rs`.
    pub(crate) fn examiner(&self, kata: &Kata) -> Result<ProbeBinary> {
        let program = self.kept_probe(kata, &ProbeSource::of_checks(kata), Goal::Examiner)?;
        let limits = Limits {
            call_milliseconds: 20_000,
            part_seconds: 600,
            answer_kilobytes: 16 << 10,
            ..Limits::default()
        };
        Ok(ProbeBinary { limits, role: Role::Service, ..program })
    }

    fn kept_probe(&self, kata: &Kata, source: &ProbeSource, goal: Goal) -> Result<ProbeBinary> {
        let entry = self.kept_program(kata, &source.code, "", |folder| {
            let files = &source.code.texts();
            self.compile(&Job {
                files,
                root: &source.root,
                goal,
                folder,
                user: None,
                limits: CompileLimits::TRUSTED,
            })
        })?;
        Ok(self.program(kata, source.functions.clone(), &entry, None))
    }

    /// The cache entry with the program that `compile` makes of `code`, in the folder that it is given.
    fn kept_program(
        &self,
        kata: &Kata,
        code: &Generated,
        other_inputs: &str,
        compile: impl Fn(&Path) -> Result<Outcome>,
    ) -> Result<PathBuf> {
        let files = code.texts();
        let texts = files.iter().flat_map(|(name, text)| [name.as_str(), text]);
        let key = format!(
            "probe-{}",
            digest(texts.chain([self.identity().as_str(), other_inputs, compiler::RECIPE]))
        );
        self.cache.private_entry(&key, |entry| {
            // A linker may leave folders and open files where it worked, so only the program goes into the entry.
            let scratch = self.cache.scratch()?;
            let folder = scratch.path();
            platform::create_private_folder(folder).writing(folder)?;
            match compile(folder)? {
                Outcome::Rejected(errors) => return Err(kata_does_not_compile(kata, code, &errors)),
                outcome => compiler::require_built(outcome)?,
            }
            let name = compiler::executable_name();
            compiler::with_retries(|| std::fs::rename(folder.join(&name), entry.join(&name))).writing(entry)
        })
    }

    /// The program that was built in `folder`.
    pub(super) fn program(
        &self,
        kata: &Kata,
        functions: Vec<String>,
        folder: &Path,
        user: Option<User>,
    ) -> ProbeBinary {
        ProbeBinary {
            executable: folder.join(compiler::executable_name()),
            target_libraries: self.target_libraries().to_owned(),
            functions,
            limits: kata.limits,
            role: Role::Program,
            user,
            cancel: self.cancel.clone(),
        }
    }
}

fn kata_does_not_compile(kata: &Kata, code: &Generated, errors: &[Diagnostic]) -> Error {
    let errors = errors.iter().take(MOST_ERRORS).map(|error| for_author(kata, code, error));
    Error::Fault(format!("the kata does not compile; fix it and run `kata verify`\n{}", joined(errors, "\n")))
}

/// An error in the glue of a function of `checks.rs` is told at that function's own line.
fn for_author(kata: &Kata, code: &Generated, error: &Diagnostic) -> String {
    let file = &error.shown.file;
    let folder = if file == CHECKS { "checks" } else { kata.trusted_folder(file) };
    let path = kata.path(folder, file);
    let text = kata.text(folder, file).unwrap_or_default();
    let message = generated::without_own_names(&format!("{} {}", error.message, error.label));
    match code.origin(&error.shown) {
        Origin::Written(location) => {
            format!("{path}:{}: {message}", syntax::line_of(text, location.range.start))
        }
        Origin::Glue(Some(Owner::Hook(name))) => {
            let function = syntax::function(&syntax::parse(text), &name);
            let line =
                syntax::line_of(text, function.map_or(0, |function| syntax::start_of(function.syntax())));
            format!(
                "{path}:{line}: `{name}` has a type that is not supported ({}); if no check names it, take its `pub` away",
                error.message
            )
        }
        Origin::Glue(_) => format!("{path}: {message}"),
    }
}
