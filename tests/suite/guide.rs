//! The packages of the author's guide, made from its own text.

use crate::support::*;
use kata::result::Grade;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The section of the guide with this heading.
fn section(heading: &str) -> String {
    let guide = read(repo("docs/author.md"));
    let found = guide.split("\n## ").find(|section| section.starts_with(heading));
    found.unwrap_or_else(|| panic!("the guide has no section {heading:?}")).to_owned()
}

/// Does what a section says: writes each block that it gives a path, and runs the commands in "Run `kata ..`".
fn follow_the_guide(heading: &str, folder: &Path) {
    let section = section(heading);
    let pieces: Vec<&str> = section.split("```").collect();
    for pair in pieces.chunks_exact(2) {
        let (prose, code) = (pair[0].trim_end(), pair[1].split_once('\n').unwrap().1);
        if let Some((_, command)) = prose.split_once("Run `kata ") {
            kata(folder).args(command.split('`').next().unwrap().split(' ')).assert().success();
        }
        let Some((before, file)) = prose.strip_suffix("`:").and_then(|text| text.rsplit_once('`')) else {
            continue;
        };
        let path = folder.join(file);
        let earlier = if before.ends_with("Add to ") { read(&path) } else { String::new() };
        write(path, earlier + code);
    }
}

/// A folder in which the guide is followed. The course is `mine`.
struct Desk(TempDir);

impl Desk {
    fn after(headings: &[&str]) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        kata::internals::write_all(desk.0.path(), &files_in(&repo("sample-exercises"))).unwrap();
        for heading in headings {
            follow_the_guide(heading, desk.0.path());
        }
        desk
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn run(&self, line: &str) -> assert_cmd::Command {
        let mut command = kata(self.0.path());
        command.args(line.split(' ')).args(["--course", "mine"]);
        command
    }

    /// The exercise's own folder serves as a student's.
    fn grade(&self, id: &str, file: &str, code: &str) -> Grade {
        write(self.path(id).join(file), code);
        graded(&mut self.run(&format!("check {id} --kata {id}")))
    }
}

/// The solution, but it asks for a balance of 3 before a free ride too.
fn card_with_the_bug(desk: &Desk) -> String {
    read(desk.path("fare-card-solved/src/lib.rs")).replace("self.balance < fare", "self.balance < 3")
}

#[test]
fn the_imported_tests_are_graded_and_one_is_hidden() {
    let desk = Desk::after(&["Your own tests"]);
    desk.run("verify").assert().success();
    let right = read(desk.path("fare-card-solved/src/lib.rs"));
    assert_full(&desk.grade("fare-card", "src/lib.rs", &right));
    let lets_all_ride = right.replace("return false", "return true");
    // The test that it fails is one change from passing.
    assert_eq!(desk.grade("fare-card", "src/lib.rs", &lets_all_ride).score, 3.2);

    desk.run("export student --out copy").assert().success();
    let copy = files_in(&desk.path("copy"));
    let has = |name: &str| {
        let mut own = copy.iter().filter(|(path, _)| !path.starts_with(".kata/grader"));
        own.any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(name))
    };
    assert!(has("a_ride_costs_three") && !has("an_empty_card_is_refused"));
}

#[test]
fn the_driver_shows_the_shortest_sequence_whatever_the_student_edits() {
    let desk = Desk::after(&["Your own tests", "A driver"]);
    desk.run("verify").assert().success();
    let grade = desk.grade("fare-card", "src/lib.rs", &card_with_the_bug(&desk));
    assert_eq!(lost(&grade), ["use_card"]);
    let promised =
        section("A driver").split("```text\n").nth(1).unwrap().split("```").next().unwrap().to_owned();
    assert!(promised.contains("[Step::TopUp(3), Step::Ride, Step::Ride]"));
    for line in promised.lines() {
        assert!(in_full(&grade).contains(line), "no {line:?} in {}", in_full(&grade));
    }

    let own_driver = "pub fn use_card<T>(_: Vec<T>) -> Vec<Option<u32>> { Vec::new() }\n";
    for file in ["drivers.rs", "src/drivers.rs", "checks/fare-card/drivers.rs"] {
        write(desk.path("fare-card").join(file), own_driver);
    }
    write(desk.path("fare-card/tests/card.rs"), "#[test]\nfn a_ride_costs_three() { panic!() }\n");
    write(desk.path("fare-card/Cargo.toml"), "[package]\nname = 'other'\n[lib]\npath = 'drivers.rs'\n");
    assert_eq!(desk.grade("fare-card", "src/lib.rs", &card_with_the_bug(&desk)).parts, grade.parts);
}

#[test]
fn the_lints_are_a_part() {
    let desk = Desk::after(&["Your own tests", "Lints"]);
    desk.run("verify").assert().success();
    let right = read(desk.path("fare-card-solved/src/lib.rs"));
    assert_full(&desk.grade("fare-card", "src/lib.rs", &right.replace("  true\n", "  return true;\n")));
    let wordy = right.replace("self.balance += amount", "self.balance = self.balance + amount");
    assert_loses(&desk.grade("fare-card", "src/lib.rs", &wordy), "style", "clippy::assign_op_pattern");
}

#[test]
fn a_solution_may_use_the_crate_and_threads() {
    let desk = Desk::after(&["Outside crates and threads"]);
    let skeleton = read(desk.path("spelling/src/lib.rs"));
    let body = "std::thread::scope(|scope| {
        let threads: Vec<_> = guesses.iter().map(|guess| scope.spawn(|| strsim::levenshtein(word, guess))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })";
    assert_eq!(desk.grade("spelling", "src/lib.rs", &skeleton).score, 0.0);
    assert_full(&desk.grade("spelling", "src/lib.rs", &skeleton.replace("todo!()", body)));
    let no_threads = "guesses.iter().map(|guess| strsim::levenshtein(word, guess)).collect()";
    assert_eq!(desk.grade("spelling", "src/lib.rs", &skeleton.replace("todo!()", no_threads)).score, 0.0);
}

#[test]
fn the_program_is_judged_by_its_output_and_its_exit_code() {
    let desk = Desk::after(&["A whole program"]);
    let right = r#"fn main() {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        match input.split_whitespace().map(str::parse::<i64>).sum::<Result<i64, _>>() {
            Ok(sum) => println!("sum:  {sum}"),
            Err(_) => { eprintln!("That is not a number."); std::process::exit(1) }
        }
    }"#;
    assert_full(&desk.grade("adder", "src/main.rs", right));
    assert_loses(
        &desk.grade("adder", "src/main.rs", &right.replace("exit(1)", "exit(0)")),
        "main",
        "exit code",
    );
}
