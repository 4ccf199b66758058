//! `kata compare`, and the other uses of generated calls.

use crate::imported::*;
use crate::own_work::tests;
use crate::support::*;

/// The kata whose skeleton has a `todo!()` for each `BODY`.
fn kata_of(library: &str, bodies: &[&str], checks: &[&str]) -> Imported {
    let files = [(LIB, &library.replace("BODY", "todo!()")[..]), ("tests/t.rs", &tests(checks))];
    Imported::with_solution("", &files, &[(LIB, &filled(library, bodies))])
}

fn filled(library: &str, bodies: &[&str]) -> String {
    bodies.iter().fold(library.to_owned(), |text, body| text.replacen("BODY", body, 1))
}

fn run(ex: &Imported, words: &str, code: i32) -> String {
    let output = kata(ex.folder.path()).args(words.split(' ')).assert().code(code).get_output().clone();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// The rows of `differences.csv`.
fn compared(ex: &Imported) -> Vec<Vec<String>> {
    let grades = ex.rows();
    run(ex, "compare out", 0);
    assert!(read(ex.folder.path().join("out/grades.csv")).lines().skip(1).eq(grades.iter()));
    let mut table = csv::Reader::from_path(ex.folder.path().join("out/differences.csv")).unwrap();
    table.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

fn scores(ex: &Imported) -> Vec<f64> {
    let summary: serde_json::Value =
        serde_json::from_str(&read(ex.folder.path().join("out/class.json"))).unwrap();
    summary["scores"].as_object().unwrap().values().map(|score| score.as_f64().unwrap()).collect()
}

#[test]
fn a_boundary_is_found_once_for_the_class_and_can_be_adopted() {
    let teen = "pub fn is_teen(age: u8) -> bool { BODY }\n";
    let ex = kata_of(
        teen,
        &["age >= 13 && age <= 19"],
        &["assert!(is_teen(15))", "assert!(!is_teen(5) && !is_teen(40))"],
    );
    for (student, body) in [
        ("a", "(13..20).contains(&age)"),
        ("b", "age > 13 && age < 20"),
        ("c", "matches!(age, 14..=19)"),
        ("d", "todo!()"),
    ] {
        ex.hand_in(student, &[(LIB, &filled(teen, &[body]))]);
    }
    let rows = compared(&ex);
    let id = &rows[0][0];
    assert_eq!(rows, ["b", "c"].map(|student| [id, student, "is_teen(13)", "true", "false"]));
    let page = || read(ex.folder.path().join("out/report.html"));
    let listed = page();
    assert!(listed.contains("assert!(is_teen(13));"));
    run(&ex, "regrade out", 0);
    assert_eq!(page(), listed);

    assert!(run(&ex, "compare out --adopt d0000000", 2).contains("there is no difference `d0000000`"));
    run(&ex, &format!("compare out --adopt {id}"), 0);
    let course = files_in(&ex.folder.path().join("course"));
    assert!(run(&ex, &format!("compare out --adopt {id}"), 0).contains("already"));
    assert_eq!(files_in(&ex.folder.path().join("course")), course);
    assert!(run(&ex, "regrade out", 0).contains("scores that changed (2)"));
    assert!(scores(&ex)[0] == 2.0 && scores(&ex)[1] < 2.0 && page().contains("has found none"));
    assert!(compared(&ex).is_empty());
    run(&ex, "verify --course course", 0);
}

#[test]
fn each_kind_of_value_becomes_a_test_that_right_code_passes() {
    let library = "pub enum Kind { Flat, Tilted(f64), Named { name: String } }
        pub struct Point { pub x: i32, pub y: i32 }
        #[derive(Default)] pub struct Pile<T> { items: Vec<T> }
        impl<T: Clone> Pile<T> {
            pub fn new() -> Self { Pile { items: Vec::new() } }
            pub fn put(&mut self, item: T) { BODY }
            pub fn top(&self) -> Option<&T> { BODY }
        }
        pub mod deep { pub fn kinds(points: &[super::Point]) -> Result<Vec<super::Kind>, String> { BODY } }
        pub fn clamp(all: &mut [i64], most: Option<i64>) { BODY }
        pub fn words(text: &str) -> impl Iterator<Item = &str> { BODY; text.split(' ') }
        pub fn mean(a: f32, b: f32) -> f32 { BODY }";
    let kinds = "points.iter().map(|p| match p.x { 0 => Err(\"zero\".into()), 1 => Ok(super::Kind::Flat), \
                 _ => Ok(super::Kind::Tilted(p.y as f64 / 3.0)) }).collect()";
    let bodies = [
        "self.items.push(item)",
        "self.items.last()",
        kinds,
        "for n in all { *n = most.unwrap_or(*n).min(*n) }",
        "let text = text.trim()",
        "(a + b) / 2.0",
    ];
    let checks = [
        "let mut p = Pile::new(); p.put(4); assert_eq!(p.top(), Some(&4))",
        "assert!(deep::kinds(&[Point { x: 1, y: 2 }]).is_ok())",
        "let mut a = [9]; clamp(&mut a, Some(5)); assert_eq!(a, [5])",
        "assert_eq!(words(\"a b\").count(), 2)",
        "assert_eq!(mean(2.0, 2.0), 2.0)",
    ];
    let ex = kata_of(library, &bodies, &checks);
    let right = filled(library, &bodies);
    let bugs = [
        (".last()", ".first()"),
        ("/ 3.0", "/ 4.0"),
        (".min(*n)", ""),
        (".trim()", ""),
        ("(a + b) / 2.0", "a.max(b)"),
    ];
    ex.hand_in("a", &[(LIB, &right.replace("zero", "no x").replace("(a + b) / 2.0", "a + (b - a) * 0.5"))]);
    ex.hand_in("b", &[(LIB, &bugs.iter().fold(right, |code, (old, new)| code.replace(old, new)))]);
    let rows = compared(&ex);
    assert!(rows.len() == bugs.len() && rows.iter().all(|row| row[1] == "b"), "{rows:#?}");
    assert!(rows.iter().any(|row| row[2].matches("it.put(").count() == 2), "{rows:#?}");
    run(
        &ex,
        &format!("compare out --adopt {}", kata::internals::joined(rows.iter().map(|row| &row[0]), ",")),
        0,
    );
    ex.rows();
    let failed =
        read(ex.folder.path().join("out/students/b/result.json")).matches("\"hidden\": true").count();
    assert!(scores(&ex)[0] == 5.0 && scores(&ex)[1] < 5.0 && failed == bugs.len());
}

#[test]
fn a_panic_of_the_references_and_a_matter_of_chance_are_no_differences() {
    let library = "pub fn largest(v: &[u8]) -> u8 { BODY }\npub fn distinct(v: &[u8]) -> Vec<u8> { BODY }\n";
    let bodies = [
        "*v.iter().max().unwrap()",
        "v.iter().copied().collect::<std::collections::HashSet<_>>().into_iter().collect()",
    ];
    let ex = kata_of(
        library,
        &bodies,
        &["assert_eq!(largest(&[1, 5]), 5)", "assert_eq!(distinct(&[3, 1, 3]).len(), 2)"],
    );
    let other =
        filled(library, &bodies).replace("HashSet", "BTreeSet").replace(".unwrap()", ".unwrap_or(&0)");
    ex.hand_in("a", &[(LIB, &other)]);
    ex.hand_in("b", &[(LIB, &other.replace("*v.iter()", "assert!(v != [0]); *v.iter()"))]);
    let rows = compared(&ex);
    assert!(
        rows.len() == 1 && rows[0][1..3] == ["b", "largest(&[0])"] && rows[0][4].starts_with("panics"),
        "{rows:?}"
    );
}

#[test]
fn a_kata_with_no_reference_or_nothing_to_call_is_refused_with_the_cause() {
    let library = "pub fn twice(f: impl Fn(u8) -> u8) -> u8 { BODY }\n";
    let of_closure = kata_of(library, &["f(f(0))"], &["assert_eq!(twice(|n| n + 1), 2)"]);
    for (ex, cause) in [(Imported::new("", &[]), "has no solutions"), (of_closure, "`twice`: it takes a")] {
        ex.hand_in("a", &[(LIB, RIGHT)]);
        ex.rows();
        assert!(run(&ex, "compare out", 2).contains(cause));
    }
}

#[test]
fn a_near_miss_is_no_edit_of_right_code_in_a_students_copy_either() {
    let library = "pub fn take(n: &mut u32) { BODY }\npub fn is_gone(n: u32) -> bool { BODY }\n";
    let ex = kata_of(library, &["*n -= 1", "n == 0"], &["let mut n = 1; take(&mut n); assert!(is_gone(n))"]);
    ex.run("export student --out copy").assert().success();
    for (take, score) in [("let _left = *n - 1;", 0.0), ("*n += 1", 0.6)] {
        let code = filled(library, &[take, "0 == n"]);
        assert_eq!(ex.grade(&[(LIB, &code)]).score, score);
        write(ex.folder.path().join("copy/ex").join(LIB), code);
        assert_eq!(graded(kata(&ex.folder.path().join("copy")).arg("check")).score, score);
    }
}

#[test]
fn a_table_is_held_only_if_it_fails_between_the_inputs_of_the_tests() {
    let library = "pub fn days(month: u32) -> u32 { BODY }\n";
    let checks = [(1, 31), (2, 28), (4, 30), (6, 30), (7, 31), (9, 30), (11, 30)]
        .map(|(month, days)| format!("assert_eq!(days({month}), {days})"));
    let formula = "if month == 2 { 56 / 2 } else { 62 / 2 - (month - 1) % 7 % 2 }";
    let ex = kata_of(library, &[formula], &checks.each_ref().map(String::as_str));
    let pairs =
        "const ALL: [(u32, u32); 7] = [(1, 31), (2, 28), (4, 30), (6, 30), (7, 31), (9, 30), (11, 30)];";
    ex.hand_in("a", &[(LIB, &filled(library, &["match month { 2 => 28, 4 | 6 | 9 | 11 => 30, _ => 31 }"]))]);
    ex.hand_in(
        "b",
        &[(LIB, &(filled(library, &["ALL.iter().find(|it| it.0 == month).unwrap().1"]) + pairs))],
    );
    let rows = ex.rows();
    assert!(rows[0].contains("final") && rows[1].contains("only lists the inputs"), "{rows:?}");
}

#[test]
fn a_limit_on_a_length_and_a_small_float_are_compared() {
    let library = "pub fn fits(name: &str) -> bool { BODY }\npub fn tiny(x: f64) -> f64 { BODY }\n";
    let ex = kata_of(
        library,
        &["name.len() <= 20", "x / 1e9"],
        &["assert!(fits(\"Bo\"))", "assert!(tiny(2.0) > 0.0)"],
    );
    ex.hand_in("a", &[(LIB, &filled(library, &["name.len() < 20", "x.abs() / 1e9"]))]);
    let calls = Vec::from_iter(compared(&ex).into_iter().map(|row| row[2].clone()));
    assert!(calls.len() == 2 && calls[0].starts_with("tiny(-") && calls[1].len() >= 20, "{calls:?}");
}

#[test]
fn a_function_that_a_single_file_lacks_has_no_difference() {
    let folder = tempfile::TempDir::new().unwrap();
    write(folder.path().join("class/a/lotto.rs"), read(repo("solutions/lotto/lotto.rs")));
    kata(folder.path()).args(["grade", "class", "--kata", "lotto", "--out", "out"]).assert().success();
    assert!(stdout(kata(folder.path()).args(["compare", "out"]), 0).contains("with 0 differences"));
}

#[test]
fn a_surviving_mutant_comes_with_the_call_that_catches_it() {
    let ex = kata_of(
        "pub fn is_adult(age: u8) -> bool { BODY }\n",
        &["age >= 18"],
        &["assert!(is_adult(30) && !is_adult(3))"],
    );
    assert!(
        run(&ex, "verify --mutants --course course", 1)
            .contains("This would catch it:\n     assert!(is_adult(18));")
    );
}
