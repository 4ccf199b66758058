//! How `kata grade` scales: `cargo bench --bench class [-- STUDENTS [TIMES]]`. It needs Linux, for `taskset`.

#[allow(dead_code)]
mod support;

use kata::internals::{Expectation, samples};
use std::path::Path;
use std::process::Command;
use support::{KATA, Solved, median, peak_megabytes};
use tempfile::TempDir;

const ROUNDS: usize = 5;
const BREAKS: [(&str, &str); 5] = [
    ("-> u32 {", "-> u32 { let count: u32 = \"text\";"),
    ("-> u64 {", "-> u64 { {"),
    ("-> Vec<u32> {", "-> Vec<u32> { let limit = limit.map(|limit| limit + 1);"),
    ("-> u32 {", "-> u32 { your_numbers[99];"),
    ("-> u32 {", "-> u32 { loop { generate_numbers(rng, None, None); }"),
];

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Right,
    /// Every tenth submission is broken.
    Mixed,
}

/// The right solutions in turn, each with code of its own.
fn class(size: usize, work: Work) -> TempDir {
    let mut right =
        samples(&kata::course::Course::shipped().kata("lotto").expect("lotto")).expect("its samples");
    right.retain(|sample| matches!(sample.expectation, Expectation::FullMarks));
    let folder = TempDir::new().expect("a temporary folder");
    for number in 0..size {
        for (file, mut text) in right[number % right.len()].sources.clone() {
            if file == "lotto.rs" {
                text = text.replacen(
                    "-> Vec<u32> {",
                    &format!("-> Vec<u32> {{ let _student_{number} = {number};"),
                    1,
                );
                if work == Work::Mixed && number % 10 == 9 {
                    let (old, new) = BREAKS[number / 10 % BREAKS.len()];
                    text = text.replacen(old, new, 1);
                }
            }
            kata::internals::write(&folder.path().join(format!("class/student-{number:04}/{file}")), text)
                .expect("a file");
        }
    }
    folder
}

fn grade(folder: &Path, cores: &str, out: &str) -> (u64, f64) {
    let mut command = Command::new("taskset");
    peak_megabytes(
        command
            .args(["-c", cores, KATA, "grade", "class", "--kata", "lotto", "--out", out])
            .current_dir(folder),
    )
}

/// Prints how grading compares with `cargo test`, and returns its seconds.
///
/// A shared machine changes its speed within a minute. So the two take turns, and the median round counts.
fn on_two_cores(what: &str, folder: &Path, size: usize) -> f64 {
    let mut solved = Solved::new("lotto");
    let mut cargo_tests = || Vec::from_iter((0..21).map(|_| solved.cargo_test()));
    let (mut times, mut ratios) = (Vec::new(), Vec::new());
    let mut before = cargo_tests();
    for round in 0..ROUNDS {
        let took = grade(folder, "0,1", &format!("two-{round}")).1;
        let after = cargo_tests();
        let test = median([before, after.clone()].concat());
        let each = 2.0 * took / size as f64;
        println!(
            "  {:.0} ms a submission and core, cargo test {:.0} ms: {:.2}",
            each * 1e3,
            test * 1e3,
            each / test
        );
        times.push(took);
        ratios.push(each / test);
        before = after;
    }
    let took = median(times);
    println!("{size} {what} on two cores: {took:.1} s, {:.2} times cargo test", median(ratios));
    took
}

fn main() {
    let mut numbers = std::env::args().filter_map(|arg| arg.parse::<usize>().ok());
    let (size, times) = (numbers.next().unwrap_or(300), numbers.next().unwrap_or(10));
    grade(class(2, Work::Right).path(), "0,1", "warm");
    on_two_cores("right", class(size, Work::Right).path(), size);
    let folder = class(size, Work::Mixed);
    let two = on_two_cores("mixed", folder.path(), size);
    let again = grade(folder.path(), "0,1", "two-0").1;
    println!("unchanged: {again:.2} s, {:.0} times as fast", two / again);
    let one = grade(folder.path(), "0", "one").1;
    println!("on one core: {one:.1} s, so two are {:.2} times as fast", one / two);
    if times > 1 {
        let (peak, large) = grade(class(size * times, Work::Mixed).path(), "0,1", "large");
        println!(
            "{}: {large:.0} s, {:.1} times as long; the grader peaks at {peak} MB",
            size * times,
            large / two
        );
    }
}
