//! Writes the `kata.toml` of an imported exercise: one point for each check, and a part for each function or type.

use super::runs::Run;
use crate::course::Limits;
use crate::text::joined;
use std::collections::{BTreeMap, BTreeSet};

/// With more modules of tests than this, each file or top module is one part.
const MOST_PARTS: usize = 12;
const PART_OF_RUNS: &str = "main";
/// The share of a part that code keeps when it is one small change from right.
const NEAR_MISS: f64 = 0.6;

/// All that `kata.toml` says.
#[derive(Clone)]
pub(super) struct Settings {
    pub title: String,
    pub files: Vec<String>,
    pub limits: Limits,
    pub allows_threads: bool,
    pub allows_unsafe: bool,
    pub hidden_files: Vec<String>,
    pub public_files: Vec<String>,
    /// The features that are turned on, beside the default ones.
    pub features: Vec<String>,
    pub tests: Vec<Test>,
    pub runs: Vec<Run>,
    pub original_file: Option<String>,
    pub tests_to_finish: BTreeMap<String, Vec<String>>,
    pub other_checks: Vec<OtherCheck>,
    /// What the program must print.
    pub output: Option<String>,
    pub grouping: Grouping,
}

/// Which tests share a part.
#[derive(Clone, Copy)]
pub(super) enum Grouping {
    BySubject,
    EachAlone,
}

#[derive(Clone)]
pub(super) struct Test {
    pub id: String,
    pub hidden: bool,
    /// The feature without which it does not exist.
    pub feature: Option<String>,
    /// The place and the name of the function or type that it is about. Without one, it goes with its module.
    pub part: Option<(usize, String)>,
}

impl Test {
    pub fn public(id: String) -> Test {
        Test { id, hidden: false, feature: None, part: None }
    }
}

/// A check for an exercise whose tests can't tell the skeleton from a solution.
#[derive(Clone, Copy)]
pub(super) enum OtherCheck {
    Compiles,
    /// The program ends well, with no arguments and no input.
    Runs,
    Clippy,
}

struct Part<'a> {
    id: String,
    is_extra: bool,
    tests: Vec<&'a Test>,
}

impl OtherCheck {
    /// The id of the check, and of its part.
    pub fn id(&self) -> &'static str {
        match self {
            OtherCheck::Compiles => "compiles",
            OtherCheck::Runs => "runs",
            OtherCheck::Clippy => "clippy",
        }
    }

    fn keys(&self) -> &'static str {
        match self {
            OtherCheck::Compiles => "title = \"the code compiles\"\nkind = \"compiles\"\n",
            OtherCheck::Runs => {
                "title = \"the program runs\"\nkind = \"program\"\n\n[[part.check.run]]\nexit = 0\n"
            }
            OtherCheck::Clippy => "title = \"clippy has no warning\"\nkind = \"clippy\"\n",
        }
    }
}

impl Settings {
    /// The same settings, with no check but this one.
    pub fn with_only(&self, check: OtherCheck) -> Settings {
        Settings { tests: Vec::new(), runs: Vec::new(), other_checks: vec![check], ..self.clone() }
    }

    pub fn text(&self) -> String {
        let files = joined(self.files.iter().map(|file| quoted(file)), ", ");
        let mut text = format!("format = 2\ntitle = {}\nfiles = [{files}]\n", quoted(&self.title));
        text += &format!("near_miss = {NEAR_MISS}\n");
        text += &self.package_table();
        text += &self.limits_table();
        for part in self.parts() {
            text += &part.text();
        }
        text += &self.part_of_runs();
        for check in &self.other_checks {
            let id = quoted(check.id());
            text +=
                &format!("\n[[part]]\nid = {id}\npoints = 1\n\n[[part.check]]\nid = {id}\n{}", check.keys());
            if let (OtherCheck::Runs, Some(output)) = (check, &self.output) {
                text += &format!("output = {}\n", quoted(output));
            }
        }
        text
    }

    fn package_table(&self) -> String {
        let mut keys = String::new();
        if self.allows_threads {
            keys += "threads = true\n";
        }
        if self.allows_unsafe {
            keys += "unsafe = true\n";
        }
        keys += &list("hidden_files", &self.hidden_files);
        keys += &list("public_files", &self.public_files);
        if let Some(file) = &self.original_file {
            keys += &format!("original_file = {}\n", quoted(file));
        }
        if !self.tests_to_finish.is_empty() {
            keys += "\n[package.tests_to_finish]\n";
        }
        for (id, lines) in &self.tests_to_finish {
            keys += &format!("{} = [{}]\n", quoted(id), joined(lines.iter().map(|line| quoted(line)), ", "));
        }
        if keys.is_empty() { keys } else { format!("\n[package]\n{keys}") }
    }

    fn part_of_runs(&self) -> String {
        if self.runs.is_empty() {
            return String::new();
        }
        let mut text = format!("\n[[part]]\nid = \"{PART_OF_RUNS}\"\npoints = {}\n", self.runs.len());
        for Run { id, input, output, hidden, ignores_spacing } in &self.runs {
            let title = quoted(&format!("prints the right output for {id}"));
            text += &format!("\n[[part.check]]\nid = {}\ntitle = {title}\nkind = \"program\"\n", quoted(id));
            text += if *hidden { "hidden = true\n" } else { "" };
            text +=
                &format!("\n[[part.check.run]]\ninput = {}\noutput = {}\n", quoted(input), quoted(output));
            text += if *ignores_spacing { "ignore = [\"spacing\"]\n" } else { "" };
        }
        text
    }

    /// Only the limits that differ from those of every kata.
    fn limits_table(&self) -> String {
        let (own, usual) = (self.limits, Limits::default());
        let mut table = format!("\n[limits]\ncall_milliseconds = {}\n", own.call_milliseconds);
        for (key, value, usual_value) in [
            ("part_seconds", own.part_seconds, usual.part_seconds),
            ("memory_megabytes", own.memory_megabytes, usual.memory_megabytes),
            ("compile_seconds", own.compile_seconds, usual.compile_seconds),
            ("compile_megabytes", own.compile_megabytes, usual.compile_megabytes),
        ] {
            if value != usual_value {
                table += &format!("{key} = {value}\n");
            }
        }
        table
    }

    /// A test that needs a feature is extra, because `cargo test` would not have run it.
    fn parts(&self) -> Vec<Part<'_>> {
        let modules: BTreeSet<String> = self.tests.iter().map(|test| group(&test.id, usize::MAX)).collect();
        let depth = if modules.len() > MOST_PARTS { 1 } else { usize::MAX };
        let mut parts: Vec<Part> = Vec::new();
        for (number, test) in self.tests.iter().enumerate() {
            let mut id = match (self.grouping, &test.feature) {
                (Grouping::EachAlone, _) => number.to_string(),
                (Grouping::BySubject, Some(feature)) => format!("extra-{}", plain(feature)),
                (Grouping::BySubject, None) => {
                    test.part.as_ref().map_or_else(|| group(&test.id, depth), |(_, name)| plain(name))
                }
            };
            if self.other_checks.iter().any(|check| check.id() == id)
                || (id == PART_OF_RUNS && !self.runs.is_empty())
            {
                id += "-tests";
            }
            match parts.iter_mut().find(|part| part.id == id) {
                Some(part) => part.tests.push(test),
                None => parts.push(Part { id, is_extra: test.feature.is_some(), tests: vec![test] }),
            }
        }
        parts.sort_by_key(|part| {
            (part.is_extra, part.tests[0].part.as_ref().map_or(usize::MAX, |(place, _)| *place))
        });
        parts
    }
}

impl Part<'_> {
    fn text(&self) -> String {
        let mut text = format!("\n[[part]]\nid = {}\npoints = {}\n", quoted(&self.id), self.tests.len());
        if self.is_extra {
            text += "extra = true\n";
        }
        for (key, hidden) in [("tests", false), ("hidden_tests", true)] {
            let tests = self.tests.iter().filter(|test| test.hidden == hidden);
            text += &list(key, tests.map(|test| &test.id));
        }
        text
    }
}

/// The part of a test: the first modules of its path, without those that are only called `tests`.
fn group(test: &str, depth: usize) -> String {
    let mut modules: Vec<&str> = test.split("::").collect();
    modules.pop();
    modules.retain(|module| !["test", "tests"].contains(module));
    modules.truncate(depth);
    if modules.is_empty() { "tests".to_owned() } else { plain(&modules.join("-")) }
}

/// The name with only the characters that an id may have.
pub(super) fn plain(name: &str) -> String {
    name.replace("r#", "").replace(|c: char| !c.is_alphanumeric() && c != '_', "-")
}

/// The text as a TOML string.
fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// A key with a line for each text, or nothing if there is no text.
fn list<'a>(key: &str, texts: impl IntoIterator<Item = &'a String>) -> String {
    let lines: String = texts.into_iter().map(|text| format!("    {},\n", quoted(text))).collect();
    if lines.is_empty() { lines } else { format!("{key} = [\n{lines}]\n") }
}
