//! The crates of one build of a package, and the `rustc` call for each.

use super::student_code;
use crate::compiler::generated::Generated;
use crate::compiler::{self, BuildPlan, Builder, CompileLimits, CrateSettings, Goal, Job, Outcome, Warning};
use crate::course::Kata;
use crate::course::package::{DRIVERS, LIBRARY, PROGRAM, Package, SOURCE_FOLDER, TestCrate};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::repair::draft::Draft;
use crate::sandbox::platform::User;
use crate::syntax::Sources;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// One crate to compile.
pub(crate) struct Target {
    pub root: String,
    pub goal: Goal,
    /// The name of the file that it is built into.
    pub output: String,
}

impl Target {
    pub fn library(package: &Package) -> Target {
        Target {
            root: LIBRARY.to_owned(),
            goal: Goal::Library,
            output: format!("lib{}.rlib", package.crate_name),
        }
    }

    /// The library as clippy leaves it: with its types, and no code.
    pub fn checked_library(package: &Package) -> Target {
        Target { output: format!("lib{}.rmeta", package.crate_name), ..Target::library(package) }
    }

    pub fn program() -> Target {
        Target { root: PROGRAM.to_owned(), goal: Goal::Program, output: format!("program{EXE_SUFFIX}") }
    }

    pub fn example() -> Target {
        Target {
            root: "__kata_example.rs".to_owned(),
            goal: Goal::Example,
            output: format!("example{EXE_SUFFIX}"),
        }
    }

    pub fn drivers() -> Target {
        Target { root: DRIVERS.to_owned(), goal: Goal::Probe, output: compiler::executable_name() }
    }

    pub fn generated_calls() -> Target {
        Target {
            root: "__kata_calls.rs".to_owned(),
            goal: Goal::Probe,
            output: format!("__kata_calls{EXE_SUFFIX}"),
        }
    }

    pub fn tests(of: &TestCrate) -> Target {
        let output = format!("{}{EXE_SUFFIX}", of.root.replace(['/', '.'], "_"));
        Target { root: of.root.clone(), goal: Goal::ProbeWithTests, output }
    }

    /// Whether it is the package's library or program.
    fn is_students(&self) -> bool {
        self.root.starts_with(SOURCE_FOLDER)
    }
}

/// Compiles the crates of one package in one folder.
pub(crate) struct PackageCompiler<'a> {
    builder: &'a Builder,
    package: &'a Package,
    student_files: Vec<String>,
    plan: BuildPlan,
    folder: &'a Path,
    user: Option<User>,
    /// Where the program must be, if tests start it.
    pub started_program: Option<PathBuf>,
    /// The other files in the folder, if the code is the kata's own. Such code is often compiled again.
    pub data_of_own_code: Option<Files>,
    pub crates_at_a_time: usize,
    last_library: Mutex<Option<BuiltLibrary>>,
}

/// A build of the student's library.
struct BuiltLibrary {
    sources: Sources,
    warnings: Vec<Warning>,
}

impl<'a> PackageCompiler<'a> {
    pub fn new(
        builder: &'a Builder,
        kata: &Kata,
        package: &'a Package,
        folder: &'a Path,
        user: Option<User>,
    ) -> Result<PackageCompiler<'a>> {
        let plan = builder.build_plan(&kata.split.public_files)?;
        for (name, bytes) in plan.generated_files()? {
            compiler::write_data(folder, &name, &bytes)?;
        }
        Ok(PackageCompiler {
            builder,
            package,
            student_files: kata.student_files.clone(),
            plan,
            folder,
            user,
            started_program: None,
            data_of_own_code: None,
            crates_at_a_time: 1,
            last_library: Mutex::default(),
        })
    }

    /// Builds the library, and then the other targets. It gathers the errors of all of them, unless the library has one.
    pub fn compile(&self, targets: &[Target], files: &Sources, limits: CompileLimits) -> Result<Outcome> {
        compiler::write_sources(self.folder, files)?;
        let (library, others): (Vec<&Target>, Vec<&Target>) =
            targets.iter().partition(|it| it.goal == Goal::Library);
        let mut errors = Vec::new();
        let mut warnings = Vec::new();
        // A package that is a program has a library only if the student has added one.
        if files.contains_key(LIBRARY)
            && let Some(library) = library.first()
        {
            match self.compile_library(library, files, limits)? {
                Outcome::Built(found) => warnings = found,
                failed => return Ok(failed),
            }
        }
        for group in others.chunks(self.crates_at_a_time) {
            for outcome in self.compile_side_by_side(group, files, limits) {
                match outcome? {
                    Outcome::Built(found) => warnings.extend(found),
                    Outcome::Rejected(found) => errors.extend(found),
                    broke => return Ok(broke),
                }
            }
        }
        Ok(if errors.is_empty() { Outcome::Built(warnings) } else { Outcome::Rejected(errors) })
    }

    /// One outcome for each target, in their order.
    fn compile_side_by_side(
        &self,
        targets: &[&Target],
        files: &Sources,
        limits: CompileLimits,
    ) -> Vec<Result<Outcome>> {
        let compile = |target: &Target| self.compile_one(target, files, limits);
        std::thread::scope(|scope| {
            let start = |target| std::thread::Builder::new().spawn_scoped(scope, move || compile(target));
            let others = Vec::from_iter(targets[1..].iter().map(|target| (target, start(target))));
            let mut outcomes = vec![compile(targets[0])];
            for (target, thread) in others {
                outcomes.push(match thread {
                    Ok(thread) => thread.join().unwrap_or_else(|_| Err(Error::bug())),
                    Err(_) => compile(target),
                });
            }
            outcomes
        })
    }

    /// Most rounds of recovery change only the tests, and then the library is as it was.
    fn compile_library(&self, target: &Target, files: &Sources, limits: CompileLimits) -> Result<Outcome> {
        let mut own = files.clone();
        own.retain(|name, _| name.starts_with(SOURCE_FOLDER));
        let mut last_library = self.last_library.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = match last_library.take() {
            Some(last) if last.sources == own => Outcome::Built(last.warnings),
            _ => self.compile_one(target, files, limits)?,
        };
        if let Outcome::Built(warnings) = &outcome {
            *last_library = Some(BuiltLibrary { sources: own, warnings: warnings.clone() });
        }
        Ok(outcome)
    }

    fn compile_one(&self, target: &Target, files: &Sources, limits: CompileLimits) -> Result<Outcome> {
        let settings = self.settings(target, files, &Target::library(self.package));
        let Target { root, goal, .. } = target;
        let job = Job { files, root, goal: *goal, folder: self.folder, user: self.user, limits };
        match &self.data_of_own_code {
            Some(data) => self.builder.compile_crate_once(&job, &settings, data),
            None => self.builder.compile_crate(&job, &settings),
        }
    }

    /// `library` is the one that the other crates use.
    pub fn settings(&self, target: &Target, files: &Sources, library: &Target) -> CrateSettings {
        let package = self.package;
        let uses_library = target.root != LIBRARY && files.contains_key(LIBRARY);
        // A test may start the program with no variables, and it would then find no `std`.
        let is_started = target.goal == Goal::Program && self.started_program.is_some();
        CrateSettings {
            name: if target.is_students() { package.crate_name.clone() } else { "checks".to_owned() },
            edition: package.edition.clone(),
            plan: self.plan.clone(),
            library: uses_library.then(|| (library.output.clone(), package.crate_name.clone())),
            program: self.started_program.clone().filter(|_| !target.is_students()),
            forbids_unsafe: (target.is_students() || self.student_files.contains(&target.root))
                && !package.allows_unsafe,
            needs_own_std: is_started || files.values().any(|text| text.contains("global_allocator")),
            output: target.output.clone(),
        }
    }
}

/// The reference solution of a package, with the kata's drivers.
pub(in crate::build) struct Reference<'a> {
    kata: &'a Kata,
    package: &'a Package,
    pub code: Generated,
}

impl<'a> Reference<'a> {
    pub fn of(kata: &'a Kata, package: &'a Package, mut sources: Sources) -> Reference<'a> {
        sources.insert(DRIVERS.to_owned(), kata.trusted(DRIVERS).unwrap_or_default().to_owned());
        Reference { kata, package, code: student_code::generate(kata, &Draft::of(sources), &[], &[]) }
    }

    /// Builds the probe of the drivers in `folder`.
    pub fn compile(&self, builder: &Builder, folder: &Path) -> Result<Outcome> {
        crate::files::write_all(folder, &self.kata.skeleton_files())?;
        let targets = [Target::library(self.package), Target::drivers()];
        let compiler = PackageCompiler::new(builder, self.kata, self.package, folder, None)?;
        compiler.compile(&targets, &self.code.texts(), CompileLimits::TRUSTED)
    }
}
