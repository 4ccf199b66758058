//! Finds the real `rustc`. rustup's proxy can't run inside the sandbox.

use super::cache::Cache;
use crate::error::{AtPath, Error, Result};
use crate::sandbox::platform;
use crate::text::digest;
use std::path::{Path, PathBuf};
use std::process::Command;

const OLDEST: &str = env!("CARGO_PKG_RUST_VERSION");

pub struct Toolchain {
    pub rustc: PathBuf,
    pub sysroot: PathBuf,
    pub target_libraries: PathBuf,
    pub host: String,
    /// What `rustc` loads as it starts. A package manager may keep some, such as LLVM, outside the sysroot.
    shared_libraries: Vec<PathBuf>,
}

/// Runs in `neutral`, so that no submission's rust-toolchain.toml chooses the compiler.
fn ask_rustc(args: &[&str], neutral: &Path) -> Result<String> {
    let output = platform::output(Command::new("rustc").args(args).current_dir(neutral));
    let output = output.map_err(|why| {
        Error::Fault(format!(
            "can't run `rustc` ({why}); install Rust from https://rustup.rs and put it on PATH"
        ))
    })?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        let why = errors.lines().next().unwrap_or("it gave no reason");
        return Err(Error::Fault(format!("`rustc` does not work ({why}); run `rustup default stable`")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn minor_version(version: &str) -> Option<u32> {
    version.strip_prefix("1.")?.split(['.', '-']).next()?.parse().ok()
}

/// All that decides which toolchain rustup's proxy runs. `None` if `rustc` is some other program.
fn rustup_choice(neutral: &Path) -> Option<String> {
    let name = |program: &str| format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let folder = std::env::split_paths(&std::env::var_os("PATH")?)
        .find(|folder| folder.join(name("rustc")).is_file())?;
    let size = |program: &str| Some(folder.join(name(program)).metadata().ok()?.len());
    let home = std::env::var_os("RUSTUP_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::home_dir()?.join(".rustup")))?;
    let settings = std::fs::read_to_string(home.join("settings.toml"))
        .ok()
        .filter(|_| size("rustc") == size("rustup"))?;
    let is_pinned = neutral
        .ancestors()
        .any(|above| ["rust-toolchain", "rust-toolchain.toml"].iter().any(|file| above.join(file).exists()));
    (!is_pinned).then(|| {
        digest([format!("{folder:?} {home:?} {:?}", std::env::var_os("RUSTUP_TOOLCHAIN")), settings])
    })
}

/// Asking takes a fifth of a check, so rustup's answer is kept for as long as its reasons hold.
fn paths(cache: &Cache) -> Result<String> {
    let ask = || ask_rustc(&["--print", "sysroot", "--print", "target-libdir"], cache.root());
    let Some(choice) = rustup_choice(cache.root()) else { return ask() };
    let entry = cache.entry(&format!("toolchain-{choice}"), |entry| {
        std::fs::write(entry.join("paths"), ask()?).writing(entry)
    })?;
    let kept = std::fs::read_to_string(entry.join("paths")).ok();
    kept.filter(|paths| paths.lines().all(|path| Path::new(path).is_dir())).map_or_else(ask, Ok)
}

impl Toolchain {
    pub fn find(cache: &Cache) -> Result<Toolchain> {
        let found = paths(cache).and_then(|paths| {
            let mut paths = paths.lines().map(PathBuf::from);
            let (sysroot, target_libraries) =
                (paths.next().unwrap_or_default(), paths.next().unwrap_or_default());
            let rustc = sysroot.join("bin").join(format!("rustc{}", std::env::consts::EXE_SUFFIX));
            match target_libraries.parent().and_then(Path::file_name).filter(|_| rustc.is_file()) {
                Some(host) => Ok(Toolchain {
                    host: host.to_string_lossy().into_owned(),
                    shared_libraries: platform::shared_libraries(&rustc),
                    rustc,
                    sysroot,
                    target_libraries,
                }),
                None => Err(Error::Fault(
                    "`rustc` is not in the sysroot that it names; reinstall Rust with rustup".into(),
                )),
            }
        });
        found.or_else(|error| require_recent(cache.root()).and(Err(error)))
    }

    /// The files and folders that `rustc` must read to run.
    pub(super) fn own_files(&self) -> Vec<PathBuf> {
        let mut files = vec![self.rustc.clone(), self.sysroot.join("lib")];
        files.extend(self.shared_libraries.iter().cloned());
        files
    }

    /// Changes when the toolchain does: the names of its libraries hold a hash of its version.
    pub fn identity(&self) -> String {
        let entries = self.target_libraries.read_dir().into_iter().flatten().flatten();
        let mut facts: Vec<String> =
            entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        facts.sort();
        // To the second, which is all that a container's image keeps.
        let seconds = |file: &std::fs::Metadata| {
            Some(file.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs())
        };
        let stamp = self.rustc.metadata().map(|file| (file.len(), seconds(&file))).ok();
        digest(facts.into_iter().chain([format!("{:?} {stamp:?}", self.rustc)]))
    }

    pub fn cargo(&self) -> Command {
        let beside = self.rustc.with_file_name(format!("cargo{}", std::env::consts::EXE_SUFFIX));
        Command::new(if beside.is_file() { beside } else { "cargo".into() })
    }
}

pub fn require_recent(neutral: &Path) -> Result<()> {
    let said = ask_rustc(&["--version"], neutral)?;
    let version = said.split_whitespace().nth(1).unwrap_or("of an unknown version");
    if minor_version(version) < minor_version(OLDEST) {
        return Err(Error::Fault(format!(
            "Rust {version} is too old: the katas need {OLDEST}; run `rustup update`"
        )));
    }
    Ok(())
}
