//! Files as people save them get the clean grade, and a note. Input past a limit is refused.

use crate::support::*;
use crate::usage::assert_error;
use kata::result::Grade;
use tempfile::TempDir;

/// One part is wrong, so that a grade can move either way.
fn source() -> String {
    read(repo("solutions/kivipeli/kivipeli.rs")).replace("Anna valintasi.", "Anna valintasi")
        + "// Tehtävä: käyttäjän valinta\n"
}

fn folder_of(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| write(folder.path().join(name), bytes));
    folder
}

#[track_caller]
fn assert_clean(grade: &Grade, note: &str) {
    assert_eq!(
        (grade.kata.as_str(), grade.score, lost(grade)),
        ("kivipeli", 227.5, vec!["pyyda_kayttajan_valinta"])
    );
    assert!(grade.notes.concat().contains(note), "no {note:?} in {:?}", grade.notes);
}

#[test]
fn any_encoding() {
    let crlf = source().replace('\n', "\r\n");
    for (bytes, note) in [
        (format!("\u{feff}{}", source()).into_bytes(), "byte order mark"),
        (crlf.clone().into_bytes(), "CRLF"),
        (format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
        (source().chars().map(|c| c as u8).collect(), "windows-1252"),
    ] {
        assert_clean(&graded(kata(folder_of(&[("kivipeli.rs", &bytes)]).path()).arg("check")), note);
    }
}

#[test]
fn any_name_or_folder() {
    let (source, skeleton) = (source(), read(repo("skeleton/kivipeli/kivipeli.rs")));
    for name in
        ["Kivipeli (1).rs", "kivipeli.rs.txt", "My Course/työ 1/kivipeli.rs", "src/main.rs", "my_game.rs"]
    {
        let litter: [(&str, &[u8]); 3] =
            [("target/debug/kivipeli.rs", b"x"), ("build.rs", b"fn main() {}"), ("given.rs", b"x")];
        let folder = folder_of(&[&litter[..], &[(name, source.as_bytes())]].concat());
        assert_clean(&graded(kata(folder.path()).arg("check")), name);
    }
    let single = folder_of(&[("answer.txt", source.as_bytes())]);
    assert_clean(&graded(kata(single.path()).args(["check", "answer.txt"])), "answer.txt");
    let beside_skeleton =
        folder_of(&[("kivipeli.rs", skeleton.as_bytes()), ("kivipeli (1).rs", source.as_bytes())]);
    assert_clean(
        &graded(kata(beside_skeleton.path()).arg("check")),
        "kivipeli (1).rs was graded, and not kivipeli.rs",
    );
}

#[test]
fn any_zip() {
    let source = source();
    let zip = zipped([
        ("peli/kivipeli.rs", source.as_bytes()),
        ("__MACOSX/peli/._kivipeli.rs", b"\0\x05"),
        ("../../escaped.txt", b"x"),
    ]);
    let folder = folder_of(&[("a/in/peli.zip", &zip), ("twice.zip", &zipped([("peli.zip", &zip[..])]))]);
    for path in ["a/in/peli.zip", "a/in", "twice.zip"] {
        assert_clean(&graded(kata(folder.path()).args(["check", path])), "peli/kivipeli.rs");
    }
    assert!(
        walkdir::WalkDir::new(folder.path())
            .into_iter()
            .flatten()
            .all(|file| file.file_name() != "escaped.txt")
    );
}

#[test]
fn two_candidates_that_differ_are_both_named() {
    let (source, other) = (source(), source() + "// newer\n");
    let tie = folder_of(&[("kivipeli (1).rs", source.as_bytes()), ("kivipeli (2).rs", other.as_bytes())]);
    assert_error(kata(tie.path()).arg("check"), 2, &["kivipeli (1).rs", "kivipeli (2).rs", "differ"]);
    let exact = folder_of(&[("kivipeli.rs", source.as_bytes()), ("kivipeli (2).rs", other.as_bytes())]);
    assert_clean(&graded(kata(exact.path()).arg("check")), "kivipeli.rs was graded, and not kivipeli (2).rs");
}

#[test]
fn a_missing_file_costs_only_its_own_parts() {
    let handin = Handin::of("lotto");
    std::fs::remove_file(handin.path("extra.rs")).unwrap();
    let grade = handin.grade();
    assert!(grade.is_complete() && lost(&grade).len() == 3);
    let handin = Handin::of("lotto");
    std::fs::remove_file(handin.path("main.rs")).unwrap();
    assert_loses(&handin.grade(), "main", "main.rs is missing");
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = format!("fn f() {{ {}1{} }}", "(".repeat(5000), ")".repeat(5000));
    let many: Vec<(usize, &[u8])> = (0..20_001).map(|name| (name, &[][..])).collect();
    for (name, bytes, words) in [
        ("kivipeli.rs", vec![b' '; 300 << 10], "256 KiB"),
        ("kivipeli.rs", nested.into_bytes(), "2000 deep"),
        ("kivipeli.rs", b"{\\rtf1\\ansi fn main".to_vec(), "not plain text"),
        ("bomb.zip", zipped([("kivipeli.rs", &vec![b' '; 50 << 20][..])]), "256 KiB"),
        ("many.zip", zipped(many), "20000 entries"),
        ("cut.zip", zipped([("kivipeli.rs", source().as_bytes())])[..200].to_vec(), "not a complete zip"),
    ] {
        assert_error(kata(folder_of(&[(name, &bytes)]).path()).args(["check", name]), 2, &[words]);
    }
}

#[test]
fn nesting_just_under_the_limit_is_graded() {
    assert_full(&game_over(&format!("{}{RIGHT_GAME_OVER}{}", "(".repeat(450), ")".repeat(450))).grade());
}

#[test]
#[cfg(unix)]
fn a_link_does_not_lead_out() {
    let folder = TempDir::new().unwrap();
    std::os::unix::fs::symlink(repo("solutions/kivipeli/kivipeli.rs"), folder.path().join("kivipeli.rs"))
        .unwrap();
    assert_error(kata(folder.path()).args(["check", "--kata", "kivipeli"]), 2, &["link that leads outside"]);
}

#[test]
fn a_file_with_far_more_code_than_real_work_is_refused() {
    for code in [format!("fn long() {{ {} }}", "0;".repeat(20_000)), ";".repeat(2000)] {
        crate::usage::assert_error(
            &mut Handin::of("lotto").appending(&code).check(),
            2,
            &["lotto.rs has more than 30000 tokens or 1000 items"],
        );
    }
}
