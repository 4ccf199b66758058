//! What the platforms' downloads hold beside plain files: text boxes, teams, other archives and the wrong work.

use crate::desk::{Desk, MANIFEST, SOLVED};
use crate::support::{Class, Pairs, graded, kata, replace_in, stdout, write};
use std::io::Write;

fn class_with(files: &[(&str, &str)]) -> Pairs {
    let class = Pairs::new();
    for (path, text) in files {
        write(class.0.path(&format!("class/{path}")), text);
    }
    class
}

fn page(points: usize) -> String {
    format!(
        "<html><body><p>{}</p></body></html>",
        Pairs::work(points).replace('>', "&gt;").replace('\n', "<br>")
    )
}

#[test]
fn code_in_a_text_box_is_graded_and_held_unless_it_is_right() {
    let receipt =
        format!("Naam: Four (four)\n\nTekst van inzending:\n{}\n\nOpmerkingen:\nGeen.\n", Pairs::work(2));
    let class = class_with(&[
        ("One_1_assignsubmission_file/tiny.rs", &Pairs::work(0)),
        ("One_1_assignsubmission_onlinetext/onlinetext.html", &page(2)),
        ("Two_2_assignsubmission_file/tiny.rs", &Pairs::work(1)),
        ("Two_2_assignsubmission_onlinetext/onlinetext.html", "<p>My file is attached.</p>"),
        ("three_3_text.html", &page(1)),
        ("Lab_four_poging_2026-03-01-10-00-00_tiny.rs", &Pairs::work(1)),
        ("Lab_four_poging_2026-03-02-10-00-00.txt", &receipt),
    ]);
    assert_eq!(
        class.rows(&[]),
        ["One_1|2|final", "Two_2|1|final", "four|2|waits for marks", "three_3|1|waits for marks"]
    );
}

#[test]
fn a_skeleton_is_no_final_zero_beside_a_file_that_may_hold_the_work() {
    let skeleton = Pairs::work(0);
    let mut files =
        Vec::from_iter(["s1", "s2", "s3", "s4"].map(|id| (format!("{id}/tiny.rs"), skeleton.clone())));
    let others = [
        ("s1/answers.heic", "\0\0\0\u{18}ftypheic".to_owned()),
        ("s2/README.md", format!("My code:\n```\n{}```\n", Pairs::work(2))),
        ("s3/where.txt", "It is at https://example.org/my-work".to_owned()),
        ("s4/notes.txt", "I had no time.".to_owned()),
        ("s5/tiny.rs", Pairs::work(1)),
        ("s5/answers.heic", "\0\0\0\u{18}ftypheic".to_owned()),
    ];
    files.extend(others.map(|(path, text)| (path.to_owned(), text)));
    let class = class_with(&Vec::from_iter(files.iter().map(|(path, text)| (&path[..], &text[..]))));
    assert_eq!(
        class.rows(&[]),
        ["s1|0|waits for marks", "s2|0|waits for marks", "s3|0|waits for marks", "s4|0|final", "s5|1|final"]
    );
    assert!(class.0.table("grades.csv", &["attention"])[0].contains("nothing in answers.heic is graded"));
}

#[test]
fn code_in_a_work_folders_readme_or_in_place_of_the_write_up_holds_the_skeleton() {
    let class = Class::of(&[]);
    for id in ["link", "notes", "readme", "untouched"] {
        kata(&class.path("")).args(["init", &format!("class/{id}"), "--kata", "lotto"]).assert().success();
    }
    let code = "fn lotto_prize(attempt: &[u32]) -> u64 { 7 }";
    write(class.path("class/notes/lotto/notes.md"), code);
    write(class.path("class/readme/README.md"), code);
    replace_in(class.path("class/link/README.md"), "\n", "\nSee https://example.org/my-work\n");
    kata(&class.path(""))
        .args(["export", "student", "--out", "class/unused-copy", "--kata", "lotto"])
        .assert()
        .success();
    class.grade("lotto", "lotto_prize").assert().success();
    let is_final = Vec::from_iter(class.table("grades.csv", &["status"]).iter().map(|it| it == "final"));
    assert_eq!(is_final, [false, false, false, true, true]);
}

#[test]
fn the_same_work_is_not_late_for_being_uploaded_again() {
    let class = class_with(&[
        ("Lab_same_attempt_2026-03-01-10-00-00_tiny.rs", &Pairs::work(2)),
        ("Lab_same_attempt_2026-03-03-10-00-00_tiny.rs", &Pairs::work(2)),
        ("Lab_more_attempt_2026-03-01-10-00-00_tiny.rs", &Pairs::work(1)),
        ("Lab_more_attempt_2026-03-03-10-00-00_tiny.rs", &Pairs::work(2)),
    ]);
    let rows = class.rows(&["--deadline", "2026-03-02 23:59 UTC", "--late-penalty", "50"]);
    assert_eq!(rows, ["more|1|final", "same|2|final"]);
}

#[test]
fn a_canvas_groups_other_members_get_its_score_or_no_zero() {
    let class = class_with(&[("teamblue_11_901_tiny.rs", &Pairs::work(2))]);
    let gradebook =
        "Student,ID,SIS Login ID,Section,Group\n\"One, A\",11,a,,Team Blue\n\"Two, B\",12,b,,Team Blue\n";
    write(class.0.path("roster.csv"), gradebook.replace("Team Blue", ""));
    class.rows(&["--roster", "roster.csv"]);
    assert_eq!(class.term(), ["12|", "teamblue_11|2"]);
    write(class.0.path("roster.csv"), gradebook);
    class.rows(&["--roster", "roster.csv"]);
    assert_eq!(class.0.table("canvas.csv", &["ID", "tiny"]), ["11|2", "12|2"]);
}

#[test]
fn a_moodle_teams_score_counts_for_each_member_unless_it_is_locked() {
    let class = class_with(&[
        ("Ramp;D_7_assignsubmission_file/tiny.rs", &Pairs::work(2)),
        ("Blue_8_assignsubmission_file/tiny.rs", &Pairs::work(1)),
    ]);
    let sheet = "ID,Nimi,Tila,Ryhmä,Arviointi,Maksimi,Työnkulku,Muutettavissa,Muokattu\n\
                 Osallistuja 1,One,Palautettu,R&D,,2,Kesken,Kyllä,-\nOsallistuja 2,Two,Palautettu,R&D,,2,Kesken,Kyllä,-\n\
                 Osallistuja 3,Three,Palautettu,Blue,,2,Kesken,Ei,-\n";
    write(class.0.path("sheet.csv"), sheet);
    class.rows(&["--worksheet", "sheet.csv", "--grade-column", "Arviointi"]);
    assert_eq!(class.term(), ["One_1|2", "Three_3|", "Two_2|2"]);
}

#[test]
fn a_hand_in_that_moodle_lists_and_the_download_lacks_gets_no_zero() {
    let class = class_with(&[("One_1_assignsubmission_file/tiny.rs", &Pairs::work(2))]);
    let time = "\"Monday, 2 March 2026, 10:00 AM\"";
    let sheet = format!(
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission)\n\
         Participant 1,One,Submitted for grading,,2,Yes,{time}\nParticipant 2,Two,Submitted for grading,,2,Yes,{time}\n\
         Participant 3,Three,No submission,,2,Yes,-\n"
    );
    write(class.0.path("sheet.csv"), sheet);
    class.rows(&["--worksheet", "sheet.csv"]);
    assert_eq!(class.term(), ["One_1|2", "Three_3|0", "Two_2|"]);
}

#[test]
fn each_archive_is_its_students_one_row_with_a_grade_or_the_true_cause() {
    let class =
        class_with(&[("s2.tar.xz", "packed"), ("s3.zip", "Rar!\x1a\x07"), ("s4/tiny.rs", "fn is_leap() {}")]);
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Xz);
    zip.start_file("tiny.rs", options).unwrap();
    zip.write_all(Pairs::work(2).as_bytes()).unwrap();
    write(class.0.path("class/s1.zip"), zip.finish().unwrap().into_inner());
    assert_eq!(class.rows(&[]), ["s1|2|final", "s2||no grade", "s3||no grade", "s4|0|waits for marks"]);
    let attention = class.0.table("grades.csv", &["attention"]);
    assert!(
        attention[1..3].iter().all(|text| text.contains("a kind of archive that can't be read")),
        "{attention:?}"
    );
    assert!(attention[3].contains("another assignment"));
}

#[test]
fn folders_match_in_any_case_and_a_handouts_other_kata_is_never_the_work() {
    let desk = Desk::with(&[
        ("upper/Cargo.toml", MANIFEST),
        ("upper/Src/lib.rs", "mod inner;\npub use inner::twice;\n"),
        ("upper/Src/Inner/mod.rs", SOLVED),
    ]);
    desk.import("ex --solution solved.rs");
    assert!(graded(&mut desk.run("check upper --kata twice")).is_complete());

    desk.import("ex --solution solved.rs --id again");
    desk.run("export student --out handout").assert().success();
    write(desk.0.path().join("handout/again/src/lib.rs"), SOLVED);
    let json = stdout(&mut desk.run("check handout --kata twice --format json"), 1);
    assert!(json.contains("not-started") && !json.contains("again"), "{json}");
}
