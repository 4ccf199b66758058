//! Where there is no sandbox, other people's code runs only if the user says so.

use crate::compiler::Builder;
use crate::error::{Error, Result};
use clap::Args;

const VARIABLE: &str = "KATA_NO_SANDBOX";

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
