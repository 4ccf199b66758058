//! The shipped katas: their proofs, their dialogues and their generator.

use crate::support::*;
use kata::course::Course;
use predicates::prelude::*;

#[test]
fn every_kata_is_proved() {
    let report = stdout(kata(&repo("")).arg("verify"), 0);
    assert_eq!(report.lines().filter(|line| line.starts_with("ok ")).count(), Course::shipped().ids().len());
}

/// The reference as a student would build it: by cargo, with no probe. Cargo builds it again if it has changed.
///
/// With any profile but that of the tests, cargo would first build the whole grader once more.
fn program(id: &str) -> assert_cmd::Command {
    let mut cargo = assert_cmd::Command::new(env!("CARGO"));
    cargo.args(["build", "--profile=test", "--message-format=json", "--example", id]).current_dir(repo(""));
    for line in stdout(&mut cargo, 0).lines() {
        let message: serde_json::Value = serde_json::from_str(line).unwrap();
        if message["target"]["name"] == id
            && let Some(path) = message["executable"].as_str()
        {
            return assert_cmd::Command::new(path);
        }
    }
    panic!("cargo built no program for {id}");
}

#[test]
fn the_real_programs_print_their_snapshots() {
    let mut katas = Course::shipped().katas().unwrap();
    katas.retain(|kata| kata.snapshot("two-ties").is_some());
    assert!(!katas.is_empty());
    for kata in &katas {
        for name in ["player-wins", "computer-wins", "two-ties", "bad-choices"] {
            let lines: Vec<&str> = kata.snapshot(name).unwrap().lines().collect();
            let typed: String = lines
                .iter()
                .filter_map(|line| Some(format!("{}\n", line.strip_prefix('«')?.strip_suffix('»')?)))
                .collect();
            let output = stdout(program(&kata.id).write_stdin(typed), 0);
            let mut printed = output.split_inclusive('\n');
            let merged = lines.iter().map(|line| {
                if line.starts_with('«') {
                    format!("{line}\n")
                } else {
                    printed.next().unwrap_or("").to_owned()
                }
            });
            let dialogue = merged.collect::<String>() + &printed.collect::<String>();
            assert_eq!(Some(dialogue.as_str()), kata.snapshot(name));
            insta::with_settings!({snapshot_path => repo("snapshots").join(&kata.id), prepend_module_to_snapshot => false}, {
                insta::assert_snapshot!(name, dialogue);
            });
        }
    }
}

/// The computer's first eight moves, as Python 2.7 draws them.
const PYTHON_2: [(&str, [usize; 8]); 9] = [
    ("0", [3, 3, 2, 1, 2, 2, 3, 1]),
    ("5", [2, 3, 3, 3, 3, 3, 1, 2]),
    ("79", [1, 2, 1, 1, 3, 1, 2, 1]),
    ("101", [2, 1, 3, 3, 2, 2, 1, 1]),
    ("-5", [2, 3, 3, 3, 3, 3, 1, 2]),
    (" - 005\t", [2, 3, 3, 3, 3, 3, 1, 2]),
    ("-0", [3, 3, 2, 1, 2, 2, 3, 1]),
    ("4294967296", [1, 2, 1, 2, 3, 1, 2, 2]),
    ("12345678901234567890", [2, 3, 2, 3, 2, 1, 2, 1]),
];

#[test]
fn the_computer_moves_as_python_2_does() {
    for (seed, moves) in PYTHON_2 {
        let typed: String = moves.iter().map(|number| format!("{number}\n")).collect();
        let output = stdout(program("kivipeli").write_stdin(format!("{seed}\n{typed}")), 1);
        let drawn: Vec<&str> =
            output.lines().filter_map(|line| line.strip_prefix("Tietokoneen valinta oli ")).collect();
        assert_eq!(drawn, moves.map(|number| ["", "kivi", "sakset", "paperi"][number]), "seed {seed}");
    }
}

#[test]
fn the_references_answer_bad_input_with_a_message() {
    for (id, typed, words) in [
        ("kivipeli", "1.5\n", "whole number"),
        ("kivipeli", "5\n", "input ended"),
        ("racquetball", "2\n", "from 0 to 1"),
        ("racquetball", "0\n0\n", "nobody scores"),
        ("racquetball", "0.5\n", "input ended"),
    ] {
        program(id).write_stdin(typed).assert().code(1).stderr(predicate::str::contains(words));
    }
}

#[test]
fn the_exact_chances_are_the_known_ones() {
    let grade = Handin::of("racquetball").grade();
    let picture =
        grade.part("sim_one_game").unwrap().checks.iter().find_map(|check| check.chart.as_ref()).unwrap();
    let handout = picture.bars.iter().find(|bar| bar.label == "0.65").unwrap();
    assert!((handout.chance - 0.674099).abs() < 1e-6);
}

#[test]
fn no_line_of_the_grader_names_a_kata() {
    let course = Course::shipped();
    let ids = course.ids();
    let sources = files_in(&repo("src"));
    assert!(sources.contains_key("lib.rs") && !ids.is_empty());
    for (path, bytes) in sources.into_iter().filter(|(path, _)| !path.ends_with("/tests.rs")) {
        let text = String::from_utf8(bytes).unwrap().to_lowercase();
        let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
        let mut words = code.split(|c: char| !c.is_alphanumeric());
        assert_eq!(words.find(|word| ids.contains(word)), None, "{path}");
    }
}
