//! Builds what every probe links: `rand` and its kin, the runtime, and the `std` that student code sees.

use super::cache::Cache;
use super::cargo;
use super::toolchain::{self, Toolchain};
use crate::error::{AtPath, Error, Result};
use crate::sandbox::platform;
use crate::sandbox::platform::RUST_CURE;
use crate::text::digest;
use include_dir::{Dir, include_dir};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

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
    let recipe: [&[u8]; 2] = [include_bytes!("libraries.rs"), include_bytes!("cargo.rs")];
    let key = digest(runtime.chain([identity.as_bytes()]).chain(recipe));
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
        let target = cache.cargo_target(&digest([LIBRARIES_LOCK, LIBRARIES_MANIFEST, &identity]))?;
        build_crates(toolchain, project, target.path(), entry)?;
        let build = |args: &[&str], uses: &[&str]| build_runtime(toolchain, project, entry, args, uses);
        build(&["lib.rs", "--crate-name=kata_runtime", "-Copt-level=2"], &CRATES)?;
        // Only at the levels 0, 1, s and z does a library share its instances of generic code.
        build(
            &["with_instances.rs", "--crate-name=kata", "-Copt-level=s"],
            &["kata_runtime", "rand", "rand_pcg"],
        )?;
        build(&["std_shim.rs", "--crate-name=kata_std"], &["kata"])?;
        build(&["test_shim.rs", "--crate-name=kata_test"], &["kata"])
    })
}

/// `--extern` for a crate of the entry, under a name of the caller's choice.
/// A crate whose metadata is in a file of its own needs one for each file.
pub fn as_extern(entry: &Path, known_as: &str, name: &str) -> Vec<OsString> {
    let mut files: Vec<PathBuf> =
        entry.read_dir().into_iter().flatten().flatten().map(|file| file.path()).collect();
    files.retain(|file| cargo::crate_name(file) == Some(name));
    files.sort();
    files.iter().flat_map(|file| extern_file(known_as, file)).collect()
}

/// `--extern` for one file of a crate.
pub(super) fn extern_file(known_as: &str, file: &Path) -> [OsString; 2] {
    let mut value = OsString::from(format!("{known_as}="));
    value.push(file);
    ["--extern".into(), value]
}

/// Builds the package in `project`, and copies its libraries and procedural macros into the entry.
fn build_crates(toolchain: &Toolchain, project: &Path, target: &Path, entry: &Path) -> Result<()> {
    let messages = cargo::run_offline_first(|| cargo::build(toolchain, project, target, "kata")).map_err(|why| {
        Error::Fault(format!(
            "cargo can't build `rand` ({why}); the first check needs cargo, the network and some disk space"
        ))
    })?;
    cargo::copy(&cargo::linkable_files(&messages, &target.join(&toolchain.host)), entry)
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
    // The `test` crate ships with every toolchain, but a stable one lets only this variable name it.
    rustc.env("RUSTC_BOOTSTRAP", "kata_test");
    rustc.args(["-Cembed-bitcode=no", "--out-dir"]).arg(entry).arg("-L").arg(entry);
    rustc.args(uses.iter().flat_map(|name| as_extern(entry, name, name)));
    cargo::run(&mut rustc).map(drop).map_err(|why| {
        Error::Fault(format!(
            "rustc can't build the grader's runtime ({why}); check the free disk space; {RUST_CURE}"
        ))
    })
}

const RENAME_SOURCE: &str = include_str!("../../runtime/rename.rs");
const RENAME_LIBRARY: &str = "libkata_rename.so";

/// `runtime/rename.rs` as a library, on a kernel whose sandbox refuses a rename between folders. `None` on any other.
pub(super) fn rename_library(cache: &Cache, toolchain: &Toolchain) -> Result<Option<PathBuf>> {
    if !platform::refuses_renames_between_folders() {
        return Ok(None);
    }
    let key = digest([RENAME_SOURCE, &toolchain.identity(), include_str!("libraries.rs")]);
    let entry = cache.entry(&format!("rename-{key}"), |entry| {
        let scratch = cache.scratch()?;
        std::fs::write(scratch.path().join("rename.rs"), RENAME_SOURCE).writing(scratch.path())?;
        let mut rustc = Command::new(&toolchain.rustc);
        rustc.current_dir(scratch.path()).args(["rename.rs", "--crate-type=cdylib", "--edition=2024"]);
        rustc.args(["-Cstrip=symbols", "-Ctarget-feature=-crt-static", "-o"]).arg(entry.join(RENAME_LIBRARY));
        cargo::run(&mut rustc).map(drop).map_err(|why| {
            Error::Fault(format!("the linker does not work; {} ({why})", platform::LINKER_CURE))
        })
    })?;
    Ok(Some(entry.join(RENAME_LIBRARY)))
}
