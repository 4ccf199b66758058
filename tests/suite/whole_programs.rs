//! Checks of the kind "program".

use crate::support::*;
use kata::result::{Failure, Grade};
use tempfile::TempDir;

/// A course with one package, `small`, whose skeleton is also what is handed in.
pub struct Small {
    folder: TempDir,
}

impl Small {
    pub fn new(root: &str, code: &str, manifest: &str) -> Small {
        let small = Small { folder: TempDir::new().unwrap() };
        small.add("Cargo.toml", "[package]\nname = 'small'\nversion = '0.1.0'\nedition = '2024'\n");
        small.add(root, code);
        let head = format!("format = 2\ntitle = 'Small'\nfiles = ['{root}']\n");
        write(small.folder.path().join("checks/small/kata.toml"), head + manifest);
        small
    }

    pub fn add(&self, file: &str, text: &str) {
        write(self.folder.path().join("skeleton/small").join(file), text);
        self.hand_in(file, text);
    }

    pub fn hand_in(&self, file: &str, text: &str) {
        write(self.folder.path().join("handed-in").join(file), text);
    }

    pub fn check(&self) -> assert_cmd::Command {
        let mut command = kata(self.folder.path());
        command.args(["check", "handed-in", "--kata", "small", "--course", "."]);
        command
    }
}

/// Each part has one run, and is named beside it.
fn program(code: &str, runs: &[(&str, &str)]) -> Small {
    let mut manifest = String::new();
    for (id, run) in runs {
        manifest += &format!(
            "[[part]]\nid = '{id}'\npoints = 1\n[[part.check]]\nid = 'runs'\ntitle = 'runs'\nkind = 'program'\n\
             [[part.check.run]]\n{run}\n"
        );
    }
    Small::new("src/main.rs", code, &manifest)
}

pub fn failure<'a>(grade: &'a Grade, part: &str) -> &'a Failure {
    let failed = grade.part(part).unwrap().failed().next();
    failed.unwrap_or_else(|| panic!("{part} passed")).failure.as_ref().unwrap()
}

#[track_caller]
pub fn assert_says(grade: &Grade, part: &str, words: &str) {
    assert!(said(grade, part).contains(words), "no {words:?} for {part} in: {}", in_full(grade));
}

const TOOL: &str = r#"use std::{env, fs, io, process};
fn main() {
    let args: Vec<String> = env::args().collect();
    match args.get(1).map_or("", String::as_str) {
        "echo" => print!("{}", io::read_to_string(io::stdin()).unwrap()),
        "copy" => drop(fs::copy(&args[2], &args[3]).unwrap()),
        "loop" => loop {},
        "flood" => loop { println!("more") },
        "noisy" => (0..40_000).for_each(|_| eprintln!("debugging")),
        "large" => fs::write("out.txt", vec![b'a'; 1 << 20]).unwrap(),
        "unfinished" => todo!(),
        "helper" => println!("{}", helper()),
        _ => { eprintln!("Usage: {} COMMAND", args[0]); process::exit(2) }
    }
}
fn helper() -> u32 { 1 }
"#;

#[test]
fn a_right_program_passes_each_kind_of_run() {
    let long = "x".repeat(100_000);
    let runs = [
        ("input", "args = ['echo']\ninput = \"a\\nb\"\noutput = \"a\\nb\"\nerrors = ''"),
        ("long", &format!("args = ['echo']\ninput = '{long}'\noutput = '{long}'")),
        ("unread", &format!("input = '{long}'\nexit = 2")),
        ("files", "args = ['copy', 'a/in', 'out']\nfiles = { 'a/in' = 'text' }\nwrites = { out = 'text' }"),
        ("usage", "exit = 2\nerrors = \"Usage: program COMMAND\\n\""),
        (
            "loose",
            "args = ['echo']\ninput = \" Sum:\\t3 \\n\"\noutput = 'sum: 3'\nignore = ['spacing', 'case']",
        ),
        ("contains", "exit = 2\nerrors_contains = ['command', 'usage']\nignore = ['case']"),
        ("noisy", "args = ['noisy']\noutput = ''"),
        ("panic", "args = ['copy', 'absent', 'out']\nexit = 101"),
    ];
    assert_full(&graded(&mut program(TOOL, &runs).check()));
}

#[test]
fn each_wrong_run_says_what_is_wrong() {
    let cases = [
        ("newline", "args = ['echo']\ninput = 'a'\noutput = \"a\\n\"", "Your output differs"),
        ("case", "args = ['echo']\ninput = 'a'\noutput = 'A'\nignore = ['spacing']", "Your output differs"),
        ("joined", "args = ['echo']\ninput = '12'\noutput = '1 2'\nignore = ['spacing']", "got: \"12\\n\""),
        ("piece", "args = ['echo']\ninput = 'a'\noutput_contains = ['a', 'b']", "contains \"b\""),
        ("exit", "output = ''", "got: exit code 2"),
        ("errors", "exit = 2\nerrors = ''", "Your error output differs"),
        ("absent", "args = ['echo']\nwrites = { out = '' }", "does not write the file out"),
        (
            "file",
            "args = ['copy', 'a', 'b']\nfiles = { a = '1' }\nwrites = { b = '2' }",
            "The file b differs",
        ),
        ("large", "args = ['large']\nwrites = { 'out.txt' = 'a' }", "far too large"),
        ("panic", "args = ['copy', 'no file', 'b']\nexit = 0", "src/main.rs:6"),
        ("endless", "args = ['loop']\nexit = 0", "time limit"),
        ("flood", "args = ['flood']\nexit = 0", "printed too much"),
        ("unfinished", "args = ['unfinished']\nexit = 101", "todo!()"),
    ];
    let grade = graded(&mut program(TOOL, &cases.map(|(id, run, _)| (id, run))).check());
    for (id, _, words) in cases {
        assert_says(&grade, id, words);
    }
    assert_eq!(failure(&grade, "newline").call.as_deref(), Some("cargo run -- echo"));
    assert_eq!(failure(&grade, "newline").given, ["the input is \"a\""]);
}

#[test]
fn a_function_that_does_not_compile_fails_only_the_runs_that_reach_it() {
    let small = program(TOOL, &[("reaches", "args = ['helper']\nexit = 101"), ("apart", "exit = 2")]);
    small.hand_in("src/main.rs", &TOOL.replace("{ 1 }", "{ \"one\" }"));
    assert_loses(&graded(&mut small.check()), "reaches", "mismatched types");
}

#[test]
#[cfg(unix)]
fn a_link_that_the_program_makes_is_not_followed() {
    let outside = TempDir::new().unwrap();
    write(outside.path().join("out"), "private");
    let code = format!(
        "use std::os::unix::fs::symlink;
         fn main() {{ symlink({:?}, \"out\").unwrap(); symlink({:?}, \"folder\").unwrap(); }}",
        outside.path().join("out"),
        outside.path()
    );
    let runs =
        [("file", "writes = { out = 'private' }"), ("folder", "writes = { 'folder/out' = 'private' }")];
    let grade = graded(&mut program(&code, &runs).check());
    assert_says(&grade, "file", "does not write");
    assert_says(&grade, "folder", "does not write");
}

#[test]
fn a_run_that_makes_no_sense_is_refused() {
    for (run, words) in [
        ("args = ['a']", "checks nothing"),
        ("output_contains = [' ']\nignore = ['spacing']", "empty text"),
        ("exit = 0\nfiles = { '../a' = '' }", "not a file in the program's folder"),
        ("writes = { '/a' = '' }", "not a file in the program's folder"),
        ("writes = { 'C:a' = '' }", "not a file in the program's folder"),
        ("exit = 0\nfiles = { a = '', 'a/b' = '' }", "a file and for a folder"),
        ("exit = 0\nignore = ['colour']", "spacing"),
    ] {
        program(TOOL, &[("bad", run)]).check().assert().failure().stderr(predicates::str::contains(words));
    }
}

#[test]
fn a_given_main_runs_on_the_students_library() {
    let manifest = "[[part]]\nid = 'prints'\npoints = 1\n[[part.check]]\nid = 'runs'\ntitle = 'runs'\n\
                    kind = 'program'\nrun = [{ output = '1' }]\n";
    let small = Small::new("src/lib.rs", "pub fn one() -> u32 { 1 }", manifest);
    small.add("src/main.rs", "fn main() { print!(\"{}\", small::one()) }");
    assert_full(&graded(&mut small.check()));
    small.hand_in("src/lib.rs", "pub fn one() -> u32 { 2 }");
    small.hand_in("src/main.rs", "fn main() { print!(\"1\") }");
    assert_loses(&graded(&mut small.check()), "prints", "Your output differs");
    small.hand_in("src/lib.rs", "pub fn two() -> u32 { 2 }");
    assert_loses(&graded(&mut small.check()), "prints", "does not compile");
}
