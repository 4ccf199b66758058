//! The claims of docs/sandbox.md about packages, on files and listeners that the test sets up.

use crate::support::*;
use crate::whole_programs::{Small, assert_says};
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use tempfile::TempDir;

const THREADS: &str = "[package]\nthreads = true\n";
const LIBRARY: &str =
    "pub fn fails() -> u32 { panic!(\"the worker's own words\") }\npub fn one() -> u32 { 1 }\n";

/// A package with one part for each test. A test is its name and its body.
fn package(settings: &str, tests: &[(&str, &str)]) -> Small {
    let mut manifest = settings.to_owned();
    let mut code = "use std::{env, fs, process, sync::*, thread, time::*};\n".to_owned();
    for (name, body) in tests {
        manifest += &format!("[[part]]\nid = '{name}'\npoints = 1\ntests = ['all::{name}']\n");
        code += &format!("#[test]\nfn {name}() {{ {body} }}\n");
    }
    let small = Small::new("src/lib.rs", LIBRARY, &manifest);
    small.add("tests/all.rs", &code);
    small.add("tests/data/in.txt", "fixture");
    small
}

const USES_FILES: &str = r#"
    assert_eq!(fs::read_to_string("tests/data/in.txt").unwrap(), "fixture");
    let root = env::var("CARGO_MANIFEST_DIR").unwrap();
    fs::write(format!("{root}/tests/data/in.txt"), "changed").unwrap();
    let folder = env::temp_dir().join("a/b");
    assert_eq!(fs::read_dir(env::temp_dir()).unwrap().count(), 0);
    fs::create_dir_all(&folder).unwrap();
    fs::copy("tests/data/in.txt", folder.join("copy")).unwrap();
    fs::rename(folder.join("copy"), "moved").unwrap();
    assert_eq!(fs::read_to_string(fs::canonicalize("moved").unwrap()).unwrap(), "changed");
    fs::remove_dir_all(env::temp_dir().join("a")).unwrap();
    fs::create_dir(env::temp_dir().join("left")).unwrap();"#;

#[test]
fn each_process_has_fresh_folders_which_are_removed() {
    let temp = TempDir::new().unwrap();
    let small = package("", &[("first", USES_FILES), ("second", USES_FILES)]);
    assert_full(&graded(small.check().env("TMPDIR", temp.path())));
    assert_eq!(temp.path().read_dir().unwrap().count(), 0);
}

#[test]
fn files_outside_stay_closed_with_threads_and_files_on() {
    let outside = TempDir::new().unwrap();
    let file = outside.path().join("private");
    write(&file, "private");
    let state =
        || (read(&file), file.metadata().unwrap().permissions().mode(), file.metadata().unwrap().mtime());
    let before = state();
    let body = format!(
        r#"use std::os::unix::{{fs::*, process::CommandExt}};
        let file = {file:?};
        thread::spawn(move || {{
            symlink(file, "link").unwrap();
            for path in [file, "link"] {{
                assert!(fs::read(path).is_err() && fs::write(path, "").is_err());
                assert!(fs::set_permissions(path, fs::Permissions::from_mode(0o777)).is_err());
            }}
            assert!(fs::remove_file(file).is_err() && fs::rename(file, "mine").is_err());
            assert!(fs::hard_link(file, "mine").is_err() && fs::create_dir(format!("{{file}}2")).is_err());
            assert!(fs::write("../../beside", "").is_err() && fs::read_dir("../..").is_err());
            fs::copy(env::current_exe().unwrap(), "own").unwrap();
            assert_eq!(process::Command::new("./own").exec().kind(), std::io::ErrorKind::PermissionDenied);
        }}).join().unwrap();"#
    );
    assert_full(&graded(&mut package(THREADS, &[("closed", &body)]).check()));
    assert_eq!(state(), before);
}

#[test]
fn threads_open_no_way_to_processes_or_the_network() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let connects = format!("let _ = thread::spawn(|| std::net::TcpStream::connect(\"{address}\")).join();");
    let starts = "let _ = process::Command::new(\"/bin/true\").status();";
    let grade = graded(&mut package(THREADS, &[("connects", &connects), ("starts", starts)]).check());
    assert_says(&grade, "connects", "network");
    assert_says(&grade, "starts", "another program");
    assert!(listener.accept().is_err());
}

#[test]
fn a_test_may_start_a_thread_without_the_setting() {
    let small = package("", &[("spawns", "thread::spawn(|| ()).join().unwrap();")]);
    assert_full(&graded(&mut small.check()));
}

#[test]
fn ordinary_uses_of_threads_pass() {
    let many = "let all = Barrier::new(500);
        thread::scope(|scope| for _ in 0..500 { scope.spawn(|| { let own = vec![1; 1000]; all.wait(); own }); });";
    let prints = "for _ in 0..4 { thread::spawn(|| for _ in 0..5000 { println!(\"more\") }); }";
    let tests = [
        ("many", many),
        ("prints", prints),
        ("expects_a_panic", "assert!(thread::spawn(small::fails).join().is_err());"),
        ("leaves_one_behind", "thread::spawn(|| loop { thread::park() });"),
    ];
    assert_full(&graded(&mut package(THREADS, &tests).check()));
}

#[test]
fn the_limits_hold_for_threads_and_files() {
    let cases = [
        ("spins", "thread::spawn(|| loop {}).join().unwrap();", "time limit"),
        ("deadlock", "thread::spawn(|| loop { thread::park() }).join().unwrap();", "is stuck"),
        ("threads", "loop { thread::spawn(|| loop { thread::park() }); }", "too much memory"),
        (
            "small_threads",
            "loop { thread::Builder::new().stack_size(1).spawn(|| loop { thread::park() }).unwrap(); }",
            "too much memory",
        ),
        ("grows", "let mut all = Vec::new(); loop { all.push(vec![1u8; 1 << 20]); }", "too much memory"),
        ("one_file", "fs::File::create(\"a\").unwrap().set_len(1 << 40).unwrap();", "files that it writes"),
        (
            "files",
            "for n in 0.. { fs::write(format!(\"{n}\"), [1; 9999]).unwrap(); }",
            "files that it writes",
        ),
        ("exits", "process::exit(0);", "exit code 0"),
    ];
    let settings = format!("{THREADS}[limits]\nmemory_megabytes = 64\ncall_milliseconds = 500\n");
    let grade = graded(&mut package(&settings, &cases.map(|(name, body, _)| (name, body))).check());
    for (name, _, words) in cases {
        assert_says(&grade, name, words);
    }
}

#[test]
fn memory_that_is_freed_at_once_counts_with_threads_as_it_does_without() {
    let tests = [
        ("over", "assert_eq!(vec![2u8; 17 << 20][7], 2);"),
        ("under", "assert_eq!(vec![2u8; 4 << 20][7], 2);"),
    ];
    for threads in ["", THREADS] {
        let settings = format!("{threads}[limits]\nmemory_megabytes = 16\n");
        let grade = graded(&mut package(&settings, &tests).check());
        assert_loses(&grade, "over", "too much memory");
    }
}

#[test]
fn a_failure_on_another_thread_is_shown_at_its_own_place() {
    let tests = [
        ("joins", "thread::spawn(small::fails).join().unwrap();"),
        ("scoped", "thread::scope(|scope| { scope.spawn(small::fails); });"),
        (
            "receives",
            "let (to, from) = mpsc::channel(); thread::spawn(move || to.send(small::fails())); from.recv().unwrap();",
        ),
        ("broken", "thread::spawn(small::one); loop { thread::park() }"),
    ];
    let small = package(THREADS, &tests);
    small.hand_in("src/lib.rs", &LIBRARY.replace("{ 1 }", "{ \"one\" }"));
    let grade = graded(&mut small.check());
    for name in ["joins", "scoped", "receives"] {
        assert_says(&grade, name, "src/lib.rs:1: the worker's own words");
    }
    assert_says(&grade, "broken", "mismatched types");
}

/// A package whose tests start its program, with their own names as its argument.
fn with_program(main: &str, tests: &[(&str, &str)]) -> Small {
    let start = "process::Command::new(env!(\"CARGO_BIN_EXE_small\"))";
    let bodies: Vec<String> =
        tests.iter().map(|(name, end)| format!("{start}.arg({name:?}){end};")).collect();
    let tests: Vec<(&str, &str)> =
        tests.iter().zip(&bodies).map(|((name, _), body)| (*name, &body[..])).collect();
    let small = package("[limits]\ncall_milliseconds = 1000\n", &tests);
    let head =
        "use std::{env, fs, process, thread, time::*};\nfn main() { match &*env::args().nth(1).unwrap() {";
    small.add("src/main.rs", &format!("{head} {main} _ => {{}} }} }}"));
    small
}

#[test]
fn a_program_that_a_test_starts_is_contained() {
    let outside = TempDir::new().unwrap();
    let file = outside.path().join("private");
    write(&file, "private");
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let mark = format!("lingers-{}", std::process::id());
    let main = format!(
        r#""works" => {{ fs::write("own", "").unwrap(); thread::spawn(|| ()).join().unwrap() }}
        "files" => assert!(fs::read({file:?}).is_err() && fs::write({file:?}, "").is_err()),
        "connects" => drop(std::net::TcpStream::connect("{address}")),
        "starts" => drop(process::Command::new(env::args().next().unwrap()).arg("none").status()),
        "spins" => loop {{}},
        "grows" => {{ let big = vec![1u8; 300 << 20]; thread::sleep(Duration::from_secs(1)); drop(std::hint::black_box(big)) }}
        "lingers" => thread::sleep(Duration::from_secs(600)),"#
    );
    let succeeds = ".status().unwrap().success().then_some(()).expect(\"it was ended\")";
    let leaves = format!(".arg({mark:?}).spawn().unwrap()");
    let names = ["works", "files", "connects", "starts", "spins", "grows"];
    let tests = [&names.map(|name| (name, succeeds))[..], &[("lingers", &leaves)]].concat();
    let grade = graded(&mut with_program(&main, &tests).check());

    for part in ["works", "files", "lingers"] {
        assert!(grade.part(part).unwrap().failed().next().is_none(), "{}", in_full(&grade));
    }
    assert_says(&grade, "connects", "it was ended");
    assert_says(&grade, "starts", "it was ended");
    assert_says(&grade, "spins", "time limit");
    assert_says(&grade, "grows", "too much memory");
    assert!(listener.accept().is_err() && read(&file) == "private");
    let command_line = |process: fs::DirEntry| fs::read_to_string(process.path().join("cmdline")).ok();
    assert!(
        !fs::read_dir("/proc").unwrap().flatten().filter_map(command_line).any(|line| line.contains(&mark))
    );
}
