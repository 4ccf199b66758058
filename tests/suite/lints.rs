//! Clippy and rustfmt, as a part and as a deduction.

use crate::support::*;
use kata::result::Grade;
use tempfile::TempDir;

/// Its given code has two warnings of clippy's, a third that is allowed, and a line that is not formatted.
const SKELETON: &str = "\
pub fn given(n:u32) -> u32 {
    return n;
}

/// Adds the numbers.
pub fn total(all: &Vec<u32>) -> u32 {
    todo!()
}

#[allow(clippy::needless_return)]
pub fn double(n: u32) -> u32 {
    todo!()
}
";

const TESTS: &str = "#[test]\nfn adds() { assert_eq!(sums::total(&vec![1, 2]), 3); }\n";
const CLIPPY: &str =
    "[[part]]\nid = 'clippy'\npoints = 2\n[[part.check]]\nid = 'a'\ntitle = 'is clean'\nkind = 'clippy'\n";
const RUSTFMT: &str =
    "[[part]]\nid = 'format'\npoints = 2\n[[part.check]]\nid = 'a'\ntitle = 'is tidy'\nkind = 'rustfmt'\n";

struct Sums(TempDir);

impl Sums {
    fn with(settings: &str) -> Sums {
        let course = Sums(TempDir::new().unwrap());
        let head = "format = 2\ntitle = 'Sums'\nfiles = ['src/lib.rs']\n[[part]]\nid = 'sums'\npoints = 6\ntests = ['sums::adds']\n";
        course.write("checks/sums/kata.toml", &format!("{head}{settings}"));
        course.write(
            "skeleton/sums/Cargo.toml",
            "[package]\nname = 'sums'\nversion = '0.1.0'\nedition = '2021'\n",
        );
        course.write("skeleton/sums/src/lib.rs", SKELETON);
        course.write("skeleton/sums/tests/sums.rs", TESTS);
        course.write("solutions/sums/src/lib.rs", &solved("all.iter().sum()"));
        course
    }

    fn write(&self, file: &str, text: &str) {
        write(self.0.path().join(file), text);
    }

    fn check(&self, code: &str) -> assert_cmd::Command {
        self.write("handed-in/src/lib.rs", code);
        let mut command = kata(self.0.path());
        command.args(["check", "handed-in", "--kata", "sums", "--course", "."]);
        command
    }

    fn grade(&self, code: &str) -> Grade {
        graded(&mut self.check(code))
    }
}

fn solved(total: &str) -> String {
    SKELETON.replacen("todo!()", total, 1).replace("todo!()", "return n * 2;")
}

fn with_attribute(attribute: &str, code: &str) -> String {
    code.replace("pub fn total", &format!("{attribute}\npub fn total"))
}

#[test]
fn only_the_students_own_warnings_cost_points() {
    let course = Sums::with(&format!("{CLIPPY}{RUSTFMT}"));
    assert_full(&course.grade(&solved("all.iter().sum()")));
    let grade = course.grade(&solved("return all.iter().sum();"));
    assert_loses(&grade, "clippy", "Clippy has 1 warning about your code.\nsrc/lib.rs:7: unneeded `return`");
    assert_loses(
        &course.grade(&solved("let all = all.len();\n    3")),
        "clippy",
        "src/lib.rs:7: unused variable",
    );
    let grade = course.grade(&solved("all.iter( ).sum()"));
    assert_loses(&grade, "format", "src/lib.rs:7: this file is not formatted");
    assert!(in_full(&grade).contains("all.iter().sum()"), "{}", in_full(&grade));
    assert_full(&course.grade(&solved("all.iter().sum()").replace('\n', "\r\n")));
}

#[test]
fn a_students_attributes_and_settings_change_nothing() {
    let course = Sums::with(&format!("{CLIPPY}{RUSTFMT}"));
    course.write("handed-in/rustfmt.toml", "disable_all_formatting = true\n");
    course.write("handed-in/Cargo.toml", "[package]\nname = 'sums'\n[lints.clippy]\nall = 'allow'\n");
    let untidy = solved("return  all.iter().sum();");
    for code in [
        format!("#![allow(warnings)]\n#![cfg_attr(rustfmt, rustfmt_skip)]\n{untidy}"),
        with_attribute("#[allow(clippy::needless_return)]\n#[rustfmt::skip]", &untidy),
        with_attribute("#[cfg_attr(not(test), expect(clippy::all))]", &untidy),
        with_attribute("#[cfg(not(clippy))]", &untidy),
    ] {
        let grade = course.grade(&code);
        assert_eq!(lost(&grade), ["clippy", "format"], "{code}");
        assert!(said(&grade, "clippy").contains("1 warning"), "{}", in_full(&grade));
    }
    let clean = with_attribute("#[allow(dead_code)]\n#[rustfmt::skip]", &solved("all.iter().sum()"));
    assert_full(&course.grade(&format!("#![deny(clippy::pedantic)]\n{clean}")));
}

#[test]
fn work_that_is_not_begun_or_does_not_compile_earns_nothing_for_its_style() {
    let course = Sums::with(&format!("{CLIPPY}{RUSTFMT}"));
    assert_eq!(course.grade(SKELETON).score, 0.0);
    assert_eq!(course.grade(&format!("// My name\n{SKELETON}\npub fn nothing() {{}}\n")).score, 0.0);
    let begun = "if all.len() > 9 {\n        unimplemented!()\n    }\n    all.iter().sum()";
    assert_full(
        &course.grade(&SKELETON.replacen("todo!()", begun, 1).replace("todo!()", "unimplemented!(\"{n}\")")),
    );
    let grade = course.grade(&solved("all.iter().sum()").replace("n * 2", "\"two\""));
    assert_eq!(grade.score, 6.0);
    assert!(said(&grade, "clippy").contains("compile") && said(&grade, "format").contains("compile"));
}

#[test]
fn the_kata_chooses_the_lints_and_the_format() {
    let course =
        Sums::with(&format!("{CLIPPY}allow = ['clippy::style']\ndeny = ['clippy::unwrap_used']\n{RUSTFMT}"));
    course.write("skeleton/sums/rustfmt.toml", "tab_spaces = 2\n");
    let narrow = |body: &str| solved(body).replace("    ", "  ");
    assert_full(&course.grade(&narrow("return all.iter().sum();")));
    assert_loses(&course.grade(&narrow("all.first().unwrap() + 2")), "clippy", "clippy::unwrap_used");
    assert_eq!(lost(&course.grade(&solved("all.iter().sum()"))), ["format"]);

    let course = Sums::with(CLIPPY);
    course.write(
        "skeleton/sums/Cargo.toml",
        "[package]\nname = 'sums'\nedition = '2021'\n[lints.clippy]\nneedless_return = 'allow'\n",
    );
    assert_full(&course.grade(&solved("return all.iter().sum();")));
}

#[test]
fn each_warning_is_deducted_up_to_the_most() {
    let course = Sums::with("[lints]\npoints = 0.5\nmost = 1.25\n");
    let costs = |code: &str| Vec::from_iter(course.grade(code).deductions.iter().map(|it| it.points));
    assert_full(&course.grade(&solved("all.iter().sum()")));
    assert!(costs(SKELETON).is_empty());
    assert_eq!(costs(&solved("let a = 1;\n    let b = 2;\n    return  3;")), [0.5, 0.5, 0.25, 0.0]);
    assert_eq!(costs(&solved("all.iter().sum()").replace("n * 2", "\"two\"")), [1.25]);

    let report = stdout(&mut course.check(&solved("return all.iter().sum();")), 1);
    assert!(
        report.contains("5.5 of 6") && report.contains("-0.5 src/lib.rs:7: unneeded `return`"),
        "{report}"
    );
}

#[test]
fn a_program_and_added_modules_are_checked_too() {
    let course = Sums::with(&format!("{CLIPPY}{RUSTFMT}"));
    replace_in(course.0.path().join("checks/sums/kata.toml"), "'src/lib.rs'", "'src/lib.rs', 'src/main.rs'");
    course.write("skeleton/sums/src/main.rs", "fn main() {}\n");
    course.write("handed-in/src/main.rs", "fn main() {\n    let unused = sums::double(1);\n}\n");
    course.write("handed-in/src/more.rs", "pub fn one() -> u32 { return 1; }\n");
    let grade = course.grade(&format!("pub mod more;\n{}", solved("all.iter().sum()")));
    let clippy = said(&grade, "clippy");
    assert!(clippy.contains("src/main.rs:2") && clippy.contains("src/more.rs:1"), "{clippy}");
    assert!(said(&grade, "format").contains("src/more.rs:1"));
}

#[test]
fn a_fault_in_the_katas_settings_is_never_a_score() {
    let refuses = |course: Sums, words: &str| {
        let mut check = course.check(&solved("all.iter().sum()"));
        check.assert().code(3).stdout("").stderr(predicates::str::contains(words));
    };
    refuses(Sums::with(&format!("{CLIPPY}deny = ['clippy::no_such']\n")), "unknown lint: `clippy::no_such`");
    refuses(Sums::with(&format!("{RUSTFMT}allow = ['dead_code']\n")), "`allow` does nothing");
    refuses(Sums::with("[lints]\npoints = -1\nmost = 1\n"), "must be numbers, 0 or more");
    for (tool, part) in [("clippy", CLIPPY), ("rustfmt", RUSTFMT)] {
        let course = Sums::with(part);
        course.write(&format!("skeleton/sums/{tool}.toml"), "not toml");
        refuses(course, &format!("fix skeleton/sums/{tool}.toml"));
    }
}

#[test]
fn a_mutant_is_not_caught_by_its_style() {
    let course = Sums::with(RUSTFMT);
    course.write(
        "solutions/sums/src/lib.rs",
        &solved("let mut all = all.clone();\n    all.sort();\n    all.iter().sum()"),
    );
    let said = stdout(kata(course.0.path()).args(["verify", "--mutants", "--course", "."]), 1);
    assert!(said.contains("without all.sort()"), "{said}");
}

#[test]
fn the_exports_install_the_tools_that_the_kata_needs() {
    let course = Sums::with(CLIPPY);
    let export =
        |args: &[&str]| stdout(kata(course.0.path()).arg("export").args(args).args(["--course", "."]), 0);
    export(&["student", "--out", "copy"]);
    export(&["gradescope", "--out", "grader.zip"]);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(course.0.path().join("grader.zip")).unwrap()).unwrap();
    let setup = std::io::read_to_string(zip.by_name("setup.sh").unwrap()).unwrap();
    for script in [read(course.0.path().join("copy/.github/workflows/check.yml")), setup] {
        assert!(script.contains("rustup component add clippy\n") && !script.contains("rustfmt"), "{script}");
    }
}

#[test]
fn a_failing_test_has_the_warnings_of_the_code_that_it_reaches() {
    let course = Sums::with("");
    let code = solved("let spare = all.len();\n    0").replace("return n * 2;", "let elsewhere = 1;\n    n");
    let report = in_full(&course.grade(&code));
    assert!(
        report.contains("warning: unused variable: `spare`") && !report.contains("elsewhere"),
        "{report}"
    );
}

#[test]
fn a_package_without_lints_gets_tips_on_the_students_own_code() {
    let course = Sums::with("");
    kata(course.0.path()).args(["init", "--course", "."]).assert().success();
    course.write("work/sums/src/lib.rs", &solved("return all.iter().sum();"));
    let tips = stdout(kata(&course.0.path().join("work/sums")).arg("tips"), 0);
    assert!(
        tips.starts_with("Clippy has 1 tip for sums.") && tips.contains("| all.iter().sum()\n"),
        "{tips}"
    );
}

#[test]
fn a_setting_of_clippys_in_the_code_hides_no_warning() {
    let course = Sums::with(CLIPPY);
    let clumsy = solved(
        "let is_small = match all.len() { 0 | 1 => true, _ => false };\nall.iter().sum::<u32>() + u32::from(is_small)",
    );
    for attribute in ["#[clippy::msrv = \"1.40.0\"]", "#[cfg_attr(all(), clippy::msrv = \"1.40.0\")]"] {
        assert_loses(&course.grade(&with_attribute(attribute, &clumsy)), "clippy", "matches!");
    }
}
