//! Each command on a small input, and on one ten times as large: `cargo bench --bench commands`.

#[allow(dead_code)]
mod support;

use std::path::Path;
use std::process::Command;
use support::{KATA, seconds};
use tempfile::TempDir;

const FUNCTIONS: usize = 5;
const STUDENTS: usize = 10;
const WEEKS: usize = 3;

type Times = Vec<(&'static str, f64)>;

fn write(path: &Path, text: &str) {
    kata::internals::write(path, text).expect("a file");
}

fn kata(folder: &Path, words: &str) -> f64 {
    seconds(Command::new(KATA).args(words.split(' ')).current_dir(folder), &[0, 1])
}

/// A solution. `mark` makes it unlike the others, and `slip` is put into its first function.
fn code(functions: usize, mark: usize, slip: &str) -> String {
    let function = |at: usize| {
        let slip = if at == 0 { slip } else { "" };
        format!(
            "pub fn above_{at}(numbers: &[u32]) -> usize {{\n    let _mark = {mark};\n    \
             numbers.iter().filter(|n| **n >{slip} {at}).count()\n}}\n"
        )
    };
    (0..functions).map(function).collect()
}

/// Writes an exercise with four tests for each function.
fn exercise(folder: &Path, functions: usize) {
    let test = |number: usize| {
        let (at, count) = (number / 4, number % 4);
        format!(
            "#[test]\nfn t{number}() {{\n    let numbers = Vec::from_iter(0..={at} + {count});\n    assert_eq!(ex::above_{at}(&numbers), {count});\n}}\n"
        )
    };
    write(&folder.join("ex/Cargo.toml"), "[package]\nname = 'ex'\nversion = '0.1.0'\nedition = '2024'\n");
    write(&folder.join("ex/src/lib.rs"), &code(functions, 0, ""));
    write(&folder.join("ex/tests/all.rs"), &String::from_iter((0..4 * functions).map(test)));
}

fn by_exercise(scale: usize) -> Times {
    let scratch = TempDir::new().expect("a temporary folder");
    let (top, functions) = (scratch.path(), FUNCTIONS * scale);
    exercise(top, functions);
    let mut times = vec![("import", kata(top, "import ex --course c"))];
    times.push(("verify", kata(top, "verify --course c")));
    times.push(("export student", kata(top, "export student --course c --out handout")));
    times.push(("export gradescope", kata(top, "export gradescope --course c --kata ex")));
    times.push(("init", kata(top, "init --course c")));
    let work = top.join("work/ex");
    let commands = [
        ("check, the first", "check", ""),
        ("check, right", "check", ""),
        ("check, one slip", "check", "="),
        ("check --format cargo", "check --format cargo", "="),
        ("hint", "hint", "="),
        ("trace", "trace", "="),
        ("tips", "tips", ""),
        ("solution", "solution", ""),
        ("list", "list", ""),
        ("pack", "pack", ""),
        ("reset", "reset", ""),
    ];
    for (edit, (name, words, slip)) in commands.into_iter().enumerate() {
        write(&work.join("src/lib.rs"), &code(functions, edit + 1, slip));
        times.push((name, kata(&work, words)));
    }
    times
}

fn by_class(scale: usize) -> Times {
    let scratch = TempDir::new().expect("a temporary folder");
    let top = scratch.path();
    exercise(top, FUNCTIONS);
    kata(top, "import ex --course c");
    for student in 0..STUDENTS * scale {
        let slip = if student % 10 == 0 { "=" } else { "" };
        write(&top.join(format!("class/s{student}/src/lib.rs")), &code(FUNCTIONS, student + 1, slip));
    }
    let mut times = vec![("grade", kata(top, "grade class --course c --kata ex --out week0"))];
    times.push(("regrade, with the page", kata(top, "regrade week0")));
    times.push(("compare", kata(top, "compare week0")));
    let weeks: Vec<String> = (0..WEEKS * scale).map(|week| format!("week{week}")).collect();
    for week in &weeks[1..] {
        seconds(Command::new("cp").args(["-r", "week0", week]).current_dir(top), &[0]);
    }
    times.push((
        "gradebook, of 3 and 30",
        kata(top, &format!("gradebook {} --out term.csv", weeks.join(" "))),
    ));
    times
}

fn main() {
    for (what, size, measure) in
        [("functions", FUNCTIONS, by_exercise as fn(usize) -> Times), ("students", STUDENTS, by_class)]
    {
        println!("{size} and {} {what}:", size * 10);
        for ((name, small), (_, large)) in measure(1).into_iter().zip(measure(10)) {
            println!("  {name:24} {small:6.2} s {large:6.2} s, {:.1} times as long", large / small);
        }
    }
}
