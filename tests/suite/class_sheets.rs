//! The marks and the roster, as people save them.

use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::Command;

/// Students whose `lotto_prize` earns 27.5, and whose write-up is worth 2.5.
fn class(ids: &[&str]) -> Class {
    let class = Class::of(&[]);
    for id in ids {
        write(class.path(&format!("class/{id}/lotto.rs")), read(repo("solutions/lotto/lotto.rs")));
        write(class.path(&format!("class/{id}/writeup.pdf")), id);
    }
    class
}

fn grade(class: &Class, sheets: &[&str]) -> Command {
    let mut grade = class.grade("lotto", "lotto_prize,writeup");
    for (sheet, number) in sheets.iter().zip(1..) {
        write(class.path(&format!("{number}.csv")), sheet);
        grade.args(["--marks", &format!("{number}.csv")]);
    }
    grade
}

fn scores(class: &Class) -> Vec<String> {
    class.table("grades.csv", &["student", "score", "status"])
}

#[test]
fn the_summary_names_uploads_only_if_there_are_some() {
    let summary = stdout(&mut grade(&class(&["s1"]), &[]), 0);
    assert!(summary.contains("Waiting for manual marks, so not final: 1 student."), "{summary}");
}

#[test]
fn marks_from_several_sheets_last_through_regrades() {
    let class = class(&["s1", "s2", "s3"]);
    write(
        class.path("roster.csv"),
        "Student,ID,SIS Login ID,Section\nOne,1,s1,A\nTwo,2,s2,A\nThree,3,s3,A\n",
    );
    let run = |sheets: &[&str]| stdout(grade(&class, sheets).args(["--roster", "roster.csv"]), 0);
    assert!(run(&[]).contains("left out of the uploads: 3 students"));
    assert_eq!(read(class.path("out").join(&class.table("marks.csv", &["writeup_file"])[1])), "s2");

    let blank = read(class.path("out/marks.csv"));
    let filled = |sheet: &str, id: &str, old: &str, new: &str| {
        sheet.replace(&format!("{id}/writeup.pdf,{old},"), &format!("{id}/writeup.pdf,{new},"))
    };
    let (first, second) = (filled(&blank, "s1", "", "2"), filled(&blank, "s2", "", "0"));
    run(&[&first, &second]);
    assert_eq!(scores(&class), ["s1|29.5|final", "s2|27.5|final", "s3|27.5|waits for marks"]);
    assert_eq!(class.table("canvas.csv", &["ID", "lotto"]), ["1|29.5", "2|27.5"]);

    // A correction, then the old sheets again, and then an empty sheet in place of the full one.
    write(class.path("out/marks.csv"), filled(&read(class.path("out/marks.csv")), "s1", "2", "1.5"));
    assert!(run(&[&first]).contains("s1  29.5 -> 29"));
    grade(&class, &[&first, &second])
        .assert()
        .success()
        .stderr(predicates::str::contains("1.csv was taken in before"));
    write(class.path("out/marks.csv"), &blank);
    write(class.path("class/s2/writeup.pdf"), "longer");
    assert!(run(&[]).contains("changed since it was marked (1):\n  - s2"));
    assert_eq!(class.table("marks.csv", &["writeup", "recheck"]), ["1.5|", "0|changed", "|"]);

    replace_in(class.path("out/marks.csv"), "changed", "OK");
    std::fs::remove_dir_all(class.path("class/s1")).unwrap();
    assert!(
        !run(&["student,override,comment\ns3,12,talked it over\n"])
            .contains("changed since it was marked (2)")
    );
    assert_eq!(
        class.table("marks.csv", &["writeup", "override", "recheck"]),
        ["1.5||changed", "0||", "|12|"]
    );
    assert_eq!(class.table("canvas.csv", &["ID", "lotto"]), ["2|27.5", "3|12"]);
    run(&["student,override\ns3,none\n"]);
    assert_eq!(scores(&class)[2], "s3|27.5|waits for marks");
}

#[test]
fn each_way_of_saving_marks_gives_the_same_marks() {
    let class = class(&["007", "åsa"]);
    for sheet in [
        "student,writeup,extension\n007,1.5,2026-03-14\nåsa,2,\n",
        "\u{feff}Student;WRITEUP;Extension\r\n7;1,5;14.3.2026\r\nÅSA;2,00;\r\n",
        "sep=;\nMarks, week 4;;\n;;\n Student ; Write-up ;extension\n\n 007 ; 1,5 ;14 March 2026\n;;\na\u{30a}sa;2;-\n",
        "extension\twriteup\tstudent\n3/14/26\t1.50\t7.0\n\t2\tåsa",
        "\"student\",\"writeup\",\"extension\",\n\"007\",\"1,5\",\"Mar 14, 2026\",\nstudent,writeup,extension,\nåsa,2,,\n",
    ] {
        let _ = std::fs::remove_dir_all(class.path("out"));
        stdout(&mut grade(&class, &[sheet]), 0);
        assert_eq!(
            class.table("marks.csv", &["student", "writeup", "extension"]),
            ["007|1.5|2026-03-14T23:59:00", "åsa|2|"],
            "{sheet}"
        );
    }
}

#[test]
fn a_sheet_that_could_be_misread_is_refused_with_its_line() {
    let class = class(&["s1"]);
    for (sheets, words) in [
        (&["student,writeup\ns1,3\n"][..], "line 2: writeup: `3` is not a number from 0 to 2.5"),
        (&["student,writeup\ns1,1,5\n"], "line 2: it has more cells"),
        (&["student,override,adjust,comment\ns1,7,5,,\n"], "line 2: it has more cells"),
        (&["student,override,adjust\ns1,7,5,\ns1,7,5,\n"], "line 2: it has more cells"),
        (&["student,comment\n\n\ns1,\"Nice, and short\ns2,Copied\n"], "line 4: a quote (\") is not closed"),
        (&["student,comment\ns1,\"Nice\ns2,\"Copied\"\n"], "line 2: a quote"),
        (&["student,comment,writeup\ns1,\"Nice,2"], "line 2: a quote"),
        (&["s1,2\nstudent,writeup\n"], "line 2: `student` looks like a header, but `s1` above it"),
        (&["student,extension\n\ns1,3/4/2026\n"], "could be 2026-03-04 or 2026-04-03"),
        (&["student,writeup\ns11,1\n"], "no student `s11`; did you mean `s1`?"),
        (&["student,writeup\ns1,1\n", "student,writeup\ns1,2\n"], "is `2`, but `1` in 1.csv, line 2"),
        (&["who,points\ns1,1\n"], "needs a column `student`"),
        (&["PK\u{3}\u{4}"], "save it as CSV"),
    ] {
        assert_error(&mut grade(&class, sheets), 2, &[words]);
    }
    assert_eq!(Vec::from_iter(files_in(&class.path("out")).into_keys()), [".kata-lock"]);
}

#[test]
fn each_kind_of_roster_shows_who_handed_in_nothing() {
    let class = class(&["s1"]);
    for roster in [
        "s1\ns2\n",
        "Class list\n\nName;Student ID\nOne, Student;S1\n;\nTwo, Student;s2\n",
        "Last name,First name,Username\nOne,A,s1\nTwo,B,s2\n",
    ] {
        write(class.path("roster.csv"), roster);
        stdout(grade(&class, &[]).args(["--roster", "roster.csv"]), 0);
        assert_eq!(
            class.table("grades.csv", &["student", "score", "attention"]),
            ["s1|27.5|", "s2||handed in nothing"],
            "{roster}"
        );
    }
}

#[test]
fn a_name_is_never_a_formula_or_a_path() {
    let class = Class::of(&[]);
    let code = read(repo("solutions/lotto/lotto.rs"));
    write(
        class.path("class.zip"),
        zipped(
            ["=1+1;@x/lotto.rs", "../../up/lotto.rs", "UP/lotto.rs", "a:b/lotto.rs", "a?b/lotto.rs"]
                .map(|name| (name, code.as_bytes())),
        ),
    );
    stdout(&mut grade(&class, &["student,writeup,comment\n'=1+1;@x,2,-ok\n"]), 0);
    stdout(&mut grade(&class, &[]), 0);
    let rows = class.table("grades.csv", &["student", "score", "comment"]);
    assert_eq!((rows.len(), &*rows[0]), (5, "'=1+1;@x|29.5|'-ok"));
    assert!(
        rows[1..].iter().zip(["UP~", "a_b~", "a_b~", "up~"]).all(|(row, start)| row.starts_with(start)),
        "{rows:?}"
    );
}

#[test]
fn a_mark_never_passes_to_another_student() {
    let class = class(&["007", "7", "ann"]);
    assert_error(&mut grade(&class, &["student,writeup\n7,2\n7,\n"]), 2, &["could be 007 or 7"]);
    let warns = |sheet: &str, words: &str| {
        drop(grade(&class, &[sheet]).assert().success().stderr(predicates::str::contains(words)))
    };
    warns(
        "student,writeup,overide\n007,1,\n7,2,\nann,0,5\n",
        "`overide` is not read; did you mean `override`?",
    );
    warns("student,writeup,override\nann,1,5\n", "ann's writeup was `0`, and is now `1`");
    assert_error(&mut class.grade("lotto", "lotto_prize"), 2, &["overrides for another choice of --only"]);
    std::fs::rename(class.path("class/ann"), class.path("class/bo")).unwrap();
    stdout(&mut grade(&class, &[]), 0);
    assert_eq!(scores(&class), ["007|28.5|final", "7|29.5|final", "ann|5|final", "bo|27.5|waits for marks"]);
}

#[test]
fn a_sheet_adjusts_a_score_and_sets_a_part() {
    let class = class(&["s1", "s2", "s3"]);
    let sheet = "student;writeup;adjust;lotto_prize\ns1;2;−1,5;\ns2;2;+1;20\ns3;0;-50;\n";
    stdout(&mut grade(&class, &[sheet]), 0);
    // The second run reads the sheet that the first one wrote, and adds nothing twice.
    stdout(&mut grade(&class, &[]), 0);
    assert_eq!(
        class.table("grades.csv", &["score", "lotto_prize", "automatic", "adjust", "status"]),
        ["28|27.5|27.5|-1.5|final", "23|20|27.5|1|final", "0|27.5|27.5|-50|final"]
    );
    let feedback = read(class.path("out/students/s2/feedback.txt"));
    assert!(
        feedback.contains("lotto_prize: 20 points, set by the instructor in place of 27.5"),
        "{feedback}"
    );
    assert!(feedback.contains("Adjusted by the instructor: 1 point more"), "{feedback}");
    stdout(&mut grade(&class, &["student,main\ns1,5\n"]), 0);
    assert!(class.table("grades.csv", &["attention"])[0].contains("does not grade that part: main"));
    assert_error(&mut grade(&class, &["student,lotto_prize\ns1,-2\n"]), 2, &["use `adjust`"]);
    assert_error(&mut grade(&class, &["student,lotto_prize\ns1,28\n"]), 2, &["from 0 to 27.5"]);
}

#[test]
fn a_set_score_waits_once_the_score_under_it_has_changed() {
    let right = "fn double(x: i32) -> i32 { x * 2 }\n";
    let course = Tiny::new(right, "double", &[("2", "4")]);
    for id in ["s1", "s2", "s3"] {
        write(course.path(&format!("class/{id}.rs")), right.replace("x * 2", "x + 2"));
    }
    let grade = || {
        let mut command = course.run(&["grade", "class", "--kata", "tiny", "--out", "out"]);
        stdout(command.args((!cfg!(target_os = "linux")).then_some("--no-sandbox")), 0);
        let rows = read(course.path("out/grades.csv"));
        Vec::from_iter(rows.lines().skip(1).map(str::to_owned))
    };
    grade();
    write(course.path("out/marks.csv"), "student,override,double,comment\ns1,0.8,,agreed\ns2,,0.7,\n");
    assert!(grade().iter().all(|row| row.contains(",final,")));

    course.add_to_manifest(&Tiny::check("more", &[("5", "10")]));
    for _ in 0..2 {
        let rows = grade();
        for (row, column) in rows.iter().zip(["override", "double"]) {
            let flag = format!("the automatic score under `{column}` was 1, and is now 0.5");
            assert!(row.contains(&flag) && row.contains(",waits for marks,"), "{row}");
        }
        assert!(rows[2].starts_with("s3,0.5,") && rows[2].contains(",final,"), "{}", rows[2]);
    }
    write(course.path("out/marks.csv"), read(course.path("out/marks.csv")).replace("changed", "ok"));
    let rows = grade();
    assert!(rows[0].starts_with("s1,0.8,") && rows[1].starts_with("s2,0.7,"), "{rows:?}");
    assert!(rows.iter().all(|row| row.contains(",final,")), "{rows:?}");
}

#[test]
fn ex_under_override_excuses_a_student() {
    let class = class(&["s1", "s2"]);
    write(
        class.path("roster.csv"),
        "Student,ID,SIS Login ID,Section\nOne,1,s1,A\nTwo,2,s2,A\nThree,3,s3,A\n",
    );
    let run = |sheets: &[&str]| stdout(grade(&class, sheets).args(["--roster", "roster.csv"]), 0);
    run(&["student,writeup,override\ns1,,ex\ns2,1,\ns3,,Ex\n"]);
    // An excuse does not depend on the work.
    write(class.path("class/s1/writeup.pdf"), "longer");
    run(&[]);
    assert_eq!(
        class.table("grades.csv", &["student", "score", "override", "status"]),
        ["3||EX|excused", "s1||EX|excused", "s2|28.5||final"]
    );
    assert_eq!(class.table("marks.csv", &["recheck"]), ["", "", ""]);
    assert_eq!(class.table("canvas.csv", &["ID", "lotto"]), ["3|EX", "1|EX", "2|28.5"]);
    assert!(
        read(class.path("out/students/s1/feedback.txt")).starts_with("You are excused from this exercise.")
    );
    run(&["student,override\ns1,none\n"]);
    assert_eq!(scores(&class)[1], "s1|27.5|waits for marks");
}

#[test]
fn a_score_above_what_the_kata_can_give_waits_for_an_ok() {
    let class = class(&["s1", "s2", "s3"]);
    let sheet = "student,writeup,adjust,override\ns1,2,50,\ns2,2,0.5,\ns3,,,80\n";
    let said = stdout(&mut grade(&class, &[sheet]), 0);
    assert!(said.contains("s1  79.5, and the most is 30"), "{said}");
    assert_eq!(scores(&class), ["s1|79.5|waits for marks", "s2|30|final", "s3|80|waits for marks"]);
    stdout(&mut grade(&class, &["student,recheck\ns1,ok\n"]), 0);
    assert_eq!(scores(&class)[0], "s1|79.5|final");
}

#[test]
fn feedback_never_shows_a_marked_part_as_unmarked() {
    let class = class(&["s1", "s2"]);
    stdout(&mut grade(&class, &["student,writeup\ns1,2\n"]), 0);
    let [marked, unmarked] =
        ["s1", "s2"].map(|id| read(class.path(&format!("out/students/{id}/feedback.txt"))));
    assert!(marked.contains("writeup: 2 points") && marked.contains("27.5 of 27.5"), "{marked}");
    assert!(!marked.contains("? /") && !marked.contains("marked by hand"), "{marked}");
    assert!(unmarked.contains("writeup: not marked yet") && unmarked.contains("? /"), "{unmarked}");
}

#[test]
fn an_id_on_a_roster_may_look_like_a_header_or_a_total() {
    let class = class(&["sid", "Total"]);
    let with_roster = |roster: &str| {
        write(class.path("roster.csv"), roster);
        let mut command = grade(&class, &[]);
        command.args(["--roster", "roster.csv"]);
        command
    };
    assert_error(&mut with_roster("aaa\nsid\nzzz\n"), 2, &["line 2: `sid` looks like a header"]);
    assert_error(&mut with_roster("aaa,A\nsid,B\nzzz,C\n"), 2, &["line 2: `sid` looks like a header"]);
    for roster in [
        "sid\nTotal\nmedian\n",
        "id\nmedian\nsid\nTotal\nid\n",
        "id,year\nTotal,2\nsid,1\nmedian,\nAverage,1.5\n",
        "Surname,First name,id\nTotal,A,Total\nMedian,B,median\nOne,C,sid\nTotal,3,\n",
    ] {
        stdout(&mut with_roster(roster), 0);
        let rows = class.table("grades.csv", &["student", "attention"]);
        let rows: Vec<&str> = rows.iter().map(|row| row.split("in group").next().unwrap()).collect();
        assert_eq!(rows, ["Total|", "median|handed in nothing", "sid|"], "{roster}");
    }
    assert_eq!(class.table("ignored.csv", &["entry"]), ["roster.csv, line 5 (Total)"]);
}

#[test]
fn a_row_of_totals_is_skipped_but_a_team_called_total_is_marked() {
    let class = class(&["Total", "s1"]);
    assert_error(
        &mut grade(&class, &["student,writeup\nTotal,\ns1,2\nTotal,2\n"]),
        2,
        &["line 4: `Total` is a student"],
    );
    stdout(&mut grade(&class, &["name,student,writeup\n,Total,1\nMedian,s1,2\nAverage,,1.5\n"]), 0);
    stdout(&mut grade(&class, &["student,adjust\nTotal,-3\nAverage,-3\n"]), 0);
    assert_eq!(scores(&class), ["Total|25.5|final", "s1|29.5|final"]);
}

#[test]
fn a_row_that_names_two_students_is_refused() {
    let class = class(&["s1", "s2"]);
    write(
        class.path("roster.csv"),
        "id,name,email\ns1,Student One,one@example.org\ns2,Student Two,two@example.org\n",
    );
    let with_roster = |sheet: &str| {
        let mut command = grade(&class, &[sheet]);
        command.args(["--roster", "roster.csv"]);
        command
    };
    for (sheet, words) in [
        ("student,name,writeup\ns1,Two Student,1\n", "line 2: the row is for s1, but `Two Student` is s2"),
        (
            "id,E-mail address,writeup\ns1,TWO@example.org,1\n",
            "line 2: the row is for s1, but `TWO@example.org` is s2",
        ),
        ("s1,,1\nstudent,name,writeup\ns2,,1\n", "line 1: `s1` is above the header"),
    ] {
        assert_error(&mut with_roster(sheet), 2, &[words]);
    }
    stdout(&mut with_roster("student,name,writeup\ns1,A nickname,1\ns2,\"Two, Student\",2\n"), 0);
    assert_eq!(scores(&class), ["s1|28.5|final", "s2|29.5|final"]);
}

#[test]
fn an_encoding_other_than_utf_8_is_named() {
    let class = class(&["s1"]);
    write(class.path("old.csv"), b"student,comment\ns1,Hyv\xe4\n");
    write(class.path("roster.txt"), b"s1\nP\xe4ivi\n");
    let mut command = grade(&class, &["student,writeup\ns1,2\n"]);
    let done = command.args(["--marks", "old.csv", "--roster", "roster.txt"]).assert().success();
    let said = String::from_utf8_lossy(&done.get_output().stderr);
    let said = kata::internals::joined(said.split_whitespace(), " ");
    for file in ["old.csv", "roster.txt"] {
        assert!(said.contains(&format!("{file} is not UTF-8, and was read as windows-1252")), "{said}");
    }
    assert!(!said.contains("1.csv is not"), "{said}");
}

#[test]
fn a_plain_roster_may_have_quotes_but_must_close_them() {
    let class = class(&["s1"]);
    write(class.path("roster.csv"), "\"s1\"\ns2\n");
    stdout(grade(&class, &[]).args(["--roster", "roster.csv"]), 0);
    assert_eq!(class.table("grades.csv", &["student"]), ["s1", "s2"]);
    write(class.path("roster.csv"), "s1\n\"s2\ns3\n");
    assert_error(grade(&class, &[]).args(["--roster", "roster.csv"]), 2, &["line 2", "never closed"]);
}
