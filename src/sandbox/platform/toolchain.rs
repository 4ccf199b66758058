//! What building and loading a probe needs from the system.

use crate::error::{Error, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Whether a probe may load the toolchain's `std`, which links faster than a copy of it.
pub fn shares_std(target_libraries: &Path) -> bool {
    let is_shared =
        |entry: std::fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "so");
    cfg!(target_os = "linux")
        && target_libraries.read_dir().is_ok_and(|entries| entries.flatten().any(is_shared))
}

/// The flags that give a program the 8 MB of stack that it has on Linux and macOS.
pub fn link_flags(host: &str) -> &'static [&'static str] {
    if host.ends_with("windows-msvc") {
        return &["-Clink-arg=/STACK:8388608"];
    }
    if host.contains("windows") {
        return &["-Clink-arg=-Wl,--stack,8388608"];
    }
    &[]
}

/// How to install a linker on this system.
pub const LINKER_CURE: &str = if cfg!(windows) {
    "install the Visual Studio Build Tools, with \"Desktop development with C++\""
} else if cfg!(target_os = "macos") {
    "run `xcode-select --install`"
} else {
    "install a C toolchain (`sudo apt install build-essential`, or your system's `gcc`)"
};

/// How to get a Rust that the grader is known to work with.
pub const RUST_CURE: &str = concat!(
    "if the cause is your version of Rust, use ",
    env!("CARGO_PKG_RUST_VERSION"),
    ", which is known to work: run `rustup default ",
    env!("CARGO_PKG_RUST_VERSION"),
    "`"
);

/// What the compiler needs to find and run the linker.
pub struct Linker {
    pub environment: Vec<(OsString, OsString)>,
    pub readable: Vec<PathBuf>,
}

/// Finds the linker. Outside Linux, the compiler does that itself from the user's environment.
pub fn linker() -> Result<Linker> {
    if !cfg!(target_os = "linux") {
        let steers_build =
            |name: &OsString| ["RUST", "CARGO"].iter().any(|own| name.to_string_lossy().starts_with(own));
        let environment = std::env::vars_os().filter(|(name, _)| !steers_build(name));
        return Ok(Linker { environment: environment.collect(), readable: Vec::new() });
    }
    let Some(folder) = folder_of_cc() else {
        return Err(Error::Fault(format!("Rust's linker, `cc`, is not on PATH; {LINKER_CURE}")));
    };
    let cc = folder.join("cc");
    let mut readable = vec![cc.clone()];
    readable.extend(installation_of(&cc));
    let mut search = folder.into_os_string();
    search.push(":/usr/bin:/bin");
    // The compiler lives for a moment, so its allocator need not hand memory back. Large pages are quicker to fill.
    let allocator = ("MALLOC_CONF".into(), "dirty_decay_ms:-1,narenas:1,thp:always".into());
    Ok(Linker { environment: vec![("PATH".into(), search), allocator], readable })
}

/// The first folder on `PATH` that has `cc`. A compiler cache is passed over: it would write outside the sandbox.
fn folder_of_cc() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).find(|folder| {
        folder.is_absolute() && !folder.to_string_lossy().contains("ccache") && folder.join("cc").is_file()
    })
}

/// The folders of programs and libraries that were installed together with a tool in `PREFIX/bin`.
fn installation_of(tool: &Path) -> Vec<PathBuf> {
    let real = tool.canonicalize().unwrap_or_default();
    let bin = real.parent().filter(|parent| parent.ends_with("bin"));
    let Some(prefix) = bin.and_then(Path::parent) else { return Vec::new() };
    let Ok(entries) = prefix.read_dir() else { return Vec::new() };
    let mut folders = Vec::new();
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if matches!(name.as_str(), "bin" | "lib" | "lib64" | "libexec") || name.contains("-linux-") {
            folders.push(entry.path());
        }
    }
    folders
}

/// The whole environment of a probe, beside its seed.
pub fn program_environment(target_libraries: &Path) -> Vec<(OsString, OsString)> {
    if cfg!(target_os = "linux") {
        // A probe frees small values by the thousand, and glibc keeps only seven at hand.
        let allocator = "glibc.malloc.tcache_count=20000";
        return vec![
            ("LD_LIBRARY_PATH".into(), target_libraries.into()),
            ("GLIBC_TUNABLES".into(), allocator.into()),
        ];
    }
    std::env::var_os("SystemRoot").map(|root| ("SystemRoot".into(), root)).into_iter().collect()
}

/// The files that the system loads to start a trusted tool. Empty where there is no sandbox, or no answer.
pub fn shared_libraries(tool: &Path) -> Vec<PathBuf> {
    if !cfg!(target_os = "linux") {
        return Vec::new();
    }
    // With this variable, glibc's loader lists the files and runs nothing. With another, the tool prints its version.
    let mut command = Command::new(tool);
    command.arg("--version").env_clear().env("LD_TRACE_LOADED_OBJECTS", "1");
    let Ok(output) = super::output(&mut command) else { return Vec::new() };
    String::from_utf8_lossy(&output.stdout).lines().filter_map(listed_path).collect()
}

/// A line is `NAME => PATH (0xADDRESS)`, or `PATH (0xADDRESS)` for the loader itself.
fn listed_path(line: &str) -> Option<PathBuf> {
    let (names, _address) = line.trim().rsplit_once(" (0x")?;
    let path = names.split_once(" => ").map_or(names, |(_name, path)| path);
    if !path.starts_with('/') {
        return None;
    }
    Some(PathBuf::from(path))
}

#[cfg(all(test, target_os = "linux", target_env = "gnu"))]
mod tests {
    use super::*;
    use crate::sandbox::platform::{self, Confinement, Role};

    #[test]
    fn a_compiler_whose_library_lies_elsewhere_starts_in_the_sandbox() {
        let folder = tempfile::TempDir::with_prefix("other place").unwrap();
        std::fs::write(folder.path().join("llvm.c"), "int llvm(void) { return 42; }").unwrap();
        std::fs::write(folder.path().join("tool.c"), "int llvm(void); int main() { return llvm(); }")
            .unwrap();
        let cc = |args: &[&str]| {
            assert!(Command::new("cc").args(args).current_dir(folder.path()).status().unwrap().success());
        };
        cc(&["-shared", "-fPIC", "llvm.c", "-o", "libllvm.so"]);
        cc(&["tool.c", "-o", "tool", "-L.", "-lllvm", "-Wl,-rpath,$ORIGIN"]);
        let tool = folder.path().join("tool");
        let exit_code = |mut readable: Vec<PathBuf>| {
            readable.push(tool.clone());
            let confinement = Confinement { readable, ..Confinement::for_test(Role::Compiler) };
            let (mut child, _pipes) = platform::spawn(Command::new(&tool), &confinement).unwrap();
            child.wait().unwrap().code()
        };
        assert_eq!(exit_code(shared_libraries(&tool)), Some(42));
        if platform::gaps(None).is_empty() {
            assert_eq!(exit_code(Vec::new()), Some(127));
        }
    }
}
