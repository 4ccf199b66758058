//! `kata grade` on work that is identical, or nearly so.

use crate::support::*;

#[test]
fn identical_work_gets_the_results_that_each_would_get_alone() {
    let class = Class::of(&[]);
    let solution = read(repo("solutions/lotto/lotto.rs"));
    let code = solution.replace("let mut matches = 0;", "let mut matches = 0").replace("10_000", "true");
    write(class.path("class/s1/lotto.rs"), &code);
    write(class.path("class/s1/writeup.pdf"), "%PDF-1.4 one");
    write(class.path("class/s2/mine/Lotto (1).rs"), &code);
    write(class.path("class/s2/mine/report.pdf"), "%PDF-1.4 two");
    write(class.path("class/s3/lotto.rs"), &code);
    write(class.path("class/s4/lotto.rs"), code.replace('\n', "\r\n"));
    write(class.path("class/s4/essay.pdf"), "%PDF-1.4 four");
    class.grading(&["class", "--kata", "lotto", "--out", "out"]).output().unwrap();
    for id in ["s1", "s2", "s3", "s4"] {
        let check = ["check", id, "--kata", "lotto", "--format", "json"];
        let alone = stdout(kata(&class.path("class")).args(check), 1);
        assert_eq!(read(class.path(&format!("out/students/{id}/result.json"))), alone);
    }
    assert!(read(class.path("out/students/s2/feedback.txt")).contains("mine/Lotto (1).rs:"));
    assert_eq!(read(class.path("out/students/s1/writeup.pdf")), "%PDF-1.4 one");
    assert_eq!(read(class.path("out/students/s2/writeup.pdf")), "%PDF-1.4 two");
}

#[test]
fn each_member_of_a_group_has_it_in_attention_and_keeps_a_final_score() {
    let copied = "let best = if score_a > score_b { score_a } else { score_b }; best >= 15";
    let renamed = copied.replace("best", "top");
    let mut students: Vec<(&str, &str)> = ["c1", "c2", "c3", "c4", "c5"].map(|id| (id, copied)).into();
    students.extend([("c6", &*renamed), ("own1", RIGHT_GAME_OVER), ("own2", RIGHT_GAME_OVER)]);
    let class = Class::of(&[]);
    let with_game_over = |body: &str| {
        let function = format!("pub fn game_over(score_a: u32, score_b: u32) -> bool {{ {body} }}");
        kata::internals::overlay(&read(repo("skeleton/racquetball/racquetball.rs")), &function)
    };
    for (id, body) in students {
        write(class.path(&format!("class/{id}/racquetball.rs")), with_game_over(body));
    }
    write(class.path("old/last-year/racquetball.rs"), with_game_over(copied));
    let said = stdout(class.grade("racquetball", "game_over").args(["--earlier", "old"]), 0);
    let group = "group 1: 6 students (c1, c2, c3, c4, c5 and 1 more) and 1 of an earlier class (last-year) have the same code";
    assert!(said.contains(group), "{said}");
    let mut expected = vec![format!("10|final|in {group}"); 6];
    expected.extend(vec!["10|final|".to_owned(); 2]);
    assert_eq!(class.table("grades.csv", &["score", "status", "attention"]), expected);
}

#[test]
fn work_that_knows_only_the_public_answers_is_a_lead() {
    let tiny = Tiny::new("fn double(x: i32) -> i32 { x * 2 }", "double", &[("2", "4")]);
    tiny.add_to_manifest(&format!("{}\nhidden = true\n", Tiny::check("secret", &[("5", "10")])));
    let class = Class::of(&[]);
    for (id, body) in [("fixed", "4"), ("right", "x + x"), ("wrong", "0")] {
        write(class.path(&format!("class/{id}/tiny.rs")), format!("fn double(x: i32) -> i32 {{ {body} }}"));
    }
    let said = stdout(class.grade("tiny", "double").arg("--course").arg(tiny.path("")), 0);
    let lead = "passes every public check and fails every hidden one";
    assert!(said.contains(&format!("{lead} (1):\n  - fixed  double")), "{said}");
    let expected = [format!("final|{lead}: double"), "final|".to_owned(), "final|".to_owned()];
    assert_eq!(class.table("grades.csv", &["status", "attention"]), expected);
}
