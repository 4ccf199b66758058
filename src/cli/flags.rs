//! The flags that several commands share.

use crate::compiler::Builder;
use crate::course::DEFAULT_SEED;
use crate::error::{Error, Result};
use crate::judge::Options;
use clap::Args;

const VARIABLE: &str = "KATA_NO_SANDBOX";

// The flags that say what is graded. `grade` and `export` take them too.
#[derive(Args, Default)]
pub(crate) struct Scope {
    /// Grade just these parts
    #[arg(long, value_delimiter = ',', value_name = "PART,..")]
    only: Vec<String>,
    /// The seed of the generated cases
    #[arg(long, default_value_t = DEFAULT_SEED, value_name = "N")]
    seed: u64,
}

impl Scope {
    /// The options that the flags stand for.
    pub(crate) fn options(&self) -> Options {
        let only = self.only.iter().map(|part| part.trim().to_owned()).filter(|part| !part.is_empty());
        Options { only: only.collect(), seed: self.seed, ..Options::default() }
    }

    /// The `--seed` that repeats this run, with a space before it. It is empty for the default seed.
    pub(crate) fn seed_flag(&self) -> String {
        if self.seed == DEFAULT_SEED { String::new() } else { format!(" --seed {}", self.seed) }
    }
}

// Where there is no sandbox, other people's code runs only if the user says so.
#[derive(Args, Clone, Copy)]
pub(crate) struct SandboxFlag {
    /// Run other people's code even though this system can't contain it
    #[arg(long)]
    no_sandbox: bool,
}

impl SandboxFlag {
    /// Fails if this system can't contain student code, unless the user has accepted that.
    pub(crate) fn require_sandbox(self, builder: &Builder) -> Result<()> {
        if self.no_sandbox || std::env::var_os(VARIABLE).is_some_and(|value| value == "1") {
            return Ok(());
        }
        let Some(gap) = crate::sandbox::platform::gaps(builder.user).into_iter().next() else {
            return Ok(());
        };
        Err(Error::Usage(format!(
            "student code could {gap}; grade on Linux with Landlock built in and switched on \
             (/sys/kernel/security/lsm lists it), or add --no-sandbox if you trust the code or the machine is a \
             throwaway one"
        )))
    }

    /// The flag for a command that repeats this one, with a space before it. It is empty if it was not given.
    pub(crate) fn repeated(self) -> &'static str {
        if self.no_sandbox { " --no-sandbox" } else { "" }
    }
}
