//! Stands in for the instructors' commands in a student's install, and says how to get them.

use super::Outcome;
use crate::error::{Error, Result};
use clap::Subcommand;
use std::path::Path;

#[derive(Subcommand)]
pub(super) enum Command {
    #[command(hide = true, disable_help_flag = true)]
    #[command(aliases = ["regrade", "gradebook", "export", "import", "new", "verify"])]
    Grade {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
}

impl Command {
    pub(super) fn run(self, _course: Option<&Path>) -> Result<Outcome> {
        let why = "this command is for instructors, and this kata was installed without it; \
                   install kata again, without --no-default-features";
        Err(Error::Usage(why.to_owned()))
    }
}
