//! The command line. Each command is a thin caller of the library.

mod check;
mod context;
mod daily;
mod export;
mod grade;
mod new;
mod output;
mod student;
mod verify;
mod watch;

use crate::error::{Error, Result};
use clap::{CommandFactory, Parser, Subcommand};
use context::Context;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    Good = 0,
    NotYet = 1,
}

impl Outcome {
    fn of(is_good: bool) -> Outcome {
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
    /// Take the katas from this folder, and not the shipped ones
    #[arg(long, global = true, value_name = "DIR")]
    course: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a work folder with the skeletons and handouts; never overwrites
    Init(student::Init),
    /// Grade one submission
    Check(check::Check),
    /// Check again each time you save
    #[command(after_help = "Keys: h for a hint, l for the list, n for the next kata, q to quit.")]
    Watch(daily::Which),
    /// Show your progress in each kata
    List,
    /// Give a hint for the part that fails, and a bigger one each time
    #[command(after_help = "Examples:\n  kata hint\n  kata hint main")]
    Hint(daily::Which),
    /// Bring back a kata's skeleton, and keep a copy of your files
    #[command(after_help = "Examples:\n  kata reset\n  kata reset main.rs")]
    Reset(daily::Which),
    /// Make the zip to hand in, and grade it
    Pack(daily::Pack),
    /// Grade a class
    Grade(Box<grade::Grade>),
    /// Write a repository for students, or an autograder for Gradescope
    Export(export::Export),
    /// Start a kata of your own
    New(new::New),
    /// Prove a kata's checks against its reference, skeleton, right/ and wrong/
    Verify(verify::Verify),
    /// Print the completions for a shell
    #[command(after_help = "Example:\n  kata completions bash >> ~/.bashrc")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process's arguments name, and gives its exit code.
pub fn run_command_line() -> ExitCode {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| ()));
    }
    let thread = std::thread::Builder::new().stack_size(crate::pipeline::STACK_BYTES).spawn(run);
    let outcome = match thread.map(std::thread::JoinHandle::join) {
        Ok(Ok(outcome)) => outcome,
        _ => Err(Error::bug()),
    };
    match outcome {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) => {
            output::complain(&error);
            ExitCode::from(error.exit_code())
        }
    }
}

fn run() -> Result<Outcome> {
    let Arguments { course, command } = Arguments::parse();
    let course = course.as_deref();
    match command {
        None => student::start(course),
        Some(Command::Init(init)) => init.run(course),
        Some(Command::Check(check)) => check.run(&Context::of_student(course)?),
        Some(Command::Watch(which)) => {
            let context = Context::of_student(course)?;
            watch::run(&context, which.kata_alone(&context)?)
        }
        Some(Command::List) => daily::list(&Context::of_student(course)?),
        Some(Command::Hint(which)) => daily::hint(&Context::of_student(course)?, &which),
        Some(Command::Reset(which)) => daily::reset(&Context::of_student(course)?, &which),
        Some(Command::Pack(pack)) => pack.run(&Context::of_student(course)?),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "kata", &mut script);
            output::print_data(&script);
            Ok(Outcome::Good)
        }
        Some(Command::Grade(grade)) => grade.run(course),
        Some(Command::Export(export)) => export.run(course),
        Some(Command::New(new)) => new.run(course),
        Some(Command::Verify(verify)) => verify.run(course),
    }
}
