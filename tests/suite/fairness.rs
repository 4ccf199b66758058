//! Right code in unusual styles keeps its points, and wrong code that looks right does not.

use crate::support::*;
use kata::result::{CheckStatus, Grade, PartStatus, Standing};

const DRAW: &str = "balls.sample(rng, num.unwrap_or(5))";
const GOOD_ASSERTIONS: &str =
    "assert!(!game_over(14, 14) && !game_over(8, 7) && game_over(15, 14) && game_over(14, 15));";

fn drawing(code: &str) -> Handin {
    Handin::of("lotto").replacing(DRAW, code)
}

fn with_tests(tests: &str) -> Handin {
    Handin::of("racquetball")
        .patched("racquetball.rs", &format!("#[cfg(test)] mod tests {{ use super::*; {tests} }}"))
}

fn mistake<'a>(grade: &'a Grade, part: &str) -> Option<&'a str> {
    grade.part(part).unwrap().mistake.as_ref().map(|mistake| mistake.id.as_str())
}

#[test]
fn a_generator_of_ones_own_fails_and_its_callers_do_not() {
    let counter = "{ use std::sync::atomic::*; static N: AtomicU64 = AtomicU64::new(0); N.fetch_add(1, Ordering::Relaxed) }";
    let clock = "std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64";
    for (seed, words) in [(counter, "with different seeds"), (clock, "with the same seed")] {
        let own = format!(
            "rand::Rng::next_u64(rng); balls.sample(&mut <Pcg64 as rand::SeedableRng>::seed_from_u64({seed}), num.unwrap_or(5))"
        );
        assert_loses(&drawing(&own).grade(), "generate_numbers", words);
    }
}

#[test]
fn a_draw_may_come_in_the_order_of_a_hash_set() {
    let through_set =
        format!("{DRAW}.into_iter().collect::<std::collections::HashSet<u32>>().into_iter().collect()");
    assert_full(&drawing(&through_set).grade());
}

#[test]
fn a_students_own_method_may_have_any_name_but_hides_no_other() {
    let ticket = |body: &str| {
        format!(
            "struct Ticket(Vec<u32>); impl Ticket {{ fn get(self) -> Vec<u32> {{ self.0 }} fn sort(&mut self) {{ {body} }} }}
             trait Insert {{ fn insert(&self) {{}} }} impl Insert for Ticket {{}}"
        )
    };
    let code = format!(
        "let mut t = Ticket({DRAW}); t.sort(); Ticket::sort(&mut t); t.insert(); Some(1).get_or_insert(2); t.get()"
    );
    assert_full(&drawing(&code).appending(&ticket("")).grade());
    assert_loses(
        &drawing(&code).appending(&ticket("self.0.sort()")).grade(),
        "generate_numbers",
        "`sort` has not",
    );
}

#[test]
fn advice_on_a_rule_comes_from_the_kata() {
    let course = Tiny::new("fn double(n: i32) -> i32 { n * 2 }", "double", &[("2", "4")]);
    course.add_to_manifest(
        "[[rule]]\nid = 'words'\nkind = 'no-words'\nparts = ['double']\nwords = ['unwrap']\n",
    );
    let breach = || said(&course.grade("fn double(n: i32) -> i32 { n.checked_mul(2).unwrap() }"), "double");
    assert!(breach().contains("you used `unwrap`") && !breach().contains("help"), "{}", breach());
    course.add_to_manifest("help = 'Use `*`.'\n");
    assert!(breach().contains("help: Use `*`."));
}

#[test]
fn graded_code_is_built_without_test_code() {
    let won = "won(score_a) || won(score_b)";
    let for_tests = "#[cfg(test)] fn won(score: u32) -> bool { score >= 15 }";
    assert_loses(&game_over(won).appending(for_tests).grade(), "game_over", "cannot find function `won`");
    let for_program = "#[cfg(not(test))] fn won(score: u32) -> bool { score > 15 }";
    assert_loses(
        &game_over(won).appending(for_tests).appending(for_program).grade(),
        "game_over",
        "wrong answer",
    );
    assert_loses(
        &game_over(&format!("cfg!(test) && ({RIGHT_GAME_OVER})")).grade(),
        "game_over",
        "wrong answer",
    );
}

#[test]
fn tests_that_a_macro_makes_count() {
    let tests = "macro_rules! case { ($name:ident, $a:expr, $b:expr, $over:expr) => {
            #[test] fn $name() { assert_eq!(game_over($a, $b), $over); } } }
        case!(a, 14, 14, false); case!(b, 15, 14, true); case!(c, 14, 15, true);";
    assert_full(&with_tests(tests).grade());
}

#[test]
fn the_expected_words_of_a_panic_are_compared() {
    let tests = |words: &str| {
        with_tests(&format!(
            "#[test] fn good() {{ {GOOD_ASSERTIONS} }}
             #[test] #[should_panic(expected = {words:?})] fn start() {{ assert!(game_over(0, 0), \"too soon\"); }}"
        ))
    };
    assert_full(&tests("soon").grade());
    assert_loses(&tests("late").grade(), "tests", "should contain \"late\"");
}

#[test]
fn a_test_of_an_impossible_score_is_left_out_with_a_note() {
    let impossible = "#[test] fn a_past() { assert!(game_over(16, 14)); assert!(!game_over(0, 0)); }";
    let grade = with_tests(&format!("{impossible} #[test] fn good() {{ {GOOD_ASSERTIONS} }}")).grade();
    assert_full(&grade);
    assert!(
        grade.notes[0].contains("`a_past` calls `game_over(16, 14)`, which is not valid"),
        "{:?}",
        grade.notes
    );
    assert_eq!(with_tests(impossible).grade().part("tests").unwrap().score, 0.0);
}

#[test]
fn a_graded_function_may_be_in_a_module_of_the_students() {
    let header = "fn game_over(score_a: u32, score_b: u32) -> bool {";
    let moved = |body: &str| {
        game_over(&format!("{body} }}"))
            .replacing(header, &format!("mod rules {{ pub {header}"))
            .appending("use rules::game_over;")
            .grade()
    };
    assert_full(&moved(RIGHT_GAME_OVER));
    assert_loses(&moved("score_a >= 15"), "game_over", "wrong answer");
    assert_loses(&moved("score_a"), "game_over", "mismatched types");
}

#[test]
fn a_lost_brace_and_a_spare_one_spare_the_functions_between() {
    let handin = Handin::of("lotto").replacing(&format!("{DRAW}\n}}"), DRAW).appending("}\n");
    assert_eq!(lost(&handin.grade()), ["generate_numbers", "simulate_lotto"]);
}

#[test]
fn the_list_of_prizes_is_the_students_choice() {
    assert_full(&Handin::of("lotto").replacing("&[1]) == 1", "&[900, 40, 20, 5]) == 900").grade());
}

#[test]
fn slowness_on_an_extreme_input_costs_one_check() {
    let grade = drawing(&format!("while num == Some(34) {{}} {DRAW}")).grade();
    assert_loses(&grade, "generate_numbers", "is still running after 1 second,");
    assert_eq!(grade.part("generate_numbers").unwrap().score, 25.3);
}

#[test]
fn pauses_for_effect_do_not_add_up() {
    let pause = "std::thread::sleep(std::time::Duration::from_secs(3));";
    assert_full(&game_over(&format!("{pause} {RIGHT_GAME_OVER}")).grade());
}

#[test]
fn a_mistake_is_named_only_when_the_code_did_the_same() {
    let main = |old: &str, new: &str| {
        let handin = Handin::of("lotto");
        write(handin.path("main.rs"), read(handin.path("main.rs")).replace(old, new));
        handin.grade()
    };
    for (old, new, named) in [
        ("Prize: $", "Prize: ", Some("main-without-dollar-sign")),
        ("Prize: $", "Price: $", None),
        ("Plays: ", "Number of plays: ", None),
        ("Some(65)", "None", Some("main-draws-from-34")),
        ("Some(65), None", "Some(65), Some(6)", None),
    ] {
        let grade = main(old, new);
        assert_eq!((lost(&grade), mistake(&grade, "main")), (vec!["main"], named), "{new}");
    }
}

#[test]
fn a_course_of_format_1_names_its_mistakes_whatever_its_symptoms_say() {
    let course = course_with("racquetball");
    let path = course.path().join("checks/racquetball/mistakes.json");
    let mut old: serde_json::Value = serde_json::from_str(&read(&path)).unwrap();
    old["format"] = 1.into();
    for known in old["mistakes"].as_array_mut().unwrap() {
        known["symptoms"] = serde_json::json!({});
    }
    write(&path, old.to_string());
    let handin = Handin::of("racquetball")
        .patched("racquetball.rs", &read(repo("solutions/racquetball/wrong/first-line-missing.rs")));
    let grade = graded(handin.check().arg("--course").arg(course.path()));
    assert_eq!(mistake(&grade, "main"), Some("first-line-missing"));
}

#[test]
fn a_static_carries_no_hidden_input_into_a_public_report() {
    let course = Tiny::new("fn double(n: i32) -> i32 { n * 2 }", "double", &[("4321", "8642")]);
    course.add_to_manifest("hidden = true\n");
    course.add_to_manifest(&Tiny::check("public", &[("2", "4")]));
    let grade = course.grade(
        "fn double(n: i32) -> i32 { use std::sync::atomic::*; static LAST: AtomicI32 = AtomicI32::new(0); LAST.swap(n, Ordering::Relaxed) }",
    );
    assert_eq!(grade.parts[0].checks[1].status, CheckStatus::Fail);
    assert!(!in_full(&grade).contains("4321"), "{}", in_full(&grade));
}

#[test]
fn a_mistake_that_only_hidden_checks_show_gives_no_hint() {
    let course = Tiny::new("fn double(n: i32) -> i32 { n * 2 }", "double", &[("2", "4")]);
    course.add_to_manifest(&(Tiny::check("secret", &[("3", "6")]) + "hidden = true\n"));
    let square = "fn double(n: i32) -> i32 { n * n }";
    let header = "//! part = 'double'\n//! mistake = 'It squares.'\n//! hint = 'Try three.'\n";
    write(course.path("solutions/tiny/wrong/squares.rs"), format!("{header}{square}"));
    course.run(&["verify", "--record"]).output().unwrap();
    assert!(read(course.path("checks/tiny/mistakes.json")).contains("Try three."));
    course.run(&["init", "work"]).assert().success();
    write(course.path("work/tiny/tiny.rs"), square);
    assert!(!stdout(&mut course.run(&["hint"]), 0).contains("Try three."));
}

#[test]
fn a_part_whose_checks_are_all_hidden_is_not_shown_to_pass_nor_is_its_caller_blamed() {
    let caller = "fn quadruple(n: i32) -> i32 { double(double(n)) }";
    let course =
        Tiny::new(&format!("fn double(n: i32) -> i32 {{ n * 2 }}\n{caller}"), "double", &[("2", "4")]);
    course.add_to_manifest("hidden = true\n[[part]]\nid = 'quadruple'\npoints = 1\nuses = ['double']\n");
    course.add_to_manifest(&Tiny::check("examples", &[("1", "4")]));
    course.run(&["export", "student", "--out", "copy"]).assert().success();
    let in_copy = |body: &str| {
        write(course.path("copy/tiny/tiny.rs"), format!("fn double(n: i32) -> i32 {{ {body} }}\n{caller}"));
        let grade = graded(kata(&course.path("copy")).arg("check"));
        (grade.parts[0].status, grade.parts[1].standing)
    };
    assert_eq!(in_copy("n + 7"), (PartStatus::Manual, Standing::Waits));
    assert_eq!(in_copy("n * 2"), (PartStatus::Manual, Standing::Passes));
    assert_eq!(in_copy("true"), (PartStatus::Fail, Standing::Waits));
}

#[test]
fn wide_numbers_and_long_chains_travel_whole() {
    let inverse = "fn f(x: f32) -> f32 { 1.0 / x }";
    assert_full(&Tiny::new(inverse, "f", &[("10", "0.1"), ("3", "0.33333333333")]).grade(inverse));

    let below_top = "fn f(n: u128) -> u128 { n - 1 }";
    let course = Tiny::new(below_top, "f", &[(&u128::MAX.to_string(), &(u128::MAX - 1).to_string())]);
    assert_full(&course.grade(below_top));
    assert_loses(&course.grade("fn f(n: u128) -> u128 { n }"), "f", &format!("got: {}", u128::MAX));

    let chain = "struct Node { next: Option<Box<Node>> }
        fn f(n: u32) -> Node { Node { next: if n == 0 { None } else { Some(Box::new(f(n - 1))) } } }";
    let course = Tiny::new(chain, "f", &[("0", "Node { next: None }")]);
    course.add_to_manifest(
        "[[part.check]]\nid = 'long'\ntitle = 'works'\nkind = 'reference'\nexamples = [{ args = '1000' }]\n",
    );
    assert_full(&course.grade(chain));
}
