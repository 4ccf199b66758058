//! Finds the tests that a package's `kata.toml` lists, and that the package does not have.

use crate::compiler::Builder;
use crate::course::Kata;
use crate::course::package::rust_files;
use crate::error::Result;
use crate::text::{shortened, suggestion};
use crate::{build, syntax};

const LONGEST_ADVICE: usize = 400;

/// A sentence for each such test.
pub(super) fn problems(builder: &Builder, kata: &Kata) -> Result<Vec<String>> {
    let listed = kata.tests().collect::<Vec<_>>();
    if listed.is_empty() {
        return Ok(Vec::new());
    }
    let code = kata.reference.clone().unwrap_or_else(|| kata.skeleton.clone());
    let found = build::package::list_tests(builder, kata, &code)?.tests;
    let mut problems = Vec::new();
    for check in listed {
        if found.contains(&check.id) || may_not_compile(kata, &check.id, &found) {
            continue;
        }
        let namesake = found.iter().find(|other| last_name(other) == last_name(&check.id));
        let advice = match namesake {
            Some(other) => format!("did you mean `{other}`?"),
            None => suggestion(&check.id, found.iter().map(String::as_str)),
        };
        problems.push(format!("there is no test `{}`; {}", check.id, shortened(&advice, LONGEST_ADVICE)));
    }
    Ok(problems)
}

/// Whether the test seems to be written, and may be missing only because it does not compile with the code.
fn may_not_compile(kata: &Kata, id: &str, found: &[String]) -> bool {
    let name = last_name(id);
    let is_named_in = |text: &String| syntax::tokens(&syntax::parse(text)).any(|token| token.text() == name);
    let is_written = rust_files(&kata.skeleton_files()).values().any(is_named_in);
    is_written && found.iter().all(|other| last_name(other) != name)
}

fn last_name(id: &str) -> &str {
    id.rsplit("::").next().unwrap_or(id)
}
