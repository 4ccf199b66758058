//! A built probe, what it may do, and how its process is started.

use super::connection::Connection;
use super::platform::{self, Confinement, MayStart, Pipes, Role, User};
use super::process::{Cancel, Watched};
use super::scratch::Scratch;
use super::watchdog::Budget;
use crate::course::Limits;
use crate::error::{AtPath, Error, Result};
use crate::files::Files;
use crate::wire::THREADS_VARIABLE;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

const LONGEST_BLOCK: Duration = Duration::from_millis(1500);

/// A probe's executable, with all that is needed to start it.
#[derive(Clone)]
pub struct ProbeBinary {
    pub executable: PathBuf,
    pub target_libraries: PathBuf,
    /// The functions that it can call, by their numbers.
    pub functions: Vec<String>,
    pub limits: Limits,
    pub role: Role,
    pub user: Option<User>,
    pub cancel: Cancel,
}

impl ProbeBinary {
    /// The number by which the probe knows a function.
    pub fn number_of(&self, function: &str) -> Option<usize> {
        self.functions.iter().position(|name| name == function)
    }

    /// Starts a confined probe, and does not wait for it to load.
    pub(super) fn start(
        &self,
        seed: u64,
        permissions: &Permissions,
        error_listener: Option<Sender<String>>,
    ) -> Result<Connection> {
        let mut command = self.command();
        command.env("KATA_SEED", seed.to_string());
        if permissions.threads {
            command.env(THREADS_VARIABLE, "1");
        }
        let (watched, pipes) = self.spawn(command, permissions)?;
        Connection::new(watched, pipes, error_listener).map_err(cannot_start)
    }

    /// The command for the executable, with no arguments and none of the grader's variables.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.env_clear();
        command.envs(platform::program_environment(&self.target_libraries));
        command.current_dir(self.executable.parent().unwrap_or(&self.executable));
        command
    }

    /// Starts [the command](Self::command) in the sandbox, under the kata's limits.
    pub(super) fn spawn(&self, mut command: Command, permissions: &Permissions) -> Result<(Watched, Pipes)> {
        if let Some(variant) = permissions.variant {
            command.env("KATA_VARIANT", variant.number.to_string());
            command.env("KATA_MOST_STEPS", variant.most_steps.to_string());
        }
        command.envs(&permissions.variables);
        let budget = self.budget(permissions);
        let scratch = permissions.files.as_ref().map(|files| Scratch::new(files, self.user));
        let scratch = scratch.transpose().writing(&std::env::temp_dir())?;
        if let Some(scratch) = &scratch {
            scratch.apply_to(&mut command);
        }
        let mut confinement = Confinement {
            role: self.role,
            readable: vec![self.executable.clone(), self.target_libraries.clone()],
            writable: scratch.as_ref().map(|scratch| scratch.root().to_owned()),
            may_start: if permissions.threads { MayStart::Threads } else { MayStart::Nothing },
            memory_bytes: budget.memory_bytes,
            cpu_seconds: budget.total.as_secs() + 10,
            user: self.user,
        };
        if let (Some(program), Some(scratch)) = (&permissions.program, &scratch) {
            command.env(variable_of_program(program), program);
            scratch.link_in_target_folder(program).writing(scratch.root())?;
            confinement.readable.push(program.clone());
            confinement.may_start = MayStart::Programs;
        }
        if let Some(library) = &permissions.rename_library {
            platform::preload(library, &mut command, &mut confinement);
        }
        Watched::spawn(command, &confinement, scratch, budget, &self.cancel).map_err(cannot_start)
    }

    fn budget(&self, permissions: &Permissions) -> Budget {
        let step = Duration::from_millis(self.limits.call_milliseconds.into());
        // Only a package has files, and its `sleep` takes real time.
        let blocked = if permissions.files.is_some() { LONGEST_BLOCK.max(step) } else { LONGEST_BLOCK };
        Budget {
            step: permissions.shorter_time.unwrap_or(step),
            total: Duration::from_secs(self.limits.part_seconds.into()),
            blocked: permissions.shorter_time.unwrap_or(blocked),
            memory_bytes: self.limits.memory_bytes(),
        }
    }
}

/// The variable in which cargo gives the path of a package's program to its tests.
pub(crate) fn variable_of_program(program: &Path) -> String {
    format!("CARGO_BIN_EXE_{}", program.file_stem().unwrap_or_default().display())
}

fn cannot_start(why: std::io::Error) -> Error {
    Error::Fault(format!(
        "the system refused to start a program that was just built ({why}); set KATA_CACHE to a folder \
         where programs may run, or exempt the cache from your virus scanner"
    ))
}

/// What a package allows its processes. With the limits, it makes each one's [`Confinement`].
#[derive(Clone, Default)]
pub(crate) struct Permissions {
    /// Whether it may start threads.
    pub threads: bool,
    /// Whether it runs `#[test]` functions. They may print as much as they like.
    pub runs_tests: bool,
    /// The package's own program, if the tests start it.
    pub program: Option<PathBuf>,
    /// How long a call may run or wait, if that is less than the kata's limit.
    pub shorter_time: Option<Duration>,
    /// The variables that cargo sets.
    pub variables: BTreeMap<String, String>,
    /// The files of a fresh folder that each process runs in, and may read and write.
    pub files: Option<Arc<Files>>,
    /// The library that it needs to move those files between folders, on some kernels.
    pub rename_library: Option<PathBuf>,
    /// What that folder has for a hidden check: those files, and the ones that only hidden checks use.
    pub files_of_hidden_checks: Option<Arc<Files>>,
    pub variant: Option<ChosenVariant>,
}

impl Permissions {
    pub fn for_tests(&self) -> Permissions {
        Permissions { threads: true, runs_tests: true, ..self.clone() }
    }

    pub fn for_hidden_checks(&self) -> Permissions {
        Permissions { files: self.files_of_hidden_checks.clone(), ..self.clone() }
    }
}

/// Which variant of the student's code a program runs, if it was built with several.
#[derive(Clone, Copy)]
pub(crate) struct ChosenVariant {
    pub number: usize,
    /// How many passes of loops one call may make.
    pub most_steps: usize,
}
