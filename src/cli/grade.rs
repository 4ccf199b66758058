//! `kata grade`.

use super::check::Scope;
use super::{Outcome, context, output};
use crate::class::{
    self, Book, Concern, Deadline, Download, Finding, Handin, Ignored, LatePolicy, Marker, Move, Out, People,
    Roster, RunOptions, Shard, Work, Worksheet,
};
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::pipeline::{self, Grader};
use crate::syntax::Sources;
use crate::text::{counted, joined, shortened};
use clap::Args;
use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 10;

const EXAMPLES: &str = "\
Examples:
  kata grade submissions.zip --kata ID --out results
  kata grade submissions.zip --kata ID --out results --marks from-ta.csv --roster class.csv
  kata grade class --kata ID --out results --deadline '2026-03-02 23:59 Europe/Helsinki' --late-penalty 10

Exit code: 0 if every submission got a result; 1 if some held nothing to grade;
2 for wrong usage; 3 if the grader, the kata or the toolchain is at fault.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Grade {
    /// A folder with one entry a student, or the download of Canvas, Moodle, Blackboard or Gradescope
    path: PathBuf,
    /// The kata
    #[arg(long, value_name = "ID")]
    kata: String,
    /// The folder for the results; a second run goes on from what is there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    scope: Scope,
    /// Filled-in copies of marks.csv
    #[arg(long, value_name = "FILE", num_args = 1..)]
    marks: Vec<PathBuf>,
    /// Who should have handed in: a CSV with ids, addresses or names, Canvas's gradebook or GitHub Classroom's roster
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// With its time zone
    #[arg(long, value_name = "TIME")]
    deadline: Option<Deadline>,
    /// Take this share of the score for each day begun after the deadline
    #[arg(long, value_name = "PERCENT", requires = "deadline", value_parser = percent)]
    late_penalty: Option<f64>,
    /// The assignment's column in Canvas's gradebook, such as "Lab 1 (321)" [default: the kata's id]
    #[arg(long, value_name = "HEADER")]
    canvas_column: Option<String>,
    /// Moodle's grading worksheet, to fill in
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// The worksheet's column for grades
    #[arg(long, value_name = "HEADER", default_value = "Grade")]
    grade_column: String,
    /// The worksheet's column for comments
    #[arg(long, value_name = "HEADER", default_value = "Feedback comments")]
    comment_column: String,
    /// An earlier class's submissions, to look for similar pairs in too
    #[arg(long, value_name = "PATH")]
    earlier: Vec<PathBuf>,
    /// Grade just the Kth of N shares, from 1; a last run without it writes the summary
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Grade even though this system can't contain student code
    #[arg(long)]
    no_sandbox: bool,
}

fn percent(text: &str) -> std::result::Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|share| (0.0..=100.0).contains(share))
        .ok_or("give a number from 0 to 100")
}

impl Grade {
    fn findings(&self, kata: &Kata, handins: &[Handin], out: &Out) -> Result<Vec<Finding>> {
        let workshop = output::open_workshop()?;
        if let Some(gap) = crate::platform::gaps(workshop.user).first().filter(|_| !self.no_sandbox) {
            return Err(Error::Usage(format!(
                "student code could {gap}; grade on Linux with Landlock built in and switched on \
                 (/sys/kernel/security/lsm lists it), or in a throwaway machine with --no-sandbox"
            )));
        }
        let marker = Marker::new(Grader::new(&workshop, kata), self.scope.options(), out)?;
        let bar = output::progress(handins.len(), "grading");
        let findings = marker.grade_all(handins, &|| bar.inc(1))?;
        bar.finish_and_clear();
        let graded = || findings.iter().filter_map(Finding::graded);
        let (all, new) = (graded().count(), graded().filter(|graded| graded.is_new).count());
        output::say(&format!(
            "{}: {all} of {} graded ({new} now, {} unchanged).",
            kata.id,
            counted(handins.len(), "submission"),
            all - new
        ));
        Ok(findings)
    }

    /// All that decides the results. `--shard` and `--no-sandbox` are about this machine, and are left out.
    fn run_options(&self, course: Option<&Path>) -> RunOptions {
        let scope = self.scope.options();
        let mut options = RunOptions::new(&self.path);
        options.set_paths("--course", course);
        options.set("--only", scope.only);
        options.set("--seed", [scope.seed]);
        options.set_paths("--marks", &self.marks);
        options.set_paths("--roster", &self.roster);
        options.set("--deadline", self.deadline.as_ref().map(Deadline::as_argument));
        options.set("--late-penalty", self.late_penalty);
        options.set("--canvas-column", &self.canvas_column);
        options.set_paths("--worksheet", &self.worksheet);
        options.set("--grade-column", [&self.grade_column]);
        options.set("--comment-column", [&self.comment_column]);
        options.set_paths("--earlier", &self.earlier);
        options
    }

    fn earlier_work(&self, kata: &Kata) -> Result<Vec<(String, Sources)>> {
        let mut all = Vec::new();
        for path in &self.earlier {
            let read = |handin: &Handin| {
                Ok(handin.read(kata).ok().map(|submission| (handin.person.id.clone(), submission.sources)))
            };
            let found: Vec<_> = pipeline::on_every_core(&class::handins(path, kata, &self.out)?, read)?
                .into_iter()
                .flatten()
                .collect();
            if found.is_empty() {
                return Err(Error::Usage(format!(
                    "{} holds no {} work; give --earlier a class's submissions",
                    path.display(),
                    kata.id
                )));
            }
            all.extend(found);
        }
        Ok(all)
    }

    pub(crate) fn run(&self, flag: Option<&Path>) -> Result<Outcome> {
        let kata = context::course(flag)?.kata(&self.kata)?;
        let parts = kata.select(&self.scope.options().only)?;
        if dunce::canonicalize(&self.out)
            .is_ok_and(|out| dunce::canonicalize(&self.path).is_ok_and(|path| path.starts_with(out)))
            && self.path.is_dir()
        {
            return Err(Error::Usage("--out holds the submissions; give it a folder of its own".to_owned()));
        }
        let mut out = Out::open(&self.out, &kata)?;
        let Download { handins, mut ignored } = Download::open(&self.path, &kata, &self.out)?;
        if let Some(shard) = self.shard {
            let findings = self.findings(&kata, &shard.of(handins), &out)?;
            output::say("When all shares are done, run the same command without --shard.");
            return outcome(findings.iter());
        }
        // Every sheet is read before the long part, so that a slip in one is heard of at once.
        let mut people = People::of(handins.iter().map(|handin| handin.person.clone()));
        let columns = (&*self.grade_column, &*self.comment_column);
        let worksheet = self
            .worksheet
            .as_ref()
            .map(|path| Worksheet::open(path, columns, self.deadline.is_some(), &mut people))
            .transpose()?;
        if let Some(path) = &self.roster {
            Roster::open(path)?.join(&mut people);
        }
        ignored.append(&mut people.ignored);
        let changed_options = out.remember(self.run_options(flag));
        let mut marks = out.marks()?;
        marks.follow(&mut people);
        let own_sheet = Some(out.marks_sheet()).filter(|sheet| sheet.exists());
        let notes = marks.take(own_sheet.as_deref(), &self.marks, &kata, &people)?;
        out.choose_parts(self.scope.options().only, &marks)?;
        notes.iter().for_each(|note| output::warn(note));
        let (earlier, sheet_before) = (self.earlier_work(&kata)?, std::fs::read(out.marks_sheet()).ok());

        let findings = self.findings(&kata, &handins, &out)?;
        if std::fs::read(out.marks_sheet()).ok() != sheet_before {
            return Err(Error::Usage(
                "marks.csv was saved during the run; the results are kept, so run the command again"
                    .to_owned(),
            ));
        }
        let late = self
            .deadline
            .clone()
            .map(|deadline| LatePolicy { deadline, percent_a_day: self.late_penalty.unwrap_or(0.0) });
        let book = Book::new(parts, people, findings, &mut marks, late.as_ref());
        let uploads = out.write(
            &kata,
            &book,
            &marks,
            self.canvas_column.as_ref().unwrap_or(&kata.id),
            worksheet.as_ref(),
        )?;
        let present = book.rows.iter().zip(&handins).filter_map(|(row, handin)| {
            Some(Work {
                student: row.person.id.clone(),
                handin: handin.label.clone(),
                is_earlier: false,
                sources: &row.graded()?.sources,
            })
        });
        let past = earlier.iter().map(|(id, sources)| Work {
            student: id.clone(),
            handin: id.clone(),
            is_earlier: true,
            sources,
        });
        let works: Vec<Work> = present.chain(past).collect();
        let pairs = class::similar_pairs(&works, &kata.skeleton())?;
        crate::files::write(&self.out.join("report.html"), class::page(&kata, &book, &pairs)?)?;
        class::write_ignored(&self.out, &ignored)?;
        let moves = out.close(&book)?;
        summarise(&book, &ignored);
        say_what_changed(&changed_options, &moves);
        self.say_what_is_next(&book, &uploads, pairs.len());
        outcome(book.rows.iter().filter_map(|row| row.finding.as_ref()))
    }

    fn say_what_is_next(&self, book: &Book, uploads: &[&str], pairs: usize) {
        let file = |name: &str| output::shown(&self.out.join(name));
        output::say(&format!("\nScores:   {}\nFeedback: {}", file("grades.csv"), file("students")));
        output::say(&format!(
            "Overview: {} ({} to read)",
            file("report.html"),
            counted(pairs, "similar pair")
        ));
        if !uploads.is_empty() {
            let ready = book
                .rows
                .iter()
                .filter(|row| row.upload().is_some() && !row.has(Concern::NotInUpload))
                .count();
            output::say(&format!(
                "Upload:   {} ({}, out of {})",
                joined(uploads.iter().map(|name| file(name)), ", "),
                counted(ready, "final score"),
                book.max
            ));
        }
        if uploads.contains(&"moodle-feedback.zip") && self.worksheet.is_none() {
            output::say("For Moodle's grades, download its grading worksheet and pass it with --worksheet.");
        }
        let in_doubt = book.rows.iter().filter(|row| row.is_in_doubt()).count();
        if in_doubt > 0 {
            output::say(&format!(
                "\nIn doubt, and so in no upload: {}.\nIf a row is right, enter `ok` under `recheck` in {}, and run this command again.",
                counted(in_doubt, "student"),
                file("marks.csv")
            ));
        }
        let unmarked = book.rows.iter().filter(|row| row.is_unmarked()).count();
        if unmarked > 0 {
            output::say(&format!(
                "\nWaiting for manual marks, and so in no upload: {}.\nFill in {}, and run this command again.",
                counted(unmarked, "student"),
                file("marks.csv")
            ));
        }
    }
}

/// Prints the first lines of a list under its title. `all_in` says where the whole list is.
fn say_list(title: &str, lines: &[String], all_in: &str) {
    if lines.is_empty() {
        return;
    }
    output::say(&format!("\n{title} ({}):", lines.len()));
    for line in lines.iter().take(MOST_LISTED) {
        output::say(format!("  - {}", shortened(&line.replace('\n', " "), 300)).trim_end());
    }
    if lines.len() > MOST_LISTED {
        output::say(&format!("  and {} more, in {all_in}", lines.len() - MOST_LISTED));
    }
}

fn summarise(book: &Book, ignored: &[Ignored]) {
    let attention = "the column `attention` of grades.csv";
    for (concern, rows) in book.concerns() {
        let mut lines = Vec::new();
        for (row, details) in rows {
            let details = if details.is_empty() { &row.person.name } else { details };
            lines.push(format!("{}  {details}", row.person.id));
        }
        say_list(concern.words(), &lines, attention);
    }
    let mut write_ups = Vec::new();
    for row in book.by_id() {
        write_ups.extend(row.write_up_notes().iter().map(|note| format!("{}  {note}", row.person.id)));
    }
    say_list("write-up not as asked", &write_ups, attention);
    let lines: Vec<String> = ignored.iter().map(|it| format!("{}  {}", it.entry, it.reason)).collect();
    say_list("ignored", &lines, "ignored.csv");
}

fn say_what_changed(options: &[String], moves: &[Move]) {
    if !options.is_empty() {
        output::say(&format!("\noptions that differ from the last run ({}):", options.len()));
    }
    for difference in options {
        output::say(&format!("  - {difference}"));
    }
    if !moves.is_empty() {
        output::say(&format!("\nscores that moved ({}):", moves.len()));
    }
    let shown = |score: Option<f64>| score.map_or("no grade".to_owned(), |score| score.to_string());
    for Move { student, old, new } in moves {
        output::say(&format!("  - {student}  {} -> {}", shown(*old), shown(*new)));
    }
}

fn outcome<'a>(mut findings: impl Iterator<Item = &'a Finding> + Clone) -> Result<Outcome> {
    match findings
        .clone()
        .find_map(|finding| if let Finding::Fault(why) = finding { Some(why) } else { None })
    {
        Some(why) => Err(Error::Fault(format!(
            "some submissions have no grade, and the next run tries them again: {why}"
        ))),
        None => Ok(Outcome::of(findings.all(|finding| matches!(finding, Finding::Graded(_))))),
    }
}
