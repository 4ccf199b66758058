//! The command line. Each command has a file, and is a thin caller of the library.

mod arguments;
mod check;
mod clone;
mod completions;
mod context;
mod export;
mod grade;
mod gradebook;
mod greetings;
mod hint;
mod import;
mod init;
mod list;
mod new;
mod notice;
mod outcome;
mod output;
mod own_work;
mod pack;
mod regrade;
mod reset;
mod solution;
mod start;
mod target;
mod tips;
mod trace;
mod verify;
mod watch;
mod which;

pub use arguments::run_command_line;
pub(crate) use outcome::Outcome;
