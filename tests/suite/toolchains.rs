//! Other toolchains than the installed one, and machines that disturb the compiler. Each is a script around `rustc`.

use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Stdio;
use tempfile::TempDir;

/// With `--test`, the generated `main` calls `ENTRY` in the crate `test`, and exits with the `ExitCode` of that crate.
/// A comment in the code that is compiled can ask for trouble.
const RUSTC: &str = r#"#!/bin/sh
case " $* " in
*" --print sysroot --print target-libdir "*)
    echo 'MOCK'
    exec 'REAL' --print target-libdir ;;
" test_shim.rs "*)
    echo 'pub fn generated_main(tests: &[&TestDescAndFn]) { let _: ExitCode = ENTRY(tests); }' >>test_shim.rs
    echo 'pub fn test_main_unknown(tests: &[&TestDescAndFn]) -> ExitCode {
        real::test_main_static(tests); ExitCode::SUCCESS }' >>test_shim.rs ;;
*" --test "*)
    company=$(sed -n 's/.*wait for \([0-9]\) crates.*/\1/p' src/lib.rs 2>/dev/null)
    if [ -n "$company" ]; then
        : >"started-$$"
        for _ in $(seq 300); do [ "$(ls started-* | wc -l)" -ge "$company" ] && break; sleep 0.1; done
        [ "$(ls started-* | wc -l)" -ge "$company" ] || { echo 'linking failed: (SIGKILL)' >&2; exit 1; }
    fi
    export RUSTC_BOOTSTRAP=1
    set -- "$@" '-Zcrate-attr=feature(custom_test_frameworks)' '-Zcrate-attr=test_runner(test::generated_main)' ;;
esac
if [ -f tiny.rs ]; then
    grep -q 'wait to be killed' tiny.rs && exec sleep 100
    grep -q 'kill the linker' tiny.rs && echo 'linking with `cc` failed: signal: 9 (SIGKILL)' >&2 && exit 1
    grep -q 'no second build' tiny.rs && grep -q __trace_ tiny.rs && echo 'linking failed: (SIGKILL)' >&2 && exit 1
    most=$(sed -n 's/.*room for \([0-9]*\) edits.*/\1/p' tiny.rs | head -1)
    if [ -n "$most" ]; then
        [ "$(grep -c 'fn __kata_variant_' tiny.rs)" -gt "$most" ] && exit 101
        exec 'REAL' "$@"
    fi
    grep -q __kata_variants tiny.rs && exit 101
fi
exec 'REAL' "$@"
"#;

/// A `PATH` whose Rust calls this entry of libtest. It is kept between runs, as are the libraries that it builds.
fn path_with_entry(entry: &str) -> String {
    static MAKING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _one_at_a_time = MAKING.lock().unwrap();
    let sysroot = stdout(assert_cmd::Command::new("rustc").args(["--print", "sysroot"]), 0);
    let sysroot = Path::new(sysroot.trim());
    let mock = Path::new(env!("CARGO_TARGET_TMPDIR")).join(entry).join(sysroot.file_name().unwrap());
    let script = RUSTC.replace("ENTRY", entry).replace("MOCK", mock.to_str().unwrap());
    let script = script.replace("REAL", sysroot.join("bin/rustc").to_str().unwrap());
    let rustc = mock.join("bin/rustc");
    if std::fs::read_to_string(&rustc).ok().as_ref() != Some(&script) {
        let _ = std::fs::remove_dir_all(&mock);
        write(&rustc, script);
        std::fs::set_permissions(&rustc, PermissionsExt::from_mode(0o755)).unwrap();
        // The sandbox lets a compiler read its own `lib`.
        symlink(sysroot, mock.join("lib")).unwrap();
    }
    format!("{}:{}", mock.join("bin").display(), std::env::var("PATH").unwrap())
}

pub fn newer_rust() -> String {
    path_with_entry("test_main_env_args")
}

/// A folder with the package `twice`, its solved copy `solved`, and the kata that is made of them in `course`.
fn imported(path: &str) -> TempDir {
    let desk = TempDir::new().unwrap();
    for (folder, body) in [("twice", "todo!()"), ("solved", "n * 2")] {
        let file = |name: &str| desk.path().join(folder).join(name);
        write(file("Cargo.toml"), "[package]\nname = 'twice'\nversion = '0.1.0'\nedition = '2021'\n");
        let inside = "#[cfg(test)]\nmod tests {\n#[test]\nfn one() { assert_eq!(super::twice(1), 2); }\n}\n";
        write(file("src/lib.rs"), format!("pub fn twice(n: u32) -> u32 {{ {body} }}\n{inside}"));
        write(file("tests/it.rs"), "#[test]\nfn two() { assert_eq!(twice::twice(2), 4); }\n");
        write(file("tests/off.rs"), "#![cfg(windows)]\n#[test]\nfn never() { panic!() }\n");
    }
    let import = ["import", "twice", "--solution", "solved", "--course", "course"];
    kata(desk.path()).env("PATH", path).args(import).assert().success();
    desk
}

#[test]
fn references_get_full_marks_with_the_new_entry_of_libtest() {
    let path = newer_rust();
    assert_full(&graded(Handin::of("racquetball").check().env("PATH", &path)));
    let desk = imported(&path);
    let grade =
        |folder| graded(kata(desk.path()).env("PATH", &path).args(["check", folder, "--course", "course"]));
    let right = grade("solved");
    assert_full(&right);
    assert_eq!((right.score, grade("twice").score), (2.0, 0.0));
}

#[test]
fn a_check_compiles_the_crates_of_tests_side_by_side() {
    let path = newer_rust();
    let desk = imported(&path);
    let crates = std::thread::available_parallelism().unwrap().get().min(2);
    replace_in(
        desk.path().join("solved/src/lib.rs"),
        "n * 2",
        &format!("/* wait for {crates} crates */ n * 2"),
    );
    assert_full(&graded(
        kata(desk.path()).env("PATH", &path).args(["check", "solved", "--course", "course"]),
    ));
}

#[test]
fn an_unknown_entry_of_libtest_gives_no_score() {
    let path = path_with_entry("test_main_unknown");
    let cure = ["small sample", "does not start", "1.95, which is known to work", "`rustup default 1.95`"];
    assert_error(Handin::of("racquetball").check().env("PATH", &path), 3, &cure);
    let desk = imported(&std::env::var("PATH").unwrap());
    let run = |args: &[&str]| {
        let mut command = kata(desk.path());
        command.env("PATH", &path).args(args).args(["--course", "course", "--kata", "twice"]);
        command
    };
    assert_error(&mut run(&["check", "solved", "--format", "gradescope"]), 3, &cure);
    kata::internals::write_all(&desk.path().join("class/s1"), &files_in(&desk.path().join("solved")))
        .unwrap();
    assert_error(&mut run(&["grade", "class", "--out", "out"]), 3, &cure);
    assert!(!desk.path().join("out/grades.csv").exists());
}

fn check_tiny(code: &str) -> (Tiny, assert_cmd::Command) {
    let course = Tiny::new("fn next(n: u32) -> u32 { n + 1 }", "next", &[("1", "2"), ("5", "6")]);
    replace_in(course.path("checks/tiny/kata.toml"), "format = 1", "format = 2\nnear_miss = 0.5");
    write(course.path("handed-in/tiny.rs"), code);
    let check = course.run(&["check", "handed-in", "--kata", "tiny"]);
    (course, check)
}

/// The id of a process that this one has started, once that runs `sleep`.
fn sleeping_child(parent: u32) -> Option<rustix::process::Pid> {
    let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
    processes.find_map(|process| {
        let status = std::fs::read_to_string(process.path().join("stat")).ok()?;
        let (id, _) = status.split_once(&format!(" (sleep) S {parent} "))?;
        rustix::process::Pid::from_raw(id.parse().ok()?)
    })
}

#[test]
fn a_compiler_that_is_killed_is_no_compile_error() {
    let (course, _) = check_tiny("fn next(n: u32) -> u32 { /* wait to be killed */ n + 1 }");
    let mut check = std_kata(&course.path(""));
    check.args(["check", "handed-in"]).env("PATH", newer_rust());
    let mut grader = check.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while grader.try_wait().unwrap().is_none() {
        if let Some(compiler) = sleeping_child(grader.id()) {
            rustix::process::kill_process(compiler, rustix::process::Signal::KILL).unwrap();
        }
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    grader.wait_with_output().unwrap().assert().code(3).stderr(contains("killed from outside"));
}

#[test]
fn a_linker_that_is_killed_is_no_compile_error() {
    let (_course, mut check) = check_tiny("fn next(n: u32) -> u32 { /* kill the linker */ n + 1 }");
    assert_error(check.env("PATH", newer_rust()), 3, &["killed from outside"]);
}

#[test]
fn a_fault_in_the_build_for_prints_costs_only_the_prints() {
    let (_course, mut check) =
        check_tiny("/* no second build, room for 99 edits */ fn next(n: u32) -> u32 { dbg!(n); n + 2 }");
    let grade = graded(check.env("PATH", newer_rust()));
    assert_eq!(grade.score, 0.5);
    assert!(grade.notes[0].contains("could not collect all that your code prints"), "{:?}", grade.notes);
}

/// The grades of a near miss with many edits: by `check`, which uses several cores, and by `grade`, which uses one.
fn grades_with_room_for(edits: usize) -> [kata::result::Grade; 2] {
    let body = "let a = n * 1; let b = a - 0; let c = b / 1; c + 2";
    let (course, mut check) =
        check_tiny(&format!("// room for {edits} edits\nfn next(n: u32) -> u32 {{ {body} }}"));
    write(course.path("class/s1/tiny.rs"), read(course.path("handed-in/tiny.rs")));
    course
        .run(&["grade", "class", "--kata", "tiny", "--out", "out"])
        .env("PATH", newer_rust())
        .output()
        .unwrap();
    let in_class = serde_json::from_str(&read(course.path("out/students/s1/result.json"))).unwrap();
    [graded(check.env("PATH", newer_rust())), in_class]
}

#[test]
fn edits_that_are_too_much_for_one_build_are_tried_in_smaller_ones() {
    let [alone, in_class] = grades_with_room_for(8);
    assert_eq!((alone.score, alone.notes.len()), (0.5, 0));
    assert_eq!(alone.parts, in_class.parts);
}

#[test]
fn a_search_that_the_compilers_limits_cut_short_says_so() {
    for grade in grades_with_room_for(0) {
        assert_eq!(grade.score, 0.0);
        assert!(grade.notes[0].contains("could not try every small change"), "{:?}", grade.notes);
    }
}

#[test]
fn a_machine_that_fails_in_the_search_for_a_near_miss_is_named() {
    let (_course, mut check) = check_tiny("fn next(n: u32) -> u32 { n + 2 }");
    assert_error(check.env("PATH", newer_rust()), 3, &["can't build a program that is right"]);
}

#[test]
fn a_low_limit_on_file_sizes_is_no_compile_error() {
    let large = "fn next(n: u32) -> u32 { static ONES: [u32; 1 << 20] = [1; 1 << 20]; n + ONES[n as usize] }";
    let (course, mut check) = check_tiny(large);
    assert_full(&graded(&mut check));
    let mut limited = assert_cmd::Command::new("sh");
    limited.current_dir(course.path("")).env("KATA_CACHE", CACHE);
    limited.args(["-c", "ulimit -f 4000 && exec \"$0\" check handed-in --kata tiny", KATA]);
    assert_error(&mut limited, 3, &["ulimit -f"]);
}

#[test]
fn a_module_is_known_however_the_compiler_spells_its_path() {
    let desk = imported(&std::env::var("PATH").unwrap());
    let grade = |body: &str, other: &str| {
        write(desk.path().join("solved/src/lib.rs"), "#[path = \"./x.rs\"]\nmod x;\npub use x::*;\n");
        let module =
            format!("pub fn twice(n: u32) -> u32 {{\n{body}\n}}\npub fn other() -> u32 {{ {other} }}\n");
        write(desk.path().join("solved/src/x.rs"), module);
        graded(kata(desk.path()).args(["check", "solved", "--course", "course"]))
    };
    assert_eq!(grade("n * 2", "\"no number\"").score, 2.0);
    for body in ["\"no number\"", "panic!(\"{n}\")"] {
        let report = in_full(&grade(body, "1"));
        assert!(report.contains("src/x.rs:2"), "{report}");
    }
}
