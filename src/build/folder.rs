//! Chooses the folder that a submission is built in.

use crate::compiler::{BuildDir, Builder};
use crate::course::Kata;
use crate::error::{AtPath, Result};
use crate::sandbox::platform;
use crate::text::digest;
use std::path::Path;

/// Work that is being edited at `home` gets the same folder each time, so that the compiler can reuse what it did there.
pub(crate) fn build_dir(builder: &Builder, kata: &Kata, home: Option<&Path>) -> Result<BuildDir> {
    let name = home.map(|home| digest([format!("{home:?} {}", kata.id), builder.identity()]));
    let folder = builder.cache.build_dir(name.as_deref())?;
    if let Some(user) = builder.user {
        platform::give(folder.path(), user).writing(folder.path())?;
    }
    Ok(folder)
}
