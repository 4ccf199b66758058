//! Makes the files that follow from a kata's others: snapshots, handouts, and how each wrong solution fails.

use crate::compiler::Builder;
use crate::course::samples::{Expectation, Sample, samples};
use crate::course::{DEFAULT_SEED, Kata, KnownMistake, MANIFEST, Mistakes, handout};
use crate::error::Result;
use crate::files::Files;
use crate::judge::key::{Key, require_instructors_copy};
use crate::judge::{self, Options};
use crate::pipeline::{Graded, Grader};
use crate::read::Submission;
use crate::result::Grade;

/// The outcome of grading one sample.
pub(super) struct GradedSample {
    pub(super) grade: Grade,
    /// How it fails, if it is a solution from `wrong/`.
    pub(super) mistake: Option<KnownMistake>,
}

/// Grades the samples on every core, and calls `tick` after each.
pub(super) fn grade_all(
    grader: &Grader,
    samples: &[Sample],
    tick: &(dyn Fn() + Sync),
) -> Result<Vec<GradedSample>> {
    grader.key.prepare(DEFAULT_SEED, 1)?;
    judge::on_every_core(samples, |sample| {
        let graded = grade_one(grader, sample)?;
        tick();
        Ok(graded)
    })
}

fn grade_one(grader: &Grader, sample: &Sample) -> Result<GradedSample> {
    let submission = Submission::of(sample.sources.clone());
    let options = Options { workers: 1, ..Options::default() };
    let Graded { grade, symptoms: mut symptoms_by_part, .. } = grader.run(&submission, &options, None)?;
    let Expectation::Loses { id, part, mistake, hint } = sample.expectation.clone() else {
        return Ok(GradedSample { grade, mistake: None });
    };
    let symptoms = symptoms_by_part.remove(&part).unwrap_or_default();
    Ok(GradedSample { grade, mistake: Some(KnownMistake { id, part, mistake, hint, symptoms }) })
}

/// The snapshots, as the reference prints them now.
pub(super) fn snapshots(builder: &Builder, kata: &Kata) -> Result<Files> {
    let source = kata.path("checks", MANIFEST);
    let mut files = Files::new();
    for (name, dialogue) in Key::new(builder, kata).dialogues()? {
        let path = kata.path("snapshots", &format!("{name}.snap"));
        files.insert(path, format!("---\nsource: {source}\n---\n{dialogue}").into_bytes());
    }
    Ok(files)
}

/// The handouts, with their marked regions filled in.
pub(super) fn handouts(kata: &Kata) -> Files {
    let mut files = Files::new();
    for (name, bytes) in handout::skeleton_files(kata) {
        if name.ends_with(".md") {
            files.insert(kata.path("skeleton", &name), bytes);
        }
    }
    files
}

/// All the files that `kata verify --record` writes, by their paths in the course.
pub fn record(builder: &Builder, kata: &Kata, tick: &(dyn Fn() + Sync)) -> Result<Files> {
    require_instructors_copy(kata)?;
    let mut files = snapshots(builder, kata)?;
    // The handouts and the grades depend on the new snapshots.
    let mut kata = kata.clone();
    kata.files.extend(files.clone());
    files.extend(handouts(&kata));

    let mut wrong = samples(&kata)?;
    wrong.retain(|sample| matches!(sample.expectation, Expectation::Loses { .. }));
    let graded = grade_all(&Grader::new(builder, &kata), &wrong, tick)?;
    let mistakes = graded.into_iter().filter_map(|sample| sample.mistake).collect();
    let json = Mistakes { format: Mistakes::FORMAT, mistakes }.to_json();
    files.insert(kata.path("checks", Mistakes::FILE), json.into_bytes());
    Ok(files)
}
