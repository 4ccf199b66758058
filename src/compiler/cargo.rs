//! Runs cargo, which fetches and builds outside crates. It never sees a student's code.

use super::toolchain::Toolchain;
use crate::sandbox::platform;
use std::path::Path;
use std::process::Command;

/// What a tool printed, or why it failed.
pub(super) type Printed = Result<String, String>;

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

/// Cargo is used for its registry settings. All that could change the code is overridden.
fn command(toolchain: &Toolchain, folder: &Path, name: &str) -> Command {
    let mut cargo = toolchain.cargo();
    cargo.current_dir(folder).args([name, "--color=never"]).env("RUSTC", &toolchain.rustc);
    // Where no lock file decides, a version that this toolchain can build is better than a newer one.
    cargo.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
    for name in ["CARGO_ENCODED_RUSTFLAGS", "RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"] {
        cargo.env(name, "");
    }
    cargo
}

/// `cargo metadata`, run in this folder.
pub(super) fn metadata(toolchain: &Toolchain, folder: &Path) -> Command {
    let mut cargo = command(toolchain, folder, "metadata");
    cargo.arg("--format-version=1");
    cargo
}

/// `cargo build` of the project, with its profile `kata`. It prints JSON messages.
pub(super) fn build(toolchain: &Toolchain, project: &Path, target: &Path) -> Command {
    let mut cargo = command(toolchain, project, "build");
    cargo.args(["--profile=kata", "--target", &toolchain.host, "--message-format=json-render-diagnostics"]);
    cargo.env("CARGO_TARGET_DIR", target).env("CARGO_BUILD_BUILD_DIR", target);
    // macOS can refuse to load a procedural macro that was stripped.
    cargo.env("CARGO_PROFILE_KATA_BUILD_OVERRIDE_STRIP", "none");
    cargo
}
