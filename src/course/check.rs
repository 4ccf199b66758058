//! One check of a part, with each name in it resolved to what it names.

use super::{Part, ValueNames};
use crate::syntax::Signature;
use crate::wire::{Case, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One `[[part.check]]`, or one of a part's `tests`.
#[derive(Clone)]
pub struct Check {
    pub id: String,
    pub title: String,
    pub weight: f64,
    pub hidden: bool,
    /// Earlier checks of the part, without which this one earns nothing.
    pub needs: Vec<String>,
    pub action: Action,
}

/// Tells a check from all others of its kata.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct CheckId {
    part: String,
    check: String,
}

impl CheckId {
    pub fn of(part: &Part, check: &Check) -> CheckId {
        CheckId { part: part.id.clone(), check: check.id.clone() }
    }
}

/// What a check does.
#[derive(Clone)]
pub enum Action {
    Calls(Box<Calls>),
    /// Runs the student's own tests of a function, which must fail on each of the wrong ones.
    StudentTests {
        of: Box<Function>,
        wrong: Vec<Hook>,
    },
    /// The same in a package, against these files of `solutions/`. With none, against mutants of the reference.
    OwnTests {
        wrong: Vec<String>,
    },
    /// Runs the instructor's `#[test]` whose path is the check's id.
    Test,
    /// Passes if all of the student's code compiles.
    Compiles,
    /// Runs the whole program, once for each of these.
    Program(Vec<ProgramRun>),
    /// Passes if the tool has no warning about the code that the student wrote.
    Lint(Linter),
}

/// A check that calls a function with cases.
#[derive(Clone)]
pub struct Calls {
    pub function: Function,
    /// The cases that `kata.toml` has.
    pub examples: Vec<Case>,
    /// Makes more cases.
    pub generator: Option<Hook>,
    /// Must accept each run.
    pub property: Option<Hook>,
    pub stand_ins: Vec<StandIn>,
    pub comparison: Comparison,
    pub tolerance: f64,
    pub silent: bool,
    /// How reports show the values of this function, and of those that it calls.
    pub names: ValueNames,
}

/// A function that a probe can call.
#[derive(Clone)]
pub struct Function {
    /// Its place in the probe's table of functions.
    pub number: usize,
    pub signature: Signature,
}

/// A function of `checks.rs`. Its number is its place in the examiner's table.
pub type Hook = Function;

/// A function of `checks.rs` that answers in a helper's place.
#[derive(Clone)]
pub struct StandIn {
    pub helper: Function,
    pub hook: Hook,
}

/// What a function's answers are compared with.
#[derive(Clone)]
pub enum Comparison {
    /// What the cases and the property say, and no more.
    Stated,
    Reference,
    /// How often each outcome should come, as `tally` counts them.
    Distribution {
        tally: Box<Hook>,
        is_drawn_when_passing: bool,
    },
    /// The recorded input and output of a whole run.
    Dialogue {
        snapshot: String,
    },
}

/// A tool that looks at style, with its settings.
#[derive(Clone, PartialEq)]
pub enum Linter {
    /// Has the flags that turn lints on and off, such as `-Aclippy::style`. A later one wins.
    Clippy {
        flags: Vec<String>,
    },
    Rustfmt,
}

/// `[lints]`: what each warning costs, and the most that they cost together.
#[derive(Clone)]
pub struct LintPrice {
    pub linters: Vec<Linter>,
    pub points: f64,
    pub most: f64,
}

impl Linter {
    /// The tool's name, which is also that of its component in rustup.
    pub fn name(&self) -> &'static str {
        match self {
            Linter::Clippy { .. } => "clippy",
            Linter::Rustfmt => "rustfmt",
        }
    }
}

impl Check {
    pub fn calls(&self) -> Option<&Calls> {
        if let Action::Calls(calls) = &self.action { Some(calls) } else { None }
    }

    pub fn linter(&self) -> Option<&Linter> {
        if let Action::Lint(linter) = &self.action { Some(linter) } else { None }
    }

    /// Whether it judges how the code is written, and not what it does. Near misses and mutants leave such a check out.
    pub fn is_about_style(&self) -> bool {
        match self.action {
            Action::Lint(_) => true,
            Action::Calls(_)
            | Action::StudentTests { .. }
            | Action::OwnTests { .. }
            | Action::Test
            | Action::Compiles
            | Action::Program(_) => false,
        }
    }

    /// Whether a student's copy lacks it: it is hidden, or it needs the reference.
    pub(crate) fn is_withheld(&self) -> bool {
        self.hidden || matches!(self.action, Action::OwnTests { .. })
    }

    pub(crate) fn runs_code(&self) -> bool {
        !matches!(self.action, Action::Compiles | Action::Lint(_))
    }

    /// Whether it looks at what the code does. A program that only has to end well could do anything.
    pub(crate) fn tests_behaviour(&self) -> bool {
        match &self.action {
            Action::Calls(_) | Action::StudentTests { .. } | Action::OwnTests { .. } | Action::Test => true,
            Action::Program(runs) => !runs.iter().all(ProgramRun::only_ends_well),
            Action::Compiles | Action::Lint(_) => false,
        }
    }

    /// The functions of `checks.rs` that judging calls, which a student's copy keeps.
    /// The generator is not one, since its cases are recorded.
    pub fn judging_hooks(&self) -> Vec<&Hook> {
        let calls = match &self.action {
            Action::Calls(calls) => calls,
            Action::StudentTests { wrong, .. } => return wrong.iter().collect(),
            Action::OwnTests { .. }
            | Action::Test
            | Action::Compiles
            | Action::Program(_)
            | Action::Lint(_) => return Vec::new(),
        };
        let mut hooks: Vec<&Hook> = calls.stand_ins.iter().map(|stand_in| &stand_in.hook).collect();
        hooks.extend(&calls.property);
        if let Comparison::Distribution { tally, .. } = &calls.comparison {
            hooks.push(tally);
        }
        hooks
    }
}

impl Function {
    pub fn name(&self) -> &str {
        &self.signature.name
    }
}

impl Calls {
    /// An answer of the function, as a report shows it.
    pub fn named_result(&self, answer: &Value) -> Value {
        self.names.result(&self.function.signature, answer)
    }

    /// A call of the function, as a report shows it.
    pub fn named_call(&self, args: &[Value]) -> String {
        self.names.call(&self.function.signature, args)
    }
}

/// One `[[part.check.run]]`.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ProgramRun {
    pub args: Vec<String>,
    /// All of standard input.
    pub input: String,
    /// Put in the program's folder before it starts, by their paths in it.
    pub files: BTreeMap<String, String>,
    pub output: Option<String>,
    pub output_contains: Vec<String>,
    pub errors: Option<String>,
    pub errors_contains: Vec<String>,
    /// The exit code, which is 0 if none is given.
    pub exit: Option<u8>,
    /// What these files must hold when the program has ended.
    pub writes: BTreeMap<String, String>,
    pub ignore: Vec<Difference>,
}

/// A way in which two texts may differ and still match.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Difference {
    /// Which spaces, tabs and line ends stand between the words, and around them all.
    Spacing,
    /// Upper and lower case.
    Case,
}

impl ProgramRun {
    pub fn checks_errors(&self) -> bool {
        self.errors.is_some() || !self.errors_contains.is_empty()
    }

    fn checks_text(&self) -> bool {
        self.output.is_some()
            || !self.output_contains.is_empty()
            || self.checks_errors()
            || !self.writes.is_empty()
    }

    pub fn checks_something(&self) -> bool {
        self.checks_text() || self.exit.is_some()
    }

    pub(crate) fn has_input(&self) -> bool {
        !self.args.is_empty() || !self.input.is_empty() || !self.files.is_empty()
    }

    /// Whether `fn main() {}` would pass it.
    pub(crate) fn only_ends_well(&self) -> bool {
        !self.checks_text() && self.exit.unwrap_or(0) == 0
    }

    /// The text without the differences that this run ignores.
    pub fn comparable(&self, text: &str) -> String {
        let mut text = text.to_owned();
        if self.ignore.contains(&Difference::Case) {
            text = text.to_lowercase();
        }
        if self.ignore.contains(&Difference::Spacing) {
            text = crate::text::joined(text.split_whitespace(), " ");
        }
        text
    }
}
