//! Parses the command line, and runs the command that it names. Each command has a file, and is a thin caller of the
//! library.

mod check;
mod clone;
mod completions;
mod context;
mod editor;
mod flags;
mod greetings;
mod hint;
mod init;
#[cfg_attr(not(feature = "instructor"), path = "no_instructor.rs")]
mod instructor;
mod list;
mod output;
mod own_work;
mod pack;
mod reset;
mod solution;
mod start;
mod target;
mod tips;
mod trace;
mod watch;

use crate::error::{Error, Result};
use clap::{CommandFactory, Parser, Subcommand};
use context::Context;
use own_work::Which;
use std::path::PathBuf;
use std::process::ExitCode;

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

const EXAMPLES: &str = "\
Examples:
  kata                                       start, or go on where you left off
  kata check handed-in.zip                   grade one submission
  kata grade class.zip --kata ID --out DIR   grade a class";

/// Rust exercises for beginners, and a grader that explains each failure.
///
/// With no command, it sets up ./work, checks the current kata, and on a terminal checks again at each save.
#[derive(Parser)]
#[command(name = "kata", version, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    /// The course's folder [default: the course that you are in, or else the shipped katas]
    #[arg(long, global = true, value_name = "DIR")]
    course: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a work folder with the skeletons and handouts; never overwrites
    Init(init::Init),
    /// Grade one submission
    Check(check::Check),
    /// Check again each time you save
    #[command(
        after_help = "Keys: h for a hint, t for a trace, l for the list, n for the next kata, q to quit."
    )]
    Watch(Which),
    /// Show your progress in each kata
    List,
    /// Give a hint for the part that fails, and a bigger one each time
    #[command(after_help = "Examples:\n  kata hint\n  kata hint main")]
    Hint(Which),
    /// Run the failing call, and show your variables line by line
    Trace(trace::TraceCommand),
    /// Show clippy's advice on the parts that pass; it gives no points
    #[command(after_help = "Examples:\n  kata tips\n  kata tips main")]
    Tips(Which),
    /// Show the model answer of a part that you have finished, and other right ways
    #[command(after_help = "Examples:\n  kata solution\n  kata solution main")]
    Solution(Which),
    /// Bring back a kata's skeleton, and keep a copy of your files
    #[command(after_help = "Examples:\n  kata reset\n  kata reset main.rs")]
    Reset(Which),
    /// Make the zip to hand in, and grade it
    Pack(pack::Pack),
    #[command(flatten)]
    Instructor(instructor::Command),
    /// Print the completions for a shell
    #[command(after_help = "Example:\n  kata completions bash >> ~/.bashrc")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process's arguments name, and gives its exit code.
pub fn run_command_line() -> ExitCode {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| ()));
    }
    let thread = std::thread::Builder::new().stack_size(crate::judge::STACK_BYTES).spawn(run);
    let outcome = match thread.map(std::thread::JoinHandle::join) {
        Ok(Ok(outcome)) => outcome,
        _ => Err(Error::bug()),
    };
    match outcome {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) => {
            output::warn(&error.to_string());
            ExitCode::from(error.exit_code())
        }
    }
}

fn run() -> Result<Outcome> {
    let Arguments { course, command } = Arguments::parse();
    let course = course.as_deref();
    match command {
        None => start::run(course),
        Some(Command::Init(init)) => init.run(course),
        Some(Command::Check(check)) => check.run(course),
        Some(Command::Watch(which)) => {
            let context = Context::of_student(course)?;
            watch::run(&context, which.kata_alone(&context)?)
        }
        Some(Command::List) => list::run(&Context::of_student(course)?),
        Some(Command::Hint(which)) => hint::run(&Context::of_student(course)?, &which),
        Some(Command::Trace(trace)) => trace.run(&Context::of_student(course)?),
        Some(Command::Tips(which)) => tips::run(&Context::of_student(course)?, &which),
        Some(Command::Solution(which)) => solution::run(&Context::of_student(course)?, &which),
        Some(Command::Reset(which)) => reset::run(&Context::of_student(course)?, &which),
        Some(Command::Pack(pack)) => pack.run(&Context::of_student(course)?),
        Some(Command::Completions { shell }) => Ok(completions::run(shell, Arguments::command())),
        Some(Command::Instructor(command)) => command.run(course),
    }
}
