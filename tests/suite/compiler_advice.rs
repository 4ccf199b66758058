//! What the compiler and clippy teach: warnings, whole errors, and tips.

use crate::student::work;
use crate::support::*;
use kata::result::Grade;

const RIGHT_DRAW: &str = "balls.sample(rng, num.unwrap_or(5))";

/// The warnings that come with a part's failure, each with the line that it is about.
fn warnings(grade: &Grade, part: &str) -> Vec<String> {
    let failure = grade.part(part).unwrap().next_check().unwrap().failure.as_ref().unwrap();
    let remarks = failure.remarks.iter().filter(|remark| remark.message.starts_with("warning: "));
    remarks.map(|it| format!("{} @ {}", it.message, it.place.as_ref().unwrap().code.trim())).collect()
}

/// The short report, which must leave two lines of a small terminal free.
fn report(handin: &Handin) -> String {
    let view =
        kata::internals::View { width: 80, height: 21, verbose: false, command: Some("kata check".into()) };
    let kata = kata::course::Course::shipped().kata(handin.id).unwrap();
    let upload = kata::read::Upload::open(handin.folder.path()).unwrap();
    let submission = kata::read::read(&upload, &kata).unwrap();
    let grade = kata::pipeline::Grader::new(&builder(), &kata).grade(&submission, &Default::default());
    let text = kata::internals::plain(&grade.unwrap().redacted(), &view);
    assert!(text.lines().count() <= 21 && text.lines().all(|line| line.chars().count() <= 80), "{text}");
    text
}

#[track_caller]
fn assert_has(text: &str, wanted: &[&str]) {
    for words in wanted {
        assert!(text.contains(words), "no {words:?} in:\n{text}");
    }
}

#[test]
fn a_failure_has_the_warnings_of_its_function_and_its_helpers_only() {
    let handin = game_over("let spare = 1;\n    reached(score_a, score_b)")
        .replacing("fn game_over", "#[allow(dead_code, unused_variables)]\nfn game_over")
        .replacing("fn main() {", "fn main() {\n    let elsewhere = 1;")
        .appending("fn reached(a: u32, b: u32) -> bool { a > 99 }\n");
    let cold = handin.grade();
    assert_eq!(
        warnings(&cold, "game_over"),
        [
            "warning: unused variable: `spare` @ let spare = 1;",
            "warning: unused variable: `b` @ fn reached(a: u32, b: u32) -> bool { a > 99 }"
        ]
    );
    assert!(!in_full(&cold).contains("underscore"));
    assert_eq!(handin.grade(), cold);
}

#[test]
fn a_removed_print_causes_no_warning() {
    let body = "let shown = 1;\n    let spare = 2;\n    println!(\"{shown}\");\n    dbg!(limit);\n    vec![]";
    let grade = Handin::of("lotto").replacing(RIGHT_DRAW, &format!("{RIGHT_DRAW};\n    {body}")).grade();
    assert_eq!(warnings(&grade, "generate_numbers"), ["warning: unused variable: `spare` @ let spare = 2;"]);
}

#[test]
fn the_first_error_has_its_code_its_places_and_its_corrected_line() {
    let moved = "let text = String::new();\n    drop(text);\n    text.is_empty()";
    let wanted = ["[E0382]", "value moved here:\n", "| let text = String::new();", "| drop(text.clone());"];
    assert_has(&report(&game_over(moved)), &wanted);
    let borrowed = report(&game_over("[score_a, score_b].contains(15)"));
    assert_has(&borrowed, &["[E0308]", "expected `&u32`", "| [score_a, score_b].contains(&15)\n"]);
    assert_has(&report(&game_over("let v = score_a > score_b;\n    v;")), &["| v;\n", "| v\n"]);
}

#[test]
fn text_that_is_not_rust_is_named() {
    let markers = "<<<<<<< HEAD\n        _ => TIE,\n=======\n        _ => 0,\n>>>>>>> main\n";
    let conflict = Handin::of("rps").replacing("        _ => TIE,\n", markers);
    assert_loses(&conflict.grade(), "choose_winner", "merge conflict");
    assert_loses(&game_over("\u{a0}score_a > 15").grade(), "game_over", "no-break space (U+00A0)");
    assert_loses(&game_over("\"a” == \"b\"").grade(), "game_over", "curly quote");
}

#[test]
fn advice_on_rand_is_given_only_where_it_is_true() {
    let reserved = said(&game_over("let gen = 1; gen > score_a").grade(), "game_over");
    assert!(reserved.contains("Choose another name") && !reserved.contains("random"), "{reserved}");
    let old = said(&Handin::of("racquetball").replacing("random_bool", "gen_bool").grade(), "sim_one_game");
    assert!(old.contains("is now `random_bool`") && !old.contains("RngExt"), "{old}");
}

#[test]
fn code_added_to_given_is_explained() {
    let handin = game_over("given::is_over(score_a, score_b)");
    let given = handin.path("given.rs");
    write(&given, read(&given) + "pub fn is_over(a: u32, b: u32) -> bool { a > b }\n");
    let grade = handin.grade();
    assert_loses(&grade, "game_over", "Grading uses the original given.rs");
    assert_has(&grade.notes.concat(), &["does not have `is_over`"]);
}

#[test]
fn a_repaired_error_comes_before_the_extra_credit() {
    let handin = Handin::of("lotto").replacing("let mut plays = 0;", "let mut plays = 0");
    write(handin.path("extra.rs"), read(repo("skeleton/lotto/extra.rs")));
    let grade = handin.grade();
    assert_has(&grade.notes.concat(), &["does not build", "lotto.rs"]);
    assert_eq!(grade.next_part(), None);
}

#[test]
fn tips_are_for_passing_parts_and_keep_the_rules() {
    let (_folder, root) = work();
    let lotto = root.join("lotto");
    assert_has(&stdout(kata(&lotto).arg("tips"), 1), &["No part passes yet"]);
    let file = lotto.join("lotto.rs");
    write(&file, read(repo("solutions/lotto/lotto.rs")).replace("#[allow(clippy::needless_range_loop)]", ""));
    replace_in(&file, RIGHT_DRAW, &format!("return {RIGHT_DRAW};"));
    replace_in(&file, "let mut plays = 0;", "let mut plays = 1;\n    plays = plays + 1;");
    // Clippy would use `skip` here, which the rules allow only in extra.rs.
    let index_loop = "let list = [1, 2];\n    for i in 1..list.len() { assert!(list[i] > 0); }";
    replace_in(&file, "return balls.sample", &format!("{index_loop}\n    return balls.sample"));
    let extra = lotto.join("extra.rs");
    write(&extra, read(repo("solutions/lotto/extra.rs")));
    replace_in(&extra, "-> Vec<u32> {", &format!("-> Vec<u32> {{\n    {index_loop}"));
    let tips = stdout(kata(&lotto).arg("tips"), 0);
    assert_eq!(tips.matches(".skip(1)").count(), 1, "{tips}");
    assert_has(&tips, &["extra.rs:"]);
    assert_has(&tips, &["(clippy::needless_return)", &format!("| {RIGHT_DRAW}\n")]);
    assert!(!tips.contains("plays"), "{tips}");
    assert_has(&stdout(kata(&lotto).arg("check"), 1), &["`kata tips`"]);
}
