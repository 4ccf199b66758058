//! A check with one wrong function, against a check of the right one: `cargo bench --bench wrong [-- TEXT]`.
//!
//! It takes each wrong solution of the shipped katas whose name has the text, so near misses and gross errors alike.

#[allow(dead_code)]
mod support;

use kata::course::Course;
use kata::internals::Sources;
use kata::internals::{Expectation, samples};
use std::process::Command;
use support::{KATA, Solved, median, seconds};

const ROUNDS: usize = 3;

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut all = Vec::new();
    // Kivipeli has the same code as rps.
    for id in ["lotto", "rps", "racquetball"] {
        let kata = Course::shipped().kata(id).expect("a shipped kata");
        let reference = kata::internals::reference(&kata).expect("a reference");
        let mut right = Solved::new(id);
        let mut wrong = Solved::new(id);
        for sample in samples(&kata).expect("the solutions") {
            let name = format!("{id}/{}", sample.name);
            if !matches!(sample.expectation, Expectation::Loses { .. }) || !name.contains(&wanted) {
                continue;
            }
            let mut right_times = Vec::new();
            let mut wrong_times = Vec::new();
            for _ in 0..ROUNDS {
                right_times.push(check(&mut right, &reference));
                wrong_times.push(check(&mut wrong, &sample.sources));
            }
            let (right_time, wrong_time) = (median(right_times), median(wrong_times));
            println!("{name:60} {:4.0} ms, ratio {:.2}", wrong_time * 1e3, wrong_time / right_time);
            all.push(wrong_time / right_time);
        }
    }
    let above = all.iter().filter(|ratio| **ratio > 3.0).count();
    let worst = all.iter().copied().fold(0.0, f64::max);
    println!(
        "{} solutions: median ratio {:.2}, worst {worst:.2}, {above} above 3",
        all.len(),
        median(all.clone())
    );
}

/// The seconds that a check of this code takes, after an edit.
fn check(work: &mut Solved, sources: &Sources) -> f64 {
    for (name, text) in sources {
        std::fs::write(work.folder.join(name), text).expect("a student's file");
    }
    work.edit();
    seconds(Command::new(KATA).arg("check").current_dir(&work.folder), &[0, 1])
}
