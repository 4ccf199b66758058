//! `kata compare`.

use super::regrade::stored_options;
use crate::author::adopt::{Adoption, adopt};
use crate::calls::Comparer;
use crate::class::RunOptions;
use crate::class::{ClassDifference, GradedClass, Lock, Summary};
use crate::cli::flags::SandboxFlag;
use crate::cli::{Outcome, context, output};
use crate::course::{Course, Kata};
use crate::error::{Error, Result};
use crate::judge::key::Key;
use crate::text::{counted, joined, shortened, suggestion};
use clap::Args;
use std::path::{Path, PathBuf};

const MOST_SHOWN: usize = 10;
const MOST_ANSWERS_SHOWN: usize = 3;
const EXAMPLES: &str = "\
Examples:
  kata compare results
  kata compare results --adopt d1a2b3c4    and then: kata regrade results

It changes no grade. Exit code: 0 whatever it finds; 2 if the kata has no reference, or nothing that can be called.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compare {
    /// The folder that `kata grade --out` wrote
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// Add this difference to the course as a hidden test; it can be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    adopt: Vec<String>,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

impl Compare {
    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let lock = Lock::for_regrade(&self.results, &output::warn)?;
        let mut summary = Summary::of_results(&self.results)?;
        let regrade = format!("kata regrade {}", output::quoted(&self.results));
        if summary.is_unfinished() {
            return Err(Error::Usage(format!(
                "the last run was stopped before its end; run `{regrade}` first"
            )));
        }
        let mut options = stored_options(&mut summary, &self.results)?;
        options.set_paths("--course", flag);
        if let Some(path) = options.missing_input() {
            return Err(Error::Usage(format!(
                "the last run read {path}, which is no longer there; move it back"
            )));
        }
        let course = context::course(options.values("--course").first().map(Path::new))?;
        let kata = course.kata(&summary.kata)?;
        if self.adopt.is_empty() {
            self.compare(&kata, &options, lock)?;
        } else {
            self.adopt_all(&course, &summary)?;
            output::say(&format!("To grade the class with it, run `{regrade}`."));
        }
        Ok(Outcome::of(true))
    }

    fn compare(&self, kata: &Kata, options: &RunOptions, lock: Lock) -> Result<()> {
        kata.required_reference()?;
        let builder = output::open_builder()?;
        self.sandbox.require_sandbox(&builder)?;
        let key = Key::new(&builder, kata);
        let comparer = Comparer::new(&key)?;
        let left_out =
            Vec::from_iter(comparer.left_out().iter().map(|(name, why)| format!("`{name}`: {why}")));
        if comparer.count_of_calls() == 0 {
            let causes = match &left_out[..] {
                [] => "it has no public function in src/lib.rs".to_owned(),
                all => format!("write a driver instead\n  {}", joined(all, "\n  ")),
            };
            return Err(Error::Usage(format!("nothing in {} can be called; {causes}", kata.id)));
        }
        let class = GradedClass::open(kata, &self.results, options, lock)?;
        let (students, changed) = (class.students(), class.changed.clone());
        let bar = output::progress(students, "comparing");
        let all = class.compare(&comparer, &|done| bar.inc(done as u64), &output::warn)?;
        bar.finish_and_clear();

        output::say(&format!(
            "{}: {} on {}, with {} from the reference that you have not adopted.",
            kata.id,
            counted(comparer.count_of_calls(), "call"),
            counted(students, "submission"),
            counted(all.len(), "difference")
        ));
        all.iter().take(MOST_SHOWN).for_each(say_difference);
        output::say_list("not called", &left_out);
        output::say_list("not compared, because the work has changed since it was graded", &changed);
        if let Some(first) = all.first() {
            output::say(&format!(
                "\nAll of them: {}\nNo grade has changed, and your task may leave a call open. To make one a hidden test:\n  \
                 kata compare {} --adopt {}",
                output::shown(&self.results.join("differences.csv")),
                output::quoted(&self.results),
                first.difference.id
            ));
        }
        Ok(())
    }

    fn adopt_all(&self, course: &Course, summary: &Summary) -> Result<()> {
        let Some(folder) = &course.folder else {
            let id = &summary.kata;
            return Err(Error::Usage(format!(
                "{id} ships with the grader and can't be changed; copy it with `kata new {id} --from {id} --course DIR`"
            )));
        };
        let Some(known) = &summary.differences else {
            return Err(Error::Usage(
                "no difference is known yet; run `kata compare` without --adopt first".to_owned(),
            ));
        };
        let mut wanted = Vec::new();
        for id in self.adopt.iter().map(|id| id.trim().to_lowercase()) {
            let Some(found) = known.iter().find(|it| it.difference.id == id) else {
                let cure = suggestion(&id, known.iter().map(|it| it.difference.id.as_str()));
                return Err(Error::Usage(format!("there is no difference `{id}`; {cure}")));
            };
            wanted.push(&found.difference);
        }
        let builder = output::open_builder()?;
        let _lock = super::lock(folder)?;
        for difference in wanted {
            let kata = Course::open(folder)?.kata(&summary.kata)?;
            if difference.is_adopted(&kata) {
                output::say(&format!("{} is a check already.", difference.id));
                continue;
            }
            let Adoption { part, files } = adopt(&builder, &kata, difference)?;
            for (path, text) in &files {
                crate::files::write(&folder.join(path), text)?;
            }
            let place = output::shown(&folder.join(&files[0].0));
            output::say(&format!(
                "{} is now a hidden check of the part `{part}`, in {place}.",
                difference.id
            ));
            if !kata.mistakes.is_empty() {
                output::say(&format!(
                    "A known mistake may fail it too, so run `kata verify --record --course {}`.",
                    output::quoted(folder)
                ));
            }
        }
        Ok(())
    }
}

fn say_difference(found: &ClassDifference) {
    let ClassDifference { difference, members } = found;
    let students = counted(members.len(), "student");
    output::say(&format!("\n{}: {students}, {} with full marks", difference.id, found.with_full_marks()));
    // It is not wrapped, so that it can be pasted.
    output::print(&format!("    {}\n", crate::text::printable(&joined(&difference.test, "\n    "))));
    let brief = |answer: &str| shortened(&answer.replace('\n', " "), 200);
    output::say(&format!("  expected  {}", brief(&difference.expected)));
    for (got, students) in found.answers().into_iter().take(MOST_ANSWERS_SHOWN) {
        let more =
            if students.len() > 1 { format!(" and {} more", students.len() - 1) } else { String::new() };
        output::say(&format!("  got       {}  ({}{more})", brief(got), students[0]));
    }
}
