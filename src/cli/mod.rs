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
mod notice;
mod outcome;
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
mod which;

pub use arguments::run_command_line;
pub(crate) use outcome::Outcome;
