//! The ready binary of an export, and the script that installs it.

use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::Command;
use std::os::unix::fs::PermissionsExt;

const READY: &str = "copy/.kata/grader/ready";

fn course() -> Tiny {
    Tiny::new("fn thrice(number: i32) -> i32 { number * 3 }\n", "thrice", &[("2", "6")])
}

fn export(course: &Tiny, flags: &[&str]) -> Command {
    course.run(&[&["export", "student", "--out", "copy"], flags].concat())
}

/// What the script prints, with a `cargo` that only says what it was asked for.
fn install(course: &Tiny) -> String {
    let _ = std::fs::remove_dir_all(course.path("root"));
    write(course.path("tools/cargo"), "#!/bin/sh\necho cargo \"$@\"\n");
    std::fs::set_permissions(course.path("tools/cargo"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut script = Command::new("bash");
    script.arg(course.path("copy/.kata/grader/install.sh")).arg(course.path("root"));
    stdout(script.env("PATH", format!("{}:/usr/bin:/bin", course.path("tools").display())), 0)
}

#[track_caller]
fn assert_takes_the_binary(course: &Tiny) {
    assert!(!install(course).contains("cargo"));
    assert!(files_in(&course.path("root")).into_values().eq([std::fs::read(KATA).unwrap()]));
}

#[track_caller]
fn assert_builds_the_source(course: &Tiny, why: &str) {
    let said = install(course);
    assert!(said.contains(why) && said.contains("cargo install --locked"), "{said}");
    assert!(files_in(&course.path("root")).is_empty());
}

#[test]
fn a_carried_binary_is_installed_only_if_it_has_its_hash() {
    let course = course();
    stdout(&mut export(&course, &[]), 0);
    assert_builds_the_source(&course, "no ready binary");
    assert!(stdout(&mut export(&course, &["--binary", KATA]), 0).contains("a new ready binary"));
    assert!(stdout(&mut export(&course, &[]), 0).contains("up to date"));
    assert_takes_the_binary(&course);

    write(course.path(&format!("{READY}/kata")), "#!/bin/sh\necho kata 0.1.0\n");
    assert_builds_the_source(&course, "wrong hash");
    write(course.path("copy/.kata/grader/src/lib.rs"), "// An older grader.\n");
    assert!(stdout(&mut export(&course, &[]), 0).contains("ready binary was removed"));
    assert_builds_the_source(&course, "no ready binary");
}

#[test]
#[ignore = "needs curl"]
fn a_published_binary_is_fetched() {
    let course = course();
    let url = format!("file://{}", course.path("published").display());
    stdout(&mut export(&course, &["--binary", KATA, "--binary-url", &url]), 0);
    assert!(files_in(&course.path(READY)).keys().eq(["sha256", "url"]));
    assert_builds_the_source(&course, "is not there");
    std::fs::copy(KATA, course.path("published")).unwrap();
    assert_takes_the_binary(&course);
}

#[test]
fn a_binary_that_does_not_run_gives_way_to_the_source() {
    let course = course();
    write(course.path("for-another-system"), format!("\x7fELF{}", env!("KATA_BUILD")));
    stdout(&mut export(&course, &["--binary", "for-another-system"]), 0);
    assert_builds_the_source(&course, "does not run");
}

#[test]
fn a_binary_of_another_version_or_with_the_solutions_is_refused() {
    let course = course();
    write(course.path("other"), "\x7fELF");
    assert_error(
        &mut export(&course, &["--binary", "other"]),
        2,
        &["not built from the source of this kata"],
    );
    assert_error(
        &mut export(&course, &["--binary", "checks/tiny/kata.toml"]),
        2,
        &["not a program for Linux"],
    );
    assert_error(&mut export(&course, &["--binary", KATA, "--binary-url", "kata"]), 2, &["whole address"]);
    let elsewhere = tempfile::TempDir::new().unwrap();
    let mut shipped = kata(elsewhere.path());
    shipped.args(["export", "student", "--out", "copy", "--binary", KATA]);
    assert_error(&mut shipped, 2, &["has the solution or the checks of lotto built in"]);
    assert!(!elsewhere.path().join("copy").exists());
}
