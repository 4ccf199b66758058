//! Tries each toolchain once on a tiny kata, since the grader uses a few things that a newer Rust may change.

use super::grader::by_checks_alone;
use crate::build;
use crate::compiler::Builder;
use crate::course::{Course, Kata};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::judge::key::Key;
use crate::judge::{Judge, Options};
use crate::read::Submission;
use crate::repair::repairs;
use crate::result::PartStatus;
use crate::sandbox::platform::RUST_CURE;
use crate::syntax::Sources;
use crate::text::digest;

const MANIFEST: &str = include_str!("../../templates/toolchain-sample/kata.toml");
const CHECKS: &str = include_str!("../../templates/toolchain-sample/checks.rs");
const SKELETON: &str = include_str!("../../templates/toolchain-sample/skeleton.rs");
const RIGHT: &str = include_str!("../../templates/toolchain-sample/right.rs");
const WRONG: &str = include_str!("../../templates/toolchain-sample/wrong.rs");

/// Fails unless this toolchain grades a right and a wrong sample as it should.
///
/// The cache keeps a success. A failure is tried again, since its cause may be a full disk or a missing linker.
pub(crate) fn require_working_toolchain(builder: &Builder) -> Result<()> {
    let name = format!("tried-{}", digest([builder.identity().as_str(), env!("KATA_BUILD")]));
    match builder.cache.entry(&name, |_| grade_samples(builder)) {
        Ok(_) => Ok(()),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Err(why) => Err(Error::Fault(format!(
            "nothing is graded, because the grader's own small sample fails here ({why}); {RUST_CURE}"
        ))),
    }
}

fn grade_samples(builder: &Builder) -> Result<()> {
    let kata = sample_kata()?;
    let key = Key::new(builder, &kata);
    if passed_parts(&key, RIGHT)? != ["double", "half", "square", "tests"] {
        return Err(Error::Fault("right code loses points".to_owned()));
    }
    if passed_parts(&key, WRONG)? != ["square"] {
        return Err(Error::Fault("code with bugs gets the wrong points".to_owned()));
    }
    Ok(())
}

fn sample_kata() -> Result<Kata> {
    let files = [
        ("checks/sample/kata.toml", MANIFEST),
        ("checks/sample/checks.rs", CHECKS),
        ("solutions/sample/sample.rs", RIGHT),
        ("skeleton/sample/sample.rs", SKELETON),
    ];
    Course::of(Files::from(files.map(|(path, text)| (path.to_owned(), text.into())))).kata("sample")
}

fn passed_parts(key: &Key, code: &str) -> Result<Vec<String>> {
    let submission = &Submission::of(Sources::from([("sample.rs".to_owned(), code.to_owned())]));
    let draft = repairs::repair(key.kata, submission);
    let built = &build::build(key.inputs(submission), draft, true)?;
    let options = &Options::default();
    let parts = by_checks_alone(&Judge::new(key, submission, built, options)?, options)?.grade.parts;
    Ok(parts.into_iter().filter(|part| part.status == PartStatus::Pass).map(|part| part.id).collect())
}
