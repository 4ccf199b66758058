//! The grader's own source, without any kata in it.

use crate::course::FOLDERS;
use crate::files::{Files, embedded, under};
use include_dir::{Dir, include_dir};
use toml_edit::DocumentMut;

/// The version of Rust that builds it.
pub(super) const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");
const STARTER: &str = "templates/course";

static SRC: Dir = include_dir!("$CARGO_MANIFEST_DIR/src");
static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/runtime");
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The files of a package that builds the grader.
pub(super) fn files() -> Files {
    let mut files = Files::new();
    files.insert("Cargo.toml".to_owned(), manifest().into());
    files.insert("Cargo.lock".to_owned(), include_str!("../../../Cargo.lock").into());
    files.insert("build.rs".to_owned(), include_str!("../../../build.rs").into());
    files.insert("LICENSE".to_owned(), include_str!("../../../LICENSE").into());
    files.insert("install.sh".to_owned(), include_str!("../../../templates/install.sh").into());
    files.extend(under("src", embedded(&SRC)));
    files.extend(under("runtime", embedded(&RUNTIME)));
    files.extend(under("templates", embedded(&TEMPLATES)));
    // The starter has a solution too, which a kata made from it may share.
    files.retain(|path, _| !path.starts_with(STARTER));
    // The build needs these folders, and git keeps no empty one.
    for folder in FOLDERS.into_iter().chain([STARTER]) {
        files.insert(format!("{folder}/.keep"), Vec::new());
    }
    files
}

/// Our `Cargo.toml`, without the targets whose files are left out, and as a workspace of its own.
fn manifest() -> String {
    let mut manifest: DocumentMut =
        include_str!("../../../Cargo.toml").parse().expect("cargo has read this file");
    for target in ["example", "bench", "test"] {
        manifest.remove(target);
    }
    manifest["workspace"] = toml_edit::table();
    manifest.to_string()
}
