//! Which files cargo made for a package's dependencies, from its own messages. It knows no crate by name.

use crate::error::{AtPath, Result};
use serde::Deserialize;
use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::path::{Path, PathBuf};

/// A `compiler-artifact` line of `cargo build --message-format=json`. No other line has these fields.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
}

/// A file that `--extern` takes.
pub(super) struct Linkable {
    /// Cargo's id of the package that it was built from.
    pub package: String,
    pub file: PathBuf,
}

impl Linkable {
    /// The name keeps its hash, since two versions of one crate may be needed.
    pub fn name(&self) -> &Path {
        Path::new(self.file.file_name().unwrap_or_default())
    }
}

/// Copies the files into a cache entry.
pub(super) fn copy(files: &[Linkable], entry: &Path) -> Result<()> {
    for linkable in files {
        std::fs::copy(&linkable.file, entry.join(linkable.name())).writing(entry)?;
    }
    Ok(())
}

/// The files that `rustc` needs to build against the crates: libraries, their metadata, and procedural macros.
///
/// `for_target` is the folder in which cargo, given `--target`, puts the libraries that a program links.
/// Those that lie elsewhere serve only macros and build scripts.
pub(super) fn linkable_files(messages: &str, for_target: &Path) -> Vec<Linkable> {
    let mut files = Vec::new();
    for line in messages.lines() {
        let Ok(artifact) = serde_json::from_str::<Artifact>(line) else { continue };
        let is_macro = artifact.target.kind.iter().any(|kind| kind == "proc-macro");
        for file in artifact.filenames {
            let is_shared_library = file.extension().is_some_and(|extension| extension == DLL_EXTENSION);
            let is_wanted = is_macro || (file.starts_with(for_target) && !is_shared_library);
            if is_wanted && crate_name(&file).is_some() {
                files.push(Linkable { package: artifact.package_id.clone(), file });
            }
        }
    }
    files
}

/// The crate that a file such as `librand-0a1b.rlib` holds. `None` if `--extern` does not take such a file.
pub(super) fn crate_name(file: &Path) -> Option<&str> {
    let prefix = match file.extension()?.to_str()? {
        "rlib" | "rmeta" => "lib",
        DLL_EXTENSION => DLL_PREFIX,
        _ => return None,
    };
    let name_and_hash = file.file_stem()?.to_str()?.strip_prefix(prefix)?;
    name_and_hash.split('-').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_their_metadata_and_macros_are_taken_and_nothing_else() {
        let artifact = |kind: &str, files: &[&str]| {
            serde_json::json!({"package_id": "id", "target": {"kind": [kind]}, "filenames": files})
                .to_string()
        };
        let derive = format!("t/kata/deps/{DLL_PREFIX}my_derive-3.{DLL_EXTENSION}");
        let dice = ["t/host/kata/deps/libdice-1.rlib", "t/host/kata/deps/libdice-1.rmeta"];
        let messages = [
            artifact("lib", &dice),
            artifact("lib", &["t/kata/deps/libsyn-2.rlib"]),
            artifact("proc-macro", &[&derive, "t/kata/deps/my_derive-3.pdb"]),
            artifact("custom-build", &["t/kata/build/dice-4/build-script-build"]),
            r#"{"reason":"build-finished","success":true}"#.to_owned(),
        ];
        let files = linkable_files(&messages.join("\n"), Path::new("t/host"));
        let files = Vec::from_iter(files.into_iter().map(|linkable| linkable.file));
        assert_eq!(files, [dice[0], dice[1], &derive].map(PathBuf::from));
        assert_eq!(
            Vec::from_iter(files.iter().filter_map(|file| crate_name(file))),
            ["dice", "dice", "my_derive"]
        );
    }
}
