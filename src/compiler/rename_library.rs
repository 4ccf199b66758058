//! Builds `runtime/rename.rs`, on a kernel whose sandbox refuses a rename between folders.

use super::cache::Cache;
use super::cargo;
use super::toolchain::Toolchain;
use crate::error::{AtPath, Error, Result};
use crate::sandbox::platform;
use crate::text::digest;
use std::path::PathBuf;
use std::process::Command;

const SOURCE: &str = include_str!("../../runtime/rename.rs");
const LIBRARY: &str = "libkata_rename.so";

/// The library that sandboxed processes must load. `None` where they need none.
pub(super) fn ready(cache: &Cache, toolchain: &Toolchain) -> Result<Option<PathBuf>> {
    if !platform::refuses_renames_between_folders() {
        return Ok(None);
    }
    let key = digest([SOURCE, &toolchain.identity(), include_str!("rename_library.rs")]);
    let entry = cache.entry(&format!("rename-{key}"), |entry| {
        let scratch = cache.scratch()?;
        std::fs::write(scratch.path().join("rename.rs"), SOURCE).writing(scratch.path())?;
        let mut rustc = Command::new(&toolchain.rustc);
        rustc.current_dir(scratch.path()).args(["rename.rs", "--crate-type=cdylib", "--edition=2024"]);
        rustc.args(["-Cstrip=symbols", "-Ctarget-feature=-crt-static", "-o"]).arg(entry.join(LIBRARY));
        cargo::run(&mut rustc).map(drop).map_err(|why| {
            Error::Fault(format!("the linker does not work; {} ({why})", platform::LINKER_CURE))
        })
    })?;
    Ok(Some(entry.join(LIBRARY)))
}
