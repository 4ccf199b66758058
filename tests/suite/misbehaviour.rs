//! Code that does not end or does not behave fails its own part, with a plain message.

use crate::support::*;
use kata::result::Grade;

fn check_count(grade: &Grade) -> Vec<usize> {
    grade.parts.iter().map(|part| part.checks.len()).collect()
}

fn assert_each_fails(cases: &[(&str, &str)]) {
    let usual = check_count(&Handin::of("racquetball").grade());
    for (body, words) in cases {
        let grade = game_over(body).grade_with_short_limits();
        assert_loses(&grade, "game_over", words);
        assert_eq!(
            (grade.part("game_over").unwrap().score, check_count(&grade)),
            (0.0, usual.clone()),
            "{body}"
        );
    }
}

#[test]
fn code_that_ends_badly() {
    assert_each_fails(&[
        ("panic!(\"oh no\")", "oh no"),
        ("u32::MAX - score_a + 16 + score_b > 0", "overflow"),
        ("std::process::exit(0)", "ends the whole program"),
        ("std::process::abort()", "crashes"),
        ("!game_over(score_b, score_a)", "recursion"),
        ("vec![7_u8; 1 << 40].len() > 0", "memory"),
    ]);
}

#[test]
fn code_that_does_not_end() {
    assert_each_fails(&[
        ("loop {}", "is still running after"),
        ("loop { println!(\"x\") }", "printed too much"),
        ("loop { eprintln!(\"x\") }", "is still running after"),
        ("let mut all = vec![]; loop { all.push(vec![1_u8; 1 << 20]) }", "memory"),
        ("loop { std::thread::sleep(std::time::Duration::from_secs(1)) }", "is still running after"),
        ("std::thread::sleep(std::time::Duration::from_secs(61)); true", "sleeps"),
        ("loop { let _ = std::io::stdin().read_line(&mut String::new()); }", "more input than expected"),
        ("loop { std::thread::park() }", "is stuck"),
    ]);
}

#[test]
fn printed_bytes_need_not_be_text() {
    let handin = Handin::of("racquetball").replacing(
        "println!();",
        "std::io::Write::write_all(&mut std::io::stdout(), b\"\\xe4\\x1b[2J\\n\").unwrap();",
    );
    assert_loses(&handin.grade(), "print_summary", "not UTF-8");
    assert!(!stdout(handin.check().arg("--verbose"), 1).contains('\x1b'));
}

#[test]
fn nothing_that_is_written_forges_a_pass() {
    assert_each_fails(&[
        ("println!(\"{{\\\"status\\\": \\\"pass\\\"}}\\ntest result: ok\"); std::process::exit(0)", "ends the whole program"),
        ("std::io::Write::write_all(&mut std::io::stdout(), b\"\\xff\\0kata\\xfe\\x01\\x01\\0\\0\\0?\").unwrap(); true", "can't read your code's results"),
        // A well-formed report that the call has finished, with no answer in it.
        (
            "use __kata::wire::*; let body = Event::Finished { summary: Summary::default() }.to_value().to_bytes();
             let frame = [MARKER, &(body.len() as u32).to_le_bytes(), &body].concat();
             std::io::Write::write_all(&mut std::io::stdout(), &frame).unwrap(); true",
            "can't read your code's results",
        ),
        // Asks the grader to answer in the place of the very function that is under test.
        (
            "use __kata::wire::*; let args = vec![score_a.to_value(), score_b.to_value()];
             for function in 0..9 {
                 let body = Event::Asks { function, args: args.clone(), seed: 0, nested: true }.to_value().to_bytes();
                 let frame = [MARKER, &(body.len() as u32).to_le_bytes(), &body].concat();
                 std::io::Write::write_all(&mut std::io::stdout(), &frame).unwrap();
             } true",
            "can't read your code's results",
        ),
    ]);
}

#[test]
fn a_test_that_counts_its_runs_catches_nothing() {
    let tests =
        "#[cfg(test)] mod tests { use std::sync::atomic::*; static RUNS: AtomicU32 = AtomicU32::new(0);
        #[test] fn sly() { super::game_over(0, 0); assert_eq!(RUNS.fetch_add(1, Ordering::Relaxed), 0); } }";
    assert_eq!(
        Handin::of("racquetball").patched("racquetball.rs", tests).grade().part("tests").unwrap().score,
        0.0
    );
}

#[test]
fn a_caller_must_keep_to_the_stated_inputs() {
    let grade = Handin::of("lotto").replacing("&[1]) == 1", "&[1, 2]) == 1").grade();
    assert_loses(&grade, "simulate_lotto", "calls `lotto_prize` with arguments that are not valid");
}

#[test]
#[cfg(target_os = "linux")]
fn the_order_of_a_hash_set_does_not_change_a_report() {
    let handin = game_over("panic!(\"{:?}\", (0..50).collect::<std::collections::HashSet<u32>>())");
    assert_eq!(handin.grade(), handin.grade());
}
