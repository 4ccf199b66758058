//! A whole term: `kata regrade`, sections and `kata gradebook`.

use crate::support::*;
use std::fs;
use tempfile::TempDir;

const RIGHT: &str = "fn double(x: i32) -> i32 { x * 2 }\n";
/// Passes the public check only.
const HALF_RIGHT: &str = "fn double(x: i32) -> i32 { x + 2 }\n";

/// A course whose kata has 1 point, half of it for a hidden check. The classes and their results are in it too.
struct Term(Tiny);

impl Term {
    fn new(handins: &[(&str, &str)]) -> Term {
        let course = Tiny::new(RIGHT, "double", &[("2", "4")]);
        course.add_to_manifest(&(Tiny::check("secret", &[("617", "1234")]) + "hidden = true\n"));
        for (path, code) in handins {
            write(course.path(path), code);
        }
        Term(course)
    }

    /// All that the command prints, with its lines joined.
    fn run(&self, line: &str, code: i32) -> String {
        let mut command = self.0.run(&line.split(' ').collect::<Vec<_>>());
        if !cfg!(target_os = "linux") && !line.starts_with("gradebook") {
            command.arg("--no-sandbox");
        }
        said_by(&mut command, code)
    }

    fn lines(&self, file: &str) -> Vec<String> {
        read(self.0.path(file)).lines().map(str::to_owned).collect()
    }

    /// The named columns of a CSV file, a line for each row.
    fn table(&self, file: &str, columns: &[&str]) -> Vec<String> {
        let rows = csv::Reader::from_path(self.0.path(file)).unwrap().into_deserialize();
        let shown = |row: std::collections::BTreeMap<String, String>| {
            kata::internals::joined(columns.iter().map(|name| &row[*name]), "|")
        };
        rows.map(|row| shown(row.unwrap())).collect()
    }
}

fn said_by(command: &mut assert_cmd::Command, code: i32) -> String {
    let output = command.assert().code(code).get_output().clone();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    kata::internals::joined(text.split_whitespace(), " ")
}

#[track_caller]
fn assert_says(said: &str, words: &str) {
    assert!(said.contains(words), "{words:?} is not in: {said}");
}

#[test]
fn regrade_repeats_the_last_run_from_any_folder() {
    let term = Term::new(&[("class/s1.rs", RIGHT), ("class/s2.rs", HALF_RIGHT)]);
    write(term.0.path("roster.csv"), "id\ns1\ns2\ns3\n");
    write(term.0.path("ta.csv"), "student,override,comment\ns3,0,Absent\n");
    term.run(
        "grade class --kata tiny --out out --roster roster.csv --marks ta.csv --seed 5 --canvas-column=-x",
        0,
    );
    let before = files_in(&term.0.path("out"));
    let elsewhere = TempDir::new().unwrap();
    let regrade = |options: &[&str], code| {
        let mut command = kata(elsewhere.path());
        command.arg("regrade").arg(term.0.path("out")).args(options);
        said_by(command.args((!cfg!(target_os = "linux")).then_some("--no-sandbox")), code)
    };
    assert_says(&regrade(&[], 0), "0 now, 2 unchanged");
    assert_eq!(files_in(&term.0.path("out")), before);

    let shows_hidden_case = || read(term.0.path("out/students/s2/feedback.txt")).contains("double(617)");
    assert!(!shows_hidden_case());
    assert_says(&regrade(&["--reveal"], 0), "--no-reveal");
    assert!(shows_hidden_case());

    fs::remove_file(term.0.path("ta.csv")).unwrap();
    write(elsewhere.path().join("more.csv"), "student,override\ns2,0.75\n");
    regrade(&["--marks", "more.csv"], 0);
    assert_eq!(term.table("out/grades.csv", &["student", "score"]), ["s1|1", "s2|0.75", "s3|0"]);
    assert!(shows_hidden_case());
    regrade(&["--no-reveal"], 0);
    assert!(!shows_hidden_case());

    fs::rename(term.0.path("class"), term.0.path("moved")).unwrap();
    assert_says(&regrade(&[], 2), "class, which is no longer there");
    assert_says(&term.run("regrade moved", 2), "moved has no class.json");
}

#[test]
fn a_student_in_two_downloads_counts_once_or_is_in_doubt() {
    let term = Term::new(&[
        ("a/same.rs", RIGHT),
        ("a/differs.rs", RIGHT),
        ("b/same.rs", RIGHT),
        ("b/differs.rs", HALF_RIGHT),
        ("b/once.rs", HALF_RIGHT),
    ]);
    for downloads in ["a b", "b a"] {
        let said = term.run(&format!("grade {downloads} --kata tiny --out out"), 0);
        assert_says(&said, "b/same another download has the same work");
        assert_eq!(
            term.table("out/grades.csv", &["student", "score", "status"]),
            [
                "differs~a|1|waits for marks",
                "differs~b|0.5|waits for marks",
                "once|0.5|final",
                "same|1|final"
            ]
        );
    }
    write(term.0.path("roster.csv"), "id\ndiffers\nonce\nsame\n");
    term.run("grade a b --kata tiny --out out --roster roster.csv", 0);
    term.run("gradebook out --out term.csv --missing-as-zero", 0);
    assert_eq!(
        term.lines("term.csv")[1..],
        ["differs,,", "differs~a,,", "differs~b,,", "once,0.5,0.5", "same,1,1"]
    );
    assert_says(&term.run("grade a a --kata tiny --out out", 2), "given twice");
}

#[test]
fn each_section_gets_a_sheet_that_the_next_run_reads() {
    let term = Term::new(&[("a/one_11_901_tiny.rs", RIGHT), ("b/two_12_902_tiny.rs", HALF_RIGHT)]);
    let roster = "Student,ID,SIS Login ID,Section\nOne,11,s1,Mon 10:15\nTwo,12,s2,=Fri/2\nThree,13,s3,\n";
    write(term.0.path("roster.csv"), roster);
    term.run("grade a b --kata tiny --out out --roster roster.csv --split-marks", 0);
    for file in ["out/grades.csv", "out/marks.csv"] {
        assert_eq!(term.table(file, &["student", "section"]), ["13|", "one_11|Mon 10:15", "two_12|'=Fri/2"]);
    }
    assert_eq!(term.table("out/canvas.csv", &["ID", "Section"]), ["11|Mon 10:15", "12|'=Fri/2"]);
    assert_eq!(term.table("out/sections/marks-Mon 10_15.csv", &["student"]), ["one_11"]);
    assert_eq!(term.table("out/sections/marks-no-section.csv", &["student"]), ["13"]);

    let friday = "out/sections/marks-=Fri_2.csv";
    write(term.0.path(friday), "student;override\ntwo_12;0,75\n");
    assert_says(&term.run("gradebook out --out term.csv", 0), "is not taken in yet");
    assert_eq!(term.lines("term.csv")[1..], ["13,,", "one_11,1,1", "two_12,,"]);

    // The student has moved, so the sheet is read and then removed.
    write(term.0.path("roster.csv"), roster.replace("=Fri/2", "Mon 10:15"));
    assert!(!term.run("regrade out", 0).contains("is not read"));
    assert!(!term.0.path(friday).exists());
    assert_eq!(term.table("out/sections/marks-Mon 10_15.csv", &["override"]), ["", "0.75"]);

    assert_says(
        &term.run("gradebook out --out up.csv --format canvas --canvas-total Labs", 0),
        "13 an empty cell",
    );
    assert_eq!(
        term.lines("up.csv"),
        [
            "Student,ID,SIS User ID,SIS Login ID,Section,tiny,Labs",
            "One,11,,,Mon 10:15,1,1",
            "Two,12,,,Mon 10:15,0.75,0.75"
        ]
    );
}

#[test]
fn the_gradebook_adds_up_final_scores_only() {
    let term = Term::new(&[
        ("a/007.rs", RIGHT),
        ("a/=s2.rs", RIGHT),
        ("a/s3.rs", RIGHT),
        ("b/007.rs", HALF_RIGHT),
        ("b/s3.zip", "PK"),
    ]);
    term.run("grade a --kata tiny --out one", 0);
    term.run("grade b --kata tiny --out two", 1);
    write(term.0.path("two/grades.csv"), "student;score;status\n7;0,9;final\ns3;0;final\n");
    let said = term.run("gradebook one two --out term.csv", 0);
    for words in ["another score than the grader gave for 007, s3", "=s2 tiny (two): not in that folder"] {
        assert_says(&said, words);
    }
    assert_eq!(
        term.lines("term.csv"),
        ["student,tiny (one),tiny (two),total", "007,1,0.5,1.5", "'=s2,1,,", "s3,1,,"]
    );
    term.run("gradebook one two --out term.csv --missing-as-zero --weight two=4 --drop-lowest 1", 0);
    assert_eq!(term.lines("term.csv")[1..], ["007,1,0.5,4", "'=s2,1,0,4", "s3,1,,"]);
    for (arguments, words) in [
        ("one one --out x.csv", "given twice"),
        ("one --out one/marks.csv", "belongs to a results folder"),
        ("one --out x.csv --weight other=2", "the columns are tiny"),
        ("one --out x.csv --drop-lowest 1", "leaves nothing"),
        ("one --out x.csv --format canvas", "no student has a Canvas id"),
    ] {
        assert_says(&term.run(&format!("gradebook {arguments}"), 2), words);
    }
}

#[test]
fn an_adjustment_or_a_parts_score_counts_once_a_run_has_read_it() {
    let term = Term::new(&[("class/s1.rs", RIGHT), ("class/s2.rs", HALF_RIGHT)]);
    term.run("grade class --kata tiny --out out", 0);
    let totals = || {
        term.run("gradebook out --out term.csv", 0);
        term.table("term.csv", &["total"])
    };
    write(term.0.path("out/marks.csv"), "student;adjust;double\ns1;-0,25;\ns2;;0,6\n");
    assert_eq!(totals(), ["", ""]);
    term.run("regrade out", 0);
    assert_eq!(totals(), ["0.75", "0.6"]);
}

#[test]
fn a_results_folder_of_the_release_is_joined_and_says_how_to_regrade() {
    let term = Term::new(&[]);
    let mut archive =
        zip::ZipArchive::new(fs::File::open(repo("tests/released/0.1.0.zip")).unwrap()).unwrap();
    archive.extract(term.0.path("old")).unwrap();
    assert_says(&term.run("regrade old/results", 2), "did not store its options");
    let joined = |grades: &str| {
        write(term.0.path("old/results/grades.csv"), grades);
        term.run("gradebook old/results --out term.csv --missing-as-zero", 0);
        term.lines("term.csv")[1..].join(" ")
    };
    assert_eq!(joined(&read(term.0.path("old/results/grades.csv"))), "s1,10,10 s2,8,8");
    // Its maximum, 10, is only in the students' results.
    write(term.0.path("class/s1.rs"), HALF_RIGHT);
    write(term.0.path("class/s2.rs"), RIGHT);
    term.run("grade class --kata tiny --out new", 0);
    term.run("gradebook old/results new --out term.csv --drop-lowest 1", 0);
    assert_eq!(term.table("term.csv", &["total"]), ["10", "10"]);
    assert_eq!(joined("status;student;score\nfinal;s2;8,00\nfinal;s1;10,00\n"), "s1,10,10 s2,8,8");
    assert_eq!(joined("student,score,status\ns1,10,waits for marks\ns2,9,final\n"), "s1,, s2,,");
}

#[test]
fn canvas_gets_scaled_scores_and_an_excuse_is_never_a_zero() {
    let term = Term::new(&[
        ("a/one_11_901_tiny.rs", RIGHT),
        ("a/two_12_902_tiny.rs", HALF_RIGHT),
        ("a/three_13_903_tiny.rs", RIGHT),
        ("a/four_14_904_tiny.rs", RIGHT),
        ("b/one_11_905_tiny.rs", HALF_RIGHT),
    ]);
    let gradebook = "Student;ID;Section;Lab 1 (7);Lab 2 (8);Labs (9)\n    Points Possible;;;2,00;30,00;100,00\n\
                     One;11;A;;;\nTwo;12;A;;ex;\nThree;13;A;;;\nFour;14;A;;;\n";
    write(term.0.path("canvas.csv"), gradebook);
    write(term.0.path("ill.csv"), "student,override\n13,EX\n");
    let said = term.run("grade a --kata tiny --out one --roster canvas.csv --canvas-column (7)", 0);
    assert_says(&said, "scaled to Canvas's 2 points");
    assert_eq!(term.table("one/canvas.csv", &["ID", "(7)"]), ["14|2", "11|2", "13|2", "12|1"]);
    term.run("grade b --kata tiny --out two --roster canvas.csv --canvas-column (8) --marks ill.csv", 0);
    assert_eq!(term.table("two/canvas.csv", &["ID", "(8)"]), ["12|EX", "13|EX", "11|15"]);
    assert_says(&read(term.0.path("two/students/12/feedback.txt")), "You are excused");

    term.run("gradebook one two --out term.csv --missing-as-zero", 0);
    assert_eq!(
        term.lines("term.csv")[1..],
        ["four_14,1,0,1", "one_11,1,0.5,1.5", "three_13,1,EX,2", "two_12,0.5,EX,1"]
    );
    term.run("gradebook one two --out term.csv --missing-as-zero --drop-lowest 1", 0);
    assert_eq!(term.table("term.csv", &["total"]), ["1", "1", "1", "0.5"]);
    let upload = "gradebook one two --out up.csv --missing-as-zero --format canvas --canvas-total";
    term.run(&format!("{upload} Labs"), 0);
    assert_eq!(
        term.table("up.csv", &["ID", "(7)", "(8)", "Labs"]),
        ["14|2|0|50", "11|2|15|75", "13|2|EX|100", "12|1|EX|50"]
    );

    let mut ignored = term.0.run(&["gradebook", "one", "--out", "up.csv", "--format", "canvas"]);
    ignored.args(["--canvas-total", "Final Grade"]);
    assert_says(&said_by(&mut ignored, 2), "Canvas ignores a column named");

    write(term.0.path("zero.csv"), "student,override,comment\n12,0,Nothing came\n");
    assert_says(&term.run("regrade two --marks zero.csv", 0), "excused in Canvas, but has an override");
    assert_eq!(term.table("two/canvas.csv", &["ID"]), ["13", "11"]);
    let said = term.run("grade a --kata tiny --out three --roster canvas.csv", 0);
    assert_says(&said, "has no assignment `tiny`");
}

#[test]
fn an_excused_student_gets_no_grade_in_moodle() {
    let term = Term::new(&[
        ("class/One_5_assignsubmission_file/tiny.rs", RIGHT),
        ("class/Two_6_assignsubmission_file/tiny.rs", HALF_RIGHT),
    ]);
    let worksheet =
        "Identifier,Full name,Grade,Maximum grade\nParticipant 5,One,,10\nParticipant 6,Two,,10\n";
    write(term.0.path("sheet.csv"), worksheet);
    write(term.0.path("ill.csv"), "name,override\nTwo,EX\n");
    term.run("grade class --kata tiny --out out --worksheet sheet.csv --marks ill.csv", 0);
    assert_eq!(term.table("out/moodle.csv", &["Identifier", "Grade"]), ["Participant 5|10.00"]);
}
