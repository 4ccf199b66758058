//! What a student reads when an ordinary `#[test]` of a package fails.

use crate::desk::MANIFEST;
use crate::support::{Class, graded, kata, replace_in, said, stdout, write};
use assert_cmd::Command;

/// A work folder with one package, `twice`, whose one part has these tests.
pub struct Exercise(pub Class);

impl Exercise {
    pub fn new(solved: &str, tests: &[&str]) -> Exercise {
        let folder = Class::of(&[]);
        let test = |(at, body): (usize, &&str)| {
            let returns = if body.contains("Ok(())") { " -> Result<(), String>" } else { "" };
            format!("#[test]\nfn t{at}(){returns} {{\n    {body}\n}}\n")
        };
        write(folder.path("skeleton/twice/Cargo.toml"), MANIFEST);
        write(folder.path("skeleton/twice/src/lib.rs"), "");
        write(
            folder.path("skeleton/twice/tests/it.rs"),
            "use twice::*;\n".to_owned() + &String::from_iter(tests.iter().enumerate().map(test)),
        );
        write(folder.path("solutions/twice/src/lib.rs"), solved);
        let ids = Vec::from_iter((0..tests.len()).map(|at| format!("it::t{at}")));
        let manifest = format!(
            "format = 2\ntitle = 'Twice'\nfiles = ['src/lib.rs']\n[[part]]\nid = 'all'\npoints = 1\ntests = {ids:?}\n"
        );
        write(folder.path("checks/twice/kata.toml"), manifest);
        kata(folder.folder.path()).args(["init", "--course", "."]).assert().success();
        Exercise(folder)
    }

    pub fn run(&self, code: &str, args: &[&str]) -> Command {
        write(self.0.path("work/twice/src/lib.rs"), code);
        let mut command = kata(&self.0.path("work/twice"));
        command.args(args);
        command
    }

    fn failures(&self, code: &str) -> String {
        said(&graded(&mut self.run(code, &["check"])), "all")
    }
}

pub const TWICE: &str = "pub fn twice(n: u32) -> u32 {\n    n * 2\n}\n";

#[track_caller]
fn assert_has(text: &str, all: &[&str]) {
    for words in all {
        assert!(text.contains(words), "no {words:?} in:\n{text}");
    }
}

#[test]
fn a_failure_has_the_last_call_and_says_which_value_is_the_students() {
    let exercise = Exercise::new(
        TWICE,
        &[
            "for (n, want) in [(0, 0), (3 + 4, 14), (1, 2)] { assert_eq!(want, twice(n)); }",
            "let n = 2 + 3; assert!(matches!(twice(n), 10));",
            "if twice(4) == 8 { Ok(()) } else { Err(\"see page 4\".to_owned()) }",
            "assert_eq!(twice(6), 12);",
        ],
    );
    let wrong = TWICE.replace("n * 2", "n.pow(3)");
    assert_has(
        &exercise.failures(&wrong),
        &[
            "call: twice(7)\nexpected: 14\ngot: 343",
            "call: twice(5)\ngot: 125",
            "see page 4",
            "call: twice(6)\nexpected: 12\ngot: 216",
        ],
    );
    let trace =
        stdout(&mut exercise.run(&TWICE.replace("n * 2", "if n == 7 { 0 } else { n + n }"), &["trace"]), 0);
    assert_has(&trace, &["This leaves out 1 earlier call", "n = 7", "expected  14"]);

    replace_in(exercise.0.path("work/twice/tests/it.rs"), "(6), 12", "(6), 216");
    assert_eq!(
        graded(&mut exercise.run(&wrong, &["check"])).notes,
        ["Your copy of tests/it.rs has changes in the test `t3`. Grading runs the original."]
    );
}

#[test]
fn a_value_from_display_is_the_students() {
    let solved = "pub struct Cents(pub u32);\nimpl std::fmt::Display for Cents {\n    \
                  fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { write!(f, \"{} c\", self.0) }\n}\n";
    let exercise = Exercise::new(
        solved,
        &["let price = Cents(2 + 3); assert_eq!(\"5 c\".to_string(), price.to_string());"],
    );
    let said = exercise.failures(&solved.replace("{} c", "${}"));
    assert_has(&said, &["call: Cents { .. }.to_string()\nexpected: \"5 c\"\ngot: \"$5\""]);
}

#[test]
fn a_crash_has_its_place() {
    let solved = "pub struct Lamp(pub u32);\nimpl Lamp {\n    pub fn new() -> Lamp { Lamp(4) }\n}\n\
                  impl Default for Lamp {\n    fn default() -> Lamp { Lamp::new() }\n}\nimpl Drop for Lamp {\n    fn drop(&mut self) {}\n}\n";
    let exercise = Exercise::new(solved, &["let _old = Lamp(1); assert_eq!(Lamp::new().0, 4);"]);
    let said =
        |body: &str, drop: &str| exercise.failures(&solved.replace("Lamp(4)", body).replace("{}", drop));
    assert_has(
        &said("Lamp::default()", "{}"),
        &["src/lib.rs:3: `Lamp::new` and `Lamp::default` call each other"],
    );
    assert_has(
        &said("todo!()", "{ todo!() }"),
        &["reaches a `todo!()`", "src/lib.rs:3", "a `drop` panics too"],
    );
    if cfg!(target_os = "linux") {
        assert_has(
            &said("std::process::Command::new(\"clear\").status().unwrap(); Lamp(4)", "{}"),
            &["src/lib.rs:3: this starts another program"],
        );
    }
}

#[test]
fn a_compile_error_is_explained_once_and_the_hint_is_about_it() {
    let exercise = Exercise::new(TWICE, &["assert_eq!(twice(1), 2);", "assert_eq!(twice(2), 4);"]);
    let with = |body: &str| TWICE.replace("n * 2", body);
    for (body, words) in [
        ("let a = vec![n]; let b = a; a[0] + b[0]", "`a` was moved to a new owner"),
        ("let mut v = vec![n]; for x in &v { v.push(*x) } n", "`v` can't be changed while"),
        ("let r; { let m = n; r = &m; } *r", "`m` is dropped at the `}`"),
        ("let s: String = \"a\"; n", "`\"a\"` is a `&str`"),
        ("for i in range(n) {} n", "Write `0..n`"),
        ("if n in [1] { 1 } else { 2 }", "`[1].contains(&n)`"),
        ("# double it\n    n", "A comment starts with `//`"),
        ("Some(n).unwrap_or(10,000)", "A number has no commas"),
    ] {
        let report = stdout(&mut exercise.run(&with(body), &["check", "--verbose"]), 1);
        let report = report.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(report.matches(words).count(), 1, "{report}");
        assert!(report.contains("the same cause fails") && !report.contains("unwrap_or(10)"), "{report}");
    }
    assert_has(&stdout(&mut exercise.run(&with("m"), &["hint"]), 0), &["cannot find value `m`"]);
    let with_crate = exercise
        .failures(&format!("use itertools::Itertools;\n{}", with("[n].iter().counts().len() as u32")));
    assert!(
        with_crate.contains("does not have a crate `itertools`") && !with_crate.contains("counts"),
        "{with_crate}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_that_clears_the_screen_is_named_and_is_a_near_miss() {
    let line = "fn main() {\n    std::process::Command::new(\"clear\").status().unwrap();";
    let grade = crate::support::Handin::of("rps").replacing("fn main() {", line).grade();
    assert_has(&said(&grade, "main"), &["this starts another program", "one small change away"]);
    assert!(grade.part("main").unwrap().score > 0.0);
}
