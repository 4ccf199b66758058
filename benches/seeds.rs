//! Grades each reference and each wrong solution with many seeds: `cargo bench --bench seeds [-- SEEDS [KATA]]`.

use kata::build::Builder;
use kata::course::{Course, Kata};
use kata::error::Result;
use kata::internals::{self, Expectation};
use kata::pipeline::{Grader, Options};
use rayon::prelude::*;

fn wrong_verdicts(builder: &Builder, kata: &Kata, seeds: u64) -> Result<usize> {
    let grader = Grader::new(builder, kata);
    let mut samples = internals::samples(kata)?;
    samples.retain(|sample| {
        sample.name == "the reference" || matches!(sample.expectation, Expectation::Loses { .. })
    });
    let built = samples.par_iter().map(|sample| {
        let submission = kata::internals::submission(sample.sources.clone());
        Ok((sample, kata::internals::build(&grader, &submission)?, submission))
    });
    let built = built.collect::<Result<Vec<_>>>()?;
    let mut wrong = 0;
    for seed in 1..=seeds {
        let problems = built.par_iter().with_max_len(1).map(|(sample, built, submission)| {
            let only = if let Expectation::Loses { part, .. } = &sample.expectation {
                vec![part.clone()]
            } else {
                Vec::new()
            };
            let grade =
                kata::internals::judge(&grader, submission, built, &Options { only, seed, workers: 1 })?;
            Ok(internals::problem(sample, &grade)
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
    let (builder, mut wrong) = (Builder::open(|| ())?, 0);
    for kata in
        Course::shipped().katas()?.into_iter().filter(|kata| only.as_ref().is_none_or(|id| *id == kata.id))
    {
        wrong += wrong_verdicts(&builder, &kata, seeds)?;
    }
    assert_eq!(wrong, 0);
    Ok(())
}
