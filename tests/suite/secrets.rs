//! Nothing secret is handed out, and nothing of the user's own is written over.

use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::Command;
use kata::course::Course;
use kata::internals::Files;
use std::path::PathBuf;
use tempfile::TempDir;

const CARGO: &str = "[package]\nname = \"ex\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
const STUB: &str = "pub fn total(text: &str) -> u32 {\n    todo!()\n}\n";
const BODY: &str = "text.split_whitespace().map(|word| word.parse::<u32>().unwrap()).sum()";

/// A folder with the package kata `ex` in `course/`.
struct Desk(TempDir);

impl Desk {
    /// `tests` are the keys of its one part.
    fn new(tests: &str, files: &[(&str, &str)]) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.list_tests(tests);
        for (name, text) in [("Cargo.toml", CARGO), ("src/lib.rs", STUB)].iter().chain(files) {
            write(desk.path("course/skeleton/ex").join(name), text);
        }
        write(desk.path("course/solutions/ex/src/lib.rs"), STUB.replace("todo!()", BODY));
        desk
    }

    fn list_tests(&self, tests: &str) {
        let head = "format = 2\ntitle = 'ex'\nfiles = ['src/lib.rs']\n[[part]]\nid = 'all'\npoints = 2\n";
        write(self.path("course/checks/ex/kata.toml"), format!("{head}{tests}\n"));
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn run(&self, words: &str) -> Command {
        let mut command = kata(self.0.path());
        command.args(words.split(' ')).args(["--course", "course"]);
        command
    }

    fn export(&self) -> Command {
        self.run("export student --out handout")
    }

    /// What students get. Nothing is compiled for it.
    fn public_files(&self) -> Files {
        let kata = Course::open(&self.path("course")).unwrap().kata("ex").unwrap();
        kata::internals::skeleton_files(&kata)
    }
}

/// The files whose name or text has the word `secret`, in any case.
fn with_secret(mut files: Files) -> Vec<String> {
    files.retain(|name, bytes| {
        let text = format!("{name} {}", String::from_utf8_lossy(bytes)).to_lowercase();
        !name.starts_with(".kata/grader/") && !name.ends_with("exported.json") && text.contains("secret")
    });
    files.into_keys().collect()
}

const COMMON: &str = r#"use std::collections::{BTreeMap as SecretMap, HashSet};
use std::fmt::Write;

pub const OPEN: u32 = 3;
pub const SECRET: u32 = 77;
pub struct Case(pub String);

impl Case {
    pub fn load(name: &str) -> Case {
        let mut path = String::new();
        write!(path, "tests/data/{name}.txt").unwrap();
        Case(std::fs::read_to_string(path).unwrap())
    }

    pub fn secret_method(&self) -> usize {
        SecretMap::<u8, u8>::new().len() + HashSet::<u8>::new().len()
    }
}

pub fn unused() -> usize {
    HashSet::<u8>::new().len()
}
"#;
const MIXED: &str = r#"mod common;
mod secret_module;
use common::{Case, OPEN, SECRET};
use ex::total;
use secret_module::*;

// About the open test.
#[test]
fn open() {
    let sum = total(&Case::load("small").0);
    assert_eq!(sum.to_string(), format!("{OPEN}"));
} // Still about it.

// A secret that stands alone.

/// A secret in the docs.
#[test]
fn closed() {
    assert_eq!(total(&Case::load("big").0), SECRET + Case(String::new()).secret_method() as u32);
    assert_eq!(total(include_str!("inline.txt")), five() + Spy.to_string().len() as u32);
} // A secret beside it.
// A secret below it.

struct Spy;
impl std::fmt::Display for Spy {
    fn fmt(&self, _secret: &mut std::fmt::Formatter) -> std::fmt::Result {
        Ok(())
    }
}

// About the last test.
#[test]
fn last() {
    assert_eq!(total(""), 0);
}
"#;

#[test]
fn what_only_hidden_tests_use_is_in_no_handout_and_they_still_count() {
    let desk = Desk::new(
        "tests = ['t::open', 't::last']\nhidden_tests = ['t::closed']",
        &[
            ("tests/t.rs", MIXED),
            ("tests/common/mod.rs", COMMON),
            ("tests/secret_module/mod.rs", "pub fn five() -> u32 { 5 }\npub fn spare() {}\n"),
            ("tests/data/small.txt", "1 2"),
            ("tests/data/big.txt", "70 7"),
            ("tests/inline.txt", "2 3"),
        ],
    );
    desk.export().assert().success();
    desk.run("init work").assert().success();
    for folder in ["handout", "work"] {
        assert_eq!(with_secret(files_in(&desk.path(folder))), [""; 0]);
        let tests = files_in(&desk.path(folder).join("ex/tests"));
        assert_eq!(Vec::from_iter(tests.keys()), ["common/mod.rs", "data/small.txt", "t.rs"]);
    }
    let copy = read(desk.path("handout/ex/tests/t.rs"));
    assert!(["About the open", "Still about", "About the last"].iter().all(|it| copy.contains(it)), "{copy}");

    write(desk.path("handout/ex/src/lib.rs"), STUB.replace("todo!()", BODY));
    assert_full(&graded(kata(&desk.path("handout/ex")).arg("check")));
    assert_eq!(graded(&mut desk.run("check handout/ex --kata ex")).score, 2.0);

    let peek = r#"panic!("{text} {:?}", ["big", "small"].map(|it| std::fs::read_to_string(format!("tests/data/{it}.txt"))))"#;
    write(desk.path("peek/src/lib.rs"), STUB.replace("todo!()", peek));
    let grade = graded(&mut desk.run("check peek --kata ex"));
    let open = &grade.parts[0].checks[0].message;
    assert!(open.contains("Ok(\"1 2\")") && !open.contains("70 7"), "{open}");
}

#[test]
fn a_file_is_hidden_only_if_no_public_test_may_open_it() {
    let data = ["d/a.in", "d/a.out", "d/b.in", "d/b.out", "d/n1.txt", "d/n2.txt", "d/n3.txt", "e/a.in"];
    for (public, hidden, withheld) in [
        (r#"f("tests/d/a.in")"#, r#"f("tests/d/a.in", "./tests/d/b.in")"#, "d/b.in"),
        (r#"f("tests/d/n1.txt", 2)"#, r#"f("tests/d/n2.txt")"#, "d/n2.txt"),
        (
            r#"for n in 1..=2 { f("tests/d/n{n}.txt") }"#,
            r#"for n in 2..4 { f("tests/d/n{n}.txt") }"#,
            "d/n3.txt",
        ),
        (r#"read_dir("tests/d")"#, r#"f("tests/d/b.in", "tests/e/a.in")"#, "e/a.in"),
        (r#"read_dir(p("tests").join("d"))"#, r#"read_dir("tests/e")"#, "e/a.in"),
        (r#"p("tests/d/a.in").with_extension("out")"#, r#"f("tests/d/a.out", "tests/d/b.out")"#, "d/b.out"),
        (r#"p("tests/d").join("a.in")"#, r#"p("tests/e").join("a.in")"#, "e/a.in"),
        (r#"include_str!("d/a.in")"#, r#"include_bytes!("../tests/d/b.in")"#, "d/b.in"),
        (r#"students_code("tests/d")"#, r#"f("tests/d/b.in")"#, ""),
        (r#"f("the tests fail")"#, r#"f("tests/d/b.in", "more tests")"#, "d/b.in"),
        (r#"f("tests/list")"#, r#"f("tests/d/a.in", "tests/d/b.in")"#, "d/a.in"),
    ] {
        let tests = format!("#[test] fn open() {{ {public}; }}\n#[test] fn closed() {{ {hidden}; }}");
        let files = [("tests/t.rs", tests.as_str()), ("tests/list", "d/b.in\n")];
        let desk = Desk::new("tests = ['t::open']\nhidden_tests = ['t::closed']", &files);
        for name in data {
            write(desk.path("course/skeleton/ex/tests").join(name), name.replace(['/', '.'], "_"));
        }
        let given = desk.public_files();
        let missing =
            Vec::from_iter(data.into_iter().filter(|name| !given.contains_key(&format!("tests/{name}"))));
        assert_eq!(missing.join(" "), withheld, "{tests}");
    }
}

#[test]
fn namesakes_in_other_modules_keep_no_hidden_helper_and_listed_files_overrule_the_code() {
    let lib = format!(
        "{STUB}\n// Write more here.\n\n#[cfg(test)]\nmod closed {{\n const N: &str = \"secret\";\n \
         #[test] fn total() {{ f(N, \"x.txt\"); }}\n}}\n#[cfg(test)]\nmod open {{\n const N: u8 = 1;\n \
         #[test] fn one() {{ total(N); }}\n}}\n"
    );
    let tests = "tests = ['open::one']\nhidden_tests = ['closed::total']\n[package]\n";
    let files = [("src/lib.rs", lib.as_str()), ("x.txt", "1"), ("notes/a.txt", "secret")];
    let desk = Desk::new(&format!("{tests}hidden_files = ['notes']\npublic_files = ['x.txt']"), &files);
    let given = desk.public_files();
    let text = String::from_utf8_lossy(&given["src/lib.rs"]).into_owned();
    assert!(given.contains_key("x.txt") && text.contains("Write more") && text.contains("N: u8"), "{text}");
    assert_eq!(with_secret(given), [""; 0]);

    desk.list_tests(&format!("{tests}hidden_files = ['note']"));
    desk.export().assert().code(3).stderr(predicates::str::contains("there is no skeleton/ex/note"));
}

#[test]
fn an_import_hides_the_files_that_only_the_solution_has() {
    let desk = Desk(TempDir::new().unwrap());
    let hidden = r#"#[test] fn t() { assert_eq!(ex::total(&std::fs::read_to_string("data/secret.txt").unwrap()), 9); }"#;
    for (path, text) in [
        ("ex/Cargo.toml", CARGO),
        ("ex/src/lib.rs", STUB),
        ("ex/src/lib copy.rs", "// secret"),
        ("ex/tests/open.rs", "#[test] fn t() { assert_eq!(ex::total(\"1\"), 1); }"),
        ("solved/src/lib.rs", &STUB.replace("todo!()", BODY)),
        ("solved/tests/closed.rs", hidden),
        ("solved/tests/named-by-nobody.txt", "secret"),
        ("solved/data/secret.txt", "4 5"),
    ] {
        write(desk.path(path), text);
    }
    let said = stdout(&mut desk.run("import ex --solution solved"), 0);
    assert!(said.contains("2 checks") && said.contains("src/lib copy.rs: it looks like a backup"), "{said}");
    desk.export().assert().success();
    assert_eq!(with_secret(files_in(&desk.path("handout"))), [""; 0]);
}

fn tiny() -> Tiny {
    Tiny::new("fn double(n: u32) -> u32 { n * 2 }\n", "double", &[("2", "4"), ("3", "6")])
}

#[test]
fn backups_are_left_out_and_named() {
    let course = tiny();
    let backups =
        ["tiny.rs.bak", "tiny.rs~", ".tiny.rs.swp", "#tiny.rs#", "tiny_BACKUP_12.rs", "tiny copy.rs"];
    for name in backups {
        write(course.path("skeleton/tiny").join(name), "// secret");
    }
    for (command, folder) in [(&["export", "student", "--out"][..], "handout"), (&["init"], "work")] {
        let said = stdout(&mut course.run(&[command, &[folder]].concat()), 0);
        assert!(backups.iter().all(|name| said.contains(name)), "{said}");
        assert_eq!(with_secret(files_in(&course.path(folder))), [""; 0]);
    }
}

#[test]
fn an_export_that_would_hand_out_a_solution_names_the_file_and_changes_nothing() {
    let course = tiny();
    let export = || course.run(&["export", "student", "--out", "new/handout"]);
    let stub = read(course.path("skeleton/tiny/tiny.rs"));
    for (file, text) in [
        ("answer.rs", "pub fn double(n: u32) -> u32 {\n    n * 2 // easy\n}".to_owned()),
        ("README.md", "It's this:\n```\nfn double(n: u32) -> u32 { n * 2 }\n```".to_owned()),
        ("tiny.rs", format!("{stub}// fn double(n: u32) -> u32 {{\n//     n * 2\n// }}\n")),
    ] {
        let path = course.path("skeleton/tiny").join(file);
        write(&path, text);
        assert_error(&mut export(), 2, &[&format!("tiny/{file} has the solution of `double`")]);
        assert!(!course.path("new").exists());
        std::fs::remove_file(path).unwrap();
    }
    write(course.path("skeleton/tiny/tiny.rs"), stub);
    write(course.path("skeleton/tiny/README.md"), "Return n * 2.");
    export().assert().success();
}

#[test]
fn a_test_that_is_hidden_later_leaves_an_untouched_file_and_stops_the_update_of_an_edited_one() {
    let lib = format!(
        "{STUB}#[test]\nfn open() {{ assert_eq!(total(\"1\"), 1); }}\n#[test]\nfn secret() {{ assert_eq!(total(\"2\"), 2); }}\n"
    );
    let desk = Desk::new("tests = ['open', 'secret']", &[("src/lib.rs", &lib)]);
    desk.export().assert().success();
    desk.list_tests("tests = ['open']\nhidden_tests = ['secret']");

    write(desk.path("handout/ex/src/lib.rs"), format!("// Mine.\n{lib}"));
    let before = files_in(&desk.path("handout"));
    assert_error(&mut desk.export(), 2, &["ex/src/lib.rs has `secret`"]);
    assert!(files_in(&desk.path("handout")) == before);

    write(desk.path("handout/ex/src/lib.rs"), lib);
    desk.export().assert().success();
    assert_eq!(with_secret(files_in(&desk.path("handout"))), [""; 0]);
}

#[test]
fn updates_take_turns_and_remove_no_file_of_the_users_and_the_grader_has_nothing_of_the_course() {
    let course = tiny();
    course.run(&["export", "student", "--out", "handout"]).assert().success();
    let other = TempDir::new().unwrap();
    kata(other.path()).args(["export", "student", "--kata", "rps", "--out", "."]).assert().success();
    assert!(files_in(&course.path("handout/.kata/grader")) == files_in(&other.path().join(".kata/grader")));

    let own = ["handout/.kata/grader/notes.txt", "handout/.kata/course/checks/tiny/notes.txt"];
    for file in own {
        write(course.path(file), "mine");
    }
    let ids = ["first", "second", "third"];
    for id in ids {
        course.run(&["new", id]).assert().success();
    }
    std::thread::scope(|scope| {
        for id in ids {
            let mut update =
                course.run(&["export", "student", "--out", "handout", "--kata", &format!("tiny,{id}")]);
            scope.spawn(move || drop(update.assert().success()));
        }
    });
    let workspace = read(course.path("handout/Cargo.toml"));
    assert!(ids.iter().all(|id| workspace.contains(id)), "{workspace}");
    assert!(own.iter().all(|file| course.path(file).exists()));
}

#[test]
fn a_first_export_that_is_killed_is_made_again() {
    let course = tiny();
    let words = ["export", "student", "--course", ".", "--out", "handout"];
    let mut run = std_kata(&course.path("")).args(words).spawn().unwrap();
    while !course.path("handout/.kata/grader").exists() && run.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    run.kill().unwrap();
    run.wait().unwrap();
    kata(&course.path("")).args(words).assert().success();
    course.run(&["export", "student", "--out", "whole"]).assert().success();
    assert!(files_in(&course.path("handout")) == files_in(&course.path("whole")));
}

#[test]
fn only_our_own_zip_is_replaced() {
    let course = tiny();
    course.run(&["init", "work"]).assert().success();
    let pack = || {
        let mut command = kata(&course.path("work/tiny"));
        command.args(["pack", "--out", "../../a.zip"]);
        command
    };
    let export = || course.run(&["export", "gradescope", "--out", "a.zip"]);
    for own in [b"no zip".to_vec(), zipped([("notes.txt", &b"mine"[..])])] {
        write(course.path("a.zip"), &own);
        assert_error(&mut pack(), 2, &["a.zip is there already"]);
        assert_error(&mut export(), 2, &["a.zip is there already"]);
        assert_eq!(std::fs::read(course.path("a.zip")).unwrap(), own);
    }
    std::fs::remove_file(course.path("a.zip")).unwrap();
    pack().assert().success();
    pack().assert().success();
    assert_error(&mut export(), 2, &["a.zip is there already"]);
}

#[test]
fn code_that_the_skeleton_shares_with_the_solution_is_no_secret_but_a_stray_copy_is() {
    let same = "assert_eq!(ex::total(\"1 2 3 4 5 6 7 8 9 10 11 12 13\"), 91);";
    let tests = format!(
        "fn expected(text: &str) -> u32 {{ {BODY} }}\n\
         #[test] fn open() {{ assert_eq!(ex::total(\"1\"), expected(\"1\")); }}\n#[test] fn closed() {{ {same} }}"
    );
    let desk = Desk::new(
        "tests = ['t::open']\nhidden_tests = ['t::closed']",
        &[("tests/t.rs", &tests), ("README.md", same)],
    );
    desk.export().assert().success();

    let desk = Desk::new(
        "tests = ['t::open']",
        &[
            ("tests/t.rs", "#[test] fn open() { assert_eq!(ex::total(\"1\"), 1); }"),
            ("src/answer.rs", &format!("fn solved(text: &str) -> u32 {{ {BODY} }}")),
        ],
    );
    assert_error(&mut desk.export(), 2, &["ex/src/answer.rs has the solution of `total`"]);
}

#[test]
fn helpers_are_followed_through_include_and_path_and_a_hidden_driver_gets_its_files() {
    let drivers = "\
use std::collections::HashMap;
pub struct Counts { pub of: HashMap<u32, u32> }
pub fn open(text: &str) -> u32 { ex::total(text) }
pub fn closed(name: &str) -> Counts { Counts { of: HashMap::from([(ex::total(&read_secret(name)), 1)]) } }
fn read_secret(name: &str) -> String { std::fs::read_to_string(format!(\"tests/{name}.txt\")).unwrap() }
";
    let part = |id: &str, argument: &str, hidden: bool| {
        format!(
            "[[part]]\nid = '{id}'\npoints = 1\n[[part.check]]\nid = 'c'\ntitle = 'works'\nkind = 'reference'\n\
             hidden = {hidden}\nexamples = [{{ args = '\"{argument}\"' }}]\n"
        )
    };
    let parts = part("open", "1 2", false) + &part("closed", "secret", true);
    let helpers = "mod common;\ninclude!(\"parts/more.rs\");\n";
    let closed = "#[path = \"../common/mod.rs\"] mod common;\ninclude!(\"../parts/more.rs\");\n\
                  #[test] fn t() { assert_eq!(ex::total(common::SECRET), SECRET_SUM); }";
    let desk = Desk::new(
        &format!("tests = ['open::t']\nhidden_tests = ['closed::t']\n{parts}"),
        &[
            (
                "tests/open.rs",
                &format!("{helpers}#[test] fn t() {{ assert_eq!(ex::total(common::TEXT), SUM); }}"),
            ),
            ("tests/closed/main.rs", closed),
            ("tests/common/mod.rs", "pub const TEXT: &str = \"1\";\npub const SECRET: &str = \"2\";\n"),
            ("tests/parts/more.rs", "const SUM: u32 = 1;\nconst SECRET_SUM: u32 = 2;\n"),
            ("tests/secret.txt", "4 5"),
        ],
    );
    write(desk.path("course/checks/ex/drivers.rs"), drivers);
    desk.export().assert().success();
    assert_eq!(with_secret(files_in(&desk.path("handout"))), [""; 0]);
    write(desk.path("handout/ex/src/lib.rs"), STUB.replace("todo!()", BODY));
    assert_full(&graded(kata(&desk.path("handout/ex")).arg("check")));
    assert_eq!(graded(&mut desk.run("check handout/ex --kata ex")).score, 4.0);
}

const NAMESAKES: &str = r#"use ex::total;
struct Oracle(&'static str);
impl Oracle { fn new() -> Oracle { Oracle("secret") } fn len(&self) -> usize { "secret".len() } }
impl From<Oracle> for u32 { fn from(_secret: Oracle) -> u32 { 0 } }
fn expected() -> &'static str { "secret" }
fn input() -> &'static str { "secret" }
fn cases() -> &'static str { "secret" }
fn trim() -> &'static str { "secret" }
struct Row { cases: u32 }
impl Row { fn new() -> &'static str { "secret" } fn cases(&self) -> &str { "secret" } }
mod a { pub const CASES: &str = "1"; pub const MORE: &str = "1"; }
mod b { pub const CASES: &str = "secret"; pub const MORE: &str = "secret"; }
use a::MORE;
macro_rules! same { ($input:expr, $sum:expr) => { let expected = $sum; assert_eq!(total($input), expected); }; }

#[test]
fn open() {
    assert_eq!(total(&String::new()) as usize, "".trim().len());
    for (input, expected) in [(a::CASES, 1), (MORE, 1)] {
        assert_eq!(total(input), expected, "{input}");
        same!(input, expected);
    }
    assert_eq!(Row { cases: 1 }.cases, ["1"].map(|input| total(input))[0]);
}

#[test]
fn closed() {
    let _ = (Oracle::new().len(), u32::from(Oracle::new()), Row::new(), Row { cases: 1 }.cases());
    assert_eq!(total("1"), 1, "{:?}", [expected(), input(), cases(), trim(), b::CASES, b::MORE]);
}
"#;

/// Exports the files, whose `open` tests must then pass in a handout that has no secret.
fn assert_exported_without_secrets(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new("tests = ['t::open']\nhidden_tests = ['t::closed']", files);
    desk.export().assert().success();
    let copy = read(desk.path("handout/ex/tests/t.rs"));
    assert_eq!(with_secret(files_in(&desk.path("handout"))), [""; 0], "{copy}");
    write(desk.path("handout/ex/src/lib.rs"), STUB.replace("todo!()", BODY));
    assert_full(&graded(kata(&desk.path("handout/ex")).arg("check")));
    desk
}

#[test]
fn variables_fields_methods_and_other_modules_keep_no_hidden_helper_of_their_name() {
    assert_exported_without_secrets(&[("tests/t.rs", NAMESAKES)]);
}

#[test]
fn a_public_test_keeps_the_helpers_that_it_reaches_in_a_roundabout_way() {
    let uses = r#"
    { let one = one(); assert_eq!(one, 1); }
    for two in 0..two() { let _ = two; }
    if let Some(three) = None::<u32> { let _ = three; } else { three(); }
    let _ = (|four: u32| four, vec![four(); 2], other::five(), outer::six(), Alias::seven(), made().eight());
    let nine = 9;
    let _ = (call!(nine), nine, u32::TEN, 1.twice(), std::mem::take(&mut made()), matches!(1, ELEVEN if true));
    assert_eq!(ex::total("1"), 1, "{:WIDTH$}", twelve());"#;
    let helpers = "fn one() -> u32 { 1 }\nfn two() -> u32 { 2 }\nfn three() {}\nfn four() -> u32 { 4 }
mod inner { pub fn five() {} pub fn six() {} }\nuse inner as other;\nmod outer { pub use crate::inner::*; }
struct Case;\ntype Alias = Case;\nfn made() -> Case { Case }
impl Case { fn seven() {} fn eight(&self) {} fn nine() {} }
impl Default for Case { fn default() -> Case { Case } }
macro_rules! call { ($name:ident) => { Case::$name() }; }
mod traits { pub trait Ten { const TEN: u32 = 10; fn twice(&self) {} } impl Ten for u32 {} }\nuse traits::Ten;
mod far { pub fn twelve() -> u32 { 12 } }\nuse far::*;\nconst ELEVEN: u32 = 11;\nconst WIDTH: usize = 1;";
    let by_name = "(one(), two(), three(), four(), inner::five(), inner::six(), Case::seven(), Case::eight(&Case), \
                   Case::nine(), <u32 as Ten>::TEN, Case::default(), far::twelve(), ELEVEN, WIDTH, \"secret\")";
    let tests = format!(
        "{helpers}\n#[test] fn open() {{ {uses} }}\n#[test] fn closed() {{ let _ = {by_name}; {uses} }}\n"
    );
    assert_exported_without_secrets(&[("tests/t.rs", &tests)]);
}

#[test]
fn copies_of_a_hidden_file_are_hidden_unless_a_public_test_names_them() {
    let tests = r#"fn sum(n: &str) -> u32 { ex::total(&std::fs::read_to_string(format!("tests/data/{n}.txt")).unwrap()) }
#[test] fn open() { assert_eq!(sum("same"), sum("big.bak")); }
#[test] fn closed() { assert_eq!(sum("big"), 77); }
"#;
    let copies = ["big copy", "big (1)", "big - Copy", "big (copy)", "big.old", "Copy of big", "big - Kopie"];
    let copies = copies.map(|name| format!("tests/data/{name}.txt"));
    let mut files =
        vec![("tests/t.rs", tests), ("tests/data/big.bak.txt", "77"), ("tests/data/bigger.txt", "1")];
    files.extend(["tests/data/big.txt", "tests/data/same.txt", "spare.txt"].map(|name| (name, "70 7")));
    files.extend(copies.iter().map(|name| (name.as_str(), "an older secret")));
    let desk = assert_exported_without_secrets(&files);
    let data = files_in(&desk.path("handout/ex/tests/data"));
    assert_eq!(Vec::from_iter(data.keys()), ["big.bak.txt", "bigger.txt", "same.txt"]);
    assert!(!desk.path("handout/ex/spare.txt").exists());
}
