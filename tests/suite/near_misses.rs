//! Code that is one small change from right.

use crate::support::*;
use crate::whole_programs::Small;
use kata::result::{Grade, PartStatus};

const NEAR: &str = "one small change away";
const SUM: &str = "fn sum(n: u32) -> u32 {\n    let mut total = 0;\n    for i in 1..=n {\n        total += i;\n    }\n    total\n}\n";

fn sums(settings: &str) -> Tiny {
    let course = Tiny::new(SUM, "sum", &[("3", "6"), ("4", "10")]);
    replace_in(course.path("checks/tiny/kata.toml"), "format = 1\n", &format!("format = 2\n{settings}\n"));
    course
}

fn scores(grade: &Grade) -> Vec<f64> {
    grade.parts.iter().map(|part| part.score).collect()
}

#[test]
fn a_near_miss_keeps_the_share_and_fails_and_only_the_last_hint_has_its_line() {
    let course = sums("near_miss = 0.6");
    let grade = course.grade(&SUM.replace("1..=n", "1..n"));
    assert_loses(&grade, "sum", NEAR);
    assert_eq!((grade.score, grade.parts[0].status), (0.6, PartStatus::Fail));
    assert!(!in_full(&grade).contains("1..n"), "{}", in_full(&grade));

    let for_instructor = graded(&mut course.run(&["check", "handed-in", "--kata", "tiny", "--show-hidden"]));
    assert_eq!(for_instructor.parts[0].checks[0].failure.as_ref().unwrap().place().unwrap().line, 3);

    course.run(&["init", "work"]).assert().success();
    write(course.path("work/tiny/tiny.rs"), SUM.replace("1..=n", "1..n"));
    let hint = stdout(kata(&course.path("work")).arg("hint"), 0);
    assert!(hint.contains("line 3 of tiny.rs") && !hint.contains("..="), "{hint}");
}

#[test]
fn two_errors_or_no_share_earn_what_the_checks_give() {
    let twice_wrong = sums("near_miss = 0.6").grade(&SUM.replace("1..=n", "1..n").replace("= 0", "= 7"));
    let no_share = sums("").grade(&SUM.replace("1..=n", "1..n"));
    for grade in [twice_wrong, no_share] {
        assert_eq!((grade.score, in_full(&grade).contains(NEAR)), (0.0, false));
    }
}

#[test]
fn an_endless_loop_and_an_error_in_a_helper_can_be_near_misses() {
    let course = sums("near_miss = 0.5");
    let endless = "fn sum(n: u32) -> u32 { let (mut i, mut t) = (0, 0); while i < n { i += 0; t += i; } t }";
    let in_helper = "fn sum(n: u32) -> u32 { half(n * (n + 1)) }\nfn half(n: u32) -> u32 { n / 3 }";
    // Each edit beside a `parse` has an error of its own, which must not use up the compiler's rounds.
    let parsing =
        "fn sum(n: u32) -> u32 { let mut m: u32 = 0; m = n.to_string().parse().unwrap(); (1..m).sum() }";
    for code in [endless, in_helper, parsing] {
        assert_eq!(course.grade(code).score, 0.5, "{code}");
    }
}

#[test]
fn a_students_copy_searches_with_its_public_checks_alone() {
    let course = sums("near_miss = 0.5");
    course.add_to_manifest(&(Tiny::check("large", &[("100", "5050")]) + "hidden = true\n"));
    // One edit fixes the public check, and none fixes both.
    let code = SUM.replace("1..=n", "1..n.min(50)");
    assert_eq!(course.grade(&code).score, 0.0);

    course.run(&["export", "student", "--out", "copy"]).assert().success();
    let copy = graded(kata(&course.path("")).args([
        "check",
        "handed-in",
        "--kata",
        "tiny",
        "--course",
        "copy/.kata/course",
    ]));
    assert_eq!((copy.score, copy.max), (0.25, 0.5));
}

#[test]
fn output_with_other_capitals_is_near_for_a_property_too_and_another_number_is_not() {
    let main = |old: &str, new: &str| {
        let handin = Handin::of("lotto");
        replace_in(handin.path("main.rs"), old, new);
        graded(handin.check().args(["--only", "main"]))
    };
    let capitals = main("Prize: $", "PRIZE $");
    assert_loses(&capitals, "main", "capital letters");
    assert_eq!(capitals.score, 7.0);
    assert!(main("Prize: $", "Prize: $1").score <= 5.0);
}

#[test]
fn a_returned_string_is_near_if_one_string_of_the_code_is() {
    let manifest = "near_miss = 0.6\n[[part]]\nid = 'all'\npoints = 1\ntests = ['all::shares']\n";
    let code = |body: &str| format!("pub fn share(name: &str) -> String {{ {body} }}");
    let package = Small::new("src/lib.rs", &code("todo!()"), manifest);
    package.add(
        "tests/all.rs",
        r#"#[test] fn shares() { assert_eq!(small::share("x"), "One for X, one for me."); }"#,
    );
    for (body, score) in [
        (r#"format!("one for {}, one fro me", name.to_uppercase())"#, 0.6),
        (r#"format!("One for {name}, one for me.")"#, 0.0),
    ] {
        package.hand_in("src/lib.rs", &code(body));
        assert_eq!(graded(&mut package.check()).score, score, "{body}");
    }
}

const COUNTER: &str = "pub struct Down(pub u32);
impl Iterator for Down {
    type Item = u32;
    fn next(&mut self) -> Option<Self::Item> { NEXT }
}
pub fn is_even(n: u32) -> bool { EVEN }
";
const TESTS: &str = "use small::*;
#[test] fn counts() { assert_eq!(Down(2).collect::<Vec<_>>(), [1, 0]); }
#[test] fn two() { assert!(is_even(2)); }
#[test] fn three() { assert!(!is_even(3)); }
";

#[test]
fn in_a_package_a_method_can_be_near_and_a_constant_answer_or_the_skeleton_is_not() {
    let code = |next: &str, even: &str| COUNTER.replace("NEXT", next).replace("EVEN", even);
    let parts = ["counts", "two", "three"]
        .map(|id| format!("[[part]]\nid = '{id}'\npoints = 1\ntests = ['all::{id}']\n"));
    let skeleton = code("todo!()", "n % 2 != 0");
    let package = Small::new("src/lib.rs", &skeleton, &format!("near_miss = 0.6\n{}", parts.concat()));
    package.add("tests/all.rs", TESTS);
    assert_eq!(scores(&graded(&mut package.check())), [0.0, 0.0, 0.0]);

    package.hand_in("src/lib.rs", &code("if self.0 == 1 { return None; } self.0 -= 1; Some(self.0)", "true"));
    assert_eq!(scores(&graded(&mut package.check())), [0.6, 0.0, 0.0]);
}

#[test]
fn in_a_package_a_string_is_near_whatever_fails_before_it() {
    let code = |number: &str, text: &str| {
        format!("pub fn number() -> u32 {{ {number} }}\npub fn greeting() -> String {{ {text} }}\n")
    };
    let parts =
        ["first", "second"].map(|id| format!("[[part]]\nid = '{id}'\npoints = 1\ntests = ['all::{id}']\n"));
    let package = Small::new(
        "src/lib.rs",
        &code("todo!()", "todo!()"),
        &format!("near_miss = 0.6\n{}", parts.concat()),
    );
    package.add(
        "tests/all.rs",
        "#[test] fn first() { assert_eq!(small::number(), 77); }\n\
         #[test] fn second() { assert_eq!(small::greeting(), \"Good morning!\"); }\n",
    );
    package.hand_in("src/lib.rs", &code("5", "\"Good Morning!\".to_owned()"));
    assert_eq!(scores(&graded(&mut package.check())), [0.0, 0.6]);
}

#[test]
fn verify_sees_a_constant_that_passes_and_none_is_a_near_miss() {
    let course = Tiny::new("fn next(n: u32) -> u32 { n % 2 + 1 }", "next", &[("1", "2"), ("5", "2")]);
    replace_in(course.path("checks/tiny/kata.toml"), "format = 1", "format = 2\nnear_miss = 0.6");
    // It tries 2, which passes, and 1.
    let said = stdout(&mut course.run(&["verify"]), 1);
    assert!(said.contains("it earns 1 of 1 in `next`") && said.contains("1 problem"), "{said}");
}

#[test]
fn a_panic_is_not_taken_for_one_of_the_graders_own_remarks() {
    let course = sums("");
    for words in ["one small change on this line is needed", "warning: too large"] {
        let grade = course.grade(&format!("fn sum(n: u32) -> u32 {{ panic!({words:?}) }}"));
        let failure = grade.parts[0].next_check().unwrap().failure.as_ref().unwrap();
        assert_eq!(failure.remarks[0].message, words);
        let report = stdout(&mut course.run(&["check", "handed-in", "--kata", "tiny"]), 1);
        assert!(report.find(words).unwrap() < report.find("call ").unwrap(), "{report}");
    }
}

#[test]
fn a_programs_output_can_be_near() {
    let manifest = "near_miss = 0.6\n[[part]]\nid = 'greets'\npoints = 1\n[[part.check]]\nid = 'runs'\ntitle = 'runs'\n\
                    kind = 'program'\n[[part.check.run]]\noutput = \"Good morning, all!\\n\"\n";
    let package = Small::new("src/main.rs", "fn main() {}", manifest);
    for (printed, score) in [
        ("good mornig all", 0.6),
        ("Good evening, all!", 0.6),
        ("\u{1b}[1mGood morning, all!", 0.6),
        ("Bad luck, all!", 0.0),
    ] {
        package.hand_in("src/main.rs", &format!("fn main() {{ println!({printed:?}) }}"));
        assert_eq!(graded(&mut package.check()).score, score, "{printed}");
    }
}

#[test]
fn a_share_must_be_below_one() {
    let course = sums("near_miss = 60");
    course.run(&["verify"]).assert().code(3).stderr(predicates::str::contains("such as 0.6 for 60%"));
}
