//! A small kata that is imported from a package.

use crate::support::*;
use tempfile::TempDir;

pub const LIB: &str = "src/lib.rs";
pub const STUB: &str = "pub fn f(n: u32) -> u32 { todo!() }\n";
pub const RIGHT: &str = "pub fn f(n: u32) -> u32 { n * 2 }\n";
pub const TEST: &str = "#[test]\nfn two() { assert_eq!(ex::f(2), 4); }\n";

/// The kata `ex`, which is imported from a package.
pub struct Imported {
    pub folder: TempDir,
    pub said: String,
}

impl Imported {
    /// `manifest` ends its `Cargo.toml`, and `files` are added to the usual ones or replace them.
    pub fn new(manifest: &str, files: &[(&str, &str)]) -> Imported {
        Imported::with_solution(manifest, files, &[])
    }

    pub fn with_solution(manifest: &str, files: &[(&str, &str)], solution: &[(&str, &str)]) -> Imported {
        let folder = TempDir::new().unwrap();
        let manifest =
            format!("[package]\nname = 'ex'\nversion = '1.2.3-rc.1'\nedition = '2021'\n{manifest}");
        for (name, text) in
            [&[("Cargo.toml", &manifest[..]), (LIB, STUB), ("tests/t.rs", TEST)], files].concat()
        {
            write(folder.path().join("ex").join(name), text);
        }
        let mut import = kata(folder.path());
        import.args(["import", "ex", "--course", "course"]);
        for (name, text) in solution {
            write(folder.path().join("solved").join(name), text);
        }
        if !solution.is_empty() {
            import.args(["--solution", "solved"]);
        }
        let said = stdout(&mut import, 0);
        Imported { folder, said }
    }

    /// Changes the kata's `kata.toml`.
    pub fn edit(&self, old: &str, new: &str) {
        let path = self.folder.path().join("course/checks/ex/kata.toml");
        assert!(read(&path).contains(old), "{old}");
        write(&path, read(&path).replace(old, new));
    }

    pub fn hand_in(&self, student: &str, files: &[(&str, &str)]) {
        for (name, text) in files {
            write(self.folder.path().join("class").join(student).join(name), text);
        }
    }

    pub fn run(&self, words: &str) -> assert_cmd::Command {
        let mut command = kata(self.folder.path());
        command.args(words.split(' ')).args(["--course", "course", "--kata", "ex"]);
        command
    }

    pub fn grade(&self, files: &[(&str, &str)]) -> kata::result::Grade {
        self.hand_in("s1", files);
        graded(&mut self.run("check class/s1"))
    }

    pub fn has_full_marks(&self, files: &[(&str, &str)]) -> bool {
        let grade = self.grade(files);
        grade.score == grade.max
    }

    /// The lines of `grades.csv`, without its header.
    pub fn rows(&self) -> Vec<String> {
        self.run("grade class --out out").output().unwrap();
        read(self.folder.path().join("out/grades.csv")).lines().skip(1).map(str::to_owned).collect()
    }
}
