//! The layouts that real courses have. In each, the handout has no model answer, and `check`, `pack` and `grade` agree.

use crate::desk::{Desk, MANIFEST, STUB, TEST};
use crate::support::{files_in, graded, kata, read, write};
use std::path::Path;

/// A name that only model answers have.
const MODEL: &str = "model_only";
const INSIDE_TEST: &str = "#[test]\nfn two() { assert_eq!(twice(2), 4); assert_eq!(twice(5), 10); }\n";

fn with_body(stub: &str, body: &str) -> String {
    stub.replace("(_:", "(n:").replace("todo!()", body)
}

fn model(stub: &str) -> String {
    with_body(stub, &format!("let {MODEL} = n * 2; {MODEL}"))
}

/// Hands the kata `twice` out. The student then edits `file` in the handout, by each pair of texts in turn.
#[track_caller]
fn assert_fair(desk: &Desk, file: &str, wrong: &str, right: &str) {
    desk.run("export student --out handout").assert().success();
    let top = desk.0.path();
    let handout = top.join("handout");
    for (path, bytes) in files_in(&handout).iter().filter(|(path, _)| !path.starts_with(".kata/grader")) {
        assert!(!String::from_utf8_lossy(bytes).contains(MODEL), "{path} has the model answer");
    }
    let work = handout.join("twice");
    let untouched = read(work.join(file));
    let mut scores = Vec::new();
    for (student, text) in [("a-untouched", untouched.as_str()), ("b-wrong", wrong), ("c-right", right)] {
        write(work.join(file), text);
        let grade = graded(kata(&work).arg("check"));
        assert_eq!(grade.is_complete(), student == "c-right", "{student}");
        scores.push(grade.score);
        pack(&work, &top.join(format!("class/{student}.zip")));
    }
    assert_eq!(scores[0], 0.0);
    let no_sandbox = if cfg!(target_os = "linux") { "" } else { " --no-sandbox" };
    desk.run(&format!("grade class --kata twice --out out{no_sandbox}")).assert().success();
    let mut table = csv::Reader::from_path(top.join("out/grades.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> = table.deserialize().flatten().collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["score"].parse::<f64>().unwrap())), scores);
    assert!(rows.iter().all(|row| row["status"] == "final"), "{rows:?}");
}

fn pack(work: &Path, zip: &Path) {
    std::fs::create_dir_all(zip.parent().unwrap()).unwrap();
    kata(work).arg("pack").arg("--out").arg(zip).assert().success();
}

#[test]
fn the_work_may_be_beside_its_tests() {
    let stub = format!("{STUB}{INSIDE_TEST}");
    let desk = Desk::of(&[
        ("ex/Cargo.toml", MANIFEST),
        ("ex/src/main.rs", "fn main() {}\n"),
        ("ex/tests/first.rs", &stub),
        ("solved/tests/first.rs", &model(&stub)),
    ]);
    assert!(desk.import("ex --solution solved").contains("The student's work is in tests/first.rs."));
    let with_edited_test = with_body(&stub, "n * n").replace("10", "25");
    assert_fair(&desk, "tests/first.rs", &with_edited_test, &with_body(&stub, "n + n"));
}

#[test]
fn a_test_reaches_no_code_in_another_file_of_tests() {
    let pile = "struct Pile;\nimpl Pile { fn len(&self) -> usize { todo!() } }\n#[test]\nfn empty() { assert_eq!(Pile.len(), 0); }\n";
    let digits = "#[test]\nfn of_ten() { assert_eq!(digits(10).len(), 2); }\n";
    let desk = Desk::of(&[("ex/Cargo.toml", MANIFEST), ("ex/tests/a.rs", pile), ("ex/tests/b.rs", digits)]);
    desk.import("ex");
    let manifest = desk.read("checks/twice/kata.toml");
    assert!(
        manifest.contains("id = \"Pile\"\npoints = 1\n") && manifest.contains("id = \"b\"\npoints = 1\n")
    );
}

#[test]
fn the_work_may_be_inside_a_test() {
    let stub = "#[test]\nfn both() {\n    let v = vec![1];\n    let w = v;\n    assert_eq!(v.len() + w.len(), 2);\n}\n";
    let solved = stub.replace("let w = v;", &format!("let {MODEL} = v.clone();\n    let w = {MODEL};"));
    let solved = solved + "#[test]\nfn added() { assert_eq!(1 + 1, 2); }\n";
    let desk = Desk::of(&[("ex/Cargo.toml", MANIFEST), ("ex/src/lib.rs", stub), ("solved.rs", &solved)]);
    desk.import("ex --solution solved.rs");
    assert!(!desk.read("checks/twice/kata.toml").contains("\"added\""));
    let (right, assertion) = (stub.replace("= v;", "= &v;"), "assert_eq!(v.len() + w.len(), 2);");
    assert_fair(&desk, "src/lib.rs", &stub.replace(assertion, ""), &right);
    let work = desk.0.path().join("handout/twice");
    for never_run in [
        format!("return; {assertion}"),
        format!("if false {{ {assertion} }}"),
        format!("let _ = || {{ {assertion} }};"),
    ] {
        write(work.join("src/lib.rs"), right.replace(assertion, &never_run));
        assert_eq!(graded(kata(&work).arg("check")).score, 0.0, "{never_run}");
    }
}

#[test]
fn the_solutions_copy_of_a_test_is_the_check_if_it_asserts_more() {
    let stub = format!("{STUB}#[test]\nfn two() {{\n    twice(2);\n}}\n");
    let solved = model(&stub).replace("twice(2);", "assert_eq!(twice(3), 6);");
    let desk = Desk::of(&[("ex/Cargo.toml", MANIFEST), ("ex/src/lib.rs", &stub), ("solved.rs", &solved)]);
    desk.import("ex --solution solved.rs");
    assert!(desk.read("skeleton/twice/src/lib.rs").ends_with("assert_eq!(twice(3), 6);\n}\n"));
    assert_fair(&desk, "src/lib.rs", &with_body(&stub, "n.pow(4)"), &with_body(&stub, "n + n"));
}

#[test]
fn a_package_of_tests_leads_to_the_crate_that_it_tests_and_a_solved_one_becomes_stubs() {
    let marking = MANIFEST.replace("twice", "marking") + "[dependencies]\ntwice = { path = \"../answer\" }\n";
    let answer = format!(
        "pub fn twice(n: u32) -> u32 {{\n    let a = 2;\n\n    {MODEL}(n, a)\n}}\nfn {MODEL}(a: u32, b: u32) -> u32 {{ a * b }}\n"
    );
    let desk = Desk::of(&[
        ("ex/Cargo.toml", &marking),
        ("ex/src/main.rs", &format!("fn main() {{}}\n{TEST}")),
        ("answer/Cargo.toml", MANIFEST),
        ("answer/src/lib.rs", &answer),
    ]);
    desk.import("ex");
    assert_eq!(desk.read("skeleton/twice/src/lib.rs"), "pub fn twice(n: u32) -> u32 {\n    todo!()\n}\n");
    assert_fair(&desk, "src/lib.rs", &with_body(STUB, "n.pow(7)"), &with_body(STUB, "n + n"));
}

#[test]
fn one_assignment_of_a_crate_has_only_its_own_tests_and_solution() {
    let week = format!("{STUB}{INSIDE_TEST}");
    let desk = Desk::of(&[
        ("ex/Cargo.toml", MANIFEST),
        ("ex/src/lib.rs", "pub mod one;\npub mod two;\n"),
        ("ex/src/one.rs", &week),
        ("ex/src/two.rs", &week),
        ("solved/src/one.rs", &model(&week)),
        ("solved/src/two.rs", &model(&week)),
    ]);
    assert!(desk.import("ex --work src/two.rs --solution solved").contains("1 check in"));
    assert_fair(&desk, "src/two.rs", &with_body(&week, "n.pow(7)"), &with_body(&week, "n + n"));
    write(desk.0.path().join("handout/twice/src/one.rs"), "pub fn twice( {");
    assert!(graded(kata(&desk.0.path().join("handout/twice")).arg("check")).is_complete());
}

#[test]
fn files_of_input_and_output_are_runs_of_a_program_with_no_manifest() {
    let program = |answer: &str| {
        format!(
            "fn main() {{ for line in std::io::stdin().lines() {{ let n: u32 = line.unwrap().parse().unwrap(); println!(\"{{}}\", {answer}); }} }}\n"
        )
    };
    let desk = Desk::of(&[
        ("twice/main.rs", "fn main() { todo!() }\n"),
        ("twice/tests/1.in", "2\n"),
        ("twice/tests/1.out", "4\n"),
        ("twice/tests/2.in", "5\r\n7\r\n"),
        ("twice/tests/2.ans", "10\r\n14\r\n"),
        ("solved.rs", &program(&format!("{{ let {MODEL} = n * 2; {MODEL} }}"))),
    ]);
    assert!(desk.import("twice --solution solved.rs").contains("2 checks in"));
    assert_fair(&desk, "src/main.rs", &program("n * n"), &program("n + n"));
}

#[test]
fn with_no_solution_a_test_that_no_work_could_pass_is_refused() {
    let starts_cargo =
        "#[test]\nfn runs() { assert!(std::process::Command::new(\"no-such-tool\").status().is_ok()); }\n";
    Desk::with(&[("ex/tests/tool.rs", starts_cargo)]).refuses(
        "ex",
        2,
        "`tool::runs`: it starts another program",
    );

    let desk = Desk::with(&[
        ("ex/Cargo.toml", &format!("{MANIFEST}[dependencies]\nlater = {{ path = \"../later\" }}\n")),
        ("ex/tests/more.rs", "#[test]\nfn one() { assert_eq!(later::one(), 1); }\n"),
        ("later/Cargo.toml", &MANIFEST.replace("twice", "later")),
        ("later/src/lib.rs", "pub fn one() -> u32 { todo!() }\n"),
    ]);
    desk.refuses("ex", 2, "its work is in the crate `later`");
    assert!(desk.import("ex --skip more").contains("1 check in"));
}

#[test]
fn a_solved_macro_becomes_a_stub_too() {
    let solved = format!(
        "#[macro_export]\nmacro_rules! twice {{ ($n:expr) => {{{{ let {MODEL} = $n; {MODEL} * 2 }}}}; }}\n"
    );
    let test = "#[test]\nfn two() { let n: u32 = twice::twice!(2); assert_eq!(n, 4); }\n";
    let desk = Desk::with(&[("ex/src/lib.rs", &solved), ("ex/tests/it.rs", test)]);
    desk.import("ex");
    assert!(!desk.read("skeleton/twice/src/lib.rs").contains(MODEL));
}

#[test]
fn a_solved_crates_other_assignments_become_stubs_and_work_that_uses_them_is_in_doubt() {
    let week = model(&format!("{STUB}{INSIDE_TEST}"));
    let files = [("ex/Cargo.toml", MANIFEST), ("ex/src/lib.rs", "pub mod one;\npub mod two;\n")];
    let desk = Desk::of(&[&files[..], &[("ex/src/one.rs", &week), ("ex/src/two.rs", &week)]].concat());
    desk.import("ex --work src/two.rs");
    assert!(!desk.read("skeleton/twice/src/one.rs").contains(MODEL));

    write(desk.0.path().join("ex/src/two.rs"), with_body(STUB, "crate::one::twice(n)"));
    let json = crate::support::stdout(&mut desk.run("check ex --kata twice --format json"), 1);
    assert!(json.split_once("\"doubts\"").unwrap().1.contains("your own `twice` was not used"), "{json}");
}
