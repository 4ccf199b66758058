//! The results folder: it takes one run at a time, takes each file of marks once, and spares what people wrote in it.

use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::Command;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

const RIGHT: &str = "fn double(x: i32) -> i32 { x * 2 }";
const WRITE_UP: &str = "[[part]]\nid = 'essay'\npoints = 4\nmanual = 'essay.pdf'\n";

/// Three students, each with 1 point from the grader and a write-up that is worth 4.
pub struct Week(Tiny);

impl Week {
    fn ungraded() -> Week {
        let week = Week(Tiny::new(RIGHT, "double", &[("2", "4")]));
        week.0.add_to_manifest(WRITE_UP);
        for id in ["s1", "s2", "s3"] {
            week.write(&format!("class/{id}/tiny.rs"), &format!("{RIGHT}\n// {id}\n"));
            week.write(&format!("class/{id}/essay.pdf"), id);
        }
        week
    }

    pub fn graded() -> Week {
        let week = Week::ungraded();
        week.write("essays.csv", "student,essay\ns1,4\ns2,4\ns3,4\n");
        week.run(&format!("{GRADE} --marks essays.csv"));
        week
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        write(self.path(file), text);
    }

    pub fn std_command(&self, line: &str) -> std::process::Command {
        let mut command = std_kata(&self.path(""));
        command.args(line.split(' '));
        command
            .args((!cfg!(target_os = "linux") && !line.starts_with("gradebook")).then_some("--no-sandbox"));
        command
    }

    fn command(&self, line: &str) -> Command {
        Command::from_std(self.std_command(line))
    }

    /// The warnings of a command that succeeds.
    pub fn run(&self, line: &str) -> String {
        String::from_utf8(self.command(line).assert().success().get_output().stderr.clone()).unwrap()
    }

    /// One column of a CSV file.
    pub fn column(&self, file: &str, name: &str) -> Vec<String> {
        let rows = csv::Reader::from_path(self.path(file)).unwrap().into_deserialize();
        rows.map(|row: csv::Result<BTreeMap<String, String>>| row.unwrap()[name].clone()).collect()
    }

    pub fn scores(&self) -> Vec<String> {
        self.column("out/grades.csv", "score")
    }

    pub fn totals(&self) -> Vec<String> {
        self.run("gradebook out --out term.csv");
        self.column("term.csv", "total")
    }

    pub fn feedback(&self, id: &str) -> String {
        read(self.path(&format!("out/students/{id}/feedback.txt")))
    }

    /// Types a value into the folder's own sheet.
    pub fn enter(&self, id: &str, column: &str, value: &str) {
        let text = read(self.path("out/marks.csv"));
        let mut rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
        let at = rows[0].iter().position(|cell| *cell == column).unwrap();
        rows.iter_mut().find(|row| row[0] == id).unwrap()[at] = value;
        self.write("out/marks.csv", &rows.iter().map(|row| row.join(",") + "\n").collect::<String>());
    }

    fn submission(&self, id: &str) -> String {
        let at = self.column("out/marks.csv", "student").iter().position(|it| it == id).unwrap();
        self.column("out/marks.csv", "submission").remove(at)
    }

    /// A mark as the page saves it. `save` is the first save that had it.
    pub fn mark(&self, id: &str, field: &str, value: &str, save: u64) -> Value {
        json!({"student": id, "submission": self.submission(id), "field": field, "value": value, "save": save})
    }

    /// A comment on the first line, as the page saves it.
    pub fn comment(&self, id: &str, text: &str, save: u64) -> Value {
        let submission = self.submission(id);
        json!({"student": id, "submission": submission, "file": "tiny.rs", "line": 1, "code": RIGHT, "text": text, "save": save})
    }

    /// Writes the page's file `HISTORY-SAVE.json`.
    pub fn save(&self, history: &str, save: u64, changes: &[Value]) {
        let (marks, comments): (Vec<&Value>, Vec<&Value>) =
            changes.iter().partition(|it| it["field"].is_string());
        let file = json!({"format": 1, "kata": "tiny", "history": history, "save": save, "marks": marks, "comments": comments});
        self.write(&format!("{history}-{save}.json"), &file.to_string());
    }
}

const GRADE: &str = "grade class --course . --kata tiny --out out";

pub fn copy_folder(from: &Path, to: &Path) {
    kata::internals::write_all(to, &files_in(from)).unwrap();
}

#[test]
fn a_file_of_someone_elses_is_never_replaced_or_removed() {
    let week = Week::ungraded();
    for name in [
        "grades.csv",
        "marks.csv",
        "report.html",
        "class.json",
        "students/s1/feedback.txt",
        "records/s2.json",
    ] {
        let own = format!("out/{name}");
        week.write(&own, "student,comment\ns1,mine\n");
        let file_name = name.rsplit('/').next().unwrap();
        week.command(GRADE).assert().code(2).stderr(predicates::str::contains(file_name));
        assert_eq!(read(week.path(&own)), "student,comment\ns1,mine\n");
        fs::remove_dir_all(week.path("out")).unwrap();
    }
    let unused =
        ["canvas.csv", "moodle.csv", "marks.json", "students/s1/essay.txt"].map(|name| format!("out/{name}"));
    unused.iter().for_each(|file| week.write(file, "mine"));
    week.run(GRADE);
    week.write("class/s1/essay.pdf", "longer");
    week.run("regrade out");
    assert_eq!(unused.map(|file| read(week.path(&file))), ["mine"; 4]);
}

#[test]
fn the_gradebook_replaces_only_an_earlier_gradebook() {
    let week = Week::graded();
    week.write("term.csv", "student,other,total\r\ns1,1,1\r\n");
    for _ in 0..2 {
        assert_eq!(week.totals(), ["5"; 3]);
    }
    assert!(read(week.path("term.old-1.csv")).contains("other") && !week.path("term.old-2.csv").exists());
    for own in [
        "id,name\ns1,One\n",
        "student,tiny,total,exam\ns1,5,5,71\n",
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab (7)\n    Points Possible,,,,,5\n",
    ] {
        week.write("term.csv", own);
        assert_error(&mut week.command("gradebook out --out term.csv"), 2, &["term.csv is there already"]);
        assert_eq!(read(week.path("term.csv")), own);
    }
}

#[test]
fn what_someone_wrote_in_the_graders_files_is_kept() {
    let week = Week::graded();
    week.write("out/students/s1/essay.pdf", "with red ink");
    week.write("out/students/s2/feedback.txt", "in my own words");
    week.write("out/marks.csv", "student,adjust,to do\ns2,-1,ask them\n");
    assert!(week.run("regrade out").contains("feedback.txt had been edited"));
    assert_eq!(read(week.path("out/edited/1/students/s2/feedback.txt")), "in my own words");
    assert!(read(week.path("out/edited/1/marks.csv")).contains("ask them"));
    assert!(week.feedback("s2").starts_with("Score: 4 of 5"));
    assert_eq!(read(week.path("out/students/s1/essay.pdf")), "with red ink");

    week.write("class/s1/essay.pdf", "second try");
    week.write("out/marks.csv", &(read(week.path("out/marks.csv")) + "Marked up to here\r\n"));
    week.run("regrade out");
    assert!(read(week.path("out/edited/2/marks.csv")).contains("Marked up to here"));
    assert_eq!(read(week.path("out/students/s1/essay.pdf")), "second try");
    assert_eq!(read(week.path("out/edited/1/students/s1/essay.pdf")), "with red ink");
}

#[test]
fn a_student_who_has_left_the_download_keeps_no_old_score() {
    let week = Week::graded();
    fs::remove_dir_all(week.path("class/s3")).unwrap();
    week.run("regrade out");
    assert!(!week.path("out/students/s3").exists());
    assert_eq!(week.column("out/marks.csv", "essay"), ["4", "4", "4"]);
}

#[test]
fn a_file_of_marks_is_taken_in_once() {
    let week = Week::graded();
    week.write("ta.csv", "student,adjust,comment\ns1,-1,week one\n");
    week.run("regrade out --marks ta.csv");
    week.enter("s1", "adjust", "-2");
    week.run("regrade out");
    assert_eq!(week.run("regrade out"), "", "a mark that was replaced is reported once");
    assert!(week.run("regrade out --marks ta.csv").contains("ta.csv was taken in before"));

    week.write("ta.csv", "student,adjust,comment,submission\ns1,-4,week two,v1234567890\ns2,,,vabcdefabcd\n");
    assert!(week.run("gradebook out --out term.csv").contains("ta.csv has changed"));
    assert!(week.run("regrade out").contains("ta.csv has changed"));
    assert_eq!(week.run("regrade out"), "");
    assert_error(&mut week.command("regrade out --marks ta.csv"), 2, &["made for another kata or class"]);
    assert_eq!(week.totals(), ["3", "5", "5"]);
    assert!(week.feedback("s1").contains("week one"));
}

#[test]
fn a_sheet_for_earlier_hand_ins_is_still_taken_in() {
    let week = Week::graded();
    week.write("ta.csv", &read(week.path("out/marks.csv")).replace(".pdf,4,,", ".pdf,4,,well written"));
    for id in ["s1", "s2", "s3"] {
        week.write(&format!("class/{id}/essay.pdf"), "second try");
    }
    week.run("regrade out");
    week.run("regrade out --marks ta.csv");
    assert_eq!(week.column("out/grades.csv", "comment"), ["well written"; 3]);
}

#[test]
fn only_the_new_changes_of_a_pages_latest_save_count() {
    let week = Week::graded();
    week.save("a", 1, &[week.mark("s1", "essay", "1", 1)]);
    let kept = [week.mark("s1", "essay", "2", 2), week.comment("s2", "Too terse", 2)];
    week.save("a", 2, &kept);
    assert!(week.run("regrade out --marks a-2.json a-1.json").contains("a-1.json is not read"));
    assert_eq!(week.scores(), ["3", "5", "5"]);

    // The instructor corrects both. The marker, who has not reloaded the page, saves them again with one more.
    week.enter("s1", "essay", "3");
    week.save("b", 1, &[week.comment("s2", "", 1)]);
    week.run("regrade out --marks b-1.json");
    week.save("a", 3, &[&kept[..], &[week.mark("s3", "essay", "0", 3)]].concat());
    week.run("regrade out --marks a-3.json");
    assert_eq!(week.scores(), ["4", "5", "1"]);
    assert!(!week.feedback("s2").contains("Too terse"));

    week.save("a", 4, &[week.mark("s1", "essay", "2", 4), week.comment("s2", "Too terse", 4)]);
    week.run("regrade out --marks a-4.json");
    assert_eq!(week.scores(), ["3", "5", "1"]);
    assert!(week.feedback("s2").contains("Too terse"));
}

#[test]
fn the_page_releases_a_held_row_and_takes_that_back() {
    let week = Week::graded();
    week.write("class/s1/essay.pdf", "second try");
    week.write("class/s2/old/essay.pdf", "another");
    week.run("regrade out");
    let statuses = || week.column("out/grades.csv", "status");
    let held = ["waits for marks", "waits for marks", "final"];
    assert_eq!(statuses(), held);
    for (save, value, expected) in [(1, "ok", ["final"; 3]), (2, "", held), (3, "ok", ["final"; 3])] {
        week.save("a", save, &["s1", "s2"].map(|id| week.mark(id, "recheck", value, save)));
        week.run(&format!("regrade out --marks a-{save}.json"));
        assert_eq!(statuses(), expected, "save {save}");
    }
}

#[test]
fn a_term_can_be_copied_and_its_results_can_be_moved_alone() {
    let week = Week::graded();
    let elsewhere = tempfile::tempdir().unwrap();
    copy_folder(&week.path(""), elsewhere.path());
    write(elsewhere.path().join("class/s4/tiny.rs"), RIGHT);
    let before = files_in(&week.path("out"));
    let said = stdout(week.command("regrade out").current_dir(elsewhere.path()), 0);
    assert!(said.contains("4 of 4 submissions") && !said.contains("options that differ"), "{said}");
    assert_eq!(files_in(&week.path("out")), before);

    copy_folder(&week.path("out"), &week.path("archive/spring/out"));
    assert!(stdout(&mut week.command("regrade archive/spring/out"), 0).contains("0 now, 3 unchanged"));
}

#[test]
fn stored_marks_that_are_lost_or_impossible_stop_the_run() {
    let week = Week::graded();
    let stored = read(week.path("out/class.json"));
    for value in ["NaN", "inf", "-1", "four"] {
        week.write(
            "out/class.json",
            &stored.replacen(r#""value": "4""#, &format!(r#""value": "{value}""#), 1),
        );
        for line in ["regrade out", "gradebook out --out term.csv"] {
            assert_error(
                &mut week.command(line),
                2,
                &["class.json is damaged", &format!("s1's essay is `{value}`")],
            );
        }
    }
    fs::remove_file(week.path("out/class.json")).unwrap();
    assert_error(&mut week.command(GRADE), 2, &["marks.csv is in the way"]);

    let released = crate::released::unpacked();
    fs::remove_file(released.path().join("results/marks.json")).unwrap();
    let mut again = week.command("grade class --course course --kata vowels --out results");
    assert_error(again.current_dir(released.path()), 2, &["marks.json is missing"]);
}

#[test]
fn a_run_waits_for_the_one_that_has_the_folder_and_says_so() {
    let week = Week::graded();
    let lock = fs::File::open(week.path("out/.kata-lock")).unwrap();
    let first_words = |line: &str| {
        let mut run = week.std_command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(run.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        assert!(run.try_wait().unwrap().is_none());
        lock.unlock().unwrap();
        assert!(run.wait().unwrap().success());
        said
    };
    for line in ["regrade out", "gradebook out --out term.csv", &format!("{GRADE} --shard 1/2")] {
        lock.lock().unwrap();
        assert!(first_words(line).contains("waiting for another `kata grade` or `kata regrade`"));
    }
    lock.lock_shared().unwrap();
    assert_eq!(week.run(&format!("{GRADE} --shard 2/2")), "", "shards run side by side");
    assert!(first_words(GRADE).contains("waiting for a shard"));
}

#[test]
fn runs_that_start_together_lose_no_mark_and_no_comment() {
    let week = Week::graded();
    for round in 1..=3 {
        let ids = ["s1", "s2", "s3"];
        for id in ids {
            let changes = [
                week.mark(id, "essay", &round.to_string(), round),
                week.comment(id, &format!("Round {round}"), round),
            ];
            week.save(id, round, &changes);
        }
        let lines = ids.map(|id| format!("regrade out --marks {id}-{round}.json"));
        std::thread::scope(|scope| {
            for line in &lines {
                scope.spawn(|| week.run(line));
            }
            let possible = [if round == 1 { 5 } else { round }, round + 1].map(|total| total.to_string());
            assert!(week.totals().iter().all(|total| possible.contains(total)));
        });
        assert_eq!(week.totals(), vec![(round + 1).to_string(); 3]);
        assert!(ids.iter().all(|id| week.feedback(id).contains(&format!("Round {round}"))));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn marks_that_are_read_while_the_grader_fails_are_for_the_work_that_it_grades_later() {
    let week = Week::ungraded();
    week.write("class/s1/tiny.rs", &format!("{RIGHT} // kill the linker\n"));
    week.write("essays.csv", "student,essay\ns1,3\ns2,4\ns3,4\n");
    week.command(&format!("{GRADE} --marks essays.csv"))
        .env("PATH", crate::toolchains::newer_rust())
        .assert()
        .code(3);
    assert_eq!(week.column("out/grades.csv", "status"), ["no grade", "final", "final"]);
    week.run("regrade out");
    assert_eq!(week.totals(), ["4", "5", "5"]);
}
