//! A student's `#[test]` functions: whether they can share a probe with the graded code, and which there are.

use crate::error::{Error, Result};
use crate::sandbox::platform::source_name;
use crate::sandbox::{Console, Permissions, Probe, ProbeBinary};
use crate::syntax::{self, Sources};
use crate::wire::FromValue;
use ra_ap_syntax::{SyntaxKind, SyntaxNode};

/// Takes the place, among a probe's functions, of the request for its list of tests.
const LIST: &str = "(list of tests)";
/// Inside test code, these words can change what the other code means.
const FAR_REACHING: [&str; 4] = ["impl", "macro_use", "macro_export", "no_mangle"];

/// Whether the graded code is the same with `--test` as without, so that one build serves both.
pub(super) fn are_self_contained(sources: &Sources) -> bool {
    let items = sources.values().flat_map(|text| syntax::parse(text).children());
    let (tests, others): (Vec<SyntaxNode>, Vec<SyntaxNode>) = items.partition(is_test_item);
    if tests.iter().flat_map(syntax::words).any(|word| FAR_REACHING.contains(&word.as_str())) {
        return false;
    }
    let names: Vec<String> = tests.iter().filter_map(syntax::name_of).collect();
    !others.iter().flat_map(syntax::words).any(|word| word == "test" || names.contains(&word))
}

fn is_test_item(item: &SyntaxNode) -> bool {
    matches!(item.kind(), SyntaxKind::MODULE | SyntaxKind::FN) && syntax::is_test_code(item)
}

/// One of a student's tests.
#[derive(Clone)]
pub struct TestFunction {
    pub path: String,
    pub file: String,
    /// Where its name is.
    pub offset: usize,
    pub should_panic: bool,
}

/// One test, as the probe lists it.
pub(super) struct Listed {
    pub path: String,
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub is_ignored: bool,
    pub should_panic: bool,
}

/// Asks a probe that was built with `--test` for its tests, and adds them to the functions that it can call.
pub(super) fn list(program: &mut ProbeBinary) -> Result<Vec<Listed>> {
    let mut probe = Probe::new(program.clone(), 0, Permissions::default());
    let request = program.functions.len();
    program.functions.push(LIST.to_owned());
    let answer = probe.call(request, Vec::new(), 0, &mut Console::default())?;
    let rows: Vec<(String, String, usize, usize, bool, bool)> =
        answer.ok().and_then(FromValue::from_value).ok_or_else(no_list)?;
    let mut tests = Vec::new();
    for (path, file, line, column, is_ignored, should_panic) in rows {
        let path = format!("crate::{path}");
        program.functions.push(path.clone());
        tests.push(Listed { path, file: source_name(&file), line, column, is_ignored, should_panic });
    }
    Ok(tests)
}

fn no_list() -> Error {
    let why = "a program that was just built does not list its tests";
    Error::Fault(format!("{why}; if the kata has thousands, raise `answer_kilobytes` in its kata.toml"))
}

/// The tests that `cargo test` would run, in the order of the source.
pub(super) fn of_student(listed: Vec<Listed>, sources: &Sources) -> Vec<TestFunction> {
    let mut tests = Vec::new();
    for test in listed.into_iter().filter(|test| !test.is_ignored) {
        let offset = sources.get(&test.file).and_then(|text| syntax::offset_of(text, test.line, test.column));
        if let Some(offset) = offset {
            tests.push(TestFunction {
                path: test.path,
                file: test.file,
                offset,
                should_panic: test.should_panic,
            });
        }
    }
    tests.sort_by(|a, b| (&a.file, a.offset).cmp(&(&b.file, b.offset)));
    tests
}
