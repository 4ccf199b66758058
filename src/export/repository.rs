//! The repository that an instructor hands out: a work folder with the public katas and the grader's source.

use super::grader_source::{self, RUST_VERSION};
use super::{components, public};
use crate::compiler::Builder;
use crate::course::Kata;
use crate::error::Result;
use crate::files::{Files, under};
use crate::report::render;
use crate::result::GRADER_VERSION;
use serde_json::json;
use std::path::Path;

const COURSE: &str = ".kata/course";
/// Git gives every system the same line ends, and leaves the course's files exactly as they are.
const GIT_ATTRIBUTES: &str = "\
* text=auto eol=lf
*.bin binary
.kata/** linguist-generated
.kata/course/** -text
";

/// The files of the repository. They have no solution and no hidden check.
pub fn student_repository(builder: &Builder, katas: &[&Kata]) -> Result<Files> {
    let mut copies = Vec::new();
    for kata in katas {
        copies.push(public::copy(builder, kata)?);
    }
    let ids: Vec<&String> = katas.iter().map(|kata| &kata.id).collect();
    let components = components::needed_by(katas)?;
    let facts =
        json!({"components": components, "version": GRADER_VERSION, "rust": RUST_VERSION, "katas": ids});
    let workflow = render("check", include_str!("../../templates/student-workflow.yml"), &facts)?;
    let how_to_install = render("readme", include_str!("../../templates/student-readme.md"), &facts)?;

    let mut files = crate::work::project_files(&Vec::from_iter(&copies), Some(Path::new(COURSE)));
    files.insert(".github/workflows/check.yml".to_owned(), workflow.into_bytes());
    files.insert(".gitattributes".to_owned(), GIT_ATTRIBUTES.into());
    files.entry("README.md".to_owned()).or_default().extend(how_to_install.bytes());
    for copy in copies {
        files.extend(under(COURSE, copy.files));
    }
    files.extend(under(".kata/grader", grader_source::files()));
    Ok(files)
}
