//! What the build stage gives: the programs, and the draft that they were built from.

use super::test_list::TestFunction;
use crate::compiler::BuildDir;
use crate::course::Linter;
use crate::course::package::Package;
use crate::read::Submission;
use crate::repair::draft::Draft;
use crate::result::Remark;
use crate::sandbox::ProbeBinary;
use crate::syntax::Sources;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A submission, ready to be run.
pub struct Built {
    /// The probe that calls the graded functions, or a package's drivers.
    pub program: ProbeBinary,
    /// The student's own tests.
    pub tests: Vec<TestFunction>,
    pub draft: Draft,
    /// The compiler's warnings about the student's functions, the most telling first.
    pub(crate) warnings: Vec<Remark>,
    /// It is removed, or let go of, when this is dropped.
    pub(super) folder: BuildDir,
    /// A second build: for a package's hidden checks, or for a student's tests that would change the graded code.
    pub(crate) second: Option<Box<Built>>,
    pub(crate) package: Option<BuiltPackage>,
}

/// What is built for a package, beside its drivers.
pub(crate) struct BuiltPackage {
    pub settings: Package,
    /// The submission with the kata's tests and drivers added, so that a report can point into both.
    pub submission: Submission,
    /// Which of those files are the kata's.
    pub kata_files: BTreeSet<String>,
    /// The files that the compiler was given.
    pub sources: Sources,
    pub tests: Vec<BuiltTest>,
    /// `src/main.rs` as an ordinary program, if a check needs it.
    pub program: Option<ProbeBinary>,
    /// False if the library was built only with its tests.
    pub has_library: bool,
    /// One for each of the package's linters.
    pub lints: Vec<Linted>,
    /// A warning that the code itself makes an error, so that cargo can't build it.
    pub denied_lint: Option<Remark>,
}

/// What clippy or rustfmt made of the student's own text.
#[derive(Clone)]
pub(crate) struct Linted {
    pub linter: Linter,
    pub style: Style,
    /// The skeleton has warnings that the student is to fix.
    pub is_the_task: bool,
}

#[derive(Clone)]
pub(crate) enum Style {
    NotStarted,
    DoesNotCompile,
    /// The tool works, but gave up on this code.
    Unreadable,
    /// Only those that are the student's doing, in the order of the files.
    Warnings(Vec<Remark>),
}

impl Linted {
    /// `None` if the tool did check the code.
    pub fn why_not_checked(&self) -> Option<String> {
        let tool = self.linter.name();
        match self.style {
            Style::NotStarted => Some(format!("{tool} checks your code once you have written some of it.")),
            Style::DoesNotCompile => Some(format!("{tool} can't check your code until all of it compiles.")),
            Style::Unreadable => Some(format!(
                "{tool} could not get through your code. Look for a syntax error, in your tests too."
            )),
            Style::Warnings(_) => None,
        }
    }
}

impl BuiltPackage {
    pub fn linted(&self, linter: &Linter) -> Option<&Linted> {
        self.lints.iter().find(|linted| linted.linter == *linter)
    }
}

/// One of the instructor's tests.
pub(crate) struct BuiltTest {
    pub id: String,
    /// Where it is written, in the kata's own files.
    pub file: String,
    pub line: usize,
    /// The probe that has it.
    pub executable: PathBuf,
    /// Its number in that probe.
    pub number: usize,
    pub kind: TestKind,
    /// The package's own program, if the test may start it.
    pub program: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TestKind {
    Function,
    /// An example in the documentation. Under cargo, it is a program of its own.
    Example,
    /// An example that is marked `compile_fail`.
    MustNotCompile {
        compiles: bool,
    },
}

impl BuiltTest {
    /// What it has under `cargo test`: the stack of a thread, or that of a program's `main`.
    pub fn stack_bytes(&self) -> usize {
        if self.kind == TestKind::Function { 2 << 20 } else { 8 << 20 }
    }
}

impl Built {
    /// The probe that has the student's tests.
    pub(crate) fn test_program(&self) -> &ProbeBinary {
        self.second.as_ref().map_or(&self.program, |second| &second.program)
    }

    /// The build that a package's hidden checks run on.
    pub(crate) fn for_hidden_checks(&self) -> Option<&Built> {
        self.second.as_deref().filter(|second| second.package.is_some())
    }
}
