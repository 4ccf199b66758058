//! What the binary, the tests and the benchmarks need beyond the documented library. It may change in any release.

use crate::compiler::Builder;
use crate::course::{Course, Kata};
use crate::error::Result;
use crate::judge::Options;
use crate::pipeline::Grader;
use crate::read::Submission;
use crate::result::Grade;

#[cfg(feature = "instructor")]
pub use crate::author::export::gradescope_autograder;
#[cfg(feature = "instructor")]
pub use crate::author::verify::problem;
pub use crate::build::built::Built;
#[cfg(feature = "instructor")]
pub use crate::class::{StudentCode, compare};
pub use crate::cli::run_command_line;
pub use crate::compiler::Cache;
pub use crate::course::handout::skeleton_files;
pub use crate::course::samples::{Expectation, Sample, samples};
pub use crate::files::{Files, UNFINISHED, slashed, write, write_all, zipped};
pub use crate::report::json;
pub use crate::report::terminal::{View, plain};
pub use crate::sandbox::platform::user_id;
pub use crate::syntax::{Edits, Sources, functions, is_test_code, name_of, overlay, parse, words};
pub use crate::text::joined;

/// What reading an upload has found.
pub struct Found {
    pub sources: Sources,
    pub names: Sources,
    pub notes: Vec<String>,
    pub doubts: Vec<String>,
}

pub fn found(submission: Submission) -> Found {
    let Submission { sources, names, notes, doubts, .. } = submission;
    Found { sources, names, notes, doubts: doubts.iter().map(ToString::to_string).collect() }
}

pub fn submission(sources: Sources) -> Submission {
    Submission::of(sources)
}

pub fn shipped_files() -> Files {
    Course::shipped().files
}

pub fn files_of(kata: &Kata) -> &Files {
    &kata.files
}

pub fn skeleton(kata: &Kata) -> Sources {
    kata.skeleton.clone()
}

pub fn reference(kata: &Kata) -> Option<Sources> {
    kata.reference.clone()
}

pub fn builder_in(cache: Cache) -> Result<Builder> {
    Builder::in_cache(cache, || ())
}

/// The name of the cache entry that has the libraries.
pub fn libraries_entry(builder: &Builder) -> String {
    builder.identity()
}

/// The first half of [`Grader::grade`].
pub fn build(grader: &Grader, submission: &Submission) -> Result<Built> {
    grader.build(submission, &Options::default())
}

pub fn executable(built: &Built) -> &std::path::Path {
    &built.program.executable
}

/// The grade by the checks alone. One build can be judged with many seeds.
pub fn judge(grader: &Grader, submission: &Submission, built: &Built, options: &Options) -> Result<Grade> {
    grader.judge_build(submission, built, options)
}
