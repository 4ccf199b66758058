//! The command line. Each command has a file, and is a thin caller of the library.

mod arguments;
mod check;
mod clone;
mod completions;
mod context;
mod greetings;
mod hint;
mod init;
#[cfg_attr(not(feature = "instructor"), path = "no_instructor.rs")]
mod instructor;
mod list;
mod output;
mod own_work;
mod own_zip;
mod pack;
mod reset;
mod sandbox;
mod solution;
mod start;
mod target;
mod tips;
mod trace;
mod watch;

pub use arguments::run_command_line;

/// The result of a command. Its number is the exit code.
#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    Good = 0,
    NotYet = 1,
}

impl Outcome {
    pub(crate) fn of(is_good: bool) -> Outcome {
        if is_good { Outcome::Good } else { Outcome::NotYet }
    }
}
