//! A student who edits `skeleton/` in a clone of this repository.

use crate::support::*;
use predicates::str::contains;
use tempfile::TempDir;

/// As much of a clone as the commands look at.
fn clone() -> TempDir {
    let folder = TempDir::new().unwrap();
    kata::internals::write_all(&folder.path().join("skeleton"), &files_in(&repo("skeleton"))).unwrap();
    folder
}

#[test]
fn edits_are_copied_to_the_work_folder_until_that_has_edits_of_its_own() {
    let clone = clone();
    let root = clone.path();
    let skeleton = root.join("skeleton/rps/rps.rs");
    let copy = root.join("work/rps/rps.rs");
    kata(root).arg("check").assert().code(2).stderr(contains("no work folder yet"));

    write(&skeleton, read(&skeleton) + "// first\n");
    kata(root)
        .arg("hint")
        .assert()
        .success()
        .stdout(contains("ask_player_choice"))
        .stderr(contains("now copied"));
    assert_eq!(read(&copy), read(&skeleton));

    write(&skeleton, read(&skeleton) + "// second\n");
    assert_eq!(graded(kata(&root.join("skeleton/rps")).arg("check")).kata, "rps");
    assert_eq!(read(&copy), read(&skeleton));
    assert!(!root.join("skeleton/rps/work").exists());

    write(&copy, read(&copy) + "// in work\n");
    kata(root).arg("list").assert().success().stderr("");
    write(&skeleton, read(&skeleton) + "// third\n");
    kata(root).arg("list").assert().success().stderr(contains("You edited both"));
    assert!(read(&copy).ends_with("// in work\n") && read(&skeleton).ends_with("// third\n"));

    write(&skeleton, read(repo("skeleton/rps/rps.rs")).replace('\n', "\r\n"));
    kata(root).arg("list").assert().success().stderr(contains("is the original again"));
    assert!(read(&copy).ends_with("// in work\n"));
}

#[test]
fn reset_says_that_the_skeleton_still_has_edits_and_does_not_copy_them_again() {
    let clone = clone();
    let root = clone.path();
    write(root.join("skeleton/lotto/lotto.rs"), "// mine\n");
    kata(root).arg("reset").assert().success().stdout(contains("git restore"));
    assert_eq!(read(root.join("work/.kata/backups/lotto-1/lotto.rs")), "// mine\n");
    kata(root).arg("init").assert().success();
    assert_eq!(read(root.join("work/lotto/lotto.rs")), read(repo("skeleton/lotto/lotto.rs")));
}

/// `cargo run` builds the edits into the grader. Another digest of the original makes the same state.
#[test]
fn a_grader_that_has_the_edits_built_in_does_not_take_them_for_the_skeleton() {
    let clone = clone();
    let root = clone.path();
    replace_in(root.join("skeleton/.originals.toml"), "\"rps/rps.rs\" = \"", "\"rps/rps.rs\" = \"0");
    kata(root).arg("reset").assert().code(2).stderr(contains("`reset` needs the original"));
    let list = stdout(kata(root).arg("list"), 0);
    assert!(list.lines().any(|line| line.starts_with("> rps") && line.contains("0 of 250")), "{list}");
}
