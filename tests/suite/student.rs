//! The daily loop in a work folder.

use crate::support::*;
use std::path::PathBuf;
use tempfile::TempDir;

pub fn work() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    kata(folder.path()).arg("init").assert().success();
    let root = folder.path().join("work");
    (folder, root)
}

#[test]
fn the_work_folder_is_a_cargo_project_whose_examples_pass_once_it_is_solved() {
    let (_folder, root) = work();
    let cargo = |args: &[&str]| {
        let mut cargo = assert_cmd::Command::new(env!("CARGO"));
        cargo
            .args(args)
            .arg("--offline")
            .current_dir(&root)
            .env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/work"));
        cargo
    };
    let built = cargo(&["build"]).assert().success();
    let warnings = String::from_utf8_lossy(&built.get_output().stderr).into_owned();
    assert!(warnings.contains("unused variable: `winning`"), "{warnings}");
    assert!(!warnings.contains("given.rs") && !warnings.contains("extra.rs"), "{warnings}");
    assert!(stdout(&mut cargo(&["test", "-p", "lotto"]), 101).contains("examples::lotto_prize_1 ... FAILED"));
    let course = kata::course::Course::shipped();
    for kata in course.katas().unwrap().iter().filter(|kata| root.join(&kata.id).is_dir()) {
        kata::internals::reference(kata)
            .unwrap()
            .iter()
            .for_each(|(file, text)| write(root.join(&kata.id).join(file), text));
    }
    assert!(stdout(&mut cargo(&["test"]), 0).contains("examples::sim_one_game_1 ... ok"));
    assert!(stdout(&mut cargo(&["run"]), 0).starts_with("Prize: $"));
}

#[test]
fn commands_find_the_kata_that_was_last_edited() {
    let (_folder, root) = work();
    assert_eq!(graded(kata(&root).arg("check")).kata, "lotto");
    assert_eq!(graded(kata(&root.join("racquetball")).arg("check")).kata, "racquetball");
    write(root.join("lotto/lotto.rs"), read(repo("solutions/lotto/lotto.rs")));
    let list = stdout(kata(&root).arg("list"), 0);
    assert!(
        list.starts_with("> lotto")
            && list.contains("87.5 of 97.5, next: main")
            && list.contains("not started"),
        "{list}"
    );
    assert_eq!(graded(kata(&root).arg("check")).kata, "lotto");
}

#[test]
fn hints_go_further_and_move_on_when_a_bug_is_fixed() {
    let (_folder, root) = work();
    let hint = || stdout(kata(&root).arg("hint"), 0);
    assert!(hint().starts_with("Hint 1 of 3 for lotto_prize: Does the loop"));
    assert!(hint().starts_with("Hint 2 of 3"));
    replace_in(root.join("lotto/lotto.rs"), "in 1..", "in 0..");
    assert!(hint().starts_with("Hint 1 of 3 for lotto_prize: How many numbers have matched"));
    assert!(stdout(kata(&root).args(["hint", "main"]), 0).contains("for main"));
}

#[test]
fn reset_keeps_every_version() {
    let (_folder, root) = work();
    let file = root.join("lotto/lotto.rs");
    for version in 1..=2 {
        write(&file, format!("// version {version}"));
        kata(&root).arg("reset").assert().success();
        assert_eq!(read(&file), read(repo("skeleton/lotto/lotto.rs")));
    }
    assert_eq!(
        [1, 2].map(|copy| read(root.join(format!(".kata/backups/lotto-{copy}/lotto.rs")))),
        ["// version 1", "// version 2"]
    );
}

#[test]
fn pack_zips_just_the_required_files_and_grades_the_zip() {
    let (_folder, root) = work();
    copy_sources("solutions/lotto", &root.join("lotto"));
    let said = stdout(kata(&root).arg("pack"), 0);
    assert!(said.contains("97.5 of 97.5") && said.contains("writeup.pdf is missing"), "{said}");
    write(root.join("lotto/Writeup (1).pdf"), "%PDF");
    assert!(!stdout(kata(&root).arg("pack"), 0).contains("missing"));
    let names = names_in_zip(&root.join("lotto.zip"));
    assert_eq!(names, ["extra.rs", "lotto.rs", "main.rs", "writeup.pdf"]);
}

#[test]
fn completions_know_the_commands() {
    assert!(stdout(kata(&repo("")).args(["completions", "bash"]), 0).contains("watch"));
}

#[test]
fn a_kata_without_given_code_has_examples_too_and_they_are_not_graded() {
    let folder = crate::course_files::starters(&["vowels"]);
    kata(folder.path()).args(["init", "--course", "course"]).assert().success();
    let root = folder.path().join("work");
    let file = root.join("vowels/vowels.rs");
    assert_eq!(read(&file), read(folder.path().join("course/skeleton/vowels/vowels.rs")));
    let cargo_test = |code: i32| {
        let mut cargo = assert_cmd::Command::new(env!("CARGO"));
        cargo.args(["test", "--offline"]).current_dir(&root);
        stdout(cargo.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/work")), code)
    };
    assert!(cargo_test(101).contains("examples::count_vowels_1 ... FAILED"));
    let solution = read(folder.path().join("course/solutions/vowels/vowels.rs"));
    write(&file, format!("//! My work.\n#![allow(\n    dead_code\n)]\n{solution}"));
    assert!(cargo_test(0).contains("examples::count_vowels_1 ... ok"));
    let grade = graded(kata(&root).arg("check"));
    assert_full(&grade);
    assert!(grade.notes.is_empty(), "{:?}", grade.notes);
}

#[test]
fn init_adds_a_kata_to_the_workspace_however_its_members_are_written() {
    let folder = crate::course_files::starters(&["vowels", "other"]);
    let init = |id: &str| kata(folder.path()).args(["init", "--course", "course", "--kata", id]).assert();
    init("vowels").success();
    let path = folder.path().join("work/Cargo.toml");
    write(&path, "[workspace");
    init("other").code(2).stderr(predicates::str::contains("Cargo.toml is damaged"));
    write(&path, "# \"other\" comes later\n[workspace]\nmembers=[\n  'vowels',\n]\n");
    init("other").success();
    assert!(read(&path).starts_with("# \"other\" comes later\n"));
    let manifest: toml::Table = read(&path).parse().unwrap();
    assert_eq!(manifest["workspace"]["members"], toml::Value::from(vec!["vowels", "other"]));
}
