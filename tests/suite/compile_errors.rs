//! Code that the compiler rejects costs its own part, and the rest is graded.

use crate::support::*;

fn line_of(handin: &Handin, words: &str) -> usize {
    read(handin.main_file()).lines().position(|line| line.contains(words)).unwrap() + 1
}

#[test]
fn any_error_costs_its_own_function_only() {
    for (body, words) in [
        ("score_a", "mismatched types"),
        ("score_a >= 15 || || score_b +", "expected"),
        ("let s = String::new(); drop(s); s.is_empty()", "moved value"),
        ("println!(\"{} {}\", score_a); true", "positional argument"),
        ("[true][1]", "will panic"),
        ("“a” == score_a", "unknown start of token"),
        ("if score_a >= 15 {\n        return true;\n    false", "probably never closed"),
        ("true }", "has nothing to close"),
        ("println!(\"a); true", "never closed"),
        (
            "unsafe extern \"C\" { fn no_such_symbol() -> bool; } unsafe { no_such_symbol() }",
            "can't be linked",
        ),
    ] {
        assert_loses(&game_over(body).grade(), "game_over", words);
    }
}

#[test]
fn an_error_is_shown_at_the_students_own_file_and_line() {
    let handin = Handin::of("lotto").replacing("return prizes[missed];", "return missed;");
    let line = line_of(&handin, "return missed;");
    std::fs::rename(handin.main_file(), handin.path("Lotto (1).rs")).unwrap();
    assert_loses(&handin.grade(), "lotto_prize", &format!("Lotto (1).rs:{line}: mismatched types"));
}

#[test]
fn a_lost_brace_is_pointed_at() {
    let handin = Handin::of("lotto")
        .replacing("            matches += 1;\n        }\n", "            matches += 1;\n");
    assert_loses(
        &handin.grade(),
        "lotto_prize",
        &format!("lotto.rs:{}:", line_of(&handin, "if winning.contains")),
    );
}

#[test]
fn a_missing_function_or_another_signature_spares_the_callers() {
    let header = "fn game_over(score_a: u32, score_b: u32)";
    assert_loses(
        &Handin::of("racquetball").replacing(header, "fn is_over(score_a: u32, score_b: u32)").grade(),
        "game_over",
        "no function",
    );
    assert_loses(
        &Handin::of("racquetball").replacing(header, "fn game_over(score_a: i64, score_b: i64)").grade(),
        "game_over",
        "signature",
    );
}

#[test]
fn a_broken_helper_costs_the_parts_that_use_it() {
    let broken = "fn reached(score: u32) -> bool { score >= \"15\" }";
    assert_loses(
        &game_over("reached(score_a) || reached(score_b)").appending(broken).grade(),
        "game_over",
        "mismatched types",
    );
    let unused =
        Handin::of("racquetball").appending(broken).appending("\nuse std::{fmt, no_such_module};").grade();
    assert_full(&unused);
    assert_eq!(unused.notes.len(), 2, "{:?}", unused.notes);
}

#[test]
fn broken_tests_cost_only_the_tests() {
    assert_loses(
        &Handin::of("racquetball").replacing("game_over(8, 7)", "game_over(8)").grade(),
        "tests",
        "2 arguments",
    );
}

#[test]
fn old_rand_calls_are_explained() {
    for (call, words) in [
        ("rng.gen::<f64>() < 0.5 && true", "`gen` is now `random`"),
        ("rng.gen_bool(0.5) && true", "random_bool"),
        ("rand::rng().random_bool(0.5) && true", "that is passed to your function"),
        ("rand::random::<bool>() && true", "that is passed to your function"),
    ] {
        let handin = Handin::of("racquetball")
            .replacing("rng.random_bool(if a_serves { prob_a } else { prob_b })", call);
        assert_loses(&handin.grade(), "sim_one_game", words);
    }
    assert_loses(
        &Handin::of("racquetball").replacing("use rand::RngExt;", "use rand::Rng;").grade(),
        "sim_one_game",
        "use rand::RngExt;",
    );
}

#[test]
fn code_that_hangs_the_compiler_costs_its_own_part() {
    let body = "#[allow(long_running_const_eval)] const NEVER: bool = loop {}; NEVER";
    assert_loses(&game_over(body).grade_with_short_limits(), "game_over", "compiler can't finish");
}

#[test]
fn code_that_floods_the_compiler_costs_its_own_part() {
    let body = "macro_rules! twice { ($($t:tt)*) => { twice!($($t)* $($t)*) } } twice!(x)";
    assert_loses(&game_over(body).grade(), "game_over", "compile");
}

#[test]
fn a_students_lint_settings_change_nothing() {
    let handin = Handin::of("racquetball").appending("fn unused() {}");
    write(handin.main_file(), format!("#![deny(warnings, missing_docs)]\n{}", read(handin.main_file())));
    assert_full(&graded(handin.check().env("RUSTFLAGS", "-Dwarnings -Copt-level=3")));
}

#[test]
fn a_slip_between_functions_costs_only_the_parts_that_need_that_line() {
    let lotto = |old: &str, new: &str| Handin::of("lotto").replacing(old, new).grade();
    assert_loses(
        &lotto("pub fn generate_numbers", "pub def generate_numbers"),
        "generate_numbers",
        "starts with `fn`",
    );
    let mended = lotto("use rand_pcg::Pcg64;", "use rand_pcg::Pcg64");
    assert!(
        lost(&mended).is_empty() && mended.deductions[0].message == "lotto.rs:3: a `;` is missing",
        "{}",
        in_full(&mended)
    );
    let prose = lotto("/// The prize that", "Name: A Student\n# The prize that");
    assert!(lost(&prose).is_empty() && prose.notes[0].contains("outside a function"), "{}", in_full(&prose));
    let comma = Handin::of("lotto")
        .replacing("unwrap_or(10_000)", "unwrap_or(MOST)")
        .appending("const MOST: u32 = 10,000;\n/// The end");
    assert_loses(&comma.grade(), "simulate_lotto", "found `,`");

    let racquetball = |old: &str, new: &str| Handin::of("racquetball").replacing(old, new).grade();
    let unmended = racquetball("use rand_pcg::Pcg64;", "use rand_pcg::Pcg64");
    assert_eq!(lost(&unmended), ["sim_n_games", "sim_one_game"]);
    assert!(said(&unmended, "sim_n_games").contains("racquetball.rs:5: a `;` is missing"));
    assert!(lost(&racquetball("/// Is the game over", "/* Is the game over")).is_empty());
    assert_loses(&racquetball("mod given;", ""), "main", "racquetball.rs lacks `mod given;`");
}

#[test]
fn a_name_that_is_misspelled_throughout_costs_its_own_part_where_there_are_no_repairs() {
    let handin = Handin::of("racquetball");
    write(handin.main_file(), read(handin.main_file()).replace("game_over", "gameover"));
    let grade = handin.grade();
    assert_loses(&grade, "game_over", "has no function");
    assert!(grade.notes[0].starts_with("`gameover` should be spelled `game_over`"));
}
