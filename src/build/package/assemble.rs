//! Takes a draft of a package through recovery, and lists the tests that were built.

use super::kata_code::{Checks, DOC_ROOT, KataCode};
use super::student_code::{self, Inclusion};
use super::targets::{PackageCompiler, Target};
use crate::build::built::{Built, BuiltPackage, BuiltTest, TestKind};
use crate::build::isolate::Attempt;
use crate::build::recovery::{Recovery, compile_limits};
use crate::build::variants::Variants;
use crate::build::{Inputs, test_list};
use crate::compiler::{self, Breakdown, Builder, CompileLimits, Goal, Outcome};
use crate::course::package::{LIBRARY, PROGRAM, Package, TESTS_FOLDER, TestCrate, fixtures};
use crate::course::{Action, Kata};
use crate::error::{AtPath, Error, Result};
use crate::read::Submission;
use crate::repair::draft::Draft;
use crate::repair::repairs;
use crate::sandbox::ProbeBinary;
use crate::syntax::Sources;
use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

/// Each compiler may take as much memory as the kata allows.
const MOST_CRATES_AT_A_TIME: usize = 4;

/// What a package's tests come to with some code.
pub(crate) struct Listing {
    /// Their ids, in the order of the source.
    pub tests: Vec<String>,
    /// The text of each test, helper and import of the kata's that does not compile.
    pub rejected: Vec<String>,
}

/// Builds all of the kata's tests against this code, whether a check names them or not.
pub(crate) fn list_tests(builder: &Builder, kata: &Kata, sources: &Sources) -> Result<Listing> {
    let inputs = Inputs { builder, kata, submission: &Submission::of(sources.clone()) };
    let build = PackageBuild {
        inputs,
        package: kata.package().ok_or_else(Error::bug)?,
        variants: &Variants::default(),
    };
    let built = build.run(repairs::repair(kata, inputs.submission), Checks::AllTests)?;
    let package = built.package.as_ref().ok_or_else(Error::bug)?;
    let rejected = built.draft.rejected.iter().filter(|it| package.kata_files.contains(&it.unit.file));
    Ok(Listing {
        tests: package.tests.iter().map(|test| test.id.clone()).collect(),
        rejected: rejected.map(|it| it.unit.text.clone()).collect(),
    })
}

/// Builds `tests` against this code, in place of the kata's own. They are files of a package that may have other code too.
pub(crate) fn build_with_tests(inputs: Inputs, tests: &Sources) -> Result<Built> {
    let mut kata = Kata { parts: Vec::new(), functions: Vec::new(), ..inputs.kata.clone() };
    let mut files = fixtures(kata.split.public_files.clone());
    files.extend(tests.iter().map(|(name, text)| (name.clone(), text.clone().into_bytes())));
    kata.files = crate::files::under(kata.path("skeleton", "").trim_end_matches('/'), files);
    let mut package = kata.package().ok_or_else(Error::bug)?.clone();
    package.files_with_own_tests.clear();
    let build = PackageBuild {
        inputs: Inputs { kata: &kata, ..inputs },
        package: &package,
        variants: &Variants::default(),
    };
    build.run(Draft::of(inputs.submission.sources.clone()), Checks::AllTests)
}

/// Whether the compiler meets one of the kata's limits on this code, with all of the tests.
pub(crate) fn meets_compile_limit(builder: &Builder, kata: &Kata, sources: &Sources) -> Result<bool> {
    let inputs = Inputs { builder, kata, submission: &Submission::of(sources.clone()) };
    let build = PackageBuild {
        inputs,
        package: kata.package().ok_or_else(Error::bug)?,
        variants: &Variants::default(),
    };
    let mut draft = Draft::of(sources.clone());
    let (code, inclusions) = build.add_kata_code(&mut draft, Checks::AllTests);
    let folder = inputs.folder(None)?;
    let files = student_code::generate(kata, &draft, &code.crates, &inclusions).texts();
    let outcome =
        build.compiler(&code, folder.path())?.compile(&build.targets(&code), &files, compile_limits(kata))?;
    Ok(matches!(outcome, Outcome::Broke { cause: Breakdown::Overwhelmed, .. }))
}

/// Compiles one more crate with this source against the library of a build, and gives the probe that it would be.
pub(crate) fn compile_driver(inputs: Inputs, built: &Built, source: &str) -> Result<(Outcome, ProbeBinary)> {
    let Inputs { builder, kata, .. } = inputs;
    let (package, folder) = (built.package.as_ref().ok_or_else(Error::bug)?, built.folder.path());
    let target = Target::generated_calls();
    let program = ProbeBinary { executable: folder.join(&target.output), ..built.program.clone() };
    let mut files = package.sources.clone();
    files.insert(target.root.clone(), source.to_owned());
    let compiler = PackageCompiler::new(builder, kata, &package.settings, folder, builder.user)?;
    let library = (!package.has_library).then(|| Target::library(&package.settings));
    let targets = Vec::from_iter(library.into_iter().chain([target]));
    Ok((compiler.compile(&targets, &files, compile_limits(kata))?, program))
}

pub(in crate::build) fn build(inputs: Inputs, package: &Package, draft: Draft) -> Result<Built> {
    PackageBuild { inputs, package, variants: &Variants::default() }.for_all_checks(draft)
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
        let kata = self.inputs.kata;
        let code = KataCode::of(kata, self.package, Checks::Public);
        let mut targets = self.targets(&code);
        targets.retain(|target| {
            target.goal == Goal::Library || executables.iter().any(|it| it.ends_with(&target.output))
        });
        self.compiler(&code, folder)?.compile(&targets, files, compile_limits(kata))
    }

    /// Puts the kata's tests and drivers into the draft, in place of the student's own tests.
    fn add_kata_code(&self, draft: &mut Draft, checks: Checks) -> (KataCode, Vec<Inclusion>) {
        let mut code = KataCode::of(self.inputs.kata, self.package, checks);
        let inclusions = student_code::replace_tests(self.inputs.kata, self.package, draft, &mut code);
        student_code::reject_reserved_names(draft, self.inputs.submission);
        if let Some(wanted) = self.variants.checks {
            code.keep_only_tests(wanted);
        }
        draft.working.extend(code.sources.clone());
        (code, inclusions)
    }

    /// A compiler in this folder, which then has the kata's fixtures.
    fn compiler<'a>(&'a self, code: &KataCode, folder: &'a Path) -> Result<PackageCompiler<'a>> {
        let Inputs { builder, kata, submission } = self.inputs;
        for (name, bytes) in &code.fixtures {
            compiler::write_data(folder, name, bytes)?;
        }
        let mut compiler = PackageCompiler::new(builder, kata, self.package, folder, builder.user)?;
        let is_own_code =
            submission.sources == kata.skeleton || Some(&submission.sources) == kata.reference.as_ref();
        if is_own_code && submission.included.is_empty() {
            compiler.data_of_own_code = Some(code.fixtures.clone());
        }
        // In a class, each core has a submission already.
        if is_own_code || submission.home.is_some() {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            compiler.crates_at_a_time = cores.min(MOST_CRATES_AT_A_TIME);
        }
        if code.starts_program {
            // Beside the tests, where `assert_cmd` looks for it if no variable tells.
            compiler.started_program =
                Some(folder.join(format!("{}{EXE_SUFFIX}", self.package.program_name)));
        }
        Ok(compiler)
    }

    fn run(&self, mut draft: Draft, checks: Checks) -> Result<Built> {
        let PackageBuild { inputs: Inputs { kata, .. }, package, .. } = *self;
        let (code, inclusions) = self.add_kata_code(&mut draft, checks);
        let submission = code.joined_with(self.inputs.submission);
        let home = self.inputs.submission.home.as_deref().filter(|_| checks == Checks::Public);
        let folder = self.inputs.folder(home)?;
        let compiler = self.compiler(&code, folder.path())?;
        let targets = self.targets(&code);
        let attempt = |draft: &Draft, limits: CompileLimits| -> Result<Attempt> {
            let roots: Vec<&str> =
                kata.crate_roots().into_iter().filter(|root| draft.working.contains_key(*root)).collect();
            let generate = || student_code::generate(kata, draft, &code.crates, &inclusions);
            self.variants
                .attempt(draft, &roots, generate, |code| compiler.compile(&targets, &code.texts(), limits))
        };
        let warnings = Recovery { kata, submission: &submission, folder: folder.path(), attempt: &attempt }
            .run(&mut draft)?;

        let sources = student_code::generate(kata, &draft, &code.crates, &inclusions).texts();
        let mut tests = Vec::new();
        for test_crate in &code.crates {
            tests.extend(self.tests_in(test_crate, &code, &compiler, folder.path())?);
        }
        self.tell_namesakes_apart(&mut tests, checks);
        for test in &mut tests {
            if let Some(example) = code.must_not_compile.get(&test.id) {
                test.kind =
                    TestKind::MustNotCompile { compiles: self.compiles(example, &sources, &compiler)? };
            }
        }
        if let Some(place) = &compiler.started_program {
            name_program(&folder.path().join(Target::program().output), place)?;
        }
        let program = self.needs_program().then(|| self.binary(&Target::program(), folder.path()));
        let functions = kata.functions.iter().map(|driver| driver.name.clone()).collect();
        let drivers = ProbeBinary { functions, ..self.binary(&Target::drivers(), folder.path()) };
        let package = BuiltPackage {
            settings: package.clone(),
            submission,
            sources,
            kata_files: code.sources.into_keys().collect(),
            tests,
            program,
            has_library: targets.iter().any(|target| target.goal == Goal::Library),
            lints: Vec::new(),
            denied_lint: None,
        };
        Ok(Built {
            program: drivers,
            tests: Vec::new(),
            draft,
            warnings,
            folder,
            second: None,
            package: Some(package),
        })
    }

    /// Tests in two crates can have one path. The second is then `PATH#2`, if a check has that id.
    fn tell_namesakes_apart(&self, tests: &mut [BuiltTest], checks: Checks) {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for test in tests {
            let count = counts.entry(test.id.clone()).or_default();
            *count += 1;
            let own_id = format!("{}#{count}", test.id);
            if *count > 1
                && (checks == Checks::AllTests || self.inputs.kata.tests().any(|it| it.id == own_id))
            {
                test.id = own_id;
            }
        }
    }

    /// Whether an example compiles with the library that has just been built from `sources`.
    fn compiles(&self, example: &str, sources: &Sources, compiler: &PackageCompiler) -> Result<bool> {
        let target = Target::example();
        let mut files = sources.clone();
        files.insert(target.root.clone(), example.to_owned());
        let outcome = compiler.compile(&[target], &files, compile_limits(self.inputs.kata))?;
        Ok(matches!(outcome, Outcome::Built(_)))
    }

    fn targets(&self, code: &KataCode) -> Vec<Target> {
        let mut targets = Vec::new();
        let has_program = self.inputs.kata.is_student_file(PROGRAM);
        if self.needs_program() || code.starts_program || (has_program && code.differs_in_tests) {
            targets.push(Target::program());
        }
        if !self.inputs.kata.functions.is_empty() {
            targets.push(Target::drivers());
        }
        targets.extend(code.crates.iter().map(Target::tests));
        let has_only_own_tests = matches!(&targets[..], [only] if only.root == LIBRARY);
        // Generated calls check a near miss, and they need the library.
        if !has_only_own_tests || code.differs_in_tests || !self.variants.kept().is_empty() {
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
            Action::Test | Action::Calls(_) | Action::OwnTests { .. } => false,
        })
    }

    fn binary(&self, target: &Target, folder: &Path) -> ProbeBinary {
        let binary =
            self.inputs.builder.program(self.inputs.kata, Vec::new(), folder, self.inputs.builder.user);
        ProbeBinary { executable: folder.join(&target.output), ..binary }
    }

    /// A test counts only if it is written in the kata's own files.
    fn tests_in(
        &self,
        test_crate: &TestCrate,
        code: &KataCode,
        compiler: &PackageCompiler,
        folder: &Path,
    ) -> Result<Vec<BuiltTest>> {
        let mut binary = self.binary(&Target::tests(test_crate), folder);
        let mut listed = test_list::list(&mut binary)?;
        listed.retain(|test| {
            !self.inputs.submission.sources.contains_key(&test.file)
                || code.sources.contains_key(&test.file)
                || self.package.files_with_own_tests.contains(&test.file)
        });
        listed.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        let kind = if test_crate.root == DOC_ROOT { TestKind::Example } else { TestKind::Function };
        let program = compiler.started_program.clone().filter(|_| test_crate.root.starts_with(TESTS_FOLDER));
        let mut tests = Vec::new();
        for test in listed {
            let number = binary.number_of(&test.path).ok_or_else(Error::bug)?;
            let id = format!("{}{}", test_crate.prefix, test.path.trim_start_matches("crate::"));
            tests.push(BuiltTest {
                id,
                file: test.file,
                line: test.line,
                executable: binary.executable.clone(),
                number,
                kind,
                program: program.clone(),
            });
        }
        Ok(tests)
    }
}

/// Gives the built program the name that cargo gives it. A file that the student's code includes may be in the way.
fn name_program(built: &Path, place: &Path) -> Result<()> {
    if built == place {
        return Ok(());
    }
    let _ = std::fs::remove_file(place).or_else(|_| std::fs::remove_dir_all(place));
    std::fs::hard_link(built, place).writing(place)
}
