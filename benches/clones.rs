//! What reading the history of clones costs: `cargo bench --bench clones [-- STUDENTS [COMMITS]]`.

#[allow(dead_code)]
mod support;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use support::{KATA, median, seconds};

const ROUNDS: usize = 3;
/// 2026-03-01, in seconds.
const FIRST_COMMIT: usize = 1_772_323_200;

fn solution(file: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("solutions/lotto").join(file);
    std::fs::read_to_string(path).expect("the reference")
}

/// A student's file after so many commits.
fn work(student: usize, commit: usize) -> String {
    solution("lotto.rs").replacen(
        "-> Vec<u32> {",
        &format!("-> Vec<u32> {{ let _student_{student} = {commit};"),
        1,
    )
}

fn make_clone(folder: &Path, student: usize, commits: usize) {
    let git = |words: &[&str]| {
        let mut git = Command::new("git");
        git.arg("-C").arg(folder).args(words);
        git
    };
    std::fs::create_dir_all(folder).expect("a folder");
    seconds(&mut git(&["init", "--initial-branch=main"]), &[0]);
    let mut stream = String::new();
    for commit in 1..=commits {
        let time = FIRST_COMMIT + 60 * commit;
        stream +=
            &format!("commit refs/heads/main\ncommitter Student <s@example.org> {time} +0000\ndata 0\n");
        for (file, text) in [("lotto.rs", work(student, commit)), ("main.rs", solution("main.rs"))] {
            stream += &format!("M 100644 inline {file}\ndata {}\n{text}\n", text.len());
        }
    }
    let mut import = git(&["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn().expect("git");
    import.stdin.take().expect("its input").write_all(stream.as_bytes()).expect("the commits");
    assert!(import.wait().expect("its status").success());
    seconds(&mut git(&["checkout", "--force", "main"]), &[0]);
}

fn main() {
    let mut numbers = std::env::args().filter_map(|arg| arg.parse::<usize>().ok());
    let (students, commits) = (numbers.next().unwrap_or(300), numbers.next().unwrap_or(200));
    let folder = tempfile::TempDir::new().expect("a temporary folder");
    for student in 0..students {
        make_clone(&folder.path().join(format!("clones/s{student}")), student, commits);
        for (file, text) in [("lotto.rs", work(student, commits)), ("main.rs", solution("main.rs"))] {
            kata::internals::write(&folder.path().join(format!("plain/s{student}/{file}")), text)
                .expect("a file");
        }
    }
    let grade = |class: &str, round: usize| {
        let mut kata = Command::new(KATA);
        kata.current_dir(folder.path()).args([
            "grade",
            class,
            "--kata",
            "lotto",
            "--deadline",
            "2026-03-02 23:59 UTC",
        ]);
        seconds(kata.args(["--late-penalty", "10", "--out", &format!("{class}-{round}")]), &[0])
    };
    seconds(Command::new(KATA).args(["check", "plain/s0"]).current_dir(folder.path()), &[0]);
    let mut ratios = Vec::new();
    for round in 0..ROUNDS {
        let (plain, clones) = (grade("plain", round), grade("clones", round));
        println!("  folders {plain:.1} s, clones {clones:.1} s");
        ratios.push(clones / plain);
    }
    println!("{students} clones with {commits} commits each: {:.2} times as long as folders", median(ratios));
}
