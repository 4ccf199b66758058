//! `kata verify`.

use crate::author::verify::mutants::{self, Fate, Mutant};
use crate::author::verify::{self, Proof};
use crate::cli::{Outcome, context, output};
use crate::compiler::Builder;
use crate::course::package::SOURCE_FOLDER;
use crate::course::{Course, Kata, samples};
use crate::error::{Error, Result};
use crate::text::counted;
use clap::Args;
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  kata verify                              every kata
  kata verify ID --course . --record       after changing a kata of your own
  kata verify ID --mutants                 how good are its checks?

Exit code: 0 if no problem is found; 1 if one is.";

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

impl Verify {
    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let course = context::course(flag)?;
        let ids = match &self.id {
            Some(id) => vec![id.as_str()],
            None => course.ids(),
        };
        let katas = ids.into_iter().map(|id| course.kata(id)).collect::<Result<Vec<Kata>>>()?;
        if self.record && flag.is_none() {
            return Err(Error::Usage(
                "--record writes into a course; name its folder with --course".to_owned(),
            ));
        }
        let record_in = flag.filter(|_| self.record);
        let builder = output::open_builder()?;
        let mut all_hold = true;
        for kata in katas {
            all_hold &= self.verify_one(&builder, kata, record_in)?;
        }
        Ok(Outcome::of(all_hold))
    }

    /// Verifies one kata, prints the result, and returns whether all holds.
    fn verify_one(&self, builder: &Builder, mut kata: Kata, record_in: Option<&Path>) -> Result<bool> {
        let rounds = if record_in.is_some() { 2 } else { 1 };
        let bar = output::progress(samples::samples(&kata)?.len() * rounds, &kata.id);
        let tick = || bar.inc(1);
        if let Some(folder) = record_in {
            let recorded = verify::record(builder, &kata, &tick)?;
            crate::files::write_all(folder, &recorded)?;
            kata = Course::open(folder)?.kata(&kata.id)?;
        }
        let proofs = verify::verify(builder, &kata, &tick)?;
        bar.finish_and_clear();
        // Where the reference itself fails, every mutant would seem to be caught.
        if !report(&kata, &proofs) {
            return Ok(false);
        }
        if self.mutants {
            return try_mutants(builder, &kata);
        }
        Ok(true)
    }
}

/// Prints each problem and a summary. Returns whether there was no problem.
fn report(kata: &Kata, proofs: &[Proof]) -> bool {
    let id = &kata.id;
    let mut problems = 0;
    for proof in proofs {
        let Some(problem) = &proof.problem else { continue };
        problems += 1;
        output::say(&format!("XX {id}: {}: {}", proof.subject, problem.replace('\n', "\n     ")));
    }
    if problems > 0 {
        output::say(&format!("XX {id}: {}", counted(problems, "problem")));
        return false;
    }
    if kata.reference.is_none() {
        output::say(&format!(
            "?? {id}: the skeleton and an emptied file earn nothing. There is no reference in {}, so it is not known whether correct code passes",
            kata.path("solutions", SOURCE_FOLDER)
        ));
        return true;
    }
    let constants = if kata.function_parts().next().is_some() { " constants," } else { "" };
    let count = |folder: &str| proofs.iter().filter(|proof| proof.subject.starts_with(folder)).count();
    output::say(&format!(
        "ok {id}: the reference, the skeleton, an emptied file,{constants} {} right and {} are graded as expected",
        count("right/"),
        counted(count("wrong/"), "wrong solution")
    ));
    true
}

/// Grades the kata's mutants, prints the result, and returns whether all holds.
fn try_mutants(builder: &Builder, kata: &Kata) -> Result<bool> {
    let all = mutants::mutants(kata)?;
    let bar = output::progress(all.len(), &format!("mutants of {}", kata.id));
    let (fates, needless) = mutants::try_mutants(builder, kata, &all, &|| bar.inc(1))?;
    bar.finish_and_clear();
    let survivors =
        Vec::from_iter(all.iter().zip(&fates).filter(|(_, fate)| **fate == Fate::Survives).map(|(it, _)| it));
    for (mutant, call) in survivors.iter().zip(mutants::catching_calls(builder, kata, &survivors)?) {
        output::say(&format!(
            "XX {}: {}:{}: a mutant of `{}` keeps full marks:\n     {}",
            kata.id, mutant.file, mutant.line, mutant.item, mutant.change
        ));
        if let Some(call) = call {
            output::print(&format!("   This would catch it:\n     {}\n", call.test.join("\n     ")));
        }
    }
    Ok(report_mutants(kata, &all, &fates, &needless))
}

/// Prints each needless explanation and a summary. Returns whether there was none, and no survivor.
fn report_mutants(kata: &Kata, all: &[Mutant], fates: &[Fate], needless: &[String]) -> bool {
    let id = &kata.id;
    let file = kata.path("solutions", mutants::EXPLANATIONS);
    let count = |fate: Fate| fates.iter().filter(|own| **own == fate).count();
    for entry in needless {
        output::say(&format!(
            "XX {id}: {file}: `{entry}` matches no mutant that keeps full marks; remove it"
        ));
    }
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
            "Add a case that catches each mutant. If a mutant behaves the same as the reference, say why in {file}:\n  format = 1\n  [[survivor]]\n  function = \"..\"\n  change = 'the line above'\n  why = \"..\""
        ));
    }
    holds
}
