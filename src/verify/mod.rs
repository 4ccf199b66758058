//! Proves a kata's checks by grading its own solutions, through the pipeline that students use.

pub mod mutants;
mod weak_checks;

pub use crate::course::samples::{Expectation, Sample, samples};

use crate::build::Workshop;
use crate::course::{DEFAULT_SEED, Files, GIVEN, Kata, KnownMistake, Mistakes, Subject, handout};
use crate::error::Result;
use crate::judge::{Key, Symptoms};
use crate::pipeline::{self, Grader, Options};
use crate::read::Submission;
use crate::result::{Grade, PartStatus, Standing};
use crate::text::joined;

/// The share of a part that code which does no work may earn.
const MOST_FOR_NOTHING: f64 = 0.1;

/// One thing that was tried, and what is wrong with the outcome, if anything.
pub struct Proof {
    pub subject: String,
    pub problem: Option<String>,
}

fn lost(grade: &Grade) -> Vec<&str> {
    grade.parts.iter().filter(|part| part.status == PartStatus::Fail).map(|part| part.id.as_str()).collect()
}

fn first_failure(grade: &Grade, except: &str) -> Option<String> {
    let failed = grade
        .parts
        .iter()
        .filter(|part| part.id != except)
        .find_map(|part| Some((part, part.failed().next()?)));
    let failed = failed.map(|(part, check)| {
        format!("it loses `{}`, at the check `{}`: {}", part.id, check.id, check.message)
    });
    failed.or_else(|| {
        grade.deductions.first().map(|deduction| format!("it needs a repair: {}", deduction.message))
    })
}

/// What is wrong with the sample's grade.
pub fn problem(sample: &Sample, grade: &Grade) -> Option<String> {
    match &sample.expectation {
        Expectation::FullMarks => first_failure(grade, "").or_else(|| grade.notes.first().cloned()),
        Expectation::NextToNothing => grade.parts.iter().find_map(|part| {
            let earned = part.would_earn.unwrap_or(part.score);
            (earned > part.max * MOST_FOR_NOTHING + 0.005).then(|| {
                format!(
                    "it earns {earned} of {} in `{}`; give each check a case that it fails, or less weight",
                    part.max, part.id
                )
            })
        }),
        Expectation::Loses { part, .. } => first_failure(grade, part).or_else(|| match grade.part(part) {
            Some(own) if own.standing == Standing::DoesNotCompile => first_failure(grade, ""),
            _ if lost(grade).is_empty() => {
                Some(format!("no check of `{part}` catches it; add a case that does"))
            }
            _ => None,
        }),
    }
}

fn grade_all(
    grader: &Grader,
    samples: &[Sample],
    tick: &(dyn Fn() + Sync),
) -> Result<Vec<(Grade, Symptoms)>> {
    grader.key.prepare(DEFAULT_SEED, 1)?;
    pipeline::on_every_core(samples, |sample| {
        let (submission, options) =
            (Submission::of(sample.sources.clone()), Options { workers: 1, ..Options::default() });
        let (grade, mut symptoms) =
            grader.examine(&submission, &grader.build(&submission, &options)?, &options)?;
        tick();
        let Expectation::Loses { part, .. } = &sample.expectation else {
            return Ok((grade, Symptoms::new()));
        };
        Ok((grade, symptoms.remove(part).unwrap_or_default()))
    })
}

fn mistakes(samples: &[Sample], graded: &[(Grade, Symptoms)]) -> Vec<KnownMistake> {
    let known = samples.iter().zip(graded).filter_map(|(sample, (_, symptoms))| {
        let Expectation::Loses { id, part, mistake, hint } = sample.expectation.clone() else { return None };
        Some(KnownMistake { id, part, mistake, hint, symptoms: symptoms.clone() })
    });
    known.collect()
}

/// The snapshots, as the reference prints them now.
pub fn snapshots(workshop: &Workshop, kata: &Kata) -> Result<Files> {
    let dialogues = Key::new(workshop, kata).dialogues()?.into_iter();
    let source = kata.path("checks", "kata.toml");
    let file = |(name, text): (String, String)| {
        (
            kata.path("snapshots", &format!("{name}.snap")),
            format!("---\nsource: {source}\n---\n{text}").into_bytes(),
        )
    };
    Ok(dialogues.map(file).collect())
}

fn handouts(kata: &Kata) -> Files {
    let filled = handout::skeleton_files(kata).into_iter().filter(|(name, _)| name.ends_with(".md"));
    filled.map(|(name, bytes)| (kata.path("skeleton", &name), bytes)).collect()
}

/// The files that are made from the others: snapshots, handouts, and how each wrong solution fails.
pub fn record(workshop: &Workshop, kata: &Kata, tick: &(dyn Fn() + Sync)) -> Result<Files> {
    let mut files = snapshots(workshop, kata)?;
    let mut kata = kata.clone();
    kata.files.extend(files.clone());
    files.extend(handouts(&kata));
    let mut wrong = samples(&kata)?;
    wrong.retain(|sample| matches!(sample.expectation, Expectation::Loses { .. }));
    let graded = grade_all(&Grader::new(workshop, &kata), &wrong, tick)?;
    let mistakes = Mistakes { format: Mistakes::FORMAT, mistakes: mistakes(&wrong, &graded) };
    files.insert(kata.path("checks", Mistakes::FILE), mistakes.to_json().into_bytes());
    Ok(files)
}

pub fn verify(workshop: &Workshop, kata: &Kata, tick: &(dyn Fn() + Sync)) -> Result<Vec<Proof>> {
    let samples = samples(kata)?;
    let graded = grade_all(&Grader::new(workshop, kata), &samples, tick)?;
    let now = mistakes(&samples, &graded);
    // Symptoms of format 1 are recorded again whenever they are needed, so they are never out of date.
    let is_old = kata.has_old_mistakes();
    let is_same = |own: &KnownMistake, recorded: &KnownMistake| {
        let symptoms = if is_old { &own.symptoms } else { &recorded.symptoms };
        *own == KnownMistake { symptoms: symptoms.clone(), ..recorded.clone() }
    };
    let stale = |what: &str| format!("{what} is out of date; run `kata verify --record`");
    let mut proofs = Vec::new();
    for (sample, (grade, symptoms)) in samples.iter().zip(&graded) {
        let naming = || {
            let Expectation::Loses { id, part, .. } = &sample.expectation else { return None };
            let twins = now
                .iter()
                .filter(|other| other.id != *id && other.part == *part && other.symptoms == *symptoms);
            let twins = joined(twins.map(|twin| format!("wrong/{}.rs", twin.id)), " and ");
            let is_recorded = now
                .iter()
                .any(|own| own.id == *id && kata.mistakes.iter().any(|recorded| is_same(own, recorded)));
            match (twins.is_empty(), is_recorded) {
                (false, _) => Some(format!(
                    "it fails just as {twins} does, so neither can be named; drop one, or add a case"
                )),
                (true, false) => Some(stale(Mistakes::FILE)),
                (true, true) => None,
            }
        };
        proofs.push(Proof { subject: sample.name.clone(), problem: problem(sample, grade).or_else(naming) });
    }
    let removed = kata.mistakes.iter().any(|known| now.iter().all(|own| own.id != known.id));
    proofs
        .push(Proof { subject: kata.path("checks", Mistakes::FILE), problem: removed.then(|| stale("it")) });
    for (path, bytes) in snapshots(workshop, kata)?.into_iter().chain(handouts(kata)) {
        let problem = (kata.files.get(&path) != Some(&bytes)).then(|| stale("it"));
        proofs.push(Proof { subject: path, problem });
    }
    proofs.push(Proof { subject: "the skeleton's signatures".to_owned(), problem: skeleton_problem(kata) });
    proofs.extend(
        weak_checks::problems(workshop, kata)?
            .into_iter()
            .map(|weak| Proof { subject: weak.place, problem: Some(weak.why) }),
    );
    Ok(proofs)
}

fn skeleton_problem(kata: &Kata) -> Option<String> {
    if kata.text("skeleton", GIVEN) != kata.text("solutions", GIVEN) {
        return Some(format!("{GIVEN} differs between skeleton/ and solutions/; make them the same"));
    }
    let skeleton = kata.skeleton();
    let functions = kata
        .parts
        .iter()
        .filter(|part| part.subject == Subject::Function)
        .filter_map(|part| kata.function(&part.id));
    let mut differing = functions.filter(|wanted| {
        let found = crate::syntax::function(&crate::syntax::parse(&skeleton[&wanted.file]), &wanted.name);
        found.is_some_and(|found| {
            crate::syntax::Signature::of(&found, &wanted.file).to_string() != wanted.to_string()
        })
    });
    differing.next().map(|wanted| format!("the reference has `{wanted}`; make the skeleton's the same"))
}
