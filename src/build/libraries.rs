//! Builds what every probe links: `rand` and its kin, the runtime, and the `std` that student code sees.

use super::cache::Cache;
use super::toolchain::{self, Toolchain};
use crate::error::{AtPath, Error, Result};
use crate::text::digest;
use include_dir::{Dir, include_dir};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/runtime");
pub const LIBRARIES_MANIFEST: &str = include_str!("../../runtime/libraries.toml");
pub const LIBRARIES_LOCK: &str = include_str!("../../runtime/libraries.lock");

/// The crates that student code may name.
pub const CRATES: [&str; 3] = ["rand", "rand_pcg", "rand_mt"];

pub fn ready<Guard>(
    cache: &Cache,
    toolchain: &Toolchain,
    announce: impl FnOnce() -> Guard,
) -> Result<PathBuf> {
    let runtime = RUNTIME.files().chain(RUNTIME.dirs().flat_map(Dir::files)).map(|file| file.contents());
    let identity = toolchain.identity();
    let key = digest(runtime.chain([identity.as_bytes(), include_bytes!("libraries.rs")]));
    cache.entry(&format!("libraries-{key}"), |entry| {
        toolchain::require_recent(cache.root())?;
        let _progress = announce();
        let scratch = cache.scratch()?;
        let project = scratch.path();
        RUNTIME.extract(project).writing(project)?;
        for (name, text) in
            [("Cargo.toml", LIBRARIES_MANIFEST), ("Cargo.lock", LIBRARIES_LOCK), ("empty.rs", "")]
        {
            fs::write(project.join(name), text).writing(project)?;
        }
        build_crates(toolchain, project, entry)?;
        // Only at the levels 0, 1, s and z does a library share its instances of generic code.
        build_runtime(toolchain, project, entry, &["lib.rs", "--crate-name=kata", "-Copt-level=s"], &CRATES)?;
        build_runtime(toolchain, project, entry, &["std_shim.rs", "--crate-name=kata_std"], &["kata"])
    })
}

/// `--extern` for a crate of the entry, under a name of the caller's choice.
pub fn as_extern(entry: &Path, known_as: &str, name: &str) -> [std::ffi::OsString; 2] {
    let mut value = std::ffi::OsString::from(format!("{known_as}="));
    value.push(entry.join(format!("lib{name}.rlib")));
    ["--extern".into(), value]
}

fn run(command: &mut Command) -> std::result::Result<(), String> {
    let output = command.stdin(Stdio::null()).output().map_err(|why| why.to_string())?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let first = errors.lines().find(|line| line.starts_with("error")).or(errors.lines().last());
    if output.status.success() { Ok(()) } else { Err(first.unwrap_or("it was killed").trim().to_owned()) }
}

/// Cargo is used for its registry settings. All that could change the code is overridden.
fn build_crates(toolchain: &Toolchain, project: &Path, entry: &Path) -> Result<()> {
    let target = project.join("target");
    let cargo = |offline: bool| {
        let mut cargo = toolchain.cargo();
        cargo.current_dir(project).args([
            "build",
            "--profile=kata",
            "--color=never",
            "--target",
            &toolchain.host,
        ]);
        cargo.args(offline.then_some("--offline")).env("RUSTC", &toolchain.rustc);
        cargo.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &target)));
        cargo.envs(
            ["CARGO_ENCODED_RUSTFLAGS", "RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"].map(|name| (name, "")),
        );
        run(&mut cargo)
    };
    cargo(true).or_else(|_| cargo(false)).map_err(|why| {
        Error::Fault(format!(
            "cargo can't build `rand` ({why}); the first check needs cargo, the network and some disk space"
        ))
    })?;
    let built = walkdir::WalkDir::new(&target).into_iter().flatten();
    for file in built.filter(|file| file.path().extension().is_some_and(|extension| extension == "rlib")) {
        if let Some((name, _hash)) = file.file_name().to_string_lossy().rsplit_once('-') {
            fs::copy(file.path(), entry.join(format!("{name}.rlib"))).writing(entry)?;
        }
    }
    Ok(())
}

fn build_runtime(
    toolchain: &Toolchain,
    project: &Path,
    entry: &Path,
    args: &[&str],
    uses: &[&str],
) -> Result<()> {
    let mut rustc = Command::new(&toolchain.rustc);
    rustc.current_dir(project).args(args).args(["--crate-type=rlib", "--edition=2024", "--cap-lints=allow"]);
    rustc.args(["-Cembed-bitcode=no", "--out-dir"]).arg(entry).arg("-L").arg(entry);
    rustc.args(uses.iter().flat_map(|name| as_extern(entry, name, name)));
    run(&mut rustc).map_err(|why| {
        Error::Fault(format!(
            "rustc can't build the grader's runtime ({why}); free some disk space, or reinstall Rust"
        ))
    })
}
