//! One call of `rustc`, inside the sandbox.

use super::builder::Builder;
use super::cache::BuildDir;
use super::libraries::{CRATES, as_extern, extern_file};
use super::outcome::{Ending, Exit, MESSAGE_FLAGS, Outcome, Said, outcome, read_messages};
use super::plan::{BuildPlan, OUT_DIR, Profile};
use crate::error::{AtPath, Error, Result};
use crate::sandbox::platform::{self, Confinement, MayStart, Pipes, Role, User};
use crate::sandbox::{Budget, Watched, variable_of_program};
use crate::syntax::Sources;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// This file's own text. A cached program is built again when it changes.
pub(crate) const RECIPE: &str = include_str!("rustc.rs");
const PROBE_CRATE: &str = "submission";
/// The stacks of the compiler's and the linker's threads count as data, though they are never filled.
const ROOM_FOR_STACKS: u64 = 3 << 30;
/// How long the compiler may wait, which it does while the linker works.
const BLOCKED: Duration = Duration::from_secs(120);

/// The glue leaves items and imports unused, so those warnings are off. An unused variable often is the bug, so it is
/// reported even where a skeleton allows it.
pub(super) const LINT_LEVELS: [&str; 3] =
    ["-Adead_code", "-Aunused_imports", "--force-warn=unused_variables"];

/// What a build is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    Probe,
    /// A probe that can run the code's `#[test]` functions too.
    ProbeWithTests,
    /// The probe of a kata's `checks.rs`, which is optimised and has the real `std`.
    Examiner,
    /// The compiler's errors about a probe, and no program.
    ErrorsOnly,
    /// A package's library.
    Library,
    /// A package's program, as it was written. The runtime only seeds it.
    Program,
    /// An example in a package's documentation, as a program of its own.
    Example,
}

/// What one run of the compiler may use.
#[derive(Clone, Copy)]
pub(crate) struct CompileLimits {
    pub cpu: Duration,
    pub memory_bytes: u64,
}

impl CompileLimits {
    /// For a kata's own code.
    pub const TRUSTED: CompileLimits = CompileLimits { cpu: Duration::from_secs(600), memory_bytes: 8 << 30 };
}

/// What to compile, where, and within which limits.
pub(crate) struct Job<'a> {
    pub files: &'a Sources,
    pub root: &'a str,
    pub goal: Goal,
    pub folder: &'a Path,
    pub user: Option<User>,
    pub limits: CompileLimits,
}

/// How one crate of a package is compiled. It gets the real `std`, and only the crates that the package names.
pub(crate) struct CrateSettings {
    pub name: String,
    pub edition: String,
    pub plan: BuildPlan,
    /// The file of the package's own library, if this crate uses it, and the name by which it does.
    pub library: Option<(String, String)>,
    /// The program that the crate's tests start.
    pub program: Option<PathBuf>,
    pub forbids_unsafe: bool,
    /// It can't use a `std` that is loaded at run time.
    pub needs_own_std: bool,
    /// The name of the file to make.
    pub output: String,
}

pub(crate) fn executable_name() -> String {
    format!("probe{}", std::env::consts::EXE_SUFFIX)
}

/// Writes a file for the compiler to read.
pub(super) fn write_input(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap_or(folder)).writing(folder)?;
    std::fs::write(path, bytes).writing(folder)
}

pub(crate) fn write_sources(folder: &Path, files: &Sources) -> Result<()> {
    files.iter().try_for_each(|(name, text)| write_input(folder, name, text.as_bytes()))
}

/// Writes a file that code may include, unless it would lie in the compiler's own cache.
pub(crate) fn write_data(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    if Path::new(name).starts_with(BuildDir::INCREMENTAL) {
        return Ok(());
    }
    write_input(folder, name, bytes)
}

impl Builder {
    /// Compiles a probe that is made of single files.
    pub(crate) fn compile(&self, job: &Job) -> Result<Outcome> {
        let mut rustc = self.command(job);
        rustc.args(LINT_LEVELS);
        self.add_probe_settings(&mut rustc, job.goal);
        if job.goal == Goal::ErrorsOnly {
            rustc.arg("--emit=metadata");
        } else {
            self.add_code_generation(&mut rustc, job, &executable_name(), &Profile::usual());
            self.share_std(&mut rustc);
        }
        write_sources(job.folder, job.files)?;
        self.run(rustc, job, None)
    }

    /// Compiles one crate of a package. The job's files must be in its folder, where other crates may be reading them.
    pub(crate) fn compile_crate(&self, job: &Job, settings: &CrateSettings) -> Result<Outcome> {
        self.run(self.crate_command(job, settings), job, Some(&settings.plan.folder))
    }

    pub(super) fn crate_command(&self, job: &Job, settings: &CrateSettings) -> Command {
        let mut rustc = self.command(job);
        rustc.args(LINT_LEVELS);
        self.add_crate_settings(&mut rustc, job, settings);
        self.add_code_generation(&mut rustc, job, &settings.output, &settings.plan.profile);
        if !settings.needs_own_std {
            self.share_std(&mut rustc);
        }
        rustc
    }

    /// Checks one crate of a package with the lint levels that its code sets, as `cargo check` does.
    pub(crate) fn check_crate(&self, job: &Job, settings: &CrateSettings) -> Result<Outcome> {
        let mut rustc = self.command(job);
        self.add_crate_settings(&mut rustc, job, settings);
        rustc.args(["--emit=metadata", "-o", &settings.output]);
        write_sources(job.folder, job.files)?;
        self.run(rustc, job, Some(&settings.plan.folder))
    }

    fn run(&self, rustc: Command, job: &Job, dependencies: Option<&Path>) -> Result<Outcome> {
        let ending = self.run_confined(rustc, job, dependencies).map_err(|why| self.cannot_run(&why))?;
        outcome(&ending, job.files, job.folder)
    }

    fn command(&self, job: &Job) -> Command {
        let mut rustc = self.bare_command(&self.toolchain.rustc, job.folder);
        rustc.arg(job.root).args(MESSAGE_FLAGS);
        rustc
    }

    /// A program of the toolchain, with no argument yet, and none of the user's environment.
    pub(super) fn bare_command(&self, program: &Path, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(folder).env_clear().envs(self.linker.environment.iter().cloned());
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, folder)));
        command.env("LC_ALL", "C").env("RUSTC_ICE", "0");
        command
    }

    pub(super) fn add_crate_settings(&self, rustc: &mut Command, job: &Job, settings: &CrateSettings) {
        rustc.args(["--crate-name", &settings.name, "--edition", &settings.edition]);
        // Crates of one name are told apart by this, in the incremental cache too.
        rustc.arg(format!("-Cmetadata={}", settings.output));
        rustc.args(&settings.plan.flags);
        rustc.args(
            settings.plan.externs(matches!(job.goal, Goal::Probe | Goal::ProbeWithTests | Goal::Example)),
        );
        if let Some((file, name)) = &settings.library {
            rustc.args(extern_file(name, Path::new(file)));
        } else {
            // As under cargo, the other crates get the build script's libraries through the package's own.
            rustc.args(&settings.plan.native_libraries);
        }
        for folder in [&settings.plan.folder, &self.libraries] {
            rustc.arg("-L").arg(between("dependency=", folder, ""));
        }
        // A panic in generic code of the library would otherwise name its file by a path of this machine.
        rustc.arg(between("--remap-path-prefix=", job.folder, "="));
        // On Linux a test runs in a folder of its own, and may not read the one that it was built in.
        let manifest_folder =
            if cfg!(target_os = "linux") { Path::new("/proc/self/cwd") } else { job.folder };
        rustc.env("CARGO_MANIFEST_DIR", manifest_folder).env("CARGO_CRATE_NAME", &settings.name);
        rustc.env("CARGO_TARGET_TMPDIR", manifest_folder).envs(&settings.plan.variables);
        if settings.plan.has_build_script {
            rustc.env("OUT_DIR", manifest_folder.join(OUT_DIR));
        }
        if let Some(program) = &settings.program {
            rustc.env(variable_of_program(program), program);
        }
        if settings.forbids_unsafe {
            rustc.arg("-Funsafe_code");
        }
        match job.goal {
            Goal::Library => {
                rustc.args(["--crate-type=rlib", "-Cembed-bitcode=no"]);
            }
            Goal::ProbeWithTests => {
                rustc.arg("--test").args(as_extern(&self.libraries, "test", "kata_test"));
                rustc.args(as_extern(&self.libraries, "__kata", "kata"));
            }
            Goal::Probe => {
                rustc.args(as_extern(&self.libraries, "__kata", "kata"));
                rustc.args(as_extern(&self.libraries, "rand_pcg", "rand_pcg"));
            }
            Goal::Program => {
                rustc.args(as_extern(&self.libraries, "__kata", "kata"));
            }
            Goal::Examiner | Goal::ErrorsOnly | Goal::Example => {}
        }
    }

    pub(super) fn add_probe_settings(&self, rustc: &mut Command, goal: Goal) {
        rustc.args(["--crate-name", PROBE_CRATE, "--edition=2024"]);
        rustc.arg("-L").arg(&self.libraries);
        for name in CRATES {
            rustc.args(as_extern(&self.libraries, name, name));
        }
        rustc.args(as_extern(&self.libraries, "__kata", "kata"));
        if goal == Goal::Examiner {
            rustc.args(as_extern(&self.libraries, "kata", "kata"));
        } else {
            rustc.args(as_extern(&self.libraries, "std", "kata_std"));
        }
        if goal == Goal::ProbeWithTests {
            rustc.arg("--test").args(as_extern(&self.libraries, "test", "kata_test"));
        }
    }

    fn add_code_generation(&self, rustc: &mut Command, job: &Job, output: &str, profile: &Profile) {
        rustc.args(["-o", output]);
        rustc.arg("-Cstrip=debuginfo").arg(format!("-Cdebug-assertions={}", profile.debug_assertions));
        rustc.arg(format!("-Coverflow-checks={}", profile.overflow_checks));
        if job.folder.join(BuildDir::INCREMENTAL).is_dir() && self.user.is_none() {
            rustc.arg(format!("-Cincremental={}", BuildDir::INCREMENTAL));
            // With the usual 256, keeping and linking the many small files takes longer than they save.
            rustc.arg("-Ccodegen-units=8");
        } else {
            rustc.arg("-Ccodegen-units=1");
        }
        rustc.args(platform::link_flags(&self.toolchain.host));
        let level = if job.goal == Goal::Examiner { "2" } else { &profile.opt_level };
        rustc.arg(format!("-Copt-level={level}"));
    }

    /// Linking is much faster when `std` is loaded at run time.
    fn share_std(&self, rustc: &mut Command) {
        if platform::shares_std(&self.toolchain.target_libraries) {
            rustc.arg("-Cprefer-dynamic");
        }
    }

    pub(super) fn spawn_confined(
        &self,
        mut command: Command,
        job: &Job,
        dependencies: Option<&Path>,
    ) -> io::Result<(Watched, Pipes)> {
        let CompileLimits { cpu, memory_bytes } = job.limits;
        let mut readable = self.toolchain.own_files();
        readable.push(command.get_program().into());
        readable.push(self.libraries.clone());
        readable.extend(dependencies.map(Path::to_owned));
        readable.extend(self.linker.readable.iter().cloned());
        let mut confinement = Confinement {
            role: Role::Compiler,
            readable,
            writable: Some(job.folder.to_owned()),
            may_start: MayStart::Nothing,
            memory_bytes: memory_bytes + ROOM_FOR_STACKS,
            cpu_seconds: cpu.as_secs() + 5,
            user: job.user,
        };
        if let Some(library) = &self.rename_library {
            platform::preload(library, &mut command, &mut confinement);
        }
        let budget = Budget { step: cpu, total: cpu, blocked: BLOCKED, memory_bytes };
        Watched::spawn(command, &confinement, None, budget, &self.cancel)
    }

    pub(super) fn run_confined(
        &self,
        command: Command,
        job: &Job,
        dependencies: Option<&Path>,
    ) -> io::Result<Ending> {
        let (watched, pipes) = self.spawn_confined(command, job, dependencies)?;
        drop(pipes.input);
        let Said { messages, exit } = watched.waiting(|| read_messages(pipes.errors))?;
        match exit {
            Some(exit) if !watched.has_overrun() => {
                watched.end_without_waiting();
                Ok(Ending { exit, messages })
            }
            _ => Ok(Ending { exit: Exit::of(watched.finish()?), messages }),
        }
    }

    fn cannot_run(&self, why: &io::Error) -> Error {
        if why.kind() == io::ErrorKind::TimedOut {
            return Error::Fault(format!("the compiler was stopped ({why}); run the check again"));
        }
        let rustc = self.toolchain.rustc.display();
        Error::Fault(format!("can't run {rustc} ({why}); reinstall Rust where this user can run it"))
    }
}

/// An argument that has a path in its middle.
fn between(before: &str, path: &Path, after: &str) -> OsString {
    OsString::from_iter([before.as_ref(), path.as_os_str(), after.as_ref()])
}
