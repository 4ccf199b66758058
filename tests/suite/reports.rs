//! What a student reads.

use crate::support::*;

fn report(handin: &Handin) -> String {
    let output = kata(handin.folder.path()).arg("check").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.lines().count() <= 23 && text.lines().all(|line| line.chars().count() <= 80), "{text}");
    text
}

fn wrong(id: &'static str, name: &str) -> Handin {
    Handin::of(id).patched(&format!("{id}.rs"), &read(repo(&format!("solutions/{id}/wrong/{name}.rs"))))
}

#[test]
fn skeleton() {
    let handin = Handin::of("lotto");
    copy_sources("skeleton/lotto", handin.folder.path());
    insta::assert_snapshot!(report(&handin));
}

#[test]
fn wrong_answer() {
    let report = report(&wrong("racquetball", "over-needs-a-margin"));
    insta::assert_snapshot!(report);
}

#[test]
fn the_readme_shows_the_report_of_the_first_run() {
    let folder = tempfile::TempDir::new().unwrap();
    let first_run = stdout(kata(folder.path()).env("CARGO_PKG_NAME", env!("CARGO_PKG_NAME")), 0);
    // The grader says `kata` where that is installed.
    let as_installed = |text: &str| text.replace("cargo run --", "kata");
    let shown = as_installed(&format!(
        "$ cargo run
{first_run}```"
    ));
    assert!(
        as_installed(&read(repo("README.md"))).contains(&shown),
        "the README must show:
{first_run}"
    );
}

#[test]
fn compile_error() {
    insta::assert_snapshot!(report(&Handin::of("lotto").replacing("num.unwrap_or(5)", "num")));
}

#[test]
fn panic() {
    insta::assert_snapshot!(report(&Handin::of("lotto").replacing("missed < prizes", "missed <= prizes")));
}

#[test]
fn broken_rule() {
    insta::assert_snapshot!(report(&wrong("lotto", "uses-push")));
}

#[test]
fn dialogue_slip() {
    insta::assert_snapshot!(report(&wrong("kivipeli", "tie-line-without-full-stop")));
}

#[test]
fn skewed_distribution() {
    insta::assert_snapshot!(report(&Handin::of("lotto").replacing("unwrap_or(34)", "unwrap_or(33)")));
}

#[test]
fn full_marks() {
    insta::assert_snapshot!(report(&Handin::of("racquetball")));
}

#[test]
fn colour_is_only_added() {
    let handin = wrong("kivipeli", "menu-without-spaces");
    let coloured = stdout(handin.check().env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"), 1);
    assert!(coloured.contains("\x1b["));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), stdout(&mut handin.check(), 1));
    assert!(!stdout(handin.check().env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"), 1).contains('\x1b'));
}

#[test]
fn a_mistake_is_named_in_the_students_own_code_and_at_any_seed() {
    let named = |handin: &Handin, seed: &str| {
        let grade = graded(handin.check().args(["--seed", seed]));
        grade.next_part().unwrap().mistake.clone().map(|mistake| mistake.id)
    };
    let reworded = game_over("if score_a > 15 { true } else { score_b > 15 }");
    assert_eq!(named(&reworded, "0").as_deref(), Some("over-only-past-fifteen"));
    let other_draws = Handin::of("racquetball")
        .replacing("a_serves = true", "a_serves = false")
        .replacing("let mut score_a", "rng.random::<u8>(); let mut score_a");
    assert_eq!(named(&other_draws, "5").as_deref(), Some("b-serves-first"));
    assert_eq!(named(&game_over("score_a >= 15 || score_b >= 15 || score_a == 7"), "0"), None);
}

#[test]
fn values_have_the_names_that_the_handout_gives_them() {
    let handin =
        Handin::of("rps").patched("rps.rs", "fn choose_winner(a: i32, b: i32) -> i32 { (b - a).signum() }");
    let grade = handin.grade();
    assert_loses(
        &grade,
        "choose_winner",
        "call: choose_winner(ROCK, PAPER)\nexpected: COMPUTER\ngot: PLAYER",
    );
    let own_question = Handin::of("rps").replacing("= ask_player_choice();", "= ROCK;").grade();
    let scripted = said(&own_question, "main");
    assert!(scripted.contains("then ROCK, then SCISSORS, then PAPER"), "{scripted}");
}

#[test]
fn only_code_that_draws_from_a_copy_of_the_generator_is_told_so() {
    let told = |old: &str, new: &str| {
        let handin = Handin::of("lotto").replacing(old, new);
        said(&graded(handin.check().args(["--only", "generate_numbers"])), "generate_numbers")
    };
    let short_range = told("1..=limit", "1..limit");
    assert!(
        short_range.contains("call: generate_numbers(") && !short_range.contains("generator"),
        "{short_range}"
    );
    assert!(told("sample(rng,", "sample(&mut rng.clone(),").contains("a copy of the generator"));
    let no_draw = told("balls.sample(rng, num.unwrap_or(5))", "(1..=num.unwrap_or(5) as u32).collect()");
    assert!(no_draw.contains("took no random number") && !no_draw.contains("copy"), "{no_draw}");
}
