//! A whole `kata check` after an edit, against a warm `cargo test` of the right file: `cargo bench --bench speed`.

#[allow(dead_code)]
mod support;

use std::process::Command;
use support::{KATA, Solved, median, seconds};

const ROUNDS: usize = 31;

fn main() {
    for id in kata::course::Course::shipped().ids() {
        compare(id, id, Solved::edit, 0);
    }
    for function in ["lotto_prize", "generate_numbers", "simulate_lotto"] {
        compare(&format!("a type error in {function}"), "lotto", |work| work.break_types_in(function), 1);
    }
}

fn compare(what: &str, id: &str, edit: impl Fn(&mut Solved), exit_code: i32) {
    let mut for_cargo = Solved::new(id);
    let mut work = Solved::new(id);
    let check =
        |work: &Solved, code| seconds(Command::new(KATA).arg("check").current_dir(&work.folder), &[code]);
    check(&work, 0);
    let (mut checks, mut tests) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        tests.push(for_cargo.cargo_test());
        edit(&mut work);
        checks.push(check(&work, exit_code));
    }
    let (check, test) = (median(checks), median(tests));
    println!(
        "{what:34} check {:4.0} ms, cargo test {:4.0} ms, ratio {:.2}",
        check * 1e3,
        test * 1e3,
        check / test
    );
}
