//! `kata verify`.

use super::{Outcome, context, output};
use clap::Args;
use kata::course::Course;
use kata::error::{Error, Result};
use kata::text::counted;
use kata::verify::{self, Proof};
use std::path::Path;

const EXAMPLES: &str = "\
Examples:
  kata verify                              every kata
  kata verify ID --course . --record       after changing a kata of your own

Exit code: 0 if all holds; 1 if not.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    /// [default: every kata]
    id: Option<String>,
    /// First write the snapshots, the handout's tables and mistakes.json
    #[arg(long)]
    record: bool,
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

impl Verify {
    pub fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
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
                kata::files::write_all(folder, &verify::record(&workshop, &kata, &|| bar.inc(1))?)?;
                course = Course::open(folder)?;
            }
            let proofs = verify::verify(&workshop, &course.kata(id)?, &|| bar.inc(1))?;
            bar.finish_and_clear();
            all_hold &= report(id, &proofs);
        }
        Ok(Outcome::of(all_hold))
    }
}
