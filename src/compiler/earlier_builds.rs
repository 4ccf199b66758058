//! Compiles each crate of a kata's own code once in a run. An import tries the same code under many settings.
//!
//! Only the compiler's work is used again. Each test runs each time.

use super::builder::Builder;
use super::outcome::Outcome;
use super::rustc::{CompileLimits, CrateSettings, Job};
use crate::error::Result;
use crate::files::Files;
use crate::text::digest;
use std::collections::HashMap;
use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempDir;

/// By a digest of all that the compiler was given.
#[derive(Default)]
pub(super) struct EarlierBuilds(Mutex<HashMap<String, EarlierBuild>>);

struct EarlierBuild {
    outcome: Outcome,
    /// It needed no more than these.
    limits: CompileLimits,
    /// It holds the file that was built, if there is one.
    folder: TempDir,
}

impl EarlierBuilds {
    fn all(&self) -> MutexGuard<'_, HashMap<String, EarlierBuild>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Leaves the job's folder as that build did. `None` if the job must be compiled.
    fn repeat(&self, key: &str, job: &Job, output: &str) -> Option<Outcome> {
        let all = self.all();
        let earlier = all.get(key)?;
        if job.limits.cpu < earlier.limits.cpu || job.limits.memory_bytes < earlier.limits.memory_bytes {
            return None;
        }
        if matches!(earlier.outcome, Outcome::Built(_)) {
            // A program that is copied can't be started while another thread's child has the copy open.
            fs::hard_link(earlier.folder.path().join(output), job.folder.join(output)).ok()?;
        }
        Some(earlier.outcome.clone())
    }
}

impl Builder {
    /// As [`compile_crate`](Self::compile_crate). `data` are the files in the job's folder beside its sources.
    pub(crate) fn compile_crate_once(
        &self,
        job: &Job,
        settings: &CrateSettings,
        data: &Files,
    ) -> Result<Outcome> {
        let holds_path_of_folder = settings.program.is_some() || !cfg!(target_os = "linux");
        if holds_path_of_folder {
            return self.compile_crate(job, settings);
        }
        let key = self.key_of(job, settings, data);
        let output = job.folder.join(&settings.output);
        let _ = fs::remove_file(&output);
        if let Some(outcome) = self.earlier_builds.repeat(&key, job, &settings.output) {
            return Ok(outcome);
        }
        let outcome = self.compile_crate(job, settings)?;
        let folder = self.cache.private_scratch()?;
        let can_repeat = match outcome {
            Outcome::Built(_) => fs::hard_link(&output, folder.path().join(&settings.output)).is_ok(),
            Outcome::Rejected(_) => true,
            Outcome::Broke { .. } => false,
        };
        if can_repeat {
            self.earlier_builds
                .all()
                .insert(key, EarlierBuild { outcome: outcome.clone(), limits: job.limits, folder });
        }
        Ok(outcome)
    }

    fn key_of(&self, job: &Job, settings: &CrateSettings, data: &Files) -> String {
        let in_any_folder = Job { folder: "".as_ref(), ..*job };
        let command = format!("{:?}", self.crate_command(&in_any_folder, settings));
        let mut facts = vec![command.as_bytes()];
        facts.extend(job.files.iter().flat_map(|(name, text)| [name.as_bytes(), text.as_bytes()]));
        facts.extend(data.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]));
        digest(facts)
    }
}
