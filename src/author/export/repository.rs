//! The repository that an instructor hands out: a work folder with the public katas and the grader's source.

use super::folders::{COURSE, GRADER};
use super::grader_source::{self, RUST_VERSION};
use super::own_files::{self, OWN_FILES};
use super::ready_binary::ReadyBinary;
use super::{components, public, secrets};
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::Result;
use crate::files::{Files, under};
use crate::report::render;
use crate::result::GRADER_VERSION;
use serde_json::json;
use std::path::Path;

pub(super) const WORKFLOW: &str = ".github/workflows/check.yml";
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
    files.extend(binary.into_iter().flat_map(ready_files_for_repository));
    files.insert(OWN_FILES.to_owned(), own_files::text(files.keys())?);
    Ok(files)
}

/// What a ready binary adds to the repository.
pub(super) fn ready_files_for_repository(binary: &ReadyBinary) -> Files {
    under(GRADER, binary.files())
}

pub(super) fn public_copies(builder: &Builder, katas: &[&Kata]) -> Result<Vec<Kata>> {
    katas.iter().map(|kata| public::copy(builder, kata)).collect()
}

/// The files that are about the whole repository. `katas` are the students' copies.
pub(super) fn top_files(katas: &[&Kata]) -> Result<Files> {
    let ids: Vec<&String> = katas.iter().map(|kata| &kata.id).collect();
    let components = components::needed_by(katas);
    let facts =
        json!({"components": components, "version": GRADER_VERSION, "rust": RUST_VERSION, "katas": ids});
    let workflow = render("check", include_str!("../../../templates/student-workflow.yml"), &facts)?;
    let how_to_install = render("readme", include_str!("../../../templates/student-readme.md"), &facts)?;

    let mut files = crate::student::project_files(katas, Some(Path::new(COURSE)));
    files.retain(|path, _| !ids.iter().any(|id| Path::new(path).starts_with(id)));
    files.insert(WORKFLOW.to_owned(), workflow.into_bytes());
    files.insert(".gitattributes".to_owned(), GIT_ATTRIBUTES.into());
    files.entry("README.md".to_owned()).or_default().extend(how_to_install.bytes());
    Ok(files)
}
