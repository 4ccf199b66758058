//! From a save to the failure on the screen of `kata watch`, against a warm `cargo test`: `cargo bench --bench watch`.

#[allow(dead_code)]
mod support;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::time::{Duration, Instant};
use support::{KATA, Solved, median};

const ROUNDS: u32 = 15;

fn main() {
    let (work, mut plain) = (Solved::new("lotto"), Solved::new("lotto"));
    let pty = native_pty_system().openpty(PtySize::default()).expect("a terminal");
    let mut command = CommandBuilder::new(KATA);
    command.cwd(&work.folder);
    command.arg("watch");
    let mut watch = pty.slave.spawn_command(command).expect("kata starts");
    let mut screen = pty.master.try_clone_reader().expect("its output");
    let mut wait_for = |words: &str| {
        let mut seen = Vec::new();
        while !seen.ends_with(words.as_bytes()) {
            let mut byte = [0];
            screen.read_exact(&mut byte).expect("more output");
            seen.extend(byte);
        }
    };
    let file = work.folder.join("lotto.rs");
    let right = std::fs::read_to_string(&file).expect("lotto.rs");
    let mut checks = 1;
    wait_for("[check 1;");
    let slips = [
        ("lotto_prize", "let mut matches = 0;", "let mut matches = 1;"),
        ("generate_numbers", "1..=limit", "1..limit"),
    ];
    for (function, old, new) in slips {
        let (mut failures, mut ends, mut tests) = (Vec::new(), Vec::new(), Vec::new());
        for round in 0..ROUNDS {
            // Each text is new to the compiler.
            let right = right.replacen("let balls", &format!("let _edit = {checks}; let balls"), 1);
            std::fs::write(&file, &right).expect("lotto.rs");
            wait_for(&format!("[check {};", checks + 1));
            std::thread::sleep(Duration::from_millis(round.into()));
            std::fs::write(&file, right.replacen(old, new, 1)).expect("lotto.rs");
            let saved = Instant::now();
            wait_for(&format!("{function} fails."));
            failures.push(saved.elapsed().as_secs_f64());
            checks += 2;
            wait_for(&format!("[check {checks};"));
            ends.push(saved.elapsed().as_secs_f64());
            tests.push(plain.cargo_test());
        }
        let [failure, end, test] = [failures, ends, tests].map(|times| median(times) * 1e3);
        println!(
            "{function}: the failure after {failure:.0} ms, all after {end:.0} ms; cargo test {test:.0} ms; ratio {:.2}",
            failure / test
        );
    }
    pty.master.take_writer().and_then(|mut keys| Ok(keys.write_all(b"q")?)).expect("a key");
    watch.wait().expect("kata ends");
}
