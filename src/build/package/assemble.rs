//! Takes a draft of a package through recovery, and lists the tests that were built.

use super::kata_code::{Checks, KataCode};
use super::student_code;
use super::targets::{PackageCompiler, Target};
use crate::build::built::{Built, BuiltPackage, BuiltTest};
use crate::build::isolate::Attempt;
use crate::build::recovery::Recovery;
use crate::build::variants::Variants;
use crate::build::{Inputs, test_list};
use crate::compiler::{BuildDir, Builder, CompileLimits, Goal, Outcome};
use crate::course::package::{LIBRARY, PROGRAM, Package, TestCrate};
use crate::course::{Action, Kata};
use crate::error::{AtPath, Error, Result};
use crate::read::Submission;
use crate::repair::draft::Draft;
use crate::repair::repairs;
use crate::sandbox::ProbeBinary;
use crate::syntax::Sources;
use std::path::{Path, PathBuf};

/// The tests that a package has.
pub(crate) struct Listing {
    /// Their ids, in the order of the source.
    pub tests: Vec<String>,
    /// A sentence for each test that can't be run.
    pub left_out: Vec<String>,
}

/// Builds all of the kata's tests against this code, whether a check names them or not.
pub(crate) fn list_tests(builder: &Builder, kata: &Kata, sources: &Sources) -> Result<Listing> {
    let package = kata.package().ok_or_else(Error::bug)?;
    let submission = &Submission::of(sources.clone());
    let build = PackageBuild {
        inputs: Inputs { builder, kata, submission },
        package,
        variants: &Variants::default(),
    };
    let built = build.run(repairs::repair(kata, submission), Checks::AllTests)?;
    let tests = built.package.iter().flat_map(|package| &package.tests).map(|test| test.id.clone()).collect();
    Ok(Listing { tests, left_out: KataCode::of(kata, package, Checks::AllTests).left_out })
}

pub(in crate::build) fn build(inputs: Inputs, package: &Package, draft: Draft) -> Result<Built> {
    let mut built = PackageBuild { inputs, package, variants: &Variants::default() }.for_all_checks(draft)?;
    built.draft.doubts.extend(student_code::notes_on_equality(inputs.kata, &inputs.submission.sources));
    Ok(built)
}

pub(crate) struct PackageBuild<'a> {
    pub inputs: Inputs<'a>,
    pub package: &'a Package,
    pub variants: &'a Variants<'a>,
}

impl PackageBuild<'_> {
    /// Hidden checks get a build of their own, since code can read the files of its crate while it is compiled.
    pub(in crate::build) fn for_all_checks(&self, draft: Draft) -> Result<Built> {
        let mut built = self.run(draft.clone(), Checks::Public)?;
        if self.inputs.kata.checks().any(|check| check.hidden) {
            built.second = Some(Box::new(self.run(draft, Checks::Hidden)?));
        }
        Ok(built)
    }

    /// Compiles other `files` in place of those of the public build, as far as these of its `executables` need it.
    pub fn compile_again(&self, files: &Sources, executables: &[PathBuf], folder: &Path) -> Result<Outcome> {
        let Inputs { builder, kata, .. } = self.inputs;
        let code = KataCode::of(kata, self.package, Checks::Public);
        self.write_data(&code, folder)?;
        let mut targets = self.targets(&code);
        targets.retain(|target| {
            target.goal == Goal::Library || executables.iter().any(|it| it.ends_with(&target.output))
        });
        PackageCompiler::new(builder, kata, self.package, folder, builder.user)?.compile(
            &targets,
            files,
            CompileLimits::of(kata),
        )
    }

    fn run(&self, mut draft: Draft, checks: Checks) -> Result<Built> {
        let PackageBuild { inputs: Inputs { builder, kata, .. }, package, .. } = *self;
        let mut code = KataCode::of(kata, package, checks);
        let inclusions = student_code::replace_tests(&mut draft, &mut code);
        student_code::reject_reserved_names(&mut draft, self.inputs.submission);
        draft.working.extend(code.sources.clone());
        let submission = code.joined_with(self.inputs.submission);

        let folder = self.folder(checks, &code)?;
        let compiler = PackageCompiler::new(builder, kata, package, folder.path(), builder.user)?;
        let targets = self.targets(&code);
        let attempt = |draft: &Draft, limits: CompileLimits| -> Result<Attempt> {
            let roots: Vec<&str> =
                [LIBRARY, PROGRAM].into_iter().filter(|root| draft.working.contains_key(*root)).collect();
            let generate = || student_code::generate(kata, draft, &code.crates, &inclusions);
            self.variants
                .attempt(draft, &roots, generate, |code| compiler.compile(&targets, &code.texts(), limits))
        };
        let warnings = Recovery { kata, submission: &submission, folder: folder.path(), attempt: &attempt }
            .run(&mut draft)?;

        let mut tests = Vec::new();
        for test_crate in &code.crates {
            tests.extend(self.tests_in(test_crate, &code, folder.path())?);
        }
        let program = self.needs_program().then(|| self.binary(&Target::program(), folder.path()));
        let functions = kata.functions.iter().map(|driver| driver.name.clone()).collect();
        let drivers = ProbeBinary { functions, ..self.binary(&Target::drivers(), folder.path()) };
        let package = BuiltPackage {
            settings: package.clone(),
            submission,
            sources: student_code::generate(kata, &draft, &code.crates, &inclusions).texts(),
            kata_files: code.sources.into_keys().collect(),
            tests,
            program,
            lints: Vec::new(),
        };
        Ok(Built {
            program: drivers,
            tests: Vec::new(),
            draft,
            warnings,
            _folder: folder,
            second: None,
            package: Some(package),
        })
    }

    /// A folder with the fixtures, and with no source from an earlier check.
    fn folder(&self, checks: Checks, code: &KataCode) -> Result<BuildDir> {
        let home = if checks == Checks::Public { self.inputs.submission.home.as_deref() } else { None };
        let folder = self.inputs.folder(home)?;
        for entry in folder.path().read_dir().reading_back(folder.path())?.flatten() {
            if entry.path().is_dir() && entry.file_name() != BuildDir::INCREMENTAL {
                std::fs::remove_dir_all(entry.path()).writing(folder.path())?;
            }
        }
        self.write_data(code, folder.path())?;
        Ok(folder)
    }

    /// Writes the kata's fixtures, and the files that the student's code includes.
    fn write_data(&self, code: &KataCode, folder: &Path) -> Result<()> {
        for (name, bytes) in code.fixtures.iter().chain(&self.inputs.submission.included) {
            if !Path::new(name).starts_with(BuildDir::INCREMENTAL) {
                crate::compiler::write_input(folder, name, bytes)?;
            }
        }
        Ok(())
    }

    fn targets(&self, code: &KataCode) -> Vec<Target> {
        let mut targets = Vec::new();
        let has_program = self.inputs.kata.is_student_file(PROGRAM);
        if self.needs_program() || (has_program && code.differs_in_tests) {
            targets.push(Target::program());
        }
        if !self.inputs.kata.functions.is_empty() {
            targets.push(Target::drivers());
        }
        targets.extend(code.crates.iter().map(Target::tests));
        let has_only_own_tests = matches!(&targets[..], [only] if only.root == LIBRARY);
        if !has_only_own_tests || code.differs_in_tests {
            targets.insert(0, Target::library(self.package));
        }
        targets
    }

    /// Whether some check needs `src/main.rs` built as a program.
    fn needs_program(&self) -> bool {
        let is_students = self.inputs.kata.student_files.iter().any(|file| file == PROGRAM);
        self.inputs.kata.checks().any(|check| match check.action {
            // The kata may give `src/main.rs`, and leave only the library to the student.
            Action::Program(_) => true,
            Action::Compiles | Action::Lint(_) | Action::StudentTests { .. } => is_students,
            Action::Test | Action::Calls(_) => false,
        })
    }

    fn binary(&self, target: &Target, folder: &Path) -> ProbeBinary {
        let binary =
            self.inputs.builder.program(self.inputs.kata, Vec::new(), folder, self.inputs.builder.user);
        ProbeBinary { executable: folder.join(&target.output), ..binary }
    }

    /// A test counts only if it is written in the kata's own files.
    fn tests_in(&self, test_crate: &TestCrate, code: &KataCode, folder: &Path) -> Result<Vec<BuiltTest>> {
        let mut binary = self.binary(&Target::tests(test_crate), folder);
        let mut listed = test_list::list(&mut binary)?;
        listed.retain(|test| {
            !self.inputs.submission.sources.contains_key(&test.file) || code.sources.contains_key(&test.file)
        });
        listed.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        let mut tests = Vec::new();
        for test in listed {
            let number = binary.number_of(&test.path).ok_or_else(Error::bug)?;
            let id = format!("{}{}", test_crate.prefix, test.path.trim_start_matches("crate::"));
            tests.push(BuiltTest {
                id,
                executable: binary.executable.clone(),
                number,
                kind: crate::build::TestKind::Function,
                program: None,
            });
        }
        Ok(tests)
    }
}
