//! One run of `kata grade`, from the class's download to the results folder. It prints nothing.

use super::download::handin::{Handin, HandinResults};
use super::download::one_download::{Download, Reader};
use super::download::several_downloads;
use super::gradebook::Gradebook;
use super::grading::{ClassGrader, Shard};
use super::marks::stored::Marks;
use super::output::contents::{ClassFiles, uploads};
use super::people::canvas_gradebook::is_computed_column;
use super::people::late::{Deadline, LatePolicy};
use super::people::person::{Ignored, People, Person};
use super::people::roster::Roster;
use super::people::worksheet::Worksheet;
use super::repository::{Dating, read_histories};
use super::similarity::comparison::compare;
use super::similarity::leads::{LeadSummary, add_leads};
use super::similarity::pairs::StudentCode;
use super::store::differences::{self, Member};
use super::store::folder::{ResultsFolder, summary_for};
use super::store::lock::Lock;
use super::store::run_options::{AT_DEADLINE, REVEAL, RunOptions, SPLIT_MARKS};
use super::store::summary::StudentSummary;
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::{Error, Result};
use crate::judge::{self, Options};
use crate::pipeline::Grader;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What the instructor asked for. `kata grade --help` describes each field.
pub(crate) struct Request<'a> {
    pub(crate) course: Option<&'a Path>,
    pub(crate) downloads: &'a [PathBuf],
    pub(crate) out: &'a Path,
    pub(crate) options: Options,
    pub(crate) marks: &'a [PathBuf],
    pub(crate) roster: Option<&'a Path>,
    pub(crate) split_marks: bool,
    pub(crate) reveal: bool,
    pub(crate) deadline: Option<&'a Deadline>,
    pub(crate) at_deadline: bool,
    pub(crate) late_penalty: Option<f64>,
    pub(crate) canvas_column: Option<&'a str>,
    pub(crate) worksheet: Option<&'a Path>,
    pub(crate) grade_column: &'a str,
    pub(crate) comment_column: &'a str,
    pub(crate) earlier: &'a [PathBuf],
    pub(crate) shard: Option<Shard>,
}

/// What a run needs from its caller, and what it tells the caller on the way.
pub(crate) trait Host: Sync {
    /// Gives the compiler. It is asked for only when all input has been read.
    fn open_builder(&self) -> Result<Builder>;
    fn warn(&self, warning: &str);
    fn grading_started(&mut self, handins: usize);
    fn handin_graded(&self);
    fn grading_finished(&self, kata: &Kata, results: &HandinResults);
}

/// What a run found.
pub(crate) enum Report<'a> {
    /// The results of one share of the class. No file about the whole class was written.
    Shard(HandinResults),
    Class(Box<ClassReport<'a>>),
}

/// What a run over the whole class found.
pub(crate) struct ClassReport<'a> {
    pub(crate) book: Gradebook<'a>,
    pub(crate) ignored: Vec<Ignored>,
    /// The names of the files to upload.
    pub(crate) uploads: Vec<&'static str>,
    /// What the kata's column is worth in Canvas, if the roster says.
    pub(crate) canvas_points: Option<f64>,
    pub(crate) similar_pairs: usize,
    pub(crate) leads: LeadSummary,
    /// A line for each option that is not as in the last run.
    pub(crate) changed_options: Vec<String>,
    pub(crate) changed_scores: Vec<ScoreChange>,
}

/// A score that is not what the last whole run gave.
pub(crate) struct ScoreChange {
    pub(crate) student: String,
    pub(crate) old: Option<f64>,
    pub(crate) new: Option<f64>,
}

/// Grades the class, and writes the results folder. `lock` is `None` unless the caller holds the folder already.
pub(crate) fn run<'a>(
    kata: &'a Kata,
    request: &Request,
    lock: Option<Lock>,
    host: &mut impl Host,
) -> Result<Report<'a>> {
    let parts = kata.select(&request.options.only)?;
    require_separate_folders(request)?;
    let canvas_column = request.canvas_column.unwrap_or(&kata.id);
    if is_computed_column(canvas_column) {
        return Err(Error::Usage(format!(
            "Canvas ignores a column named `{canvas_column}`; give it another name"
        )));
    }
    let roster = request.roster.map(|path| Roster::open(path, canvas_column)).transpose()?;
    let reader = Reader {
        kata,
        out: request.out,
        roster: roster.as_ref(),
        has_worksheet: request.worksheet.is_some(),
    };
    let Download { handins, mut ignored } = several_downloads::open(request.downloads, reader)?;
    if let Some(shard) = request.shard {
        let _lock = Lock::for_shard(request.out, &|why| host.warn(why))?;
        let marks = summary_for(request.out, kata)?.map(|summary| summary.marks).unwrap_or_default();
        let handins = shard.of(handins);
        let mut people = people_of(&handins);
        let handins = read_histories(handins, kata, &dating(request, &marks), &mut people)?;
        return Ok(Report::Shard(grade(kata, &handins, request, host)?));
    }
    let lock = match lock {
        Some(lock) => lock,
        None => Lock::alone(request.out, &|why| host.warn(why))?,
    };
    let mut out = ResultsFolder::open(request.out, kata, lock)?;

    // Every sheet is read before the long part, so that an error in one is reported at once.
    let mut people = people_of(&handins);
    let worksheet = read_worksheet(request, &mut people)?;
    if let Some(roster) = roster {
        roster.join(&mut people);
    }
    people.notes.iter().for_each(|note| host.warn(note));
    if request.split_marks && people.all.iter().all(|person| person.sections.is_empty()) {
        let why = "--split-marks needs sections; give the roster a column headed section or group";
        return Err(Error::Usage(why.to_owned()));
    }
    ignored.append(&mut people.ignored);
    let notes = out.take_marks(request.marks, &mut people)?;
    out.choose_parts(request.options.only.clone())?;
    notes.iter().for_each(|note| host.warn(note));
    let earlier = read_earlier_classes(kata, request)?;

    let handins = read_histories(handins, kata, &dating(request, &out.summary.marks), &mut people)?;
    let results = grade(kata, &handins, request, host)?;
    let marks = &mut out.summary.marks;
    for person in &people.all {
        marks.tie_to_work(&person.id, results.get(&person.id), &parts);
    }
    let mut book = Gradebook::new(parts, people, results, marks, late_policy(request).as_ref());
    for (id, row) in &book.rows {
        row.accepted.iter().for_each(|doubt| marks.remember_accepted(id, &row.version, doubt));
    }

    let code = code_to_compare(&book, earlier);
    let mut comparison = compare(&code, &kata.skeleton)?;
    let leads = add_leads(&mut book, &mut comparison.groups);

    let is_current = |member: &Member| {
        let graded = book.rows.get(&member.student).and_then(|row| row.graded());
        graded.is_some_and(|graded| graded.grade.submission == member.submission)
    };
    let differences = out.summary.differences.as_ref().map(|all| differences::listed(all, kata, &is_current));
    let files = ClassFiles {
        differences: differences.as_deref(),
        kata,
        book: &book,

        marks,
        comparison: &comparison,
        ignored: &ignored,
        worksheet: worksheet.as_ref(),
        canvas_column,
        split_marks: request.split_marks,
        reveal: request.reveal,
    };
    let contents = files.contents(&handins, &out.summary.files)?;
    let uploads = uploads(&contents);

    let options = run_options(request);
    let summary = &mut out.summary;
    let changed_options = summary.options.iter().flat_map(|last| options.differences_from(last)).collect();
    let scores = book.rows.iter().map(|(id, row)| (id.clone(), row.score())).collect();
    let changed_scores = changed_scores(&summary.scores, &scores);
    summary.options = Some(options);
    summary.max = Some(book.max);
    summary.points_possible = book.points_possible.clone();
    summary.scores = scores;
    summary.students = book.rows.iter().map(|(id, row)| (id.clone(), StudentSummary::of(row))).collect();
    out.commit(&contents)?.iter().for_each(|note| host.warn(note));

    let similar_pairs = comparison.pairs.len() + comparison.more_pairs;
    Ok(Report::Class(Box::new(ClassReport {
        canvas_points: book.points_possible.of_column(canvas_column),
        book,
        ignored,
        uploads,
        similar_pairs,
        leads,
        changed_options,
        changed_scores,
    })))
}

fn people_of(handins: &[Handin]) -> People {
    People::of(handins.iter().map(|it| Person { handin: Some(it.label.clone()), ..it.person.clone() }))
}

fn dating<'a>(request: &Request, marks: &'a Marks) -> Dating<'a> {
    Dating { policy: late_policy(request), at_deadline: request.at_deadline, marks }
}

fn require_separate_folders(request: &Request) -> Result<()> {
    let Ok(out) = dunce::canonicalize(request.out) else { return Ok(()) };
    let mut downloads = request.downloads.iter().filter_map(|path| dunce::canonicalize(path).ok());
    if downloads.any(|download| download.is_dir() && download.starts_with(&out)) {
        return Err(Error::Usage("--out contains the submissions; give it a folder of its own".to_owned()));
    }
    Ok(())
}

fn changed_scores(
    last: &BTreeMap<String, Option<f64>>,
    now: &BTreeMap<String, Option<f64>>,
) -> Vec<ScoreChange> {
    let mut changes = Vec::new();
    for (id, &old) in last {
        let new = now.get(id).copied().flatten();
        if old != new {
            changes.push(ScoreChange { student: id.clone(), old, new });
        }
    }
    changes
}

fn read_worksheet(request: &Request, people: &mut People) -> Result<Option<Worksheet>> {
    let Some(path) = request.worksheet else { return Ok(None) };
    let headers = (request.grade_column, request.comment_column);
    let needs_times = request.deadline.is_some();
    Ok(Some(Worksheet::open(path, headers, needs_times, people)?))
}

fn read_earlier_classes(kata: &Kata, request: &Request) -> Result<Vec<StudentCode>> {
    let read = |handin: &Handin| {
        let Ok(submission) = handin.read(kata) else { return Ok(None) };
        let student = handin.person.id.clone();
        Ok(Some(StudentCode {
            handin: student.clone(),
            student,
            is_earlier: true,
            sources: submission.sources,
        }))
    };
    let mut all = Vec::new();
    for path in request.earlier {
        let found = judge::on_every_core(
            &Download::open(path, Reader { kata, out: request.out, roster: None, has_worksheet: false })?
                .handins,
            read,
        )?;
        if found.iter().all(Option::is_none) {
            return Err(Error::Usage(format!(
                "{} has no {} work; give --earlier a class's submissions",
                path.display(),
                kata.id
            )));
        }
        all.extend(found.into_iter().flatten());
    }
    Ok(all)
}

fn grade(kata: &Kata, handins: &[Handin], request: &Request, host: &mut impl Host) -> Result<HandinResults> {
    let builder = host.open_builder()?;
    let grader = ClassGrader::new(Grader::new(&builder, kata), request.options.clone(), request.out)?;
    host.grading_started(handins.len());
    let results = grader.grade_all(handins, &|| host.handin_graded())?;
    host.grading_finished(kata, &results);
    Ok(results)
}

fn late_policy(request: &Request) -> Option<LatePolicy> {
    let deadline = request.deadline?.clone();
    Some(LatePolicy { deadline, percent_a_day: request.late_penalty.unwrap_or(0.0) })
}

fn code_to_compare(book: &Gradebook, earlier: Vec<StudentCode>) -> Vec<StudentCode> {
    let mut all = Vec::new();
    for (id, row) in &book.rows {
        if let (Some(graded), Some(handin)) = (row.graded(), row.person.handin.clone()) {
            all.push(StudentCode {
                student: id.clone(),
                handin,
                is_earlier: false,
                sources: graded.sources.clone(),
            });
        }
    }
    all.extend(earlier);
    all
}

/// What a regrade repeats. `--shard` is about this machine, and a file of `--marks` is taken in once.
fn run_options(request: &Request) -> RunOptions {
    let mut options = RunOptions::new(request.downloads);
    options.set_paths("--course", request.course);
    options.set("--only", &request.options.only);
    options.set("--seed", [request.options.seed]);
    options.set_paths("--roster", request.roster);
    options.switch(SPLIT_MARKS, request.split_marks);
    options.switch(REVEAL, request.reveal);
    options.set("--deadline", request.deadline.map(Deadline::as_argument));
    options.switch(AT_DEADLINE, request.at_deadline);
    options.set("--late-penalty", request.late_penalty);
    options.set("--canvas-column", request.canvas_column);
    options.set_paths("--worksheet", request.worksheet);
    options.set("--grade-column", [request.grade_column]);
    options.set("--comment-column", [request.comment_column]);
    options.set_paths("--earlier", request.earlier);
    options
}
