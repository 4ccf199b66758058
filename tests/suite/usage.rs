//! The command line: choosing parts and seeds, setting up, and errors.

use crate::support::*;
use assert_cmd::Command;
use tempfile::TempDir;

#[track_caller]
pub fn assert_error(command: &mut Command, code: i32, words: &[&str]) {
    let output = command.assert().code(code).stdout("").get_output().clone();
    let errors = String::from_utf8(output.stderr).unwrap();
    let lines: Vec<&str> = errors.lines().filter(|line| !line.contains("done once")).collect();
    assert!(lines.len() == 1 && words.iter().all(|word| lines[0].contains(word)), "{errors}");
}

#[test]
fn each_error_is_one_line_with_its_cause_and_cure() {
    let (handin, empty) = (Handin::of("lotto"), TempDir::new().unwrap());
    assert_error(kata(empty.path()).args(["check", "nowhere"]), 2, &["nowhere", "check the path"]);
    assert_error(
        kata(empty.path()).args(["check", "--kata", "loto"]),
        2,
        &["`loto`", "did you mean `lotto`"],
    );
    assert_error(handin.check().args(["--only", "main,lotto_price"]), 2, &["`lotto_price`", "`lotto_prize`"]);
    assert_error(kata(empty.path()).arg("check"), 2, &["no submission", "kata init"]);
    assert_error(
        kata(empty.path()).args(["check", "--kata", "lotto"]),
        2,
        &["no lotto.rs", "give the folder"],
    );
    assert_error(handin.check().env("PATH", empty.path()), 3, &["rustc", "install Rust"]);
}

#[test]
fn a_checkpoint_is_graded_on_its_own_parts() {
    let handin = Handin::of("lotto");
    write(handin.path("main.rs"), read(repo("skeleton/lotto/main.rs")));
    let grade =
        graded(handin.check().args(["--only", "simulate_lotto,lotto_prize,generate_numbers", "--seed", "7"]));
    assert_eq!(
        (grade.score, grade.max, grade.seed, grade.parts.len(), grade.is_complete()),
        (87.5, 87.5, 7, 3, true)
    );
    assert_loses(&handin.grade(), "main", "not started");
}

#[test]
fn the_json_has_the_promised_fields_and_no_path() {
    let handin = Handin::of("lotto").replacing("0..attempt.len()", "1..attempt.len()");
    let text = stdout(kata(&repo("")).arg("check").arg(handin.folder.path()).args(["--format", "json"]), 1);
    assert!(!text.contains(handin.folder.path().file_name().unwrap().to_str().unwrap()));
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!((&json["format"], &json["kata"], &json["max"]), (&1.into(), &"lotto".into(), &100.0.into()));
    assert_eq!(
        (&json["parts"][0]["status"], &json["parts"][4]["status"]),
        (&"fail".into(), &"manual".into())
    );
    assert!(["submission", "revision", "grader"].iter().all(|field| json[field].is_string()));
}

#[test]
fn the_bare_command_sets_up_once_and_says_what_to_do() {
    let folder = TempDir::new().unwrap();
    let first = stdout(&mut kata(folder.path()), 0);
    assert!(
        first.contains("Set up ./work") && first.contains("lotto: 0 of 97.5") && first.contains("README.md"),
        "{first}"
    );
    copy_sources("solutions/lotto", &folder.path().join("work/lotto"));
    kata(folder.path()).arg("init").assert().success();
    let second = stdout(&mut kata(&folder.path().join("work")), 0);
    assert!(!second.contains("Set up") && second.contains("lotto: 97.5 of 97.5"), "{second}");
    assert!(!stdout(&mut kata(folder.path()), 0).contains("lotto: "));
}

#[test]
fn a_skeleton_edited_in_place_is_held_to_the_original() {
    let course = TempDir::new().unwrap();
    for (path, bytes) in kata::internals::shipped_files() {
        write(course.path().join(path), bytes);
    }
    copy_sources("solutions/lotto", &course.path().join("skeleton/lotto"));
    let check = || graded(kata(course.path()).args(["check", "skeleton/lotto", "--course", "."]));
    assert_full(&check());
    replace_in(
        course.path().join("skeleton/lotto/lotto.rs"),
        "let missed",
        "let unused = 0;\n    let missed",
    );
    assert_loses(&check(), "lotto_prize", "fixed, not rewritten");
}
