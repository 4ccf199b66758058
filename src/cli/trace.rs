//! `kata trace`.

use super::context::Context;
use super::flags::{SandboxFlag, Scope};
use super::target::Target;
use super::{Outcome, output};
use crate::error::Result;
use crate::pipeline::{Calls, Grader, Trace};
use crate::report::terminal::View;
use crate::trace;
use clap::Args;
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  kata trace                      the failing call that the report shows
  kata trace main                 the failing call of this part
  kata trace handed-in.zip main   the same for a zip, a folder or a single file";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct TraceCommand {
    /// A part, and before it perhaps a kata or a path [default: the part that the report shows]
    #[arg(value_name = "NAME", num_args = 0..=2)]
    names: Vec<String>,
    /// The kata
    #[arg(long, value_name = "ID")]
    kata: Option<String>,
    #[command(flatten)]
    scope: Scope,
    /// Show more passes of long loops, and all the calls of a test
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

/// What the names on the command line stand for.
#[derive(Default)]
struct Named<'a> {
    path: Option<&'a Path>,
    kata: Option<&'a str>,
    part: Option<&'a str>,
}

impl TraceCommand {
    pub(crate) fn run(&self, context: &Context) -> Result<Outcome> {
        let named = self.named(context);
        let mut options = self.scope.options();
        options.only.extend(named.part.map(str::to_owned));
        let target = match (named.path, &context.work) {
            (None, Some(work)) => Target::in_work_folder(context, work, named.kata, &options.only)?,
            (path, _) => Target::at_path(context, path.unwrap_or(Path::new(".")), named.kata)?,
        };
        let builder = target.open_builder(&options.only, self.sandbox)?;
        let calls = if self.verbose { Calls::All } else { Calls::WithoutSetup };
        let trace = Grader::new(&builder, &target.kata).trace(&target.submission, &options, calls)?;
        let command = target.command + &self.scope.seed_flag() + self.sandbox.repeated();
        let view = View { verbose: self.verbose, ..output::view(command, 2) };
        output::print(&text(&trace, &view));
        Ok(Outcome::Good)
    }

    /// A name is a kata if the course has one of that name, or else a path if that exists, or else a part.
    fn named(&self, context: &Context) -> Named<'_> {
        let mut named = Named { kata: self.kata.as_deref(), ..Named::default() };
        for (position, name) in self.names.iter().enumerate() {
            let path = Path::new(name);
            let is_last = position + 1 == self.names.len();
            let is_kata = context.work.is_some() && context.course.ids().contains(&name.as_str());
            if position == 0 && is_kata && named.kata.is_none() {
                named.kata = Some(name);
            } else if position == 0 && (path.exists() || !is_last || name.contains(['/', '\\', '.'])) {
                named.path = Some(path);
            } else {
                named.part = Some(name);
            }
        }
        named
    }
}

/// The trace as it is printed. The view's command is that of `kata check`.
pub(super) fn text(trace: &Trace, view: &View) -> String {
    match trace {
        Trace::Call(call) => trace::report::coloured(call, view),
        Trace::Nothing(why) => output::fitted(why) + "\n",
    }
}
