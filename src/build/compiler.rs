//! One call of `rustc`, inside the sandbox.

use super::cache::Yard;
use super::diagnostics::{self, Diagnostic};
use super::libraries::{CRATES, as_extern};
use super::{Listing, Workshop};
use crate::error::{AtPath, Error, Result};
use crate::platform::{self, Confinement, Role, User};
use crate::run::{Budget, Overrun, Watched};
use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// A cached probe is built again when this file changes.
pub const RECIPE: &str = include_str!("compiler.rs");
pub const STUDENT_CPU: Duration = Duration::from_secs(6);
pub const TRUSTED_CPU: Duration = Duration::from_secs(120);
const MOST_MESSAGE_BYTES: u64 = 2 << 20;
const MOST_MEMORY_BYTES: u64 = 512 << 20;
/// The stacks of the compiler's and the linker's threads count as data, though they are never filled.
const ROOM_FOR_STACKS: u64 = 3 << 30;
/// The compiler sleeps while the linker works.
const BLOCKED: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Probe,
    Examiner,
    /// Only the errors, from code that is as the student's own compiler sees it.
    Messages,
}

pub enum Outcome {
    Built,
    /// At least one error has a place in the source.
    Rejected(Vec<Diagnostic>),
    /// `details` may differ from run to run, so no grade holds them.
    Broke {
        cause: Breakdown,
        details: String,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Breakdown {
    Overwhelmed,
    NoProgram,
}

pub fn executable_name() -> String {
    format!("probe{}", std::env::consts::EXE_SUFFIX)
}

/// How the compiler ended, with its first line that is no diagnostic, such as the loader's "library not found".
fn crash_details(status: impl std::fmt::Display, messages: &str) -> String {
    match messages.lines().find(|line| !line.trim().is_empty() && !line.starts_with('{')) {
        Some(line) => format!("it ended with {status}: {}", crate::text::shortened(line, 500)),
        None => format!("it ended with {status}"),
    }
}

impl Workshop {
    fn rustc(&self, listing: &Listing, goal: Goal, folder: &Path) -> Command {
        let mut rustc = Command::new(&self.toolchain.rustc);
        rustc.current_dir(folder).env_clear().envs(self.linker.environment.iter().cloned());
        rustc
            .envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, folder)))
            .env("LC_ALL", "C")
            .env("RUSTC_ICE", "0");
        rustc.args([&listing.root, "--crate-name=submission", "--edition=2024"]);
        rustc
            .args(["--error-format=json", "--json=diagnostic-short", "-Awarnings", "-L"])
            .arg(&self.libraries);
        rustc.args(CRATES.iter().flat_map(|name| as_extern(&self.libraries, name, name)));
        if listing.has_tests {
            rustc.arg("--test").args(as_extern(&self.libraries, "test", "kata_test"));
        }
        if goal == Goal::Messages {
            rustc.arg("--emit=metadata");
            return rustc;
        }
        rustc.args(as_extern(&self.libraries, "__kata", "kata")).args(["-o", &executable_name()]);
        rustc.args(["-Cdebug-assertions=on", "-Coverflow-checks=on", "-Cstrip=debuginfo"]);
        let remembers = folder.join(Yard::MEMORY).is_dir() && self.user.is_none();
        rustc.arg(if remembers {
            format!("-Cincremental={}", Yard::MEMORY)
        } else {
            "-Ccodegen-units=1".to_owned()
        });
        rustc.args(platform::link_flags(&self.toolchain.host));
        rustc.args(platform::shares_std(&self.toolchain.target_libraries).then_some("-Cprefer-dynamic"));
        match goal {
            Goal::Examiner => rustc.args(as_extern(&self.libraries, "kata", "kata")).arg("-Copt-level=2"),
            _ => rustc.args(as_extern(&self.libraries, "std", "kata_std")),
        };
        rustc
    }

    pub(super) fn compile(
        &self,
        listing: &Listing,
        goal: Goal,
        folder: &Path,
        user: Option<User>,
        cpu: Duration,
    ) -> Result<Outcome> {
        for (name, text) in &listing.files {
            std::fs::write(folder.join(name), text).writing(folder)?;
        }
        let rustc = self.rustc(listing, goal, folder);
        let mut readable = self.toolchain.own_files();
        readable.push(self.libraries.clone());
        readable.extend(self.linker.readable.iter().cloned());
        let confinement = Confinement {
            role: Role::Compiler,
            readable,
            writable: Some(folder.to_owned()),
            memory_bytes: MOST_MEMORY_BYTES + ROOM_FOR_STACKS,
            cpu_seconds: cpu.as_secs() + 5,
            user,
        };
        let budget = Budget { step: cpu, total: cpu, blocked: BLOCKED, memory_bytes: MOST_MEMORY_BYTES };
        let mut messages = Vec::new();
        let ending =
            Watched::spawn(rustc, &confinement, budget, &self.cancel).and_then(|(watched, pipes)| {
                drop(pipes.input);
                watched.waiting(|| pipes.errors.take(MOST_MESSAGE_BYTES).read_to_end(&mut messages))?;
                if messages.len() as u64 == MOST_MESSAGE_BYTES {
                    Ok(Err(Overrun::Memory))
                } else {
                    watched.finish()
                }
            });
        let ending = ending.map_err(|why| {
            if why.kind() == std::io::ErrorKind::TimedOut {
                return Error::Fault(format!("the compiler was stopped ({why}); run the check again"));
            }
            Error::Fault(format!(
                "can't run {} ({why}); reinstall Rust where this user can run it",
                self.toolchain.rustc.display()
            ))
        })?;
        let messages = String::from_utf8_lossy(&messages);
        let broke = |cause: Breakdown, details: String| Ok(Outcome::Broke { cause, details });
        match ending {
            Ok(status) if status.success() => Ok(Outcome::Built),
            Err(Overrun::Cancelled) => Err(Error::Cancelled),
            Err(_) => broke(Breakdown::Overwhelmed, "it ran out of time or memory".to_owned()),
            Ok(status) => {
                let (placed, unplaced) = diagnostics::parse(&messages, listing);
                if ["No space left", "not enough space", "quota exceeded"]
                    .iter()
                    .any(|sign| unplaced.contains(sign))
                {
                    return Err("the disk is full").writing(folder);
                }
                match (placed.is_empty(), status.code()) {
                    (false, Some(1)) => Ok(Outcome::Rejected(placed)),
                    (true, Some(1)) => {
                        broke(Breakdown::NoProgram, unplaced.lines().next().unwrap_or_default().to_owned())
                    }
                    _ => broke(Breakdown::Overwhelmed, crash_details(status, &messages)),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loaders_message_is_kept() {
        let loader = "rustc: error while loading shared libraries: libLLVM.so";
        assert_eq!(
            crash_details(127, &format!("{{}}\n\n{loader}\n")),
            format!("it ended with 127: {loader}")
        );
    }
}
