//! Finds the shared libraries that a program needs, so that the sandbox can let it read them.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The files that the system loads to start a trusted tool. Empty where there is no sandbox, or no answer.
pub(crate) fn shared_libraries(tool: &Path) -> Vec<PathBuf> {
    if !cfg!(target_os = "linux") {
        return Vec::new();
    }
    // With this variable, glibc's loader lists the files and runs nothing. With another, the tool prints its version.
    let mut command = Command::new(tool);
    command.arg("--version").env_clear().env("LD_TRACE_LOADED_OBJECTS", "1");
    let Ok(output) = super::starting::output(&mut command) else { return Vec::new() };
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
