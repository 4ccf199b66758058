//! Runs cargo, which fetches and builds outside crates, and finds the files that it made. It never sees a student's code.

use super::toolchain::Toolchain;
use crate::error::{AtPath, Result};
use crate::sandbox::platform;
use cargo_metadata::{Artifact, Message, PackageId};
use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What a tool printed, or why it failed.
pub(super) type Printed = std::result::Result<String, String>;

/// Runs a tool to its end. A failure is told by its first error, and by the last cause that it lists.
pub(super) fn run(command: &mut Command) -> Printed {
    let output = platform::output(command).map_err(|why| why.to_string())?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    let first = errors.lines().find(|line| line.starts_with("error")).or(errors.lines().last());
    let first = first.unwrap_or("it was killed").trim();
    let last_cause = errors.rsplit_once("Caused by:").and_then(|(_, rest)| rest.trim().lines().next());
    match last_cause {
        Some(cause) => Err(format!("{first}: {cause}")),
        None => Err(first.to_owned()),
    }
}

/// Runs a cargo command with the crates that this machine has, and uses the network only if that fails.
pub(super) fn run_offline_first(command: impl Fn() -> Command) -> Printed {
    run(command().arg("--offline")).or_else(|_| run(&mut command()))
}

const WRAPPERS: [&str; 2] = ["RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"];

/// Cargo, with the user's registry settings, and without their flags for the compiler.
pub(super) fn command(toolchain: &Toolchain, folder: &Path, name: &str) -> Command {
    let mut cargo = toolchain.cargo();
    cargo.current_dir(folder).args([name, "--color=never"]).env("RUSTC", &toolchain.rustc);
    // Where no lock file decides, a version that this toolchain can build is better than a newer one.
    cargo.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "");
    for name in WRAPPERS {
        cargo.env_remove(name);
    }
    cargo
}

/// `cargo metadata`, run in this folder.
pub(super) fn metadata(toolchain: &Toolchain, folder: &Path) -> Command {
    let mut cargo = command(toolchain, folder, "metadata");
    cargo.arg("--format-version=1");
    cargo
}

/// `cargo build` of the project, with one of its profiles. It prints JSON messages.
pub(super) fn build(toolchain: &Toolchain, project: &Path, target: &Path, profile: &str) -> Command {
    let mut cargo = command(toolchain, project, "build");
    cargo.args([
        "--profile",
        profile,
        "--target",
        &toolchain.host,
        "--message-format=json-render-diagnostics",
    ]);
    cargo.env("CARGO_TARGET_DIR", target).env("CARGO_BUILD_BUILD_DIR", target);
    // This overrides the user's config too. It is only for builds that are kept, since cargo then starts `rustc` five times more.
    cargo.envs(WRAPPERS.map(|name| (name, "")));
    // macOS can refuse to load a procedural macro that was stripped.
    cargo.env("CARGO_PROFILE_KATA_BUILD_OVERRIDE_STRIP", "none");
    cargo
}

/// The lines of JSON that a cargo command has printed.
pub(super) fn messages(printed: &str) -> impl Iterator<Item = Message> {
    Message::parse_stream(printed.as_bytes()).flatten()
}

/// What those lines say was built.
pub(super) fn artifacts(printed: &str) -> impl Iterator<Item = Artifact> {
    messages(printed).filter_map(|message| match message {
        Message::CompilerArtifact(artifact) => Some(artifact),
        _ => None,
    })
}

/// A file that `--extern` takes.
pub(super) struct Linkable {
    /// Cargo's id of the package that it was built from.
    pub package: PackageId,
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
    for artifact in artifacts(messages) {
        let is_macro = artifact.target.is_proc_macro();
        for file in artifact.filenames.into_iter().map(PathBuf::from) {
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
            let target = serde_json::json!({"name": "x", "kind": [kind], "src_path": ""});
            let profile = serde_json::json!({"opt_level": "0", "debug_assertions": true, "overflow_checks": true, "test": false});
            serde_json::json!({
                "reason": "compiler-artifact", "package_id": "id", "target": target, "profile": profile,
                "features": [], "filenames": files, "fresh": false,
            })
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
