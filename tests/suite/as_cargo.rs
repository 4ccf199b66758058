//! A package is built and run as `cargo test` builds and runs it.

use crate::imported::*;
use crate::support::*;
use tempfile::TempDir;

#[test]
fn variables_features_and_the_profile_are_those_of_cargo() {
    let manifest = "description = 'Words'\nauthors = ['a1', 'a2']\n[features]\ndefault = ['more']\nmore = []\n\
                    [profile.dev.package.ex]\noverflow-checks = false\n";
    let test = r#"#[test] fn facts() {
        assert_eq!([env!("CARGO_PKG_DESCRIPTION"), env!("CARGO_PKG_AUTHORS"), env!("CARGO_PKG_LICENSE")], ["Words", "a1:a2", ""]);
        assert_eq!([env!("CARGO_PKG_VERSION_PATCH"), env!("CARGO_PKG_VERSION_PRE"), env!("CARGO_PKG_NAME")], ["3", "rc.1", "ex"]);
        assert!(cfg!(feature = "more") && cfg!(debug_assertions));
        assert_eq!(std::env::var("CARGO_PKG_VERSION_MINOR").unwrap(), "2");
        assert_eq!(ex::f(1 << 31), 0);
    }"#;
    assert!(Imported::new(manifest, &[("tests/facts.rs", test)]).has_full_marks(&[(LIB, RIGHT)]));
}

#[test]
fn a_students_data_file_counts_and_is_not_shared_with_the_same_code() {
    let ex = Imported::new("", &[]);
    for path in ["\"../data/n.txt\"", "concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/data/n.txt\")"] {
        let code = format!("pub fn f(n: u32) -> u32 {{ n * include_str!({path}).parse::<u32>().unwrap() }}");
        assert!(ex.has_full_marks(&[(LIB, &code), ("data/n.txt", "2")]), "{path}");
        ex.hand_in("s2", &[(LIB, &code), ("data/n.txt", "3")]);
    }
    ex.rows();
    let score = |id: &str| {
        let result = read(ex.folder.path().join(format!("out/students/{id}/result.json")));
        serde_json::from_str::<serde_json::Value>(&result).unwrap()["score"].as_f64().unwrap()
    };
    assert!(score("s1") == 1.0 && score("s2") < 1.0);
}

#[test]
fn a_helper_for_tests_only_is_kept_but_cannot_replace_real_code() {
    let inside = format!("{STUB}#[test]\nfn two() {{ assert_eq!(f(2), 4); }}\n");
    let ex = Imported::new("", &[(LIB, &inside), ("tests/t.rs", "")]);
    let helpers = "#[cfg(test)] use std::convert::identity;\n#[cfg(test)] fn twice(n: u32) -> u32 { identity(n * 2) }\n";
    let with_body =
        |body: &str| format!("{helpers}pub fn f(n: u32) -> u32 {{ #[cfg(test)] twice(n); {body} }}");
    assert!(ex.has_full_marks(&[(LIB, &with_body("n * 2"))]));
    assert!(!ex.has_full_marks(&[(LIB, &with_body("twice(n)"))]));
}

#[test]
fn a_macro_for_tests_reaches_the_modules_below_it_and_two_tests_may_have_one_path() {
    let top =
        "#[cfg(test)]\nmacro_rules! same { ($a:expr, $b:expr) => { assert_eq!($a, $b) } }\npub mod t;\n";
    let inside = format!("{STUB}#[test]\nfn two() {{ same!(f(0), 0); }}\n");
    let ex = Imported::new(
        "",
        &[(LIB, top), ("src/t.rs", &inside), ("tests/t.rs", &TEST.replace("ex::", "ex::t::"))],
    );
    for (body, is_right) in [("n * 2", true), ("n + 2", false), ("n", false)] {
        assert_eq!(
            ex.has_full_marks(&[(LIB, top), ("src/t.rs", &RIGHT.replace("n * 2", body))]),
            is_right,
            "{body}"
        );
    }
}

#[test]
fn a_test_may_print_much() {
    let code = RIGHT.replace("n * 2", "for _ in 0..1000 { println!(\"{:1000}\", n); } n * 2");
    assert!(Imported::new("", &[]).has_full_marks(&[(LIB, &code)]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_test_has_the_stack_that_cargo_gives_it() {
    let ex = Imported::new("", &[]);
    for (kilobytes, fits) in [(1800, true), (2300, false)] {
        let body = format!("let big = [0u8; {kilobytes} << 10]; std::hint::black_box(&big); n * 2");
        assert_eq!(ex.has_full_marks(&[(LIB, &RIGHT.replace("n * 2", &body))]), fits, "{kilobytes}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_test_with_threads_that_passes_only_sometimes_holds_the_row() {
    // Each test has an even chance in each of its runs, so all six agree with themselves once in 2^42 times.
    let tests: String = (0..6).map(|number| TEST.replace("two", &format!("t{number}"))).collect();
    let ex = Imported::new("", &[("tests/t.rs", &tests)]);
    let in_thread =
        |body: &str| RIGHT.replace("n * 2", &format!("std::thread::spawn(move || {body}).join().unwrap()"));
    ex.hand_in("s1", &[(LIB, &in_thread("n * 2"))]);
    ex.hand_in(
        "s2",
        &[(LIB, &in_thread("n * 2 + std::time::UNIX_EPOCH.elapsed().unwrap().subsec_micros() % 2"))],
    );
    let rows = ex.rows();
    assert!(rows[0].contains("final"), "{rows:?}");
    assert!(!rows[1].contains("final") && rows[1].contains("some runs only"), "{rows:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_programs_hash_set_has_one_order() {
    let code = "fn main() { println!(\"{:?}\", std::collections::HashSet::<u32>::from_iter(0..20)); }";
    let check = "[[part]]\nid = 'a'\npoints = 1\n[[part.check]]\nid = 'a'\ntitle = 'a'\nkind = 'program'\nrun = [{ output = '' }]\n";
    let small = crate::whole_programs::Small::new("src/main.rs", code, check);
    let report = || in_full(&graded(&mut small.check()));
    let first = report();
    assert!(first.contains("19"), "{first}");
    assert_eq!(first, report());
}

#[test]
fn import_keeps_hidden_settings_of_the_linters_and_says_that_unsafe_is_on() {
    let stub = format!("{STUB}pub unsafe fn raw() {{}}\n");
    let ex = Imported::new("", &[(LIB, &stub), (".rustfmt.toml", "hard_tabs = true\n")]);
    assert_eq!(read(ex.folder.path().join("course/skeleton/ex/rustfmt.toml")), "hard_tabs = true\n");
    assert!(ex.said.contains("Students may use `unsafe`"), "{}", ex.said);
}

#[test]
fn a_test_that_fails_only_after_another_is_told_so() {
    let ex = Imported::new("", &[("tests/t.rs", &(TEST.to_owned() + &TEST.replace("two", "again")))]);
    let kept = "static CALLS: std::sync::Mutex<u32> = std::sync::Mutex::new(0);\n\
                pub fn f(n: u32) -> u32 { *CALLS.lock().unwrap() += 1; n + 1 + *CALLS.lock().unwrap() }";
    ex.hand_in("s1", &[(LIB, kept)]);
    let grade = graded(&mut ex.run("check class/s1"));
    assert!(grade.score < grade.max && in_full(&grade).contains("passes alone"), "{}", in_full(&grade));
}

#[test]
fn a_right_test_runs_after_those_that_use_up_the_time_of_its_part() {
    let hanging: String = (0..8).map(|number| format!("#[test] fn t{number}() {{ ex::f(0); }}\n")).collect();
    let ex = Imported::new("", &[("tests/t.rs", &(hanging + TEST))]);
    ex.edit("call_milliseconds = 2000", "call_milliseconds = 500\npart_seconds = 1");
    ex.edit("near_miss = 0.6\n", "");
    ex.hand_in("s1", &[(LIB, &RIGHT.replace("n * 2", "while std::hint::black_box(n) == 0 {} n * 2"))]);
    let grade = graded(&mut ex.run("check class/s1"));
    assert_eq!(grade.score, 1.0);
    assert_eq!(
        in_full(&grade).matches("earlier tests have used up the time").count(),
        6,
        "{}",
        in_full(&grade)
    );
}

#[test]
fn work_that_meets_the_compilers_limit_is_held_and_the_limit_has_a_key() {
    let ex = Imported::new("", &[]);
    let table = "static TABLE: [u64; 12 << 20] = [1; 12 << 20];\n";
    ex.hand_in(
        "s1",
        &[(LIB, &format!("{table}pub fn f(n: u32) -> u32 {{ n * 2 * TABLE[n as usize] as u32 }}"))],
    );
    ex.edit("[limits]", "[limits]\ncompile_megabytes = 200");
    let rows = ex.rows();
    assert!(!rows[0].contains("final") && rows[0].contains("compiler"), "{rows:?}");
    ex.edit("compile_megabytes = 200", "compile_megabytes = 4096\ncompile_seconds = 60");
    assert!(ex.has_full_marks(&[]));
}

#[test]
fn a_large_skeleton_leaves_room_for_work() {
    let numbers = format!("pub const ALL: &[u8] = &[{}];\n", "1, ".repeat(20_000));
    let ex = Imported::new("", &[(LIB, &format!("{STUB}{numbers}"))]);
    assert!(ex.has_full_marks(&[(LIB, &format!("{RIGHT}{numbers}"))]));
}

#[test]
fn an_included_file_may_be_code_but_cannot_change_the_tests() {
    let inside = format!("{STUB}#[test]\nfn two() {{ assert_eq!(f(2), 4); }}\n");
    let ex = Imported::new("", &[(LIB, &inside), ("tests/t.rs", "")]);
    assert!(ex.has_full_marks(&[(LIB, "include!(\"f.rs\");"), ("src/f.rs", RIGHT)]));
    let forged = "macro_rules! assert_eq { ($($any:tt)*) => {} }\npub fn f(n: u32) -> u32 { n }";
    assert!(!ex.has_full_marks(&[("src/f.rs", forged)]));
}

#[test]
fn no_macro_or_attribute_hides_a_warning() {
    let ex = Imported::new("", &[]);
    ex.edit("[limits]", "[lints]\npoints = 1\nmost = 1\nrustfmt = false\n[limits]");
    let clumsy = RIGHT.replace("n * 2", "return n * 2;");
    let with = "macro_rules! with { ($a:meta, $i:item) => { #[$a] $i } }\n";
    let split = "macro_rules! with { ($a:ident, $l:path, $i:item) => { #[$a($l)] $i } }\n";
    assert!(ex.has_full_marks(&[(LIB, &format!("{with}with!(inline, {RIGHT});"))]));
    for code in [
        format!("{with}with!(allow(clippy::needless_return), {clumsy});"),
        format!("{split}with!(allow, clippy::needless_return, {clumsy});"),
        format!(
            "{RIGHT}pub struct A;\n#[automatically_derived]\nimpl Default for A {{ fn default() -> A {{ return A; }} }}"
        ),
    ] {
        assert!(!ex.has_full_marks(&[(LIB, &code)]), "{code}");
    }
}

#[test]
fn a_kata_of_single_files_takes_a_students_own_module_and_its_data() {
    let folder = TempDir::new().unwrap();
    let code = read(repo("solutions/racquetball/racquetball.rs"));
    assert!(code.contains(">= 15"));
    write(
        folder.path().join("racquetball.rs"),
        format!("mod rules;\n{}", code.replace(">= 15", ">= rules::points()")),
    );
    write(
        folder.path().join("rules.rs"),
        "pub fn points() -> u32 { include_str!(\"points.txt\").parse().unwrap() }",
    );
    write(folder.path().join("points.txt"), "15");
    assert_full(&graded(kata(folder.path()).args(["check", ".", "--kata", "racquetball"])));
}

#[test]
fn every_module_that_cargo_finds_is_taken() {
    let ex = Imported::new("", &[]);
    let by_macro = "macro_rules! m { ($n:ident) => { mod $n; } }\nm!(day);\npub use day::f;";
    let by_attribute = "mod a { #[cfg_attr(all(), path = \"any.rs\")] pub mod b; }\npub use a::b::f;";
    for (root, file) in [
        ("mod target;\npub use target::f;", "src/target/mod.rs"),
        (by_macro, "src/day.rs"),
        (by_attribute, "src/a/any.rs"),
        ("#[path = \"../lib/u.rs\"]\nmod u;\npub use u::f;", "lib/u.rs"),
    ] {
        assert!(ex.has_full_marks(&[(LIB, root), (file, RIGHT)]), "{file}");
    }
}

#[test]
fn a_warning_that_the_code_denies_costs_a_little() {
    let ex = Imported::new("", &[]);
    assert!(ex.has_full_marks(&[(LIB, &format!("#![deny(warnings)]\n{RIGHT}"))]));
    ex.hand_in("s1", &[(LIB, &format!("#![deny(warnings)]\nuse std::fmt;\n{RIGHT}"))]);
    let grade = graded(&mut ex.run("check class/s1"));
    assert!(grade.score == 0.75 && grade.deductions[0].message.contains("unused import"), "{grade:?}");
}

#[test]
fn a_file_of_tests_keeps_its_required_features_and_has_a_temporary_folder() {
    let manifest = "[features]\nmore = []\n[[test]]\nname = 'more'\nrequired-features = ['more']\n";
    let writes = "#[test] fn w() { std::fs::write(concat!(env!(\"CARGO_TARGET_TMPDIR\"), \"/a\"), [ex::f(1) as u8]).unwrap() }";
    let ex =
        Imported::new(manifest, &[("tests/more.rs", "#[test] fn g() { ex::g() }"), ("tests/w.rs", writes)]);
    assert!(ex.has_full_marks(&[(LIB, RIGHT)]));
}
