//! Runs each of a package's linters once.

use super::skeleton::Words;
use super::{attributes, layout};
use crate::build::built::{Built, Linted, Style};
use crate::build::package::targets::{PackageCompiler, Target};
use crate::build::{BuiltPackage, student};
use crate::compiler::generated::Generated;
use crate::compiler::{self, Builder, Clipped, Formatted, Goal, Job, Outcome, STUDENT_CPU, Tool};
use crate::course::package::{self, LIBRARY, PROGRAM, Package};
use crate::course::{Kata, Linter, MANIFEST};
use crate::error::{Error, Result};
use crate::explain::explainer::Explainer;
use crate::read::Submission;
use crate::repair::draft::Draft;
use crate::result::Remark;
use crate::syntax::Sources;
use crate::text::shortened;
use std::collections::BTreeMap;
use std::path::Path;

const LONGEST_MESSAGE: usize = 300;

/// Adds what each of the kata's linters says to a build.
pub(crate) fn add_lints(
    builder: &Builder,
    kata: &Kata,
    submission: &Submission,
    built: &mut Built,
) -> Result<()> {
    let Some(BuiltPackage { settings: package, .. }) = &built.package else { return Ok(()) };
    require_tools(builder, kata)?;
    let compiles = built.draft.rejected.iter().all(|it| !submission.sources.contains_key(&it.unit.file));
    let linted = lint(builder, kata, package, submission, compiles)?;
    let second = built.second.as_mut().and_then(|second| second.package.as_mut());
    for one in built.package.iter_mut().chain(second) {
        one.lints = linted.clone();
    }
    Ok(())
}

/// Fails if a tool is missing, whatever the submission is like.
fn require_tools(builder: &Builder, kata: &Kata) -> Result<()> {
    for linter in kata.linters() {
        builder.tool(match linter {
            Linter::Clippy { .. } => Tool::Clippy,
            Linter::Rustfmt => Tool::Rustfmt,
        })?;
    }
    Ok(())
}

/// What each linter says. `compiles` is whether the build took all of the student's code.
fn lint(
    builder: &Builder,
    kata: &Kata,
    package: &Package,
    submission: &Submission,
    compiles: bool,
) -> Result<Vec<Linted>> {
    if kata.linters().is_empty() {
        return Ok(Vec::new());
    }
    let folder = student::build_dir(builder, kata, None)?;
    let run = LintRun::new(builder, kata, package, submission, folder.path());
    let mut all: Vec<Linted> = Vec::new();
    for linter in kata.linters() {
        if all.iter().any(|done| done.linter == *linter) {
            continue;
        }
        let style = match linter {
            _ if !run.written.is_begun_from(&run.given) => Style::NotStarted,
            _ if !compiles => Style::DoesNotCompile,
            Linter::Clippy { flags } => run.clippy(flags, config(kata, linter))?,
            Linter::Rustfmt => run.rustfmt(config(kata, linter))?,
        };
        all.push(Linted { linter: linter.clone(), style });
    }
    Ok(all)
}

/// What clippy says, whether the kata grades that or not. It has the kata's lints, or else its usual ones.
pub(crate) fn clippy_advice(
    builder: &Builder,
    kata: &Kata,
    package: &Package,
    submission: &Submission,
) -> Result<Style> {
    let mut flags = Vec::new();
    for linter in kata.linters() {
        if let Linter::Clippy { flags: own } = linter {
            flags.clone_from(own);
        }
    }
    let folder = student::build_dir(builder, kata, None)?;
    let config = config(kata, &Linter::Clippy { flags: Vec::new() });
    LintRun::new(builder, kata, package, submission, folder.path()).clippy(&flags, config)
}

/// The text of the skeleton's file of settings for the tool. It is empty if there is none.
fn config<'a>(kata: &'a Kata, linter: &Linter) -> &'a str {
    let file = format!("{}.toml", linter.name());
    let found = kata.text("skeleton", &file).or_else(|| kata.text("skeleton", &format!(".{file}")));
    found.unwrap_or_default()
}

struct LintRun<'a> {
    builder: &'a Builder,
    kata: &'a Kata,
    package: &'a Package,
    submission: &'a Submission,
    folder: &'a Path,
    written: Words,
    given: Words,
}

impl<'a> LintRun<'a> {
    fn new(
        builder: &'a Builder,
        kata: &'a Kata,
        package: &'a Package,
        submission: &'a Submission,
        folder: &'a Path,
    ) -> LintRun<'a> {
        let written = Words::of(&submission.sources);
        let given = Words::of(&kata.skeleton);
        LintRun { builder, kata, package, submission, folder, written, given }
    }

    /// Checks the library and the program without their tests, as `cargo clippy` does.
    fn clippy(&self, flags: &[String], config: &str) -> Result<Style> {
        let mut files = Sources::new();
        let mut emptied = BTreeMap::new();
        for (file, text) in &self.submission.sources {
            let prepared = attributes::for_clippy(text, &attributes::added(file, &self.written, &self.given));
            files.insert(file.clone(), prepared.text);
            emptied.insert(file, prepared.changed);
        }
        for (name, bytes) in package::fixtures(self.kata.split.public_files.clone()) {
            compiler::write_input(self.folder, &name, &bytes)?;
        }

        let draft = &Draft::of(self.submission.sources.clone());
        let code = &Generated::of(&self.submission.sources);
        let explainer = Explainer { kata: self.kata, submission: self.submission, draft, code };
        let mut remarks = BTreeMap::new();
        for target in [Target::checked_library(self.package), Target::program()] {
            if !files.contains_key(&target.root) {
                continue;
            }
            let clipped = self.run_clippy(target, &files, flags, config)?;
            let warnings = match clipped.outcome {
                Outcome::Built(warnings) => warnings,
                Outcome::Rejected(_) => return Ok(Style::DoesNotCompile),
                Outcome::Broke { .. } => {
                    return self.require_clippy_works(flags, config).map(|()| Style::Unreadable);
                }
            };
            for warning in warnings {
                let at = &warning.diagnostic.shown;
                let is_about_emptied = emptied[&at.file].iter().any(|range| range.contains(&at.range.start));
                if !is_about_emptied && !self.given.has(&at.file, self.written.at(&at.file, &at.range)) {
                    let remark = explainer.lint(&warning);
                    remarks.insert((at.file.clone(), at.range.start, warning.lint), remark);
                }
            }
        }
        Ok(Style::Warnings(remarks.into_values().collect()))
    }

    fn run_clippy(&self, target: Target, files: &Sources, flags: &[String], config: &str) -> Result<Clipped> {
        let LintRun { builder, kata, package, folder, .. } = *self;
        let settings = PackageCompiler::new(builder, kata, package, folder, builder.user)?.settings(
            &target,
            files,
            &Target::checked_library(package),
        );
        let clipped =
            builder.clippy(&self.job(files, &target.root, target.goal), &settings, flags, config)?;
        if let Some(complaint) = &clipped.unknown_lint {
            let path = kata.path("checks", MANIFEST);
            return Err(Error::Fault(format!(
                "clippy says {complaint}; fix the name in {path}, or in the kata's Cargo.toml"
            )));
        }
        Ok(clipped)
    }

    /// If clippy fails on an empty library too, the student is not at fault.
    fn require_clippy_works(&self, flags: &[String], config: &str) -> Result<()> {
        let empty = Sources::from([(LIBRARY.to_owned(), String::new())]);
        match self.run_clippy(Target::checked_library(self.package), &empty, flags, config)?.outcome {
            Outcome::Broke { details, .. } => Err(self.broken_tool("clippy", &details)),
            _ => Ok(()),
        }
    }

    /// One warning for each file, at the first place that rustfmt would change.
    fn rustfmt(&self, config: &str) -> Result<Style> {
        let skeleton = self.kata.skeleton.clone();
        let mut remarks = Vec::new();
        for (file, text) in &self.submission.sources {
            let text = attributes::for_rustfmt(text, &attributes::added(file, &self.written, &self.given));
            let Formatted::Text(formatted) = self.run_rustfmt(&text, config)? else {
                return self.require_rustfmt_works(config).map(|()| Style::Unreadable);
            };
            let given = skeleton.get(file).map_or("", String::as_str);
            let Some(change) = layout::first_change(given, &text, &formatted) else { continue };
            let mut remark = Remark::at(
                self.submission.place(file, change.line, 1, None),
                "this file is not formatted; run `cargo fmt`",
            );
            if let Some(wanted) = change.wanted.filter(|wanted| !wanted.is_empty()) {
                remark.help.push(format!("rustfmt writes `{}`", shortened(&wanted, LONGEST_MESSAGE)));
            }
            remarks.push(remark);
        }
        Ok(Style::Warnings(remarks))
    }

    fn run_rustfmt(&self, text: &str, config: &str) -> Result<Formatted> {
        let files = Sources::from([(PROGRAM.to_owned(), text.to_owned())]);
        self.builder.rustfmt(&self.job(&files, PROGRAM, Goal::ErrorsOnly), &self.package.edition, config)
    }

    fn require_rustfmt_works(&self, config: &str) -> Result<()> {
        match self.run_rustfmt("fn main() {}\n", config)? {
            Formatted::Text(_) => Ok(()),
            Formatted::Refused { why } => Err(self.broken_tool("rustfmt", &why)),
        }
    }

    fn job<'b>(&'b self, files: &'b Sources, root: &'b str, goal: Goal) -> Job<'b> {
        Job { files, root, goal, folder: self.folder, user: self.builder.user, cpu: STUDENT_CPU }
    }

    fn broken_tool(&self, tool: &str, why: &str) -> Error {
        let settings = self.kata.path("skeleton", &format!("{tool}.toml"));
        Error::Fault(format!(
            "{tool} does not work ({}); fix {settings} if there is one, or else run `rustup update`",
            shortened(why, LONGEST_MESSAGE)
        ))
    }
}
