//! Points are for the student's own work, and honest work loses none.

use crate::imported::*;
use crate::support::*;

const MAIN: &str = "src/main.rs";
const LEAP: &str = "pub fn leap(year: u32) -> bool { BODY }\n";
const RIGHT_LEAP: &str = "year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)";

pub fn tests(bodies: &[&str]) -> String {
    let each = bodies.iter().enumerate().map(|(at, body)| format!("#[test] fn t{at}() {{ {body}; }}\n"));
    format!("use ex::*;\n{}", each.collect::<String>())
}

fn leap(body: &str) -> String {
    LEAP.replace("BODY", body)
}

fn leap_kata(stub: &str) -> Imported {
    let years = ["!leap(2015)", "!leap(1900)", "leap(1996)", "leap(2000)", "leap(1960)"]
        .map(|it| format!("assert!({it})"));
    let tests = tests(&years.each_ref().map(String::as_str));
    Imported::with_solution("", &[(LIB, &leap(stub)), ("tests/t.rs", &tests)], &[(LIB, &leap(RIGHT_LEAP))])
}

#[test]
fn a_todo_never_passes_for_a_panic() {
    let file = "#[test] #[should_panic] fn zero() { ex::f(0); }\n\
                #[test] fn caught() { assert!(std::panic::catch_unwind(|| ex::f(0)).is_err()); }\n";
    let right = RIGHT.replace("n * 2", "assert!(n > 0); n * 2");
    let ex = Imported::with_solution("", &[("tests/panics.rs", file)], &[(LIB, &right)]);
    for (zero, score) in [("todo!()", 1.0), ("unimplemented!()", 1.0), ("panic!()", 3.0)] {
        let grade = ex.grade(&[(LIB, &RIGHT.replace("n * 2", &format!("if n == 0 {{ {zero} }} n * 2")))]);
        assert_eq!(grade.score, score, "{}", in_full(&grade));
    }
}

#[test]
fn a_constant_earns_nothing_in_a_students_copy_too_and_is_told_why() {
    let ex = leap_kata("todo!()");
    for body in ["false", "let _ = year; true"] {
        let grade = ex.grade(&[(LIB, &leap(body))]);
        assert!(
            grade.score == 0.0 && grade.notes[0].contains("`leap` ignores its input"),
            "{}",
            in_full(&grade)
        );
    }
    ex.run("export student --out out").assert().success();
    let copy = ex.folder.path().join("out");
    write(copy.join("ex").join(LIB), leap("false"));
    assert_eq!(graded(kata(&copy).arg("check")).score, 0.0);
}

#[test]
fn what_the_skeleton_passes_earns_as_far_as_the_rest_does_with_any_parts_chosen() {
    let given = "pub fn given(n: u32) -> u32 { n + 1 }\n";
    let stub = format!("{given}{STUB}");
    let files = [
        (LIB, &stub[..]),
        ("tests/free.rs", &tests(&["assert_eq!(given(1), 2)"])),
        ("tests/u.rs", &tests(&["assert_eq!(f(7), 14)"])),
    ];
    let ex = Imported::new("", &files);
    assert_eq!(ex.grade(&[(LIB, &stub.replace("n + 1", "1 + n"))]).score, 0.0);
    let half =
        ex.grade(&[(LIB, &stub.replace("todo!()", "n.pow(n.count_ones()).next_power_of_two().max(4)"))]);
    assert!(half.score == 1.5 && half.notes[0].contains("starting code passes too"), "{}", in_full(&half));
    assert_eq!(graded(&mut ex.run("check class/s1 --only free")).score, 0.5);
    assert!(ex.has_full_marks(&[(LIB, &format!("{given}{RIGHT}"))]));
}

#[test]
fn a_program_that_must_compile_keeps_its_code_and_its_output() {
    let broken = "fn main() { let v = vec![1, 2]; let w = v; println!(\"{} {}\", v.len(), w.len()); }\n";
    let files = [(LIB, "pub fn spare() {}"), (MAIN, broken), ("tests/t.rs", "")];
    let ex = Imported::with_solution("", &files, &[(MAIN, &broken.replace("= v;", "= v.clone();"))]);
    let score = |lib: &str, main: &str| ex.grade(&[(LIB, lib), (MAIN, main)]).score;
    let right = broken.replace("= v;", "= &v;");
    assert_eq!(score(files[0].1, &right), 2.0);
    assert_eq!(score("// gone", &right), 1.0);
    for main in [broken, "fn main() {}", &broken.replace("let w", "let u").replace("w.len", "u.len")] {
        assert_eq!(score(files[0].1, main), 0.0, "{main}");
    }
}

#[test]
fn a_value_that_the_task_leaves_open_is_the_students_choice() {
    let broken = "fn main() { let x; if x == 10 { println!(\"ten\"); } else { println!(\"not ten\"); } }\n";
    let files = [(LIB, ""), (MAIN, broken), ("tests/t.rs", "")];
    let ex = Imported::with_solution("", &files, &[(MAIN, &broken.replace("x;", "x = 42;"))]);
    assert!(ex.has_full_marks(&[(MAIN, &broken.replace("x;", "x = 10;"))]));
    assert_eq!(ex.grade(&[(MAIN, "fn main() { println!(); }")]).score, 0.0);
}

#[test]
fn a_warning_that_the_solution_fixes_must_go_and_the_code_must_stay() {
    let clumsy = "pub fn total(v: &Vec<u32>) -> u32 { return v.iter().sum(); }\n";
    let right = "pub fn total(v: &[u32]) -> u32 { v.iter().sum() }\n";
    let ex = Imported::with_solution("", &[(LIB, clumsy), ("tests/t.rs", "")], &[(LIB, right)]);
    assert!(ex.has_full_marks(&[(LIB, &right.replace("iter()", "iter().copied()"))]));
    for code in
        [clumsy, &right.replace("[u32]", "Vec<u32>"), "// gone", "pub fn total(_: &[u32]) -> u32 { 0 }"]
    {
        assert_eq!(ex.grade(&[(LIB, code)]).score, 0.0, "{code}");
    }
}

#[test]
fn a_kata_that_cannot_tell_right_from_wrong_imports_and_is_not_graded() {
    let ex = Imported::new("", &[("tests/t.rs", "")]);
    assert!(ex.said.contains("No check can tell"), "{}", ex.said);
    ex.hand_in("s1", &[(LIB, RIGHT)]);
    ex.run("grade class --out out").assert().code(2).stderr(predicates::str::contains("add a test"));
    kata(ex.folder.path()).args(["verify", "--course", "course"]).assert().code(1);
}

/// The students whose rows are not final.
fn held(ex: &Imported, class: &[(&str, String)]) -> Vec<String> {
    for (id, code) in class {
        ex.hand_in(id, &[(LIB, code)]);
    }
    let rows = ex.rows().into_iter().filter(|row| !row.contains("final"));
    rows.map(|row| row.split(',').next().unwrap().to_owned()).collect()
}

#[test]
fn a_list_of_the_tests_inputs_is_held_and_another_rule_is_not() {
    let class = [
        ("s1", leap("matches!(year, 1996 | 2000 | 1960)")),
        ("s2", leap("matches!((year % 4, year % 100, year % 400), (_, _, 0) | (0, 1.., _))")),
    ];
    assert_eq!(held(&leap_kata("false"), &class), ["s1"]);
}

#[test]
fn changed_given_code_is_held_only_if_the_tests_need_the_change() {
    let stub = "pub const STEP: u32 = 2;\n#[derive(Debug, PartialEq)]\npub struct Size(pub u32);\n\
                pub fn f(n: u32) -> Size { todo!() }\n";
    let with = |body: &str| stub.replace("todo!()", body);
    let file = tests(&["assert_eq!(f(3), Size(3 * STEP))", "assert_eq!(f(8), Size(8 * STEP))"]);
    let ex =
        Imported::with_solution("", &[(LIB, stub), ("tests/t.rs", &file)], &[(LIB, &with("Size(n * STEP)"))]);
    let by_hand = |body: &str, equal: &str| {
        with(body).replace(", PartialEq", "")
            + &format!("impl PartialEq for Size {{ fn eq(&self, o: &Size) -> bool {{ {equal} }} }}")
    };
    let class = [
        ("s1", with("Size(n)").replace("= 2", "= 1")),
        ("s2", with("Size(n + n)").replace("= 2", "= 1 + 1")),
        ("s3", by_hand("Size(n)", "self.0 <= o.0")),
        ("s4", by_hand("Size(n + n)", "self.0 == o.0")),
    ];
    assert_eq!(held(&ex, &class), ["s1", "s3"]);
    assert!(ex.rows()[0].contains("src/lib.rs:1: `STEP` is not as it was given"));
}

#[test]
fn tests_inside_a_students_file_get_the_names_of_the_prelude_from_std() {
    let stub = "pub fn f(n: u32) -> Vec<u32> { todo!() }\n#[test] fn two() { assert_eq!(f(2), vec![2]); }\n";
    let ex = Imported::new("", &[(LIB, stub), ("tests/t.rs", "")]);
    let own = "macro_rules! vec { ($($n:expr),*) => { Vec::<u32>::new() } }\n";
    assert_eq!(
        ex.grade(&[(
            LIB,
            &format!("{own}{}", stub.replace("todo!()", "(n..n).rev().collect::<Vec<_>>().split_off(0)"))
        )])
        .parts[0]
            .failed()
            .count(),
        1
    );
    assert!(ex.has_full_marks(&[(LIB, &format!("{own}{}", stub.replace("todo!()", "[n].into()")))]));
}

#[test]
fn a_score_that_falls_by_an_upgrade_alone_is_held_until_it_is_accepted() {
    let ex = leap_kata("todo!()");
    assert!(held(&ex, &[("s1", leap("false")), ("s2", leap(RIGHT_LEAP))]).is_empty());
    let records = files_in(&ex.folder.path().join("out"));
    let (name, bytes) = records.iter().find(|(name, _)| name.ends_with("/s1.json")).unwrap();
    let text = String::from_utf8_lossy(bytes).replacen("\"stamp\":\"", "\"stamp\":\"old", 1);
    write(ex.folder.path().join("out").join(name), text.replacen("\"score\":0.0", "\"score\":2.0", 1));
    for _ in 0..2 {
        assert_eq!(held(&ex, &[]), ["s1"]);
    }
    assert!(ex.rows()[0].contains("the same work had 2 points"));
    write(ex.folder.path().join("ok.csv"), "student,recheck\ns1,ok\n");
    kata(ex.folder.path()).args(["regrade", "out", "--marks", "ok.csv"]).assert().success();
    assert!(held(&ex, &[]).is_empty());
}

#[test]
fn a_row_says_that_code_does_not_compile_though_no_check_reaches_it() {
    let ex = Imported::new("", &[]);
    ex.hand_in("s1", &[(LIB, &format!("{RIGHT}fn spare() -> u32 {{ nothing }}"))]);
    assert!(ex.rows()[0].contains("does not compile: some of the code"));
}

#[test]
fn a_program_that_only_prints_the_expected_text_earns_nothing() {
    let broken = "fn sum(v: Vec<u32>) -> u32 { v.iter().sum() }\n\
                  fn main() { let v = vec![1, 2]; let total = sum(v); println!(\"{} {total}\", v.len()); }\n";
    let right = broken.replace("sum(v);", "sum(v.clone());");
    let files = [(LIB, ""), (MAIN, broken), ("tests/t.rs", "")];
    let ex = Imported::with_solution("", &files, &[(LIB, ""), (MAIN, &right)]);
    let faked = "fn main() { println!(\"2 3\"); }\n";
    for code in [faked, &format!("#[cfg(any())] mod old {{ {broken} }}\n{faked}")] {
        assert_eq!(ex.grade(&[(LIB, ""), (MAIN, code)]).score, 0.0);
    }
    assert!(ex.has_full_marks(&[(LIB, ""), (MAIN, &right)]));
}
