//! A built probe, and how its process is started.

use super::budget::Budget;
use super::connection::Connection;
use super::process::{Cancel, Watched};
use crate::course::Limits;
use crate::error::{Error, Result};
use crate::platform::{self, Confinement, Role, User};
use std::path::PathBuf;
use std::process::Command;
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

    /// Starts a confined process, and does not wait for it to load.
    pub(super) fn start(&self, seed: u64) -> Result<Connection> {
        let budget = self.budget();
        let spawned = Watched::spawn(self.command(seed), &self.confinement(budget), budget, &self.cancel);
        let connected = spawned.and_then(|(watched, pipes)| Connection::new(watched, pipes));
        connected.map_err(|why| {
            Error::Fault(format!(
                "the system refused to start a program that was just built ({why}); set KATA_CACHE to a folder \
                 where programs may run, or exempt the cache from your virus scanner"
            ))
        })
    }

    fn budget(&self) -> Budget {
        Budget {
            step: Duration::from_millis(self.limits.call_milliseconds.into()),
            total: Duration::from_secs(self.limits.part_seconds.into()),
            blocked: LONGEST_BLOCK,
            memory_bytes: u64::from(self.limits.memory_megabytes) << 20,
        }
    }

    fn confinement(&self, budget: Budget) -> Confinement {
        Confinement {
            role: self.role,
            readable: vec![self.executable.clone(), self.target_libraries.clone()],
            writable: None,
            memory_bytes: budget.memory_bytes,
            cpu_seconds: budget.total.as_secs() + 10,
            user: self.user,
        }
    }

    fn command(&self, seed: u64) -> Command {
        let mut command = Command::new(&self.executable);
        command.env_clear();
        command.envs(platform::program_environment(&self.target_libraries));
        command.env("KATA_SEED", seed.to_string());
        command.current_dir(self.executable.parent().unwrap_or(&self.executable));
        command
    }
}
