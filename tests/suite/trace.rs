//! `kata trace`.

use crate::package_handins::{add_bank, coin, jar, lib};
use crate::support::*;
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

const TOTAL: &str = "pub fn total(numbers: &[u32]) -> u32 { numbers.iter().sum() }";

fn tiny() -> Tiny {
    Tiny::new(TOTAL, "total", &[("&[3, 4, 5]", "12")])
}

/// The trace of `total` with this body. It fits 80 columns.
fn trace(course: &Tiny, body: &str) -> String {
    write(course.path("handed-in/tiny.rs"), format!("pub fn total(numbers: &[u32]) -> u32 {{{body}\n}}\n"));
    let trace = stdout(&mut course.run(&["trace", "handed-in", "--kata", "tiny"]), 0);
    assert!(trace.lines().all(|line| line.width() <= 80) || trace.starts_with("There is no"), "{trace}");
    trace
}

#[test]
fn a_wrong_answer() {
    let body = "
    let mut sum = 0;
    for number in numbers {
        if *number > 3 {
            sum += number;
        }
    }
    sum";
    insta::assert_snapshot!(trace(&tiny(), body));
}

#[test]
fn a_panic() {
    let body = "
    let mut sum = 0;
    for i in 0..4 {
        sum += numbers[i];
    }
    sum";
    let course = Tiny::new(TOTAL, "total", &[("&[3, 4, 5]", "12"), ("&[1, 1, 1, 1, 1]", "5")]);
    insta::assert_snapshot!(trace(&course, body));
}

#[test]
fn an_endless_loop() {
    let body = "
    let mut sum = 0;
    let mut i = 0;
    while i < numbers.len() {
        sum = numbers[i];
        i = 1;
    }
    sum";
    insta::assert_snapshot!(trace(&tiny(), body));
}

#[test]
fn values_that_are_large_moved_borrowed_or_without_debug() {
    let body = r#"
    struct Plain(u32);
    fn depth(plain: &Plain, left: u32) -> u32 {
        if left == 0 {
            return plain.0;
        }
        depth(plain, left - 1) + 1
    }
    let late;
    let mut large = vec![1; 100_000];
    let first = &large[0];
    large.push(*first);
    let moved = large;
    let mut text = String::from("日本語\u{1b}");
    let lent = &mut text;
    lent.push('a');
    late = depth(&Plain(1), 1);
    let late = late + 1;
    println!("{late} {}", dbg!(moved.len()));
    let capped = |x: u32| { if x > 4 { return 4; } x };
    let mut sum = 0;
    let mut rest = numbers.iter();
    while let Some(x) = rest.next() {
        match x {
            3 => continue,
            other => sum += capped(*other),
        }
    }
    for _ in 0..5000 {
        sum += 1;
    }
    if let Some(x) = numbers.get(9) { *x } else { sum }"#;
    insta::assert_snapshot!(trace(&tiny(), body));
}

#[test]
fn a_hidden_check_is_never_traced() {
    let course = tiny();
    course.add_to_manifest(&(Tiny::check("secret", &[("&[4321]", "4321")]) + "hidden = true\n"));
    let only_hidden_fails = trace(&course, "let first = numbers[0];\n12");
    assert!(only_hidden_fails.contains("only hidden checks fail"), "{only_hidden_fails}");
    let both_fail = trace(&course, "\nlet first = numbers[0];\n0");
    assert!(both_fail.contains("[3, 4, 5]") && !both_fail.contains("4321"), "{both_fail}");
}

#[test]
fn a_package_is_traced_during_its_failing_test() {
    let folder = TempDir::new().unwrap();
    add_bank(&folder.path().join("course"));
    kata(folder.path()).args(["init", "--course", "course"]).assert().success();
    let src = folder.path().join("work/bank/src");
    write(src.join("lib.rs"), lib());
    write(src.join("coin.rs"), coin());
    write(src.join("jar/mod.rs"), jar().replace("+= cents;", "= dbg!(cents);"));
    let report = stdout(kata(&src).arg("check"), 1);
    assert!(report.contains("[src/jar/mod.rs:8] cents = 7"), "{report}");
    insta::assert_snapshot!(stdout(kata(&src).args(["trace", "jar"]), 0));
}
