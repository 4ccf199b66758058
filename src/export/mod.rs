//! Bundles to hand on: a repository for students, and Gradescope's autograder.
//!
//! Each carries the grader's source, without any kata in it. That pins the version, and needs no registry.

mod public;

use crate::build::Workshop;
use crate::course::{FOLDERS, Files, Kata};
use crate::error::{Error, Result};
use crate::report::render;
use crate::result::GRADER_VERSION;
use include_dir::{Dir, include_dir};
use serde_json::json;
use std::path::Path;

const COURSE: &str = ".kata/course";
const STARTER: &str = "templates/course";
const RUST: &str = env!("CARGO_PKG_RUST_VERSION");
/// Git gives every system the same line ends, and leaves the course's files exactly as they are.
const GIT_ATTRIBUTES: &str = "\
* text=auto eol=lf
*.bin binary
.kata/** linguist-generated
.kata/course/** -text
";

static SOURCE: [(&str, Dir); 3] = [
    ("src", include_dir!("$CARGO_MANIFEST_DIR/src")),
    ("runtime", include_dir!("$CARGO_MANIFEST_DIR/runtime")),
    ("templates", include_dir!("$CARGO_MANIFEST_DIR/templates")),
];

fn under(folder: &str, files: Files) -> impl Iterator<Item = (String, Vec<u8>)> {
    files.into_iter().map(move |(path, bytes)| (format!("{folder}/{path}"), bytes))
}

fn grader_source() -> Files {
    let mut manifest: toml::Table = include_str!("../../Cargo.toml").parse().unwrap_or_default();
    manifest.retain(|key, _| !matches!(key, "example" | "bench" | "test"));
    manifest.insert("workspace".to_owned(), toml::Table::new().into());
    let single = [
        ("Cargo.toml", &*manifest.to_string()),
        ("Cargo.lock", include_str!("../../Cargo.lock")),
        ("build.rs", include_str!("../../build.rs")),
        ("LICENSE", include_str!("../../LICENSE")),
    ]
    .map(|(name, text)| (name.to_owned(), text.as_bytes().to_vec()));
    let folders = SOURCE.iter().flat_map(|(name, folder)| under(name, crate::files::embedded(folder)));
    // The starter has a solution too, which a kata made from it may share.
    let code = folders.chain(single).filter(|(path, _)| !path.starts_with(STARTER));
    code.chain(FOLDERS.iter().chain([&STARTER]).map(|folder| (format!("{folder}/.keep"), Vec::new())))
        .collect()
}

pub fn student_repository(workshop: &Workshop, katas: &[&Kata]) -> Result<Files> {
    let copies = katas.iter().map(|kata| public::copy(workshop, kata)).collect::<Result<Vec<Kata>>>()?;
    let mut files = crate::work::project_files(&Vec::from_iter(&copies), Some(Path::new(COURSE)));
    let facts = json!({"version": GRADER_VERSION, "rust": RUST, "katas": Vec::from_iter(katas.iter().map(|kata| &kata.id))});
    let workflow = render("check", include_str!("../../templates/student-workflow.yml"), &facts)?;
    files.insert(".github/workflows/check.yml".to_owned(), workflow.into_bytes());
    files.insert(".gitattributes".to_owned(), GIT_ATTRIBUTES.into());
    let installing = render("readme", include_str!("../../templates/student-readme.md"), &facts)?;
    files.entry("README.md".to_owned()).or_default().extend(installing.bytes());
    files.extend(copies.into_iter().flat_map(|copy| under(COURSE, copy.files)));
    files.extend(under(".kata/grader", grader_source()));
    Ok(files)
}

/// `only` names the parts of a checkpoint.
pub fn gradescope_autograder(kata: &Kata, only: &[String], seed: u64) -> Result<Files> {
    kata.select(only)?;
    if kata.reference().is_none() {
        return Err(no_reference(kata));
    }
    let mut words = vec!["--kata".to_owned(), kata.id.clone(), "--seed".to_owned(), seed.to_string()];
    words.extend(only.iter().flat_map(|part| ["--only".to_owned(), part.clone()]));
    let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    let facts = json!({"version": GRADER_VERSION, "rust": RUST, "kata": quoted(&kata.id), "arguments": crate::text::joined(words.iter().map(|word| quoted(word)), " ")});
    let mut files: Files =
        under("grader", grader_source()).chain(under("course", kata.files.clone())).collect();
    for (name, template) in [
        ("setup.sh", include_str!("../../templates/gradescope/setup.sh")),
        ("run_autograder", include_str!("../../templates/gradescope/run_autograder")),
    ] {
        files.insert(name.to_owned(), render(name, template, &facts)?.into_bytes());
    }
    Ok(files)
}

fn no_reference(kata: &Kata) -> Error {
    Error::Usage(format!(
        "this copy of {} has no solutions; export from the instructor's course, with --course",
        kata.id
    ))
}
