//! What the failing call printed is shown, and changes no score.

use crate::support::*;
use crate::whole_programs::{Small, failure};
use kata::result::Grade;

fn printed<'a>(grade: &'a Grade, part: &str) -> &'a str {
    failure(grade, part).printed.as_deref().unwrap_or_else(|| panic!("{}", in_full(grade)))
}

/// `total` must be silent, and the course deducts for a print in it.
fn silent_course() -> Tiny {
    let course = Tiny::new("pub fn total(n: u32) -> u32 { n }", "total", &[("3", "3"), ("100", "100")]);
    course.add_to_manifest("silent = true\n");
    course.add_to_manifest(&(Tiny::check("secret", &[("4321", "4321")]) + "hidden = true\n"));
    course.add_to_manifest("[repairs]\npoints = 0.1\nmost = 1\n");
    course
}

#[test]
fn removed_prints_are_shown_in_order_for_the_failing_public_call_only() {
    let code = "pub fn total(n: u32) -> u32 {
        println!(\"out {n}\");
        std::eprintln!(\"err {}\", n + 1);
        dbg!(n.min(50))
    }";
    let course = silent_course();
    let grade = course.grade(code);
    assert_eq!(printed(&grade, "total"), "out 100\nerr 101\n[tiny.rs:4] n.min(50) = 50\n");
    assert!(grade.deductions.iter().all(|it| it.message.ends_with("remove this before you hand in")));
    assert_eq!(grade.deductions.len(), 3);
    assert!(!in_full(&grade).contains("4321"));

    let with_a_repair = course.grade(&code.replace("1);\n", "1);\nlet m = n\nlet k = m;\n"));
    assert!(printed(&with_a_repair, "total").starts_with("out 100\n"));
}

#[test]
fn a_print_in_a_long_loop_is_cut_and_is_no_flood() {
    let code = "pub fn total(n: u32) -> u32 { for i in 0..200_000 { println!(\"pass {i}\"); } n + 1 }";
    let grade = silent_course().grade(code);
    assert_eq!(failure(&grade, "total").got.as_deref(), Some("4"));
    let printed = printed(&grade, "total");
    assert!(printed.starts_with("pass 0\npass 1\n") && printed.chars().count() == 1001, "{printed}");
}

#[test]
fn the_error_output_is_shown_beside_a_dialogue_and_is_no_part_of_it() {
    let noisy =
        || Handin::of("rps").replacing("    loop {", "    eprintln!(\"seen {}\", 40 + 2);\n    loop {");
    assert_full(&graded(noisy().check().args(["--only", "ask_player_choice"])));
    let grade =
        graded(noisy().replacing("1 = ROCK", "1 = ROK").check().args(["--only", "ask_player_choice"]));
    assert_eq!(printed(&grade, "ask_player_choice"), "seen 42\n");
}

#[test]
fn a_failing_distribution_shows_the_prints_of_one_call() {
    let handin = Handin::of("lotto")
        .replacing("1..=limit.unwrap_or(34);", "1..=limit.unwrap_or(33); println!(\"drawing\");");
    let grade = graded(handin.check().args(["--only", "generate_numbers"]));
    let charted = grade.part("generate_numbers").unwrap().failed().find(|check| check.chart.is_some());
    assert_eq!(charted.unwrap().failure.as_ref().unwrap().printed.as_deref(), Some("drawing\n"));
}

#[test]
fn a_whole_program_shows_what_it_printed_before_an_endless_loop() {
    let manifest = "[[part]]\nid = 'sum'\npoints = 1\n[[part.check]]\nid = 'runs'\ntitle = 'runs'\n\
        kind = 'program'\n[[part.check.run]]\noutput = '3'\n";
    let small = Small::new("src/main.rs", "fn main() {}", manifest);
    small.hand_in("src/main.rs", "fn main() { println!(\"one\"); eprintln!(\"two\"); loop {} }");
    assert_eq!(printed(&graded(&mut small.check()), "sum"), "one\ntwo\n");
}
