//! Has clippy and rustfmt look at a student's own text, and keeps the warnings that are the student's doing.

use crate::build::Inputs;
use crate::build::built::{Built, Linted, Style};
use crate::build::package::targets::{PackageCompiler, Target};
use crate::compiler::generated::Generated;
use crate::compiler::{self, BuildDir, Builder, Clipped, Formatted, Goal, Outcome, Tool, Warning};
use crate::course::package::{self, LIBRARY, PROGRAM, Package};
use crate::course::{FixedWarnings, Kata, Linter, MANIFEST};
use crate::error::{Error, Result};
use crate::explain::explainer::Explainer;
use crate::read::Submission;
use crate::repair::draft::Draft;
use crate::result::Remark;
use crate::syntax::Sources;
use crate::text::shortened;
use skeleton::Words;
use std::collections::BTreeMap;

mod attributes;
mod denied;
mod skeleton;

const LONGEST_MESSAGE: usize = 300;

/// Adds what each of the kata's linters says to a build.
pub(crate) fn add_lints(inputs: Inputs, built: &mut Built, to_fix: &FixedWarnings) -> Result<()> {
    if let Some(package) = &mut built.package {
        package.denied_lint = denied::first_error(inputs, &package.settings)?;
    }
    let linters = inputs.kata.linters();
    let Some(package) = built.package.as_ref().filter(|_| !linters.is_empty()) else { return Ok(()) };
    let compiles =
        built.draft.rejected.iter().all(|it| !inputs.submission.sources.contains_key(&it.unit.file));
    let run = LintRun::new(inputs, &package.settings)?;
    let mut all: Vec<Linted> = Vec::new();
    for linter in linters {
        if all.iter().all(|done| done.linter != *linter) {
            let is_the_task = *linter != Linter::Rustfmt && !to_fix.is_empty();
            all.push(Linted {
                linter: linter.clone(),
                style: run.style(linter, compiles, to_fix)?,
                is_the_task,
            });
        }
    }
    let second = built.second.as_mut().and_then(|second| second.package.as_mut());
    for one in built.package.iter_mut().chain(second) {
        one.lints = all.clone();
    }
    Ok(())
}

/// What clippy says, whether the kata grades that or not. It has the kata's lints, or else its usual ones.
pub(crate) fn clippy_advice(inputs: Inputs, package: &Package) -> Result<Style> {
    let flags = clippy_flags(inputs.kata).unwrap_or_default();
    LintRun::new(inputs, package)?.clippy(flags, config(inputs.kata, "clippy"), &FixedWarnings::new())
}

/// `None` if the kata does not grade with clippy.
pub(crate) fn clippy_flags(kata: &Kata) -> Option<&[String]> {
    kata.linters().into_iter().rev().find_map(|linter| match linter {
        Linter::Clippy { flags } => Some(&flags[..]),
        Linter::Rustfmt => None,
    })
}

/// The skeleton's warnings that the reference is rid of.
pub(crate) fn fixed_warnings(builder: &Builder, kata: &Kata) -> Result<FixedWarnings> {
    let (Some(package), Some(flags), Some(reference)) = (kata.package(), clippy_flags(kata), &kata.reference)
    else {
        return Ok(FixedWarnings::new());
    };
    let warnings_in = |sources: &Sources| -> Result<FixedWarnings> {
        let submission = &Submission::of(sources.clone());
        let run = LintRun::new(Inputs { builder, kata, submission }, package)?;
        let warnings = run.clippy_warnings(flags, config(kata, "clippy"))?.unwrap_or_default();
        Ok(warnings.iter().map(|warning| run.identity_of(warning)).collect())
    };
    let mut fixed = warnings_in(&kata.skeleton)?;
    // What is unused beside a `todo!()` is not there to be fixed.
    if Words::of(&kata.skeleton).is_unfinished() {
        fixed.retain(|(_, lint)| lint.starts_with("clippy::"));
    }
    Ok(fixed.difference(&warnings_in(reference)?).cloned().collect())
}

/// The text of the skeleton's file of settings for the tool. It is empty if there is none.
fn config<'a>(kata: &'a Kata, tool: &str) -> &'a str {
    let file = format!("{tool}.toml");
    let found = kata.text("skeleton", &format!(".{file}")).or_else(|| kata.text("skeleton", &file));
    found.unwrap_or_default()
}

struct LintRun<'a> {
    inputs: Inputs<'a>,
    package: &'a Package,
    folder: BuildDir,
    written: Words,
    given: Words,
}

impl<'a> LintRun<'a> {
    fn new(inputs: Inputs<'a>, package: &'a Package) -> Result<LintRun<'a>> {
        let (written, given) = (Words::of(&inputs.submission.sources), Words::of(&inputs.kata.skeleton));
        Ok(LintRun { inputs, package, folder: inputs.folder(None)?, written, given })
    }

    /// `compiles` is whether the build took all of the student's code. A missing tool is an error for any code.
    fn style(&self, linter: &Linter, compiles: bool, to_fix: &FixedWarnings) -> Result<Style> {
        self.inputs.builder.tool(if *linter == Linter::Rustfmt { Tool::Rustfmt } else { Tool::Clippy })?;
        let config = config(self.inputs.kata, linter.name());
        match linter {
            _ if !self.written.is_begun_from(&self.given)
                && (to_fix.is_empty() || *linter == Linter::Rustfmt) =>
            {
                Ok(Style::NotStarted)
            }
            _ if !compiles => Ok(Style::DoesNotCompile),
            Linter::Clippy { flags } => self.clippy(flags, config, to_fix),
            Linter::Rustfmt => self.rustfmt(config),
        }
    }

    /// The warnings about the student's own code, and those that they were to fix.
    fn clippy(&self, flags: &[String], config: &str, to_fix: &FixedWarnings) -> Result<Style> {
        let Inputs { kata, submission, .. } = self.inputs;
        let warnings = match self.clippy_warnings(flags, config)? {
            Ok(warnings) => warnings,
            Err(not_checked) => return Ok(not_checked),
        };
        let draft = &Draft::of(submission.sources.clone());
        let code = &Generated::of(&submission.sources);
        let explainer = Explainer { kata, submission, draft, code };
        let mut remarks = BTreeMap::new();
        for warning in warnings {
            let at = &warning.diagnostic.shown;
            let is_given = self.given.has(&at.file, self.written.at(&at.file, &at.range));
            if !is_given || to_fix.contains(&self.identity_of(&warning)) {
                let remark = explainer.lint(&warning);
                remarks.insert((at.file.clone(), at.range.start, warning.lint), remark);
            }
        }
        Ok(Style::Warnings(remarks.into_values().collect()))
    }

    fn identity_of(&self, warning: &Warning) -> (String, String) {
        let at = &warning.diagnostic.shown;
        (self.written.owner_at(&at.file, at.range.start).to_owned(), warning.lint.clone())
    }

    /// Checks the library and the program without their tests, as `cargo clippy` does. Gives why, if it can't.
    fn clippy_warnings(
        &self,
        flags: &[String],
        config: &str,
    ) -> Result<std::result::Result<Vec<Warning>, Style>> {
        let Inputs { kata, submission, .. } = self.inputs;
        let mut files = Sources::new();
        let mut emptied = BTreeMap::new();
        for (file, text) in &submission.sources {
            let prepared = attributes::for_clippy(text, &attributes::added(file, &self.written, &self.given));
            files.insert(file.clone(), prepared.text);
            emptied.insert(file, prepared.changed);
        }
        for (name, bytes) in &package::fixtures(kata.split.public_files.clone()) {
            compiler::write_data(self.folder.path(), name, bytes)?;
        }

        let mut warnings = Vec::new();
        for target in [Target::checked_library(self.package), Target::program()] {
            if !files.contains_key(&target.root) {
                continue;
            }
            match self.run_clippy(target, &files, flags, config)?.outcome {
                Outcome::Built(found) => warnings.extend(found),
                Outcome::Rejected(_) => return Ok(Err(Style::DoesNotCompile)),
                Outcome::Broke { .. } => {
                    self.require_clippy_works(flags, config)?;
                    return Ok(Err(Style::Unreadable));
                }
            }
        }
        warnings.retain(|warning| {
            let at = &warning.diagnostic.shown;
            !emptied[&at.file].iter().any(|range| range.contains(&at.range.start))
        });
        Ok(Ok(warnings))
    }

    fn run_clippy(&self, target: Target, files: &Sources, flags: &[String], config: &str) -> Result<Clipped> {
        let (Inputs { builder, kata, .. }, folder) = (self.inputs, self.folder.path());
        let compiler = PackageCompiler::new(builder, kata, self.package, folder, builder.user)?;
        let settings = compiler.settings(&target, files, &Target::checked_library(self.package));
        let job = self.inputs.job(files, &target.root, target.goal, folder);
        let clipped = builder.clippy(&job, &settings, flags, config)?;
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
        let skeleton = &self.inputs.kata.skeleton;
        let mut remarks = Vec::new();
        for (file, text) in &self.inputs.submission.sources {
            let text = attributes::for_rustfmt(text, &attributes::added(file, &self.written, &self.given));
            let Formatted::Text(formatted) = self.run_rustfmt(&text, config)? else {
                return self.require_rustfmt_works(config).map(|()| Style::Unreadable);
            };
            let given = skeleton.get(file).map_or("", String::as_str);
            let Some(change) = skeleton::first_change(given, &text, &formatted) else { continue };
            let mut remark = Remark::at(
                self.inputs.submission.place(file, change.line, 1, None),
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
        let job = self.inputs.job(&files, PROGRAM, Goal::ErrorsOnly, self.folder.path());
        self.inputs.builder.rustfmt(&job, &self.package.edition, config)
    }

    fn require_rustfmt_works(&self, config: &str) -> Result<()> {
        match self.run_rustfmt("fn main() {}\n", config)? {
            Formatted::Text(_) => Ok(()),
            Formatted::Refused { why } => Err(self.broken_tool("rustfmt", &why)),
        }
    }

    fn broken_tool(&self, tool: &str, why: &str) -> Error {
        let settings = self.inputs.kata.path("skeleton", &format!("{tool}.toml"));
        Error::Fault(format!(
            "{tool} does not work ({}); fix {settings} if there is one, or else run `rustup update`",
            shortened(why, LONGEST_MESSAGE)
        ))
    }
}
