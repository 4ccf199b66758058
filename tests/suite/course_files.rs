//! A course's own files, however they were checked out, and a course in which one kata is broken.

use crate::support::*;
use crate::usage::assert_error;
use tempfile::TempDir;

const SOLUTION: &str = "course/solutions/vowels";

/// A folder with a `course` in it, which has a copy of the starter kata under each id.
pub fn starters(ids: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for id in ids {
        kata(folder.path()).args(["new", id, "--course", "course"]).assert().success();
    }
    folder
}

#[test]
fn a_course_with_crlf_and_byte_order_marks_is_the_same_course() {
    let folder = starters(&["vowels"]);
    let check = || graded(kata(folder.path()).args(["check", SOLUTION, "--course", "course"]));
    let clean = check();
    assert_full(&clean);
    let files = files_in(&folder.path().join("course"));
    assert!(!files.is_empty());
    for (path, bytes) in files {
        let text = String::from_utf8(bytes).unwrap().replace('\n', "\r\n");
        write(folder.path().join("course").join(path), format!("\u{feff}{text}"));
    }
    let saved = check();
    assert_full(&saved);
    assert_eq!(saved.revision, clean.revision);
}

#[test]
fn a_file_that_is_not_utf_8_is_named_and_stops_only_its_own_kata() {
    let folder = starters(&["vowels", "other"]);
    write(folder.path().join("course/skeleton/other/README.md"), b"# other\nTeht\xe4v\xe4\n");
    let check = |id: &str| {
        let mut check = kata(folder.path());
        check.args(["check", SOLUTION, "--course", "course", "--kata", id]);
        check
    };
    assert_error(&mut check("other"), 3, &["skeleton/other/README.md:2", "not UTF-8"]);
    assert_full(&graded(&mut check("vowels")));
}

#[test]
fn one_broken_manifest_does_not_stop_commands_about_other_katas() {
    let folder = starters(&["vowels", "other"]);
    write(folder.path().join("course/checks/other/kata.toml"), "format = ");
    let run = |args: &[&str]| kata(folder.path()).args(args).args(["--course", "course"]).assert();
    let names_the_broken_one = || predicates::str::contains("checks/other/kata.toml:1");
    run(&["check", SOLUTION]).success().stderr(names_the_broken_one());
    // This is the same code, but it was written for the broken kata.
    run(&["check", "course/solutions/other"]).code(3).stderr(names_the_broken_one());
    run(&["export", "student", "--out", "all"]).code(3).stderr(names_the_broken_one());
    run(&["export", "student", "--out", "one", "--kata", "vowels"]).success();
    run(&["init", "--kata", "vowels"]).success();
    run(&["list"]).success().stdout(predicates::str::contains("vowels")).stderr(names_the_broken_one());
    run(&["check"]).code(1);
    run(&["hint"]).success();
    run(&[]).success();
}
