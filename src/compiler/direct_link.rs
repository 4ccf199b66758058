//! Lets `rustc` start its own linker, and not through `cc`, which starts it by way of two more programs.
//!
//! All that `cc` adds is the system's start files and library folders. It is asked for them once, and the answer is
//! kept only if a program that is linked with them runs. In every other case `cc` is used.

use super::cache::Cache;
use super::cargo;
use super::toolchain::Toolchain;
use crate::error::{AtPath, Result};
use crate::sandbox::platform::{self, Linker};
use crate::text::digest;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where `rustc` uses its own linker anyway.
const HOST: &str = "x86_64-unknown-linux-gnu";
const ARGUMENTS_FILE: &str = "arguments";
const OBJECT: &str = "trial.o";
const TRIAL: &str = "fn main() { assert!(std::panic::catch_unwind(|| panic!()).is_err()) }";

/// The flags for `rustc`. None if the linker has to be started by `cc`.
pub(super) fn flags(cache: &Cache, toolchain: &Toolchain, linker: &Linker) -> Result<Vec<String>> {
    if toolchain.host != HOST {
        return Ok(Vec::new());
    }
    let Some(cc) = platform::cc() else { return Ok(Vec::new()) };
    let stamp = cc.metadata().map(|file| (file.len(), file.modified().ok())).ok();
    let key = digest([&format!("{cc:?} {stamp:?} {:?}", toolchain.rustc), include_str!("direct_link.rs")]);
    let entry = cache.entry(&format!("linker-{key}"), |entry| {
        let scratch = cache.scratch()?;
        let test_build = TestBuild { toolchain, linker, folder: scratch.path() };
        let arguments = test_build.working_arguments(&cc).unwrap_or_default();
        std::fs::write(entry.join(ARGUMENTS_FILE), arguments.join("\n")).writing(entry)
    })?;
    let text = std::fs::read_to_string(entry.join(ARGUMENTS_FILE)).writing(&entry)?;
    let arguments = Vec::from_iter(text.lines().map(str::to_owned));
    // An update of the system may have moved its files.
    let is_gone = |argument: &String| argument.starts_with('/') && !Path::new(argument).exists();
    if arguments.is_empty() || arguments.iter().any(is_gone) || !own_linker(toolchain).is_file() {
        return Ok(Vec::new());
    }
    Ok(as_flags(toolchain, &arguments))
}

fn own_linker(toolchain: &Toolchain) -> PathBuf {
    toolchain.target_libraries.with_file_name("bin").join("rust-lld")
}

fn as_flags(toolchain: &Toolchain, arguments: &[String]) -> Vec<String> {
    let mut flags = vec![format!("-Clinker={}", own_linker(toolchain).display())];
    // A probe is too small to gain from threads.
    flags.extend(["-Clinker-flavor=ld.lld", "-Clink-arg=--threads=1"].map(str::to_owned));
    flags.extend(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    flags
}

/// Links and runs one small program, to see whether the arguments work.
struct TestBuild<'a> {
    toolchain: &'a Toolchain,
    linker: &'a Linker,
    folder: &'a Path,
}

impl TestBuild<'_> {
    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder).env_clear().envs(self.linker.environment.iter().cloned());
        command
    }

    fn working_arguments(&self, cc: &Path) -> Option<Vec<String>> {
        std::fs::write(self.folder.join(OBJECT), "").ok()?;
        std::fs::write(self.folder.join("trial.rs"), TRIAL).ok()?;
        // With `-###`, gcc and clang print the commands that they would run.
        let printed = platform::output(self.command(cc).args(["-###", "-pie", OBJECT])).ok()?;
        let arguments = systems_arguments(&String::from_utf8_lossy(&printed.stderr))?;
        let flags = as_flags(self.toolchain, &arguments);
        cargo::run(self.command(&self.toolchain.rustc).arg("trial.rs").args(flags)).ok()?;
        cargo::run(&mut self.command(&self.folder.join("trial"))).ok()?;
        Some(arguments)
    }
}

/// The loader, the start files and the library folders in the linker's command.
fn systems_arguments(commands: &str) -> Option<Vec<String>> {
    let words = shlex::split(commands.lines().find(|line| line.contains("-dynamic-linker"))?)?;
    let loader = words.iter().position(|word| word == "-dynamic-linker")?;
    let mut arguments = words.get(loader..loader + 2)?.to_vec();
    let is_needed =
        |word: &String| word.starts_with("-L/") || (word.starts_with('/') && word.ends_with(".o"));
    arguments.extend(words.into_iter().filter(is_needed));
    Some(arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_systems_files_are_taken_from_the_command() {
        let printed = "Using built-in specs.\n /gcc/collect2 -plugin /gcc/lto.so -dynamic-linker /lib/ld.so -pie \
                       \"/my lib/Scrt1.o\" -L/gcc trial.o -lgcc /lib/crtn.o\n";
        assert_eq!(
            systems_arguments(printed).unwrap(),
            ["-dynamic-linker", "/lib/ld.so", "/my lib/Scrt1.o", "-L/gcc", "/lib/crtn.o"]
        );
        assert_eq!(systems_arguments("cc: unknown option\n"), None);
    }
}
