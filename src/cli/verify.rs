//! `kata verify`.

use super::{Outcome, context, output};
use crate::build::Workshop;
use crate::course::{Course, Kata};
use crate::error::{Error, Result};
use crate::text::counted;
use crate::verify::mutants::{self, Fate};
use crate::verify::{self, Proof};
use clap::Args;
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  kata verify                              every kata
  kata verify ID --course . --record       after changing a kata of your own
  kata verify ID --mutants                 how good are its checks?

Exit code: 0 if all holds; 1 if not.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Verify {
    /// [default: every kata]
    id: Option<String>,
    /// First write the snapshots, the handout's tables and mistakes.json
    #[arg(long)]
    record: bool,
    /// Also make small changes to the reference, and list those that the checks let through
    #[arg(long)]
    mutants: bool,
}

fn report(id: &str, proofs: &[Proof]) -> bool {
    let problems: Vec<&Proof> = proofs.iter().filter(|proof| proof.problem.is_some()).collect();
    for Proof { subject, problem } in &problems {
        output::say(&format!(
            "XX {id}: {subject}: {}",
            problem.as_deref().unwrap_or_default().replace('\n', "\n     ")
        ));
    }
    let count = |folder: &str| proofs.iter().filter(|proof| proof.subject.starts_with(folder)).count();
    output::say(&match problems.len() {
        0 => format!(
            "ok {id}: the reference, the skeleton, constants, {} right and {} wrong solutions get their due",
            count("right/"),
            count("wrong/")
        ),
        failed => format!("XX {id}: {}", counted(failed, "problem")),
    });
    problems.is_empty()
}

fn report_mutants(workshop: &Workshop, kata: &Kata) -> Result<bool> {
    let (id, all) = (&kata.id, mutants::mutants(kata)?);
    let bar = output::progress(all.len(), &format!("mutants of {id}"));
    let (fates, needless) = mutants::try_mutants(workshop, kata, &all, &|| bar.inc(1))?;
    bar.finish_and_clear();
    let (count, file) = (
        |fate: Fate| fates.iter().filter(|own| **own == fate).count(),
        kata.path("solutions", mutants::EXPLANATIONS),
    );
    for (mutant, _) in all.iter().zip(&fates).filter(|(_, fate)| **fate == Fate::Survives) {
        output::say(&format!(
            "XX {id}: {}:{}: a mutant of `{}` keeps full marks:\n     {}",
            mutant.file, mutant.line, mutant.item, mutant.change
        ));
    }
    needless
        .iter()
        .for_each(|entry| output::say(&format!("XX {id}: {file}: no survivor needs `{entry}`; remove it")));
    let holds = count(Fate::Survives) == 0 && needless.is_empty();
    output::say(&format!(
        "{} {id}: of {}, {} caught, {} explained, {} not compiled and {} unexplained",
        if holds { "ok" } else { "XX" },
        counted(all.len(), "mutant"),
        count(Fate::Caught),
        count(Fate::Explained),
        count(Fate::DoesNotCompile),
        count(Fate::Survives)
    ));
    if count(Fate::Survives) > 0 {
        output::say(&format!(
            "Add a case that catches each. If one behaves as the reference does, say why in {file}:\n  format = 1\n  [[survivor]]\n  function = \"..\"\n  change = 'the line above'\n  why = \"..\""
        ));
    }
    Ok(holds)
}

impl Verify {
    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let mut course = context::course(flag)?;
        let ids: Vec<String> = self
            .id
            .clone()
            .map_or_else(|| course.ids().into_iter().map(str::to_owned).collect(), |id| vec![id]);
        ids.iter().try_for_each(|id| course.kata(id).map(drop))?;
        if self.record && flag.is_none() {
            return Err(Error::Usage(
                "--record writes into a course; name its folder with --course".to_owned(),
            ));
        }
        let workshop = output::open_workshop()?;
        let mut all_hold = true;
        for id in &ids {
            let kata = course.kata(id)?;
            let bar = output::progress(verify::samples(&kata)?.len() * (1 + usize::from(self.record)), id);
            if let Some(folder) = flag.filter(|_| self.record) {
                crate::files::write_all(folder, &verify::record(&workshop, &kata, &|| bar.inc(1))?)?;
                course = Course::open(folder)?;
            }
            let proofs = verify::verify(&workshop, &course.kata(id)?, &|| bar.inc(1))?;
            bar.finish_and_clear();
            // Where the reference itself fails, every mutant would seem to be caught.
            all_hold &=
                report(id, &proofs) && (!self.mutants || report_mutants(&workshop, &course.kata(id)?)?);
        }
        Ok(Outcome::of(all_hold))
    }
}
