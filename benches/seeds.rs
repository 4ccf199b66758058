//! Grades each reference and each wrong solution with many seeds: `cargo bench --bench seeds [-- SEEDS [KATA]]`.

use kata::build::Workshop;
use kata::course::{Course, Kata};
use kata::error::Result;
use kata::pipeline::{Grader, Options};
use kata::read::Submission;
use kata::verify::{self, Expectation};
use rayon::prelude::*;

fn wrong_verdicts(workshop: &Workshop, kata: &Kata, seeds: u64) -> Result<usize> {
    let grader = Grader::new(workshop, kata);
    let mut samples = verify::samples(kata)?;
    samples.retain(|sample| {
        sample.name == "the reference" || matches!(sample.expectation, Expectation::Loses { .. })
    });
    let built = samples.par_iter().map(|sample| {
        let submission = Submission::of(sample.sources.clone());
        Ok((sample, grader.build(&submission, &Options::default())?, submission))
    });
    let built = built.collect::<Result<Vec<_>>>()?;
    let mut wrong = 0;
    for seed in 1..=seeds {
        grader.key.prepare(seed, 1)?;
        let problems = built.par_iter().with_max_len(1).map(|(sample, built, submission)| {
            let only = if let Expectation::Loses { part, .. } = &sample.expectation {
                vec![part.clone()]
            } else {
                Vec::new()
            };
            let (grade, _) = grader.examine(submission, built, &Options { only, seed, workers: 1 })?;
            Ok(verify::problem(sample, &grade)
                .map(|problem| format!("seed {seed}: {}: {problem}", sample.name)))
        });
        for problem in problems.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            println!("{problem}");
            wrong += 1;
        }
    }
    println!("{}: {wrong} wrong verdicts in {} solutions x {seeds} seeds", kata.id, built.len());
    Ok(wrong)
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench");
    let (seeds, only) = (args.next().and_then(|count| count.parse().ok()).unwrap_or(200), args.next());
    let (workshop, mut wrong) = (Workshop::open(|| ())?, 0);
    for mut kata in
        Course::shipped().katas()?.into_iter().filter(|kata| only.as_ref().is_none_or(|id| *id == kata.id))
    {
        // Naming a mistake would grade each failure a second time.
        kata.mistakes.clear();
        wrong += wrong_verdicts(&workshop, &kata, seeds)?;
    }
    assert_eq!(wrong, 0);
    Ok(())
}
