//! A second build of a submission, which keeps its prints and makes notes while it runs. No grade depends on it.

use super::instrumented::{Detail, Instrumented, OwnFile};
use super::rerun::Rerun;
use super::rows::Site;
use crate::build::built::Built;
use crate::build::files::probe_source::ProbeSource;
use crate::build::package::PackageBuild;
use crate::build::{Inputs, Variants, student};
use crate::compiler::{BuildDir, Goal, Outcome};
use crate::error::Result;
use crate::judge::Judge;
use crate::repair::draft::Draft;
use crate::repair::repairs;
use crate::repair::stray_io::{self, Prints};
use crate::sandbox::ProbeBinary;
use crate::syntax::Sources;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Each round gives up the additions that the compiler has refused. Real code needs three at most.
const MOST_ROUNDS: usize = 10;

/// What to build again.
struct TracedBuild<'a> {
    inputs: Inputs<'a>,
    /// The first build. That of a package has no hidden check.
    built: &'a Built,
    /// Those of its programs that will be run.
    executables: Vec<PathBuf>,
    detail: Detail,
    untraced: Vec<String>,
}

/// The programs of a second build.
pub(crate) struct Traced {
    folder: BuildDir,
    pub detail: Detail,
    pub sites: Vec<Site>,
}

impl Traced {
    /// `untraced` are the functions whose steps are not wanted. `None` if there is nothing to run, or if the compiler
    /// refuses the build.
    pub fn build(
        judge: &Judge,
        reruns: &[&Rerun],
        detail: Detail,
        untraced: Vec<String>,
    ) -> Result<Option<Traced>> {
        if reruns.is_empty() {
            return Ok(None);
        }
        let executables = reruns.iter().map(|rerun| rerun.program.executable.clone()).collect();
        TracedBuild { inputs: judge.inputs(), built: judge.built, executables, detail, untraced }.run()
    }

    /// The program that takes the place of one of the first build.
    pub fn in_place_of(&self, first: &ProbeBinary) -> ProbeBinary {
        let executable = self.folder.path().join(first.executable.file_name().unwrap_or_default());
        ProbeBinary { executable, ..first.clone() }
    }
}

impl TracedBuild<'_> {
    fn run(&self) -> Result<Option<Traced>> {
        if let Some(draft) = self.draft_with_prints()?
            && let Some(traced) = self.build(&draft)?
        {
            return Ok(Some(traced));
        }
        self.build(&self.built.draft)
    }

    /// `None` if no print was removed, or if the code does not compile with them.
    fn draft_with_prints(&self) -> Result<Option<Draft>> {
        let TracedBuild { inputs: Inputs { kata, submission, .. }, built, .. } = *self;
        let graded = repairs::repair(kata, submission);
        let draft = repairs::first_draft(kata, submission, Prints::Kept);
        if draft.working == graded.working {
            return Ok(None);
        }
        let compiled_as_it_was = built.draft.working == graded.working;
        if compiled_as_it_was {
            return Ok(Some(draft));
        }
        let recovered = student::build(self.inputs, draft, false)?.draft;
        Ok((recovered.rejected.len() <= built.draft.rejected.len()).then_some(recovered))
    }

    fn build(&self, draft: &Draft) -> Result<Option<Traced>> {
        let TracedBuild { inputs: Inputs { kata, submission, .. }, detail, .. } = *self;
        let home = submission.home.as_ref().map(|home| home.join("traced"));
        let folder = self.inputs.folder(home.as_deref())?;
        let own_files = self.own_files(draft);
        let mut code = match &self.built.package {
            Some(package) => {
                Instrumented::of(package.sources.clone(), &own_files, &kata.crate_roots(), detail)
            }
            None => {
                let sources = ProbeSource::of_draft(kata, draft, Goal::Probe).code.texts();
                Instrumented::of(sources, &own_files, &[&kata.root_file], detail)
            }
        };
        for _ in 0..MOST_ROUNDS {
            let errors = match self.compile(&code.texts(), folder.path())? {
                Outcome::Built(_) => return Ok(Some(Traced { folder, detail, sites: code.sites })),
                Outcome::Rejected(errors) => errors,
                Outcome::Broke { .. } => break,
            };
            let mut offsets: BTreeMap<String, Vec<usize>> = BTreeMap::new();
            for error in errors {
                offsets.entry(error.blamed.file).or_default().push(error.blamed.range.start);
            }
            if !code.give_up_causes(&offsets) {
                break;
            }
        }
        Ok(None)
    }

    fn own_files(&self, draft: &Draft) -> Vec<OwnFile> {
        let mut files = Vec::new();
        for (name, text) in &draft.working {
            let is_katas =
                self.built.package.as_ref().is_some_and(|package| package.kata_files.contains(name));
            if !is_katas {
                let silenced = stray_io::silenced(self.inputs.kata, name);
                files.push(OwnFile {
                    name: name.clone(),
                    lines: text.split('\n').count(),
                    silenced,
                    untraced: self.untraced.clone(),
                });
            }
        }
        files
    }

    fn compile(&self, files: &Sources, folder: &Path) -> Result<Outcome> {
        let inputs = self.inputs;
        if let Some(built) = &self.built.package {
            let build = PackageBuild { inputs, package: &built.settings, variants: &Variants::default() };
            return build.compile_again(files, &self.executables, folder);
        }
        inputs.builder.compile(&inputs.job(files, &inputs.kata.root_file, Goal::Probe, folder))
    }
}
