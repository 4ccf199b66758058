//! A stranger's kata, in a folder of their own.

use crate::support::*;
use crate::usage::assert_error;
use tempfile::TempDir;

fn scores_course() -> TempDir {
    let course = TempDir::new().unwrap();
    kata::internals::write_all(course.path(), &files_in(&repo("tests/scores"))).unwrap();
    course
}

#[test]
fn a_kata_with_its_own_types_is_verified_graded_and_exported() {
    let course = scores_course();
    let path = |file: &str| course.path().join(file);
    let run =
        |args: &str, code| stdout(kata(course.path()).args(args.split(' ')).args(["--course", "."]), code);
    assert!(run("verify --record --mutants", 0).contains("0 unexplained"));
    assert!(read(path("skeleton/scores/README.md")).contains("Entry?\n«a: 7»\nSome(\"a\")\n"));

    let (right, class) = (read(path("solutions/scores/scores.rs")), Class::of(&[]));
    write(class.path("class/s1.rs"), &right);
    write(class.path("class/s2.rs"), right.replace("name.trim()", "name"));
    write(class.path("class/s3.rs"), right.replace("Medal::Gold,", "Medal::Plain(100),"));
    stdout(class.grade("scores", "").arg("--course").arg(course.path()), 0);
    assert_eq!(class.table("grades.csv", &["student", "score"]), ["s1|10", "s2|6", "s3|2"]);
    assert!(read(class.path("out/report.html")).contains("Your code keeps the spaces around the name."));
    assert!(
        read(class.path("out/students/s3/feedback.txt"))
            .contains("expected  Some(Entry { name: \"b\", medal: Medal::Gold })")
    );

    assert!(
        read(class.path("out/students/s2/result.json")).contains("hidden-1")
            && !read(class.path("out/students/s2/feedback.txt")).contains("spaces")
    );

    run("export gradescope", 0);
    run("export student --out copy", 0);
    write(path("copy/scores/scores.rs"), right);
    let grade = graded(kata(&path("copy")).arg("check"));
    assert_eq!((grade.score, grade.max), (6.0, 6.0));
}

#[test]
fn a_weak_check_lets_a_mutant_through_until_it_is_explained() {
    let course = scores_course();
    replace_in(course.path().join("checks/scores/checks.rs"), "-1..=101", "-1..=50");
    let verify =
        |code| stdout(kata(course.path()).args(["verify", "--record", "--mutants", "--course", "."]), code);
    assert!(
        verify(1)
            .contains("scores.rs:16: a mutant of `parse_entry` keeps full marks:\n     99.. => Medal::Gold,")
    );
    let entry = |change: &str| {
        format!("[[survivor]]\nfunction = 'parse_entry'\nchange = '{change}'\nwhy = 'a test'\n")
    };
    write(
        course.path().join("solutions/scores/survivors.toml"),
        format!("format = 1\n{}{}", entry("99.. => Medal::Gold,"), entry("gone")),
    );
    let said = verify(1);
    assert!(
        said.contains("1 explained")
            && said.contains("0 unexplained")
            && said.contains("`parse_entry gone` matches no mutant"),
        "{said}"
    );
}

#[test]
fn a_new_kata_passes_verify_as_it_stands() {
    let course = TempDir::new().unwrap();
    let new = |args: &[&str]| {
        let mut new = kata(course.path());
        new.arg("new").args(args);
        new
    };
    new(&["word-count"]).assert().success();
    kata(course.path()).args(["verify", "--course", "."]).assert().success();
    new(&["game", "--from", "rps"]).assert().success();
    assert_full(&graded(kata(course.path()).args(["check", "solutions/game/game.rs", "--course", "."])));
    assert_error(&mut new(&["word-count"]), 2, &["there already"]);
    assert_error(&mut new(&["../up"]), 2, &["can't name"]);
}

#[test]
fn the_types_of_a_first_course_can_be_checked() {
    let course = TempDir::new().unwrap();
    let functions = [
        (
            "tally(text: &str) -> HashMap<char, usize>",
            "text.chars().map(|c| (c, text.matches(c).count())).collect()",
            r#""aba""#,
            "[('a', 2), ('b', 1)]",
        ),
        (
            "mean(all: &[f64]) -> Result<f64, String>",
            "if all.is_empty() { Err(\"none\".into()) } else { Ok(all.iter().sum::<f64>() / 3.0) }",
            "[1, 0, 0]",
            "Ok(0.333)",
        ),
        (
            "grow(all: &mut Vec<(u8, bool)>)",
            "all.push((1, true))",
            "[(0, false)]",
            "((), [(0, false), (1, true)])",
        ),
        (
            "first<'a>(words: &[&'a str], at: Point) -> &'a str",
            "words[at.0]",
            r#"["x", "y"], Point(1)"#,
            r#""y""#,
        ),
        (
            "total(prices: &HashMap<String, i64>) -> i64",
            "prices.values().sum()",
            r#"[("a", -2), ("b", 5)]"#,
            "3",
        ),
    ];
    let (mut manifest, mut solved) = (
        "format = 1\ntitle = 'Types'\nfiles = ['types.rs']\n".to_owned(),
        "use std::collections::HashMap;\nstruct Point(usize);\n".to_owned(),
    );
    let mut skeleton = solved.clone();
    for (signature, body, args, returns) in functions {
        let id = signature.split(['(', '<']).next().unwrap();
        solved += &format!("fn {signature} {{ {body} }}\n");
        skeleton += &format!("fn {signature} {{ todo!() }}\n");
        manifest += &format!(
            "[[part]]\nid = '{id}'\npoints = 1\n[[part.check]]\nid = 'a'\ntitle = 'works'\nkind = 'examples'\ntolerance = 0.001\nexamples = [{{ args = {args:?}, returns = {returns:?} }}]\n"
        );
    }
    write(course.path().join("checks/types/kata.toml"), manifest);
    write(course.path().join("solutions/types/types.rs"), &solved);
    write(course.path().join("skeleton/types/types.rs"), skeleton);
    let check = |code: &str| {
        write(course.path().join("types.rs"), code);
        graded(kata(course.path()).args(["check", "types.rs", "--course", "."]))
    };
    assert_full(&check(&solved));
    let wrong = solved
        .replace("count()", "count() + 1")
        .replace("3.0", "3.1")
        .replace("true))", "false))")
        .replace("at.0", "0")
        .replace("values().sum()", "len() as i64");
    assert_eq!(check(&wrong).score, 0.0);
}

#[test]
fn a_slip_in_the_manifest_is_shown_at_its_line_with_its_cure() {
    for (old, new, words) in [
        ("points = 8", "point = 8", "kata.toml:7: unknown key `point`; did you mean `points`?"),
        ("\"any_lines\"", "\"any_line\"", "did you mean `any_lines`?"),
        ("uses = [\"parse_entry\"]", "uses = [\"parse\"]", "`parse` is not a function of the reference"),
        ("args = '\"c\"'", "args = '\"c\", 1'", "kata.toml:17: `parse_entry` takes 1 argument"),
        ("format = 1", "format = 3", "upgrade it"),
    ] {
        let course = scores_course();
        replace_in(course.path().join("checks/scores/kata.toml"), old, new);
        kata(course.path())
            .args(["verify", "--course", "."])
            .assert()
            .code(3)
            .stderr(predicates::str::contains(words));
    }
}
