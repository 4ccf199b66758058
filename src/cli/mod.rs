//! The command line. Each command is a thin caller of the library.

mod check;
mod context;
pub mod output;
mod student;
mod verify;

use clap::{Parser, Subcommand};
use context::Context;
use kata::error::Result;
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub enum Outcome {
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
  kata check handed-in.zip                   grade one submission";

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
    /// Prove a kata's checks against its reference, skeleton, right/ and wrong/
    Verify(verify::Verify),
}

pub fn run() -> Result<Outcome> {
    let Arguments { course, command } = Arguments::parse();
    let course = course.as_deref();
    match command {
        None => student::start(course),
        Some(Command::Init(init)) => init.run(course),
        Some(Command::Check(check)) => check.run(&Context::of_student(course)?),
        Some(Command::Verify(verify)) => verify.run(course),
    }
}
