//! Judges a check of the kind "program": runs the student's whole program, and compares what it did.

use super::panics;
use super::parts::Judge;
use super::signs::Sign;
use super::stops;
use super::verdict::{Finding, Verdict};
use super::wording::Wording;
use crate::course::check::{Difference, ProgramRun};
use crate::course::package::SOURCE_FOLDER;
use crate::error::Result;
use crate::result::{Dialogues, Failure};
use crate::sandbox::{Permissions, ProbeBinary, ProgramInput, ProgramOutcome, Stop};
use crate::text::{joined, shortened};
use crate::wire::{BROKEN_BODY, Halt, UNFINISHED};
use std::sync::Arc;

const LONGEST_SHOWN: usize = 1000;
/// How much more than the expected text a report keeps of a wrong one, in characters.
const MOST_EXTRA: usize = 2000;

/// One text that a program made, and what is asked of it.
struct Text<'a> {
    /// How a sentence about it starts.
    name: &'a str,
    got: &'a str,
    whole: Option<&'a str>,
    pieces: &'a [String],
}

impl Judge<'_> {
    /// The check fails at its first run that goes wrong.
    pub(super) fn whole_program(&self, runs: &[ProgramRun]) -> Result<Verdict> {
        let Some(program) = self.package()?.program.as_ref().filter(|_| self.has_main()) else {
            return self.compiles();
        };
        for (case, run) in runs.iter().enumerate() {
            let mut outcome = run_once(program, &self.permissions, run)?;
            if let Some(wording) = self.wording {
                forgive(wording, run, run.output.as_deref(), &mut outcome.output);
                forgive(wording, run, run.errors.as_deref(), &mut outcome.errors.text);
            }
            if let Some(finding) = self.finding_in(run, &outcome) {
                return Ok(Finding { case: Some(case), ..finding }.into());
            }
        }
        // Where the task is to fix the code, a program that only prints the expected text has not done it.
        let is_repair = self.kata.checks().any(|check| !check.runs_code());
        let deleted = if runs.iter().all(ProgramRun::only_ends_well) {
            self.deleted_code()
        } else if is_repair && !runs.iter().any(ProgramRun::has_input) {
            self.emptied_function()
        } else {
            None
        };
        if let Some(failure) = deleted {
            return Ok(Finding::new(failure, Sign::Deleted.symptom()).into());
        }
        Ok(Verdict::PASSED)
    }

    fn finding_in(&self, run: &ProgramRun, outcome: &ProgramOutcome) -> Option<Finding> {
        if let Some(stop) = abnormal_end(run, outcome) {
            let mut failure = stops::failure(&stop, self.kata, Some(self.code()));
            if stops::broken_body(&stop).is_none() {
                add_input(&mut failure, run);
            }
            return Some(Finding::stopped(failure, stop));
        }
        let mut failure = mismatch(run, outcome)?;
        add_input(&mut failure, run);
        let sign = Sign::WrongDialogue(failure.summary());
        Some(Finding::new(failure, sign.symptom()))
    }
}

pub(crate) fn run_once(
    program: &ProbeBinary,
    permissions: &Permissions,
    run: &ProgramRun,
) -> Result<ProgramOutcome> {
    let mut files = permissions.files.as_deref().cloned().unwrap_or_default();
    for (name, text) in &run.files {
        files.insert(name.clone(), text.clone().into_bytes());
    }
    let permissions = Permissions { files: Some(Arc::new(files)), ..permissions.clone() };
    let wanted_files = run.writes.keys().map(String::as_str).collect();
    let given = ProgramInput { args: &run.args, input: &run.input, wanted_files };
    let mut outcome = program.run_whole(&given, &permissions)?;
    outcome.errors.text = panics::without_thread_ids(&outcome.errors.text);
    Ok(outcome)
}

/// Takes the expected text for the one that was printed, if they differ only in their wording.
fn forgive(wording: &Wording, run: &ProgramRun, expected: Option<&str>, got: &mut String) {
    let input = joined(run.args.iter().chain([&run.input]).chain(run.files.values()), " ");
    if let Some(expected) = expected
        && run.comparable(expected) != run.comparable(got)
        && wording.forgives(expected, got, &input)
    {
        *got = expected.to_owned();
    }
}

fn expected_exit(run: &ProgramRun) -> i32 {
    run.exit.unwrap_or(0).into()
}

/// What kept the program from coming to its end, if anything did. A run may expect a panic, by its exit code.
fn abnormal_end(run: &ProgramRun, outcome: &ProgramOutcome) -> Option<Stop> {
    let panics = panics::printed(&outcome.errors.text);
    let first_saying = |words: &str| {
        panics
            .iter()
            .find(|panic| matches!(panic, Halt::Panicked { message, .. } if message.starts_with(words)))
    };
    if let Some(Halt::Panicked { message, file, line }) = first_saying(BROKEN_BODY) {
        // The program may have gone on to print more.
        let message = message.lines().next().unwrap_or_default().to_owned();
        return Some(Stop::Halted(Halt::Panicked { message, file: file.clone(), line: *line }));
    }
    if let Some(todo) = UNFINISHED.into_iter().find_map(first_saying) {
        return Some(Stop::Halted(todo.clone()));
    }
    let Stop::Halted(Halt::Exited { code }) = outcome.stop else { return Some(outcome.stop.clone()) };
    if code == expected_exit(run) {
        return (outcome.errors.is_cut && run.checks_errors()).then_some(Stop::Flood);
    }
    let in_own_code = panics
        .iter()
        .find(|panic| matches!(panic, Halt::Panicked { file, .. } if file.starts_with(SOURCE_FOLDER)));
    in_own_code.or(panics.first()).cloned().map(Stop::Halted)
}

/// The first thing that is wrong about a program that came to its end.
fn mismatch(run: &ProgramRun, outcome: &ProgramOutcome) -> Option<Failure> {
    let output = Text {
        name: "Your output",
        got: &outcome.output,
        whole: run.output.as_deref(),
        pieces: &run.output_contains,
    };
    let errors = Text {
        name: "Your error output",
        got: &outcome.errors.text,
        whole: run.errors.as_deref(),
        pieces: &run.errors_contains,
    };
    wrong_exit(run, outcome)
        .or_else(|| wrong_text(run, &output))
        .or_else(|| wrong_text(run, &errors))
        .or_else(|| run.writes.iter().find_map(|(name, text)| wrong_file(run, outcome, name, text)))
}

fn wrong_exit(run: &ProgramRun, outcome: &ProgramOutcome) -> Option<Failure> {
    let Stop::Halted(Halt::Exited { code }) = outcome.stop else { return None };
    if code == expected_exit(run) {
        return None;
    }
    let mut failure = Failure::new("Your program ends with the wrong exit code.");
    failure.expected = Some(format!("exit code {}", expected_exit(run)));
    failure.got = Some(format!("exit code {code}"));
    let printed = format!("{}{}", outcome.errors.text, outcome.output);
    if !printed.is_empty() {
        failure.printed = Some(shortened(&printed, LONGEST_SHOWN));
    }
    Some(failure)
}

fn wrong_file(run: &ProgramRun, outcome: &ProgramOutcome, name: &str, expected: &str) -> Option<Failure> {
    match outcome.files.get(name) {
        None => Some(Failure::new(format!("Your program does not write the file {name}."))),
        Some(None) => Some(Failure::new(format!("The file {name} is far too large."))),
        Some(Some(got)) => wrong_text(
            run,
            &Text { name: &format!("The file {name}"), got, whole: Some(expected), pieces: &[] },
        ),
    }
}

fn wrong_text(run: &ProgramRun, text: &Text) -> Option<Failure> {
    let got = run.comparable(text.got);
    if let Some(expected) = text.whole
        && run.comparable(expected) != got
    {
        let mut failure = Failure::new(format!("{} differs from the expected text.", text.name));
        let expected = for_diff(run, expected);
        let got = shortened(&for_diff(run, text.got), expected.chars().count() + MOST_EXTRA);
        failure.dialogue = Some(Dialogues { expected, got });
        return Some(with_note_on_ignoring(failure, run));
    }
    let missing = text.pieces.iter().find(|piece| !got.contains(&run.comparable(piece)))?;
    let mut failure = Failure::new(format!("{} is missing some required text.", text.name));
    failure.expected = Some(format!("text that contains {missing:?}"));
    failure.got = Some(format!("{:?}", shortened(text.got, LONGEST_SHOWN)));
    Some(with_note_on_ignoring(failure, run))
}

/// The text without what the run ignores, so that a diff points at a difference that counts. It keeps its lines.
fn for_diff(run: &ProgramRun, text: &str) -> String {
    // In a dialogue, a single `«` stands for typing.
    let text = text.replace('«', "««");
    if !run.ignore.contains(&Difference::Spacing) {
        return run.comparable(&text);
    }
    let lines = text.lines().map(|line| run.comparable(line));
    lines.filter(|line| !line.is_empty()).map(|line| line + "\n").collect()
}

fn with_note_on_ignoring(failure: Failure, run: &ProgramRun) -> Failure {
    let ignores = |difference| run.ignore.contains(&difference);
    match (ignores(Difference::Spacing), ignores(Difference::Case)) {
        (true, true) => failure.helped("Spacing, and upper or lower case, do not matter here."),
        (true, false) => failure.helped("Spacing does not matter here."),
        (false, true) => failure.helped("Upper or lower case does not matter here."),
        (false, false) => failure,
    }
}

/// Tells how to bring the failure about: the command line, the input and the files.
fn add_input(failure: &mut Failure, run: &ProgramRun) {
    let mut command = "cargo run".to_owned();
    if !run.args.is_empty() {
        let words = run.args.iter().map(|arg| crate::sandbox::platform::shell_word(arg));
        command += &format!(" -- {}", joined(words, " "));
    }
    failure.call = Some(command);
    if !run.input.is_empty() {
        failure.given.push(format!("the input is {:?}", shortened(&run.input, LONGEST_SHOWN)));
    }
    for (name, text) in &run.files {
        failure.given.push(format!("{name} contains {:?}", shortened(text, LONGEST_SHOWN)));
    }
}
