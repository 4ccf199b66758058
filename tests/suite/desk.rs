//! An instructor's folder, with an exercise to import.

use crate::support::{files_in, kata, read, stdout, write};
use assert_cmd::Command;
use predicates::str::contains;
use tempfile::TempDir;

pub const MANIFEST: &str = "[package]\nname = \"twice\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
pub const STUB: &str = "pub fn twice(_: u32) -> u32 { todo!() }\n";
pub const SOLVED: &str = "pub fn twice(n: u32) -> u32 { n * 2 }\n";
pub const TEST: &str = "#[test]\nfn two() { assert_eq!(twice::twice(2), 4); }\n";

/// A folder with the package `ex`, its solution `solved.rs`, and room for the course `course`.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Desk {
        let usual = [
            ("ex/Cargo.toml", MANIFEST),
            ("ex/src/lib.rs", STUB),
            ("ex/tests/it.rs", TEST),
            ("solved.rs", SOLVED),
        ];
        Desk::of(&[&usual, files].concat())
    }

    pub fn of(files: &[(&str, &str)]) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        for (path, text) in files {
            write(desk.0.path().join(path), text);
        }
        desk
    }

    pub fn run(&self, words: &str) -> Command {
        let mut command = kata(self.0.path());
        command.args(words.split(' ')).args(["--course", "course"]);
        command
    }

    /// What the import says. The kata that it makes must verify.
    pub fn import(&self, words: &str) -> String {
        let said = stdout(&mut self.run(&format!("import {words}")), 0);
        self.run("verify").assert().success();
        said
    }

    pub fn read(&self, path: &str) -> String {
        read(self.0.path().join("course").join(path))
    }

    pub fn files(&self) -> Vec<String> {
        files_in(&self.0.path().join("course")).into_keys().collect()
    }

    #[track_caller]
    pub fn refuses(&self, words: &str, code: i32, message: &str) {
        self.run(&format!("import {words}")).assert().code(code).stderr(contains(message));
        assert!(!self.0.path().join("course").exists());
    }
}
