//! Rebuilds the binary when a shipped kata changes, and names this build of the grader.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    // An export leaves this folder out, and its source must get the same name.
    if path == Path::new("templates/course") {
        return Ok(());
    }
    if !path.is_dir() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash_tree(entry, hasher))
}

fn main() -> io::Result<()> {
    for folder in ["skeleton", "solutions", "checks", "snapshots", "runtime", "templates", "src"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let mut hasher = DefaultHasher::new();
    for folder in ["runtime", "templates", "src"] {
        hash_tree(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=KATA_BUILD={:016x}", hasher.finish());
    Ok(())
}
