//! Marks through several rounds: files that come back late or twice, while hand-ins and checks change.

use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::Command;
use serde_json::json;

/// It passes the first check, and no later one.
const CODE: &str = "fn double(x: i32) -> i32 { x + 2 }\n";

/// A class of `s1` and `s2`, graded. Its one part is worth 1 point.
struct Rounds(Tiny);

impl Rounds {
    fn new() -> Rounds {
        let rounds = Rounds(Tiny::new(&CODE.replace('+', "*"), "double", &[("2", "4")]));
        rounds.write("class/s1/tiny.rs", CODE);
        rounds.write("class/s2/tiny.rs", CODE);
        rounds.grade("");
        rounds
    }

    fn write(&self, file: &str, text: &str) {
        write(self.0.path(file), text);
    }

    fn command(&self, options: &str) -> Command {
        let mut command = self.0.run(&["grade", "class", "--kata", "tiny", "--out", "out"]);
        command.args(options.split_whitespace()).args((!cfg!(target_os = "linux")).then_some("--no-sandbox"));
        command
    }

    /// The score and the status of `s1`.
    fn grade(&self, options: &str) -> String {
        stdout(&mut self.command(options), 0);
        format!("{} {}", self.cell("grades.csv", "score"), self.cell("grades.csv", "status"))
    }

    fn cell(&self, file: &str, column: &str) -> String {
        let mut rows = csv::Reader::from_path(self.0.path("out").join(file)).unwrap().into_deserialize();
        let row: std::collections::BTreeMap<String, String> = rows.next().unwrap().unwrap();
        row[column].clone()
    }

    /// Lowers the grader's score.
    fn add_check(&self, id: &str) {
        self.0.add_to_manifest(&Tiny::check(id, &[("5", "10")]));
    }

    /// A file as the page saves it, from a marker who saw this value and this score of the grader's.
    fn save_page(&self, value: &str, seen: &str, score: f64) {
        let submission = self.cell("marks.csv", "submission");
        let seen = json!({"values": [seen], "score": score});
        let mark = json!({"student": "s1", "submission": submission, "field": "double", "value": value, "seen": seen});
        self.write("page.json", &json!({"format": 1, "kata": "tiny", "marks": [mark]}).to_string());
    }
}

#[test]
fn an_ok_and_an_adjustment_count_in_the_form_that_folders_have_stored() {
    let rounds = Rounds::new();
    let late = "--deadline 2026-03-02T12:00Z --late-penalty 10";
    assert_eq!(rounds.grade(late), "1 waits for marks");
    let mut stored: serde_json::Value = serde_json::from_str(&read(rounds.0.path("out/class.json"))).unwrap();
    stored["marks"]["accepted"] = json!(["1ba34d02ee60b82dc1de2f3375f26fd0"]);
    stored["marks"]["students"]["s1"] =
        json!([{"field": {"part": "(adjust)"}, "value": "-0.25", "submission": "v2c1c1fdda2"}]);
    rounds.write("out/class.json", &stored.to_string());
    assert_eq!(rounds.grade(late), "0.75 final");
}

#[test]
fn an_ok_accepts_nothing_that_comes_after_it() {
    let rounds = Rounds::new();
    rounds.write("ta.csv", "student,double,recheck\ns1,0.8,ok\n");
    assert_eq!(rounds.grade("--marks ta.csv"), "0.8 final");
    assert_eq!(
        rounds.grade("--marks ta.csv --deadline 2026-03-02T12:00Z --late-penalty 10"),
        "0.8 waits for marks"
    );
    rounds.add_check("more");
    rounds.write("ta.csv", "student,double,recheck\ns1,0.8,ok\ns2,0.1,\n");
    assert_eq!(rounds.grade("--marks ta.csv"), "0.8 waits for marks");
}

#[test]
fn a_score_that_was_copied_from_old_grades_is_not_frozen() {
    let rounds = Rounds::new();
    rounds.write("ta.csv", "student,double,comment\ns1,1,fine\n");
    assert_eq!(rounds.grade("--marks ta.csv"), "1 final");
    rounds.add_check("more");
    assert_eq!(rounds.grade("--marks ta.csv"), "0.5 final");
    rounds.write("ta.csv", "student,double,comment\ns1,1,good\n");
    assert_error(&mut rounds.command("--marks ta.csv"), 2, &["the grader's old score"]);
}

#[test]
fn a_marker_who_gives_the_graders_score_can_disagree_with_another() {
    let rounds = Rounds::new();
    rounds.write("a.csv", "student,double\ns1,1\n");
    rounds.write("b.csv", "student,double\ns1,0.3\n");
    assert_error(&mut rounds.command("--marks a.csv b.csv"), 2, &["is `0.3`, but `1` in a.csv"]);
}

#[test]
fn an_adjustment_waits_once_the_score_under_it_has_changed() {
    let rounds = Rounds::new();
    rounds.write("out/marks.csv", "student,adjust\ns1,-0.25\n");
    assert_eq!(rounds.grade(""), "0.75 final");
    rounds.add_check("more");
    assert_eq!(rounds.grade(""), "0.25 waits for marks");
}

#[test]
fn the_page_can_go_back_to_an_earlier_mark_but_an_old_page_cannot() {
    let rounds = Rounds::new();
    for (value, seen, result) in
        [("0.2", "", "0.2"), ("0.4", "0.2", "0.4"), ("0.2", "0.4", "0.2"), ("0.4", "", "0.2")]
    {
        rounds.save_page(value, seen, 1.0);
        assert_eq!(rounds.grade("--marks page.json"), format!("{result} final"));
    }
}

#[test]
fn a_mark_that_was_entered_before_a_check_changed_waits() {
    let rounds = Rounds::new();
    rounds.save_page("0.8", "", 1.0);
    rounds.add_check("more");
    assert_eq!(rounds.grade(""), "0.5 final");
    assert_eq!(rounds.grade("--marks page.json"), "0.8 waits for marks");
}

#[test]
fn a_new_hand_in_may_get_a_mark_that_an_old_one_had() {
    let rounds = Rounds::new();
    for mark in ["0.2", "0.4"] {
        rounds.write("out/marks.csv", &format!("student,double\ns1,{mark}\n"));
        rounds.grade("");
    }
    rounds.write("class/s1/tiny.rs", &format!("{CODE}// Again.\n"));
    assert_eq!(rounds.grade(""), "0.4 waits for marks");
    rounds.write(
        "ta.csv",
        &format!("student,double,submission\ns1,0.2,{}\n", rounds.cell("marks.csv", "submission")),
    );
    assert_eq!(rounds.grade("--marks ta.csv"), "0.2 final");
}

#[test]
fn a_mark_above_the_parts_new_points_waits() {
    let rounds = Rounds::new();
    rounds.write("out/marks.csv", "student,double\ns1,0.8\n");
    rounds.grade("");
    replace_in(rounds.0.path("checks/tiny/kata.toml"), "points = 1", "points = 0.5");
    rounds.grade("");
    assert!(rounds.cell("grades.csv", "attention").contains("double has 0.8 points, and is now worth 0.5"));
}

#[test]
fn the_gradebook_gives_no_zero_to_marked_work() {
    let rounds = Rounds::new();
    rounds.write("roster.csv", "id\ns1\ns2\ns3\n");
    rounds.write("ta.csv", "student,double\ns3,0.5\n");
    rounds.grade("--roster roster.csv --marks ta.csv");
    let gradebook = || rounds.0.run(&["gradebook", "out", "--missing-as-zero", "--out", "term.csv"]);
    stdout(&mut gradebook(), 0);
    assert_eq!(read(rounds.0.path("term.csv")).lines().last(), Some("s3,,"));
}
