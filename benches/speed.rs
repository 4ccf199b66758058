//! A whole `kata check` after an edit, against a warm `cargo test` of the same file: `cargo bench --bench speed`.

#[allow(dead_code)]
mod support;

use std::process::Command;
use support::{KATA, Solved, median, seconds};

const ROUNDS: usize = 21;

fn main() {
    for id in kata::course::Course::shipped().ids() {
        let mut solved = Solved::new(id);
        let (mut checks, mut tests) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            tests.push(solved.cargo_test());
            solved.edit();
            checks.push(seconds(Command::new(KATA).arg("check").current_dir(&solved.folder), &[0]));
        }
        let (check, test) = (median(checks), median(tests));
        println!(
            "{id:12} check {:4.0} ms, cargo test {:4.0} ms, ratio {:.2}",
            check * 1e3,
            test * 1e3,
            check / test
        );
    }
}
