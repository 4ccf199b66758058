//! What the grader mends in its own copy, and what that costs.

use crate::support::*;

const DECISION: &str = "let missed = attempt.len() - matches;";

#[test]
fn each_slip_costs_one_point_and_no_more() {
    for (old, new, words) in [
        ("pub fn lotto_prize", "fn lotto_prize", "`pub`"),
        ("pub fn simulate_lotto", "pub fn simulateLoto", "spelled `simulate_lotto`"),
        ("use rand::seq::IteratorRandom;", "", "use rand::"),
        ("use rand_pcg::Pcg64;", "", "use rand_pcg::Pcg64;"),
        ("let mut plays = 0;", "let mut plays = 0", "`;`"),
        (DECISION, "let missed = dbg!(attempt.len() - matches);", "dbg!"),
        (DECISION, "let missed = attempt.len() - matches; dbg!(missed);", "dbg!"),
        (
            DECISION,
            "let missed = attempt.len() - matches; if missed == 0 { println!(\"jackpot\") }",
            "println!",
        ),
        (
            DECISION,
            "let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); let missed = attempt.len() - matches;",
            "reads input",
        ),
        ("use rand_pcg::Pcg64;", "use rand_pcg::Pcg64;\nfn main() { undefined() }", "stray `main`"),
    ] {
        let grade = Handin::of("lotto").replacing(old, new).grade();
        assert_eq!(
            (lost(&grade), grade.deducted(), grade.score),
            (vec![], 1.0, 99.5),
            "{new}: {}",
            in_full(&grade)
        );
        assert!(grade.deductions[0].message.contains(words), "{:?}", grade.deductions);
    }
}

#[test]
fn a_renamed_parameter_costs_a_point_unless_it_only_gains_an_underscore() {
    let renamed = |name: &str| {
        let handin = Handin::of("lotto");
        write(handin.main_file(), read(handin.main_file()).replace("max_pick", name));
        handin.grade().deducted()
    };
    assert_eq!((renamed("top"), renamed("_max_pick")), (1.0, 0.0));
}

#[test]
fn deductions_stop_at_five_and_spare_the_submission() {
    let handin = Handin::of("lotto").replacing(DECISION, &format!("{}{DECISION}", "println!();\n".repeat(7)));
    let before = read(handin.main_file());
    let grade = handin.grade();
    assert_eq!((grade.deducted(), grade.deductions.len(), read(handin.main_file())), (5.0, 7, before));
    assert_eq!(graded(handin.check().args(["--only", "main"])).deducted(), 0.0);
}

#[test]
fn a_kata_without_repairs_mends_nothing() {
    let grade = game_over("let a = score_a >= 15\n a || score_b >= 15").grade();
    assert_loses(&grade, "game_over", "expected `;`");
    assert_eq!(grade.deducted(), 0.0);
}
