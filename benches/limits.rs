//! What misbehaving code costs the grader, and whether a busy machine changes a result: `cargo bench --bench limits`.

#[allow(dead_code)]
mod support;

use std::fs;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use support::{KATA, peak_megabytes, seconds};
use tempfile::TempDir;

/// The lotto reference, with a statement put first in each of the named functions.
fn submission(functions: &[&str], statement: &str) -> TempDir {
    let folder = TempDir::new().expect("a temporary folder");
    for (file, mut text) in
        kata::internals::reference(&kata::course::Course::shipped().kata("lotto").expect("lotto"))
            .expect("a reference")
    {
        for function in functions {
            if let Some(body) = text
                .find(&format!("fn {function}("))
                .and_then(|start| Some(start + text[start..].find("{\n")?))
            {
                text.insert_str(body + 1, statement);
            }
        }
        fs::write(folder.path().join(file), format!("{text}\nfn say() {{ println!(\"{{:9000}}\", 1) }}"))
            .expect("a file");
    }
    folder
}

fn check(folder: &TempDir) -> Command {
    let mut command = Command::new(KATA);
    command.args(["check", "--format", "json"]).current_dir(folder.path());
    command
}

fn main() {
    const ALL: [&str; 7] = [
        "lotto_prize",
        "generate_numbers",
        "simulate_lotto",
        "main",
        "generate_numbers_super",
        "lotto_prize_super",
        "lotto_prize_search",
    ];
    let (right, hanging) = (submission(&[], ""), submission(&["generate_numbers"], "loop {}"));
    seconds(&mut check(&hanging), &[1]);
    let usual = seconds(&mut check(&right), &[0]);
    for (what, folder) in
        [("one function never returns", &hanging), ("none returns", &submission(&ALL, "loop {}"))]
    {
        let took = seconds(&mut check(folder), &[1]);
        println!("{what}: {took:.1} s, {:.0} times a right submission", took / usual);
    }
    for (what, functions, statement) in [
        ("right", &[][..], ""),
        ("endless output", &ALL[..], "loop { say() }"),
        ("endless memory", &ALL[..], "let mut all = vec![]; loop { all.push(vec![1_u8; 1 << 20]) }"),
        ("huge answers", &["generate_numbers", "generate_numbers_super"][..], "return vec![1; 100_000];"),
        (
            "answers just under the limit",
            &["generate_numbers", "generate_numbers_super"][..],
            "return vec![1; 38];",
        ),
        ("a file at the size limit", &["lotto_prize"][..], &"0;".repeat(14_000)),
    ] {
        println!(
            "{what}: the grader peaks at {} MB",
            peak_megabytes(&mut check(&submission(functions, statement))).0
        );
    }
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..2 * std::thread::available_parallelism().map_or(2, usize::from) {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let wrong = submission(&["generate_numbers"], "let limit = limit.map(|limit| limit + 1);");
        let near = submission(&["simulate_lotto"], "let max_pick = max_pick + 1;");
        let kinds = [("right", &right), ("wrong", &wrong), ("a near miss", &near), ("hanging", &hanging)];
        for (what, folder) in kinds {
            let runs =
                (0..20).map(|_| check(folder).stderr(Stdio::inherit()).output().expect("a run").stdout);
            let different: std::collections::BTreeSet<Vec<u8>> = runs.collect();
            println!("{what}, 20 runs on busy cores: {} distinct result", different.len());
        }
        done.store(true, Relaxed);
    });
}
