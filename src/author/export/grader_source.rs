//! The grader that an export carries: its own source without any kata in it, and perhaps a built one.
//!
//! `templates/install.sh` reads the files that are made here.

use crate::course::{Course, FOLDERS, MANIFEST};
use crate::error::{AtPath, Error, Result};
use crate::files::{Files, embedded, under};
use crate::text::hex;
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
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

/// Its folder, inside the grader's.
pub(super) const READY: &str = "ready";
/// How a program for Linux starts.
const PROGRAM_START: &[u8] = b"\x7fELF";

pub(crate) struct ReadyBinary {
    path: PathBuf,
    bytes: Vec<u8>,
    /// Where it is published. Without this, the export has a copy.
    url: Option<String>,
}

impl ReadyBinary {
    /// It is an error if the file is not this very grader, built for Linux.
    pub(crate) fn open(path: &Path, url: Option<&str>) -> Result<ReadyBinary> {
        if url.is_some_and(|url| !url.contains("://") || url.contains(char::is_whitespace)) {
            return Err(Error::Usage(
                "--binary-url needs a whole address with no spaces, as in https://...".into(),
            ));
        }
        let bytes = std::fs::read(path).reading(path)?;
        let shown = path.display();
        if !bytes.starts_with(PROGRAM_START) {
            return Err(Error::Usage(format!(
                "{shown} is not a program for Linux; give --binary an unpacked `kata`"
            )));
        }
        if !String::from_utf8_lossy(&bytes).contains(env!("KATA_BUILD")) {
            return Err(Error::Usage(format!(
                "{shown} was not built from the source of this kata, so it could give other grades; use the same version"
            )));
        }
        Ok(ReadyBinary { path: path.to_owned(), bytes, url: url.map(str::to_owned) })
    }

    /// The running program, if it is for the system that Gradescope uses.
    pub(crate) fn running() -> Option<ReadyBinary> {
        if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
            return None;
        }
        let path = std::env::current_exe().ok()?;
        Some(ReadyBinary { bytes: std::fs::read(&path).ok()?, path, url: None })
    }

    /// A grader has the katas of its repository built in, and students must not get those of their own course.
    pub(crate) fn require_no_secret_of(&self, course: &Course) -> Result<()> {
        let text = String::from_utf8_lossy(&self.bytes);
        for kata in course.katas()? {
            let reference = kata.reference.iter().flat_map(|sources| sources.values());
            let mut secrets = reference.map(String::as_str).chain(kata.text("checks", MANIFEST));
            if secrets.any(|secret| !secret.trim().is_empty() && text.contains(secret)) {
                return Err(Error::Usage(format!(
                    "{} has the solution or the checks of {} built in; export without --binary, and then build one \
                     that has none with `bash REPOSITORY/.kata/grader/install.sh DIR`",
                    self.path.display(),
                    kata.id
                )));
            }
        }
        Ok(())
    }

    /// Its files, for the grader in this folder.
    pub(super) fn files(&self, grader: &str) -> Files {
        let hash = hex(&Sha256::digest(&self.bytes));
        let mut files = Files::from([("sha256".to_owned(), format!("{hash}\n").into())]);
        match &self.url {
            Some(url) => files.insert("url".to_owned(), format!("{url}\n").into()),
            None => files.insert("kata".to_owned(), self.bytes.clone()),
        };
        under(&format!("{grader}/{READY}"), files)
    }
}
