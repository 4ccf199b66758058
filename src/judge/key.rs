//! A kata's answer key: its own programs and its recorded answers, each made once and then kept.

use super::examiner::ExaminerPool;
use super::recording::{ANSWERS_FILE, Answers, Recorder};
use super::stand_ins::KataPrograms;
use crate::build::Inputs;
use crate::compiler::Builder;
use crate::course::{CHECKS, Check, DEFAULT_SEED, Kata, Part, package};
use crate::error::{AtPath, Error, Result};
use crate::read::Submission;
use crate::sandbox::Permissions;
use crate::text::digest;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// What grading a kata needs that is the same for every submission.
pub struct Key<'a> {
    pub builder: &'a Builder,
    pub kata: &'a Kata,
    /// See [`Kata::revision`].
    pub(crate) revision: String,
    programs: OnceLock<KataPrograms>,
    /// By their seed.
    answers: Mutex<BTreeMap<u64, Arc<Answers>>>,
}

impl<'a> Key<'a> {
    pub fn new(builder: &'a Builder, kata: &'a Kata) -> Key<'a> {
        Key { builder, kata, revision: kata.revision(), programs: OnceLock::new(), answers: Mutex::default() }
    }

    pub fn inputs<'b>(&'b self, submission: &'b Submission) -> Inputs<'b> {
        Inputs { builder: self.builder, kata: self.kata, submission }
    }

    /// Builds, records and starts what `workers` judges will need with this seed.
    pub fn prepare(&self, seed: u64, workers: usize) -> Result<()> {
        self.answers(seed)?;
        self.programs()?.examiners.start_ahead(workers)
    }

    /// The recorded answers for a student's copy of the course.
    pub fn public_answers(&self) -> Result<Vec<u8>> {
        Ok(self.answers(DEFAULT_SEED)?.without_hidden(self.kata).to_bytes())
    }

    /// What the reference prints in each dialogue check, by the name of its snapshot.
    pub fn dialogues(&self) -> Result<BTreeMap<String, String>> {
        self.recorder(DEFAULT_SEED)?.dialogues()
    }

    /// The distribution checks that any counts would pass, each after its part.
    pub(crate) fn distributions_that_cannot_fail(&self) -> Result<Vec<(&Part, &Check)>> {
        self.recorder(DEFAULT_SEED)?.distributions_that_cannot_fail()
    }

    /// A failure is not kept, since the check may only have been cancelled.
    pub(crate) fn programs(&self) -> Result<&KataPrograms> {
        if let Some(programs) = self.programs.get() {
            return Ok(programs);
        }
        let reference = self.builder.reference(self.kata)?;
        let examiner =
            if self.kata.hooks.is_empty() { None } else { Some(self.builder.examiner(self.kata)?) };
        let examiners = ExaminerPool::new(examiner, self.kata.path("checks", CHECKS));
        let permissions = self.permissions()?;
        Ok(self.programs.get_or_init(|| KataPrograms { reference, permissions, examiners }))
    }

    /// A package's code runs in a folder with the fixtures, as under cargo.
    fn permissions(&self) -> Result<Permissions> {
        let Some(package) = self.kata.package() else { return Ok(Permissions::default()) };
        let plan = self.builder.build_plan(&self.kata.split.public_files)?;
        let generated = plan.generated_files()?;
        let folder_with =
            |files| Some(Arc::new(package::fixtures(files).into_iter().chain(generated.clone()).collect()));
        Ok(Permissions {
            threads: package.allows_threads,
            variables: plan.variables,
            files: folder_with(self.kata.split.public_files.clone()),
            files_of_hidden_checks: folder_with(self.kata.skeleton_files()),
            rename_library: self.builder.rename_library.clone(),
            ..Permissions::default()
        })
    }

    /// Those of the default seed stay in memory, and those of the latest other one.
    pub(crate) fn answers(&self, seed: u64) -> Result<Arc<Answers>> {
        let mut known = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answers) = known.get(&seed) {
            return Ok(answers.clone());
        }
        let bytes =
            if is_instructors_copy(self.kata) { self.recorded(seed)? } else { self.handed_out(seed)? };
        let Some(answers) = Answers::from_bytes(&bytes).map(Arc::new) else {
            return Err(Error::Fault(format!(
                "{} has neither solutions nor a readable {ANSWERS_FILE}; get a fresh copy of the course",
                self.kata.id
            )));
        };
        known.retain(|other, _| *other == DEFAULT_SEED);
        known.insert(seed, answers.clone());
        Ok(answers)
    }

    /// A name for a cache entry that is good for this kata, this toolchain and this build of the grader.
    pub(crate) fn entry_name(&self, kind: &str, detail: &str) -> String {
        let facts = [&self.revision, &self.builder.identity(), env!("KATA_BUILD"), detail];
        format!("{kind}-{}", digest(facts))
    }

    fn recorder(&self, seed: u64) -> Result<Recorder<'_>> {
        Ok(Recorder { kata: self.kata, programs: self.programs()?, seed })
    }

    /// The reference's answers, from the cache if it has them.
    fn recorded(&self, seed: u64) -> Result<Vec<u8>> {
        let entry =
            self.builder.cache.private_entry(&self.entry_name("record", &seed.to_string()), |entry| {
                let answers = self.recorder(seed)?.answers()?;
                std::fs::write(entry.join(ANSWERS_FILE), answers.to_bytes()).writing(entry)
            })?;
        std::fs::read(entry.join(ANSWERS_FILE)).reading_back(&entry)
    }

    /// The answers that a student's copy of the course came with.
    fn handed_out(&self, seed: u64) -> Result<Vec<u8>> {
        if seed != DEFAULT_SEED {
            return Err(Error::Usage(format!(
                "this copy of the course has answers for seed {DEFAULT_SEED} only; leave out --seed"
            )));
        }
        Ok(self.kata.files.get(&self.kata.path("checks", ANSWERS_FILE)).cloned().unwrap_or_default())
    }
}

/// A student's copy has recorded answers in place of a reference. An instructor's package may have neither.
pub(crate) fn is_instructors_copy(kata: &Kata) -> bool {
    let has_answers = kata.files.contains_key(&kata.path("checks", ANSWERS_FILE));
    kata.reference.is_some() || (kata.function_parts().next().is_none() && !has_answers)
}

pub(crate) fn require_instructors_copy(kata: &Kata) -> Result<()> {
    if is_instructors_copy(kata) {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "this copy of {} has no solutions; use the instructor's course, with --course",
        kata.id
    )))
}
