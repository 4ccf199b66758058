//! `kata grade`.

use crate::class::{
    self, ClassReport, Deadline, Gradebook, HandinResult, HandinResults, Heading, Host, Ignored, Lock,
    MOODLE_FEEDBACK, Report, Request, ScoreChange, Shard,
};
use crate::cli::flags::{SandboxFlag, Scope};
use crate::cli::{Outcome, context, output};
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::text::{counted, joined, shortened};
use clap::Args;
use indicatif::ProgressBar;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 10;
const ATTENTION: &str = "the column `attention` of grades.csv";

const MOODLE_ORDER: &str = "Upload the worksheet before the zip, and tick the box that allows updating records which have been\n\
    modified more recently in Moodle. Without it, Moodle skips each student who has a grade or feedback.";
const EXAMPLES: &str = "\
Examples:
  kata grade submissions.zip --kata ID --out results
  kata grade submissions.zip --kata ID --out results --marks from-ta.csv --roster class.csv
  kata grade monday.zip friday.zip --kata ID --out results --roster class.csv --split-marks
  kata grade class --kata ID --out results --deadline '2026-03-02 23:59 Europe/Helsinki' --late-penalty 10

Exit code: 0 if every submission got a result; 1 if some had nothing to grade;
2 for wrong usage; 3 if there is a problem with the grader, the kata or the toolchain.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Grade {
    /// A folder with one entry or one clone for each student, or the download from Canvas, Moodle, Blackboard, Brightspace or Gradescope;
    /// several, such as one for each section, are graded as one class
    #[arg(value_name = "PATH", required = true)]
    downloads: Vec<PathBuf>,
    /// The kata
    #[arg(long, value_name = "ID")]
    kata: String,
    /// The folder for the results; a second run continues from what is there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    scope: Scope,
    /// Filled-in copies of marks.csv (CSV, .xlsx or .ods), and files that report.html has saved
    #[arg(long, value_name = "FILE", num_args = 1..)]
    marks: Vec<PathBuf>,
    /// Who should have handed in: a CSV with ids, addresses or names, Canvas's gradebook or the roster of Classroom 50 or GitHub Classroom
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Also write a marks sheet for each section of the roster, in sections/
    #[arg(long, requires = "roster")]
    split_marks: bool,
    /// Put the hidden checks' details into the feedback; for after the deadline
    #[arg(long)]
    reveal: bool,
    /// The deadline, with its time zone
    #[arg(long, value_name = "TIME")]
    deadline: Option<Deadline>,
    /// Grade each repository as its last commit up to the student's deadline has it
    #[arg(long, requires = "deadline")]
    at_deadline: bool,
    /// Take off this share of the score for each day, or part of a day, after the deadline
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
    /// An earlier class's submissions, to look for similar code in too
    #[arg(long, value_name = "PATH")]
    earlier: Vec<PathBuf>,
    /// Grade just the Kth of N shards, from 1; a last run without it writes the summary
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    sandbox: SandboxFlag,
}

fn percent(text: &str) -> std::result::Result<f64, &'static str> {
    match text.trim_end_matches('%').parse() {
        Ok(share) if (0.0..=100.0).contains(&share) => Ok(share),
        _ => Err("give a number from 0 to 100"),
    }
}

/// Shows a run's warnings and progress in the terminal.
struct Terminal {
    sandbox: SandboxFlag,
    bar: ProgressBar,
}

impl Host for Terminal {
    fn open_builder(&self) -> Result<Builder> {
        let builder = output::open_builder()?;
        self.sandbox.require_sandbox(&builder)?;
        Ok(builder)
    }

    fn warn(&self, warning: &str) {
        output::warn(warning);
    }

    fn grading_started(&mut self, handins: usize) {
        self.bar = output::progress(handins, "grading");
    }

    fn handin_graded(&self) {
        self.bar.inc(1);
    }

    fn grading_finished(&self, kata: &Kata, results: &HandinResults) {
        self.bar.finish_and_clear();
        let graded: Vec<_> = results.values().filter_map(HandinResult::graded).collect();
        let new = graded.iter().filter(|graded| graded.is_new).count();
        output::say(&format!(
            "{}: {} of {} graded ({new} now, {} unchanged).",
            kata.id,
            graded.len(),
            counted(results.len(), "submission"),
            graded.len() - new
        ));
    }
}

impl Grade {
    /// `lock` is `None` unless the caller holds the results folder already.
    pub(super) fn run(&self, course: Option<&Path>, lock: Option<Lock>) -> Result<Outcome> {
        let katas = context::course(course)?;
        let kata = katas.kata(&self.kata)?;
        let mut terminal = Terminal { sandbox: self.sandbox, bar: ProgressBar::hidden() };
        let report = class::run(&kata, &self.request(course), lock, &mut terminal)?;
        say_which_kata(&kata, katas.folder.as_deref());
        match report {
            Report::Shard(results) => {
                output::say("When all shards are done, run the same command without --shard.");
                outcome(results.values())
            }
            Report::Class(report) => {
                say_concerns(&report.book, &report.ignored);
                say_leads(&report);
                say_what_changed(&report);
                self.say_what_is_next(&report);
                outcome(report.book.rows.values().filter_map(|row| row.finding.as_ref()))
            }
        }
    }

    fn request<'a>(&'a self, course: Option<&'a Path>) -> Request<'a> {
        Request {
            course,
            downloads: &self.downloads,
            out: &self.out,
            options: self.scope.options(),
            marks: &self.marks,
            roster: self.roster.as_deref(),
            split_marks: self.split_marks,
            reveal: self.reveal,
            deadline: self.deadline.as_ref(),
            at_deadline: self.at_deadline,
            late_penalty: self.late_penalty,
            canvas_column: self.canvas_column.as_deref(),
            worksheet: self.worksheet.as_deref(),
            grade_column: &self.grade_column,
            comment_column: &self.comment_column,
            earlier: &self.earlier,
            shard: self.shard,
        }
    }

    fn say_what_is_next(&self, report: &ClassReport) {
        let ClassReport { book, uploads, .. } = report;
        let file = |name: &str| output::shown(&self.out.join(name));
        output::say(&format!("\nScores:   {}\nFeedback: {}", file("grades.csv"), file("students")));
        output::say(&format!(
            "Overview: {} ({} to read)",
            file("report.html"),
            counted(report.similar_pairs, "similar pair")
        ));
        if self.split_marks {
            output::say(&format!("Marks:    {} (a sheet for each section)", file(class::SECTIONS)));
        }
        if !uploads.is_empty() {
            let ready = book
                .rows
                .values()
                .filter(|row| row.upload().is_some() && !row.has(Heading::NotInUpload))
                .count();
            let scale = match (&self.worksheet, report.canvas_points) {
                (Some(_), _) => "scaled to the worksheet's maximum".to_owned(),
                (None, Some(points)) => format!("scaled to Canvas's {}", counted(points, "point")),
                (None, None) => format!("out of {}", book.max),
            };
            output::say(&format!(
                "Upload:   {} ({}, {scale})",
                joined(uploads.iter().map(|name| file(name)), ", "),
                counted(ready, "final score")
            ));
        }
        if uploads.contains(&MOODLE_FEEDBACK) && self.worksheet.is_none() {
            output::say("For Moodle's grades, download its grading worksheet and pass it with --worksheet.");
        }
        if self.worksheet.is_some() {
            output::say(MOODLE_ORDER);
        }
        let dated = book.rows.values().filter(|row| row.dated_by.is_some()).count();
        if dated > 0 {
            output::say(&format!(
                "\nThe time of hand-in is the date of the last commit that changed the work, for {}.\n\
                 A student's own computer sets that date. To correct one, enter `submitted` in {}.",
                counted(dated, "student"),
                file("marks.csv")
            ));
        }
        if self.reveal {
            output::say(
                "\nThe feedback shows the hidden checks' details, and still will after `kata regrade`.\n\
                 To hide them again, run `kata regrade` with --no-reveal.",
            );
        }
        let effect = if uploads.is_empty() { "not final" } else { "left out of the uploads" };
        let in_doubt = book.rows.values().filter(|row| row.is_in_doubt()).count();
        if in_doubt > 0 {
            output::say(&format!(
                "\nIn doubt, so {effect}: {}.\nIf a row is right, enter `ok` under `recheck` in {}, and run this command again.",
                counted(in_doubt, "student"),
                file("marks.csv")
            ));
        }
        let unmarked = book.rows.values().filter(|row| row.is_unmarked()).count();
        if unmarked > 0 {
            output::say(&format!(
                "\nWaiting for manual marks, so {effect}: {}.\nFill in {}, and run this command again.",
                counted(unmarked, "student"),
                file("marks.csv")
            ));
        }
    }
}

/// A course may have its own copy of a shipped kata, under the same id.
fn say_which_kata(kata: &Kata, course: Option<&Path>) {
    let id = &kata.id;
    output::say(&match course {
        Some(folder) => format!("Used {id} from the course in {}.", folder.display()),
        None => format!("Used the {id} that ships with the grader. For your own copy, give --course."),
    });
}

/// Prints the first lines of a list under its title. `all_in` says where the whole list is.
fn say_start_of_list(title: &str, lines: &[String], all_in: &str) {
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

fn say_concerns(book: &Gradebook, ignored: &[Ignored]) {
    let mut by_heading = BTreeMap::<Heading, Vec<String>>::new();
    for (id, row) in &book.rows {
        for (heading, details) in row.concerns.iter().map(|concern| concern.shown()) {
            let details = if details.is_empty() { &row.person.name } else { &details };
            by_heading.entry(heading).or_default().push(format!("{id}  {details}"));
        }
    }
    for (heading, lines) in by_heading {
        say_start_of_list(heading.words(), &lines, ATTENTION);
    }
    let excused = book.rows.values().filter(|row| row.is_excused());
    let lines: Vec<String> = excused.map(|row| format!("{}  {}", row.person.id, row.person.name)).collect();
    say_start_of_list("excused", &lines, "the column `status` of grades.csv");
    let mut write_ups = Vec::new();
    for row in book.rows.values() {
        write_ups.extend(row.write_up_problems().iter().map(|note| format!("{}  {note}", row.person.id)));
    }
    say_start_of_list("problem with the write-up", &write_ups, ATTENTION);
    let lines: Vec<String> = ignored.iter().map(|it| format!("{}  {}", it.entry, it.reason)).collect();
    say_start_of_list("ignored", &lines, "ignored.csv");
}

fn say_leads(report: &ClassReport) {
    say_start_of_list(
        "groups with similar code, which does not prove copying",
        &report.leads.groups,
        "report.html",
    );
    say_start_of_list(class::ONLY_PUBLIC_CHECKS, &report.leads.only_public_checks, ATTENTION);
}

fn say_what_changed(report: &ClassReport) {
    output::say_list("options that differ from the last run", &report.changed_options);
    let shown = |score: Option<f64>| score.map_or("no grade".to_owned(), |score| score.to_string());
    let mut lines = Vec::new();
    for ScoreChange { student, old, new } in &report.changed_scores {
        let is_excused = report.book.rows.get(student).is_some_and(|row| row.is_excused());
        let new = if is_excused { "excused".to_owned() } else { shown(*new) };
        lines.push(format!("{student}  {} -> {new}", shown(*old)));
    }
    output::say_list("scores that changed", &lines);
}

/// How the command ends: with an error if the grader failed on any hand-in.
fn outcome<'a>(results: impl Iterator<Item = &'a HandinResult>) -> Result<Outcome> {
    let mut are_all_graded = true;
    for result in results {
        match result {
            HandinResult::Graded(_) => {}
            HandinResult::Refused(_) => are_all_graded = false,
            HandinResult::Fault(why) => {
                return Err(Error::Fault(format!(
                    "some submissions have no grade, and the next run tries them again: {why}"
                )));
            }
        }
    }
    Ok(Outcome::of(are_all_graded))
}
