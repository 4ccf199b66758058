//! Everything handed in is accounted for, and a row is final only when nothing about it was guessed.

use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::Command;

const LATE: [&str; 4] = ["--deadline", "2026-03-02 23:59 UTC", "--late-penalty", "10"];

/// Earns 10.
fn right() -> Vec<u8> {
    racquetball(RIGHT_GAME_OVER).into_bytes()
}

/// Earns 2.5.
fn wrong() -> Vec<u8> {
    racquetball("score_a >= 15").into_bytes()
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, path, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn tar_gz(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, &tar(files)).unwrap();
    encoder.finish().unwrap()
}

fn class_of(files: &[(&str, &[u8])]) -> Class {
    let class = Class::of(&[]);
    for (path, bytes) in files {
        write(class.path("class").join(path), bytes);
    }
    class
}

fn grade(class: &Class) -> Command {
    class.grade("racquetball", "game_over")
}

fn rows(class: &Class) -> Vec<String> {
    class.table("grades.csv", &["student", "score", "status"])
}

/// A Moodle class whose work is all right, with its worksheet in `sheet.csv`.
fn moodle(owners: &[&str], sheet: &str) -> Class {
    let class = Class::of(&[]);
    for owner in owners {
        write(class.path(&format!("class/{owner}_assignsubmission_file/racquetball.rs")), right());
    }
    write(class.path("sheet.csv"), sheet);
    class
}

#[test]
fn a_name_that_looks_like_litter_is_a_student_and_litter_is_listed() {
    let class = class_of(&[
        ("target/racquetball.rs", &right()),
        ("~x.rs", &right()),
        (". Mononym_102_assignsubmission_file/racquetball.rs", &right()),
        (".idea/workspace.xml", b""),
        ("list.csv", b""),
    ]);
    stdout(&mut grade(&class), 0);
    assert_eq!(rows(&class), ["Mononym_102|10|final", "target|10|final", "~x|10|final"]);
    assert_eq!(class.table("ignored.csv", &["entry"]), [".idea", "list.csv"]);
}

#[test]
fn an_empty_folder_in_a_zip_gets_a_row() {
    let class = Class::of(&[]);
    write(class.path("class.zip"), zipped([("s1/racquetball.rs", &right()[..]), ("s2/", b"")]));
    stdout(&mut grade(&class), 1);
    assert_eq!(rows(&class), ["s1|10|final", "s2||no grade"]);
}

#[test]
fn a_skeleton_never_wins_and_other_copies_wait_for_a_person() {
    let skeleton = format!("// By s1\n{}", read(repo("skeleton/racquetball/racquetball.rs")));
    let class = class_of(&[
        ("s1/racquetball.rs", skeleton.as_bytes()),
        ("s1/done/final.rs", &right()),
        ("s2/racquetball.rs", &wrong()),
        ("s2/final.rs", &right()),
        ("s3/racquetball.rs", &wrong()),
        ("s3/new.zip", &zipped([("racquetball.rs", &right()[..])])),
    ]);
    assert!(stdout(&mut grade(&class), 0).contains("s2  final.rs (graded: racquetball.rs)"));
    assert_eq!(rows(&class), ["s1|10|final", "s2|2.5|waits for marks", "s3|2.5|waits for marks"]);

    replace_in(class.path("out/marks.csv"), "doubt", "ok");
    for _ in 0..2 {
        stdout(&mut grade(&class), 0);
        assert_eq!(rows(&class)[1..], ["s2|2.5|final", "s3|2.5|waits for marks"]);
    }
    write(class.path("class/s2/later.rs"), right());
    write(class.path("ta.csv"), "student,override,comment\ns3,10,The zip has the work.\n");
    stdout(grade(&class).args(["--marks", "ta.csv"]), 0);
    assert_eq!(rows(&class)[1..], ["s2|2.5|waits for marks", "s3|10|final"]);
}

#[test]
fn a_write_up_of_another_type_or_too_large_is_shown_to_staff() {
    let code = read(repo("solutions/lotto/lotto.rs"));
    let class = class_of(&[
        ("s1/lotto.rs", code.as_bytes()),
        ("s1/Writeup.docx", b"words"),
        ("s2/lotto.rs", code.as_bytes()),
    ]);
    std::fs::File::create(class.path("class/s2/writeup.pdf")).unwrap().set_len(65 << 20).unwrap();
    let said = stdout(&mut class.grade("lotto", "lotto_prize,writeup"), 0);
    assert!(
        said.contains("s1  Writeup.docx is there") && said.contains("s2  writeup.pdf is larger"),
        "{said}"
    );
    assert_eq!(class.table("grades.csv", &["score"]), ["27.5", "27.5"]);
    assert_eq!(read(class.path("out").join(&class.table("marks.csv", &["writeup_file"])[0])), "words");
}

#[test]
fn each_kind_of_tar_is_read() {
    let files = [("hw/racquetball.rs", &right()[..])];
    let class = class_of(&[
        ("s1.tar.gz", &tar_gz(&files)),
        ("s2.tgz", &tar_gz(&files)),
        ("s3.tar", &tar(&files)),
        ("s4/hw.tar-1.gz", &tar_gz(&files)),
        ("s5.tar", &tar(&files)[..600]),
    ]);
    assert!(stdout(&mut grade(&class), 1).contains("s5.tar is damaged"));
    assert_eq!(rows(&class), ["s1|10|final", "s2|10|final", "s3|10|final", "s4|10|final", "s5||no grade"]);
}

#[test]
fn bulk_in_target_counts_toward_no_limit() {
    let (work, large) = (right(), vec![0; 33 << 20]);
    let small: Vec<String> = (0..20_001).map(|number| format!("target/{number}")).collect();
    let mut files = vec![("racquetball.rs", &work[..]), ("target/large", &large)];
    files.extend(small.iter().map(|path| (path.as_str(), &[][..])));
    let class = Class::of(&[]);
    write(class.path("class.zip"), zipped([("s1.tar", &tar(&files)[..]), ("s2.rs", &work)]));
    stdout(&mut grade(&class), 0);
    assert_eq!(rows(&class), ["s1|10|final", "s2|10|final"]);
}

#[test]
fn an_unknown_compression_is_not_blamed_on_a_password() {
    let zip = zipped([("racquetball.rs", &right()[..])]);
    let index = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    // The entry's flags are at 8, and its method is at 10.
    for (offset, byte, words) in [(10, 93, "compression"), (8, 1, "password")] {
        let mut changed = zip.clone();
        changed[index + offset] = byte;
        let class = class_of(&[("s1.zip", &changed)]);
        assert_error(kata(&class.path("class")).args(["check", "s1.zip"]), 2, &[words]);
    }
}

#[test]
fn blackboards_last_attempt_is_graded_at_its_own_time() {
    let class = class_of(&[
        ("Lab_1_s_1_attempt_2026-03-01-10-00-00_racquetball.rs", &wrong()),
        ("Lab_1_s_1_attempt_2026-03-03-10-00-00_racquetball.rs", &right()),
        ("Lab_1_s_1_attempt_2026-03-03-10-00-00.txt", b"Name: Student One (s_1)\n"),
        ("Lab_1_s_2_attempt_2026-03-01-10-00-00_racquetball.rs", &right()),
        ("Lab_1_s_2_attempt_2026-03-02-10-00-00_writeup.pdf", b"%PDF"),
        ("Lab_1_s_3_attempt_2026-03-02-10-00-00.txt", b"Name: Student Three (s_3)\n"),
    ]);
    stdout(grade(&class).args(LATE), 1);
    assert_eq!(rows(&class), ["s_1|9|final", "s_2|10|waits for marks", "s_3||no grade"]);
    assert_eq!(class.table("ignored.csv", &["entry"]).len(), 2);
}

#[test]
fn a_canvas_name_that_ends_in_a_number_gets_its_id_from_the_gradebook() {
    let class = class_of(&[("room_101_4711_901_racquetball.rs", &right()), ("two_4712_902_a.rs", &wrong())]);
    assert!(stdout(&mut grade(&class), 0).contains("fits two Canvas ids"));
    assert_eq!(class.table("canvas.csv", &["ID"]), ["4712"]);
    write(class.path("book.csv"), "Student,ID,SIS Login ID,Section\nOther,101,a,A\nRoom 101,4711,b,A\n");
    stdout(grade(&class).args(["--roster", "book.csv"]), 0);
    assert_eq!(class.table("canvas.csv", &["ID", "racquetball"]), ["4711|10", "4712|2.5"]);
}

#[test]
fn each_row_of_github_classrooms_roster_is_matched_or_reported() {
    let class = class_of(&[("User-One/racquetball.rs", &right())]);
    write(
        class.path("roster.csv"),
        "identifier,github_username,github_id,name\none@example.org,user-one,1,\ntwo@example.org,,,\n,,3,\n",
    );
    stdout(grade(&class).args(["--roster", "roster.csv"]), 0);
    assert_eq!(
        class.table("grades.csv", &["student", "attention"]),
        ["User-One|", "two@example.org|handed in nothing"]
    );
    assert_eq!(class.table("ignored.csv", &["entry"]), ["roster.csv, line 4 (3)"]);
}

#[test]
fn moodles_due_dates_count_and_a_draft_waits() {
    let class = moodle(
        &["Later_1", "Usual_2", "Earlier_3", "Draft_4"],
        "Identifier,Full name,Status,Due date,Grade,Last modified (submission)\n\
        Participant 1,Later,Submitted for grading,2026-03-09 23:59,,2026-03-06 09:00\n\
        Participant 2,Usual,Submitted for grading,2026-03-02 23:59,,2026-03-06 09:00\n\
        Participant 3,Earlier,Submitted for grading,2026-03-01 23:59,,2026-03-02 09:00\n\
        Participant 4,Draft,Draft (not submitted),2026-03-02 23:59,,2026-03-01 09:00\n",
    );
    let uploads = |late: [&str; 4]| {
        stdout(grade(&class).args(["--worksheet", "sheet.csv"]).args(late), 0);
        class.table("moodle.csv", &["Full name", "Grade"])
    };
    assert_eq!(uploads(LATE), ["Later|10.00", "Usual|6.00", "Earlier|9.00"]);
    replace_in(class.path("out/marks.csv"), "doubt", "ok");
    assert_eq!(uploads(LATE)[3], "Draft|10.00");
    // With a deadline that nobody has in Moodle, only those who are in time by both dates are certain.
    let other = ["--deadline", "2026-03-07 23:59 UTC", "--late-penalty", "10"];
    assert_eq!(uploads(other), ["Later|10.00", "Draft|10.00"]);
}

#[test]
fn a_worksheet_in_another_language_shows_drafts_extensions_and_locks() {
    let class = moodle(
        &["A_1", "B_2", "C_3", "D_4"],
        "ID,Name,Status,Bewertung,Bestwertung,Änderbar\nTeilnehmer/in1,A,Abgegeben,,10,Ja\n\
        Teilnehmer/in2,B,Entwurf,,10,Ja\nTeilnehmer/in3,C,Abgegeben - Verlängert bis: 9. März 2026 23:59,,10,Ja\n\
        Teilnehmer/in4,D,Abgegeben,,10,Nein\n",
    );
    write(class.path("ta.csv"), "student,submitted\nA_1,2026-03-01 10:00\nC_3,2026-03-05 10:00\n");
    let options = ["--worksheet", "sheet.csv", "--grade-column", "Bewertung", "--marks", "ta.csv"];
    let said = stdout(grade(&class).args(options).args(LATE), 0);
    assert_eq!(class.table("moodle.csv", &["Name"]), ["A"]);
    for words in [
        "`Entwurf`",
        "enter it as `extension` (1):\n  - C_3",
        "D_4  it waits, because it is locked",
        "no time of hand-in",
    ] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn an_override_with_a_sign_is_refused() {
    let class = class_of(&[("s1/racquetball.rs", &right())]);
    for cell in ["+10", "-5", "'+10", "−5"] {
        write(class.path("ta.csv"), format!("student,override\ns1,{cell}\n"));
        assert_error(grade(&class).args(["--marks", "ta.csv"]), 2, &["line 2", "has a sign"]);
    }
}

#[test]
fn a_run_says_which_options_differ_from_the_last() {
    let class = class_of(&[("s1/racquetball.rs", &right())]);
    for _ in 0..2 {
        assert!(!stdout(grade(&class).args(LATE), 0).contains("differ"));
    }
    let said = stdout(&mut grade(&class), 0);
    assert!(said.contains("last run (2):\n  - --deadline was 2026-03-02T23:59"), "{said}");
    assert!(said.contains("--late-penalty was 10, and is now not given"), "{said}");
}

#[test]
fn only_the_second_of_two_numbered_files_is_read_as_the_second() {
    let course = Tiny::new("fn one() -> u32 { 1 }", "one", &[("", "1")]);
    replace_in(course.path("checks/tiny/kata.toml"), "'tiny.rs'", "'part1.rs', 'part2.rs'");
    for folder in ["skeleton", "solutions"] {
        write(course.path(&format!("{folder}/tiny/part1.rs")), "fn one() -> u32 { 1 }");
        write(course.path(&format!("{folder}/tiny/part2.rs")), "");
    }
    let kata = kata::course::Course::open(&course.path("")).unwrap().kata("tiny").unwrap();
    let class = class_of(&[("part2 (1).rs", b"fn triple() {}")]);
    let upload = kata::read::Upload::open(&class.path("class")).unwrap();
    assert_eq!(
        Vec::from_iter(kata::internals::found(kata::read::read(&upload, &kata).unwrap()).sources.into_keys()),
        ["part2.rs"]
    );
}
