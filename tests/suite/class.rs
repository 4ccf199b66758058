//! `kata grade`: the downloads, and runs that are repeated, killed or shared out.

use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::Command;

const WRONG: &str = "score_a >= 15";

#[test]
fn every_entry_gets_a_row_and_the_result_that_check_gives() {
    let class = Class::of(&[("folder", RIGHT_GAME_OVER), ("broken", "15"), ("hangs", "loop {}")]);
    write(class.path("class/single.rs"), racquetball(WRONG));
    write(
        class.path("class/zipped.zip"),
        zipped([("work/racquetball.rs", racquetball(RIGHT_GAME_OVER).as_bytes())]),
    );
    write(class.path("class/damaged.zip"), "PK");
    write(class.path("class/empty/notes.docx"), "");
    write(class.path("class/.DS_Store"), "");
    let said = stdout(&mut class.grade("racquetball", "game_over"), 1);
    assert_eq!(
        class.table("grades.csv", &["student", "score", "game_over"]),
        ["broken|0|0", "damaged||", "empty||", "folder|10|10", "hangs|0|0", "single|2.5|2.5", "zipped|10|10"]
    );
    for words in [
        "does not compile (1):\n  - broken  game_over",
        "damaged  damaged.zip is not a complete zip",
        "empty has no racquetball.rs",
    ] {
        assert!(said.contains(words), "{said}");
    }
    for (id, entry) in [("broken", "broken"), ("single", "single.rs"), ("zipped", "zipped.zip")] {
        let check = kata(&class.path("class"))
            .args(["check", entry, "--only", "game_over", "--format", "json"])
            .output()
            .unwrap();
        assert_eq!(read(class.path(&format!("out/students/{id}/result.json"))).as_bytes(), check.stdout);
    }
    assert!(read(class.path("out/students/single/feedback.txt")).contains("game_over(0, 15)"));
}

#[test]
fn a_second_run_grades_what_changed_and_lists_what_moved() {
    let (class, course) = (Class::of(&[("s1", RIGHT_GAME_OVER), ("s2", WRONG)]), course_with("racquetball"));
    let run = |code| stdout(class.grade("racquetball", "game_over").arg("--course").arg(course.path()), code);
    assert!(run(0).contains("2 now, 0 unchanged"));
    assert!(run(0).contains("0 now, 2 unchanged"));
    write(class.path("class/s2/racquetball.rs"), racquetball(RIGHT_GAME_OVER));
    let said = run(0);
    assert!(
        said.contains("1 now, 1 unchanged") && said.contains("changed (1):\n  - s2  2.5 -> 10\n"),
        "{said}"
    );
    replace_in(
        course.path().join("checks/racquetball/kata.toml"),
        "\"game_over\"\npoints = 10",
        "\"game_over\"\npoints = 12",
    );
    std::fs::remove_file(class.path("class/s2/racquetball.rs")).unwrap();
    let said = run(1);
    assert!(said.contains("s1  10 -> 12") && said.contains("s2  10 -> no grade"), "{said}");
    assert!(!class.path("out/students/s2/result.json").exists());
}

#[test]
fn a_killed_run_and_four_shards_give_the_files_of_a_whole_run() {
    let bodies: Vec<(String, String)> =
        (0..8).map(|at| (format!("s{at}"), format!("score_a.max(score_b) >= {}", 11 + at))).collect();
    let class = Class::of(&bodies.iter().map(|(id, body)| (&**id, &**body)).collect::<Vec<_>>());
    let into = |out: &str| {
        let mut command =
            class.grading(&["class", "--kata", "racquetball", "--only", "game_over", "--out", out]);
        command.stdout(std::process::Stdio::piped()).env("RAYON_NUM_THREADS", "1");
        command
    };
    stdout(&mut Command::from_std(into("whole")), 0);

    let mut killed = into("resumed").spawn().unwrap();
    while !class.path("resumed/records/s1.json").exists() && killed.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    write(class.path("resumed/students/s2").join(kata::internals::UNFINISHED), "half");
    assert!(!stdout(&mut Command::from_std(into("resumed")), 0).contains("8 now"));
    assert_eq!(files_in(&class.path("resumed")), files_in(&class.path("whole")));

    let shards =
        ["1/4", "2/4", "3/4", "4/4"].map(|shard| into("shared").args(["--shard", shard]).spawn().unwrap());
    assert!(shards.map(|shard| shard.wait_with_output().unwrap()).iter().all(|done| done.status.success()));
    assert!(stdout(&mut Command::from_std(into("shared")), 0).contains("0 now, 8 unchanged"));
    assert_eq!(files_in(&class.path("shared")), files_in(&class.path("whole")));
}

#[test]
fn a_canvas_download_gives_canvass_upload() {
    let (class, right, wrong) = (Class::of(&[]), racquetball(RIGHT_GAME_OVER), racquetball(WRONG));
    write(
        class.path("class.zip"),
        zipped([
            ("onestudent_11_901_racquetball-2.rs", right.as_bytes()),
            ("onestudent_11_902_given.rs", b""),
            ("twostudent_LATE_12_903_work.zip", &zipped([("racquetball.rs", wrong.as_bytes())])),
            ("threestudent_13_text.html", b"<p>sorry</p>"),
        ]),
    );
    write(
        class.path("gradebook.csv"),
        "Student;ID;SIS User ID;SIS Login ID;Section;Lab (7)\n;;;;;Manual Posting\n    Points Possible;;;;;10,00\n\
        One, Student;11;12;s1;A;\nTwo, Student;12;;s2;A;\nFour, Student;14;;s4;A;\n",
    );
    let grade = || {
        let mut grade = class.grade("racquetball", "game_over");
        grade.args(["--roster", "gradebook.csv", "--canvas-column", "Lab (7)"]);
        grade
    };
    let said = stdout(&mut grade(), 1);
    assert_eq!(
        read(class.path("out/canvas.csv")),
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab (7)\r\n\"One, Student\",11,,,A,10\r\n\"Two, Student\",12,,,A,2.5\r\n"
    );
    assert!(
        said.contains("handed in nothing (1):\n  - 14")
            && said.contains("not on the roster (1):\n  - threestudent_13"),
        "{said}"
    );

    let late = ["--deadline", "2026-03-02 23:59 +02:00", "--late-penalty", "10"];
    assert!(stdout(grade().args(late), 1).contains("late; enter the time"));
    assert_eq!(class.table("canvas.csv", &["ID"]), ["11"]);
    write(class.path("times.csv"), "student,submitted\ntwostudent_12,4.3.2026 8:00\n");
    stdout(grade().args(late).args(["--marks", "times.csv"]), 1);
    assert_eq!(class.table("canvas.csv", &["ID", "Lab (7)"]), ["11|10", "12|2"]);
}

#[test]
fn a_moodle_download_gives_the_worksheet_and_the_feedback_zip() {
    let (class, right, wrong) = (Class::of(&[]), racquetball(RIGHT_GAME_OVER), racquetball(WRONG));
    write(
        class.path("class.zip"),
        zipped([
            ("Student Öne_51_assignsubmission_file/src/main.rs", right.as_bytes()),
            ("Student Öne_51_assignsubmission_onlinetext/onlinetext.html", b"hello"),
            ("Student Two_52_assignsubmission_file_racquetball.rs", wrong.as_bytes()),
        ]),
    );
    let header = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Feedback comments";
    let clean = format!(
        "{header}\nParticipant 51,Student Öne,,20.00,\"Saturday, 14 March 2026, 9:15 AM\",-,\n\
        Participant 52,Student Two,,20.00,\"Friday, 13 March 2026, 9:15 PM\",-,\nParticipant 53,Student Three,,20.00,-,-,Kept\n"
    );
    let saved = format!(
        "Lab 1;;\n\n{}\nParticipant 51;Student Öne;;20,00;14.3.2026 9:15;-;\n;;;;;;\n\
        Participant 52;Student Two;;20;3/13/26 21:15;-;\nParticipant 53;Student Three;;20,00;-;-;Kept\n",
        header.replace(',', ";").to_uppercase()
    );
    write(class.path("ta.csv"), "student,comment\nstudent two_52,a < b\n");
    for (sheet, columns) in [
        (clean, ["Identifier", "Grade", "Feedback comments"]),
        (saved, ["IDENTIFIER", "GRADE", "FEEDBACK COMMENTS"]),
    ] {
        write(class.path("worksheet.csv"), sheet);
        let options = [
            "--worksheet",
            "worksheet.csv",
            "--marks",
            "ta.csv",
            "--deadline",
            "2026-03-13 UTC",
            "--late-penalty",
            "25",
        ];
        let summary = stdout(class.grade("racquetball", "game_over").args(options), 0);
        assert!(summary.contains("nothing (1):\n  - Student Three_53"));
        assert!(summary.contains("(2 final scores, scaled to the worksheet's maximum)"), "{summary}");
        assert_eq!(
            class.table("moodle.csv", &columns),
            [
                "Participant 51|15.00|Score: 7.5 of 10<br>1 day late: 2.5 points off",
                "Participant 52|5.00|Score: 2.5 of 10<br>Comment: a &lt; b",
            ]
        );
    }
    assert_eq!(
        names_in_zip(&class.path("out/moodle-feedback.zip")),
        [
            "Student Two_52_assignsubmission_file_/feedback.txt",
            "Student Öne_51_assignsubmission_file_/feedback.txt"
        ]
    );
}

#[test]
fn a_gradescope_export_gives_each_member_of_a_group_a_row() {
    let (class, right) = (Class::of(&[]), racquetball(RIGHT_GAME_OVER));
    let index = "---\nsubmission_7:\n  :submitters:\n  - :name: Student One\n    :sid: '0042'\n  - :name: Student Two\n    :email: two@example.org\n  \
        :created_at: 2026-03-02 17:15:07.123456000 -08:00\n  :history:\n  - :created_at: 2026-03-01 10:00:00.000000000 Z\n\
        submission_8:\n  :submitters:\n  - :name: Student Three\n    :sid: 43\n  :created_at: 2026-03-02 17:15:07.123456000 Z\n";
    write(
        class.path("class.zip"),
        zipped([
            ("assignment_1_export/submission_metadata.yml", index.as_bytes()),
            ("assignment_1_export/submission_7/racquetball.rs", right.as_bytes()),
            ("assignment_1_export/submission_8/racquetball.rs", right.as_bytes()),
        ]),
    );
    write(class.path("ta.csv"), "student,extension\n42,1 day\n");
    stdout(
        class.grade("racquetball", "game_over").args([
            "--deadline",
            "2026-03-02 23:59 Z",
            "--marks",
            "ta.csv",
        ]),
        0,
    );
    assert_eq!(
        class.table("grades.csv", &["student", "score", "days_late"]),
        ["0042|10|0", "43|10|0", "two@example.org|10|1"]
    );
}

#[test]
fn what_is_no_class_is_refused() {
    let class = Class::of(&[("s1", RIGHT_GAME_OVER)]);
    let grade = |path: &str, id: &str, out: &str| {
        Command::from_std(class.grading(&[path, "--kata", id, "--out", out]))
    };
    assert_error(&mut grade("class/s1", "racquetball", "out"), 2, &["one submission", "kata check"]);
    assert_error(&mut grade("nowhere", "racquetball", "out"), 2, &["nowhere", "check the path"]);
    assert_error(&mut grade("class", "racquetball", "class"), 2, &["a folder of its own"]);
    stdout(&mut class.grade("racquetball", "game_over"), 0);
    assert_error(&mut grade("class", "lotto", "out"), 2, &["already has the grades of racquetball"]);
}

#[test]
fn a_moodle_teams_grade_reaches_each_member_and_an_extension_is_waited_for() {
    let (class, right, wrong) = (Class::of(&[]), racquetball(RIGHT_GAME_OVER), racquetball(WRONG));
    let file = |team: &str| format!("{team}_assignsubmission_file/racquetball.rs");
    let teams = [("Team A_31", &right), ("Team B_51", &wrong), ("Team C_33", &right), ("Team D_34", &right)];
    write(class.path("class/download.zip"), zipped(teams.map(|(team, code)| (file(team), code.as_bytes()))));
    write(
        class.path("worksheet.csv"),
        "Identifier,Full name,Status,Group,Grade,Last modified (submission)\n\
        Participant 51,One,,Team A,,2026-03-01 10:00\nParticipant 52,Two,,Team A,,2026-03-01 10:00\n\
        Participant 53,Three,,Team B,,2026-03-01 10:00\nParticipant 54,Four,Extension granted,Team C,,2026-03-05 10:00\n",
    );
    let options = ["--worksheet", "worksheet.csv", "--deadline", "2026-03-02 UTC", "--late-penalty", "10"];
    let said = stdout(class.grade("racquetball", "game_over").args(options), 0);
    assert_eq!(class.table("moodle.csv", &["Full name", "Grade"]), ["One|10.00", "Two|10.00", "Three|2.50"]);
    assert!(
        said.contains("enter it as `extension` (1):\n  - Team C_33")
            && said.contains("Team D_34  no row in the worksheet"),
        "{said}"
    );
}

#[test]
fn what_could_be_the_wrong_work_is_flagged_and_a_date_is_no_canvas_id() {
    let (class, right) = (Class::of(&[]), racquetball(RIGHT_GAME_OVER));
    let files = [("racquetball.rs", right.as_bytes()), ("new/racquetball.rs", b"fn main() {}")];
    write(class.path("class/one_2026_03_work.zip"), zipped(files));
    write(class.path("class/two_2026_03_work.rs"), &right);
    let said = stdout(&mut class.grade("racquetball", "game_over"), 0);
    assert!(said.contains("copy of the work (1):\n  - one_2026_03_work  new/racquetball.rs"), "{said}");
    assert!(!class.path("out/canvas.csv").exists());
}
