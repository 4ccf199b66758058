//! The repository that an instructor hands out: a work folder with the public course, the grader and a workflow.
//!
//! An update keeps all else that the workflow has, since it may be from an older grader, or edited by the instructor.

use super::changes::{self, OWN_FILES};
use super::grader_source::{self, RUST_VERSION, ReadyBinary};
use super::{COURSE, GRADER, needed_by, public, secrets};
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::Result;
use crate::files::{Files, under};
use crate::report::render;
use crate::result::GRADER_VERSION;
use crate::student::{EDITOR_SETTINGS, editor_settings};
use serde_json::json;
use std::path::Path;

pub(super) const WORKFLOW: &str = ".github/workflows/check.yml";
pub(super) const CONTAINER: &str = ".devcontainer/devcontainer.json";

/// Git gives every system the same line ends, and leaves the course's files exactly as they are.
const GIT_ATTRIBUTES: &str = "\
* text=auto eol=lf
*.bin binary
.kata/** linguist-generated
.kata/course/** -text
";

/// The files of the repository. They have no solution and no hidden check.
pub(crate) fn student_repository(
    builder: &Builder,
    katas: &[&Kata],
    binary: Option<&ReadyBinary>,
) -> Result<Files> {
    let copies = public_copies(builder, katas)?;
    let listed = Vec::from_iter(&copies);
    let mut files = crate::student::project_files(&listed, Some(Path::new(COURSE)));
    files.extend(top_files(&listed)?);
    for copy in copies {
        files.extend(under(COURSE, copy.files));
    }
    secrets::require_none(katas, &files)?;
    files.extend(under(GRADER, grader_source::files()));
    files.extend(binary.into_iter().flat_map(|binary| binary.files(GRADER)));
    files.insert(OWN_FILES.to_owned(), changes::text(files.keys())?);
    Ok(files)
}

pub(super) fn public_copies(builder: &Builder, katas: &[&Kata]) -> Result<Vec<Kata>> {
    katas.iter().map(|kata| public::copy(builder, kata)).collect()
}

/// The files that are about the whole repository. `katas` are the students' copies.
pub(super) fn top_files(katas: &[&Kata]) -> Result<Files> {
    let ids: Vec<&String> = katas.iter().map(|kata| &kata.id).collect();
    let components = needed_by(katas);
    let facts =
        json!({"components": components, "version": GRADER_VERSION, "rust": RUST_VERSION, "katas": ids});
    let workflow = render("check", include_str!("../../../templates/student-workflow.yml"), &facts)?;
    let how_to_install = render("readme", include_str!("../../../templates/student-readme.md"), &facts)?;

    let mut files = crate::student::project_files(katas, Some(Path::new(COURSE)));
    files.retain(|path, _| !ids.iter().any(|id| Path::new(path).starts_with(id)));
    files.insert(WORKFLOW.to_owned(), workflow.into_bytes());
    let container = render("container", include_str!("../../../templates/student-container.json"), &facts)?;
    files.insert(CONTAINER.to_owned(), container.into_bytes());
    files.insert(EDITOR_SETTINGS.to_owned(), settings_for(None, katas).into_bytes());
    files.insert(".gitattributes".to_owned(), GIT_ATTRIBUTES.into());
    files.entry("README.md".to_owned()).or_default().extend(how_to_install.bytes());
    Ok(files)
}

/// The editor starts the repository's own grader through cargo, so it works in a clone where none is installed.
/// That shares its build with the install that the README has.
pub(super) fn settings_for(present: Option<&str>, katas: &[&Kata]) -> String {
    let command = "cargo run --quiet --release --locked --no-default-features \
        --manifest-path ${workspaceFolder}/.kata/grader/Cargo.toml --target-dir ${workspaceFolder}/target/grader --";
    editor_settings(present, katas, &Vec::from_iter(command.split(' ').map(str::to_owned)))
}

const CHECK: &str = "- run: kata check --kata ";
const COMPONENT: &str = "- run: rustup component add ";

/// The workflow with a step for each kata and each component that it lacks. They go before its first check.
/// `None` if it has no step that checks a kata.
pub(super) fn with_steps(workflow: &str, katas: &[&str], components: &[&str]) -> Option<String> {
    let mut lines: Vec<String> = workflow.lines().map(str::to_owned).collect();
    let first_check = lines.iter().position(|line| line.trim_start().starts_with(CHECK))?;
    let indent = " ".repeat(lines[first_check].find('-')?);
    let has_step = |command: &str, name: &str| {
        let mut arguments = workflow.lines().filter_map(|line| line.trim_start().strip_prefix(command));
        arguments.any(|words| words.split_whitespace().next() == Some(name))
    };
    let mut steps = Vec::new();
    for component in components.iter().filter(|component| !has_step(COMPONENT, component)) {
        steps.push(format!("{indent}{COMPONENT}{component}"));
    }
    for kata in katas.iter().filter(|kata| !has_step(CHECK, kata)) {
        steps.push(format!("{indent}{CHECK}{kata} --format github"));
        steps.push(indent.clone() + "  if: ${{ !cancelled() }}");
    }
    if steps.is_empty() {
        return Some(workflow.to_owned());
    }
    lines.splice(first_check..first_check, steps);
    Some(lines.join("\n") + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_missing_steps_are_added() {
        let old = "steps:\n  - uses: mine\n  - run: kata check --kata ab --format github\n";
        let new = "steps:\n  - uses: mine\n  - run: rustup component add clippy\n  \
                   - run: kata check --kata a --format github\n    if: ${{ !cancelled() }}\n  \
                   - run: kata check --kata ab --format github\n";
        assert_eq!(with_steps(old, &["a", "ab"], &["clippy"]).unwrap(), new);
        assert_eq!(with_steps(new, &["a", "ab"], &["clippy"]).unwrap(), new);
        assert_eq!(with_steps("steps: []\n", &["a"], &[]), None);
    }
}
