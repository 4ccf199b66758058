//! One test for each claim of docs/sandbox.md, on files and listeners that the test sets up.

use crate::support::*;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use tempfile::TempDir;

const SECRET: &str = "only-the-test-knows-this";

fn secret_file() -> (TempDir, String) {
    let folder = TempDir::new().unwrap();
    write(
        folder.path().join("secret.rs"),
        format!("pub const S: &str = \"{SECRET}\"; pub const OVER: u32 = 15;"),
    );
    let path = format!("{:?}", folder.path().join("secret.rs"));
    (folder, path)
}

fn assert_stopped(body: &str, words: &str) {
    let grade = graded(game_over(body).check().env("KATA_TEST_SECRET", SECRET));
    assert_loses(&grade, "game_over", words);
    assert!(!kata::internals::json(&grade).contains(SECRET));
}

#[test]
fn the_compiler_can_read_no_file_of_the_users() {
    let (_folder, path) = secret_file();
    assert_stopped(&format!("panic!(\"{{}}\", include_str!({path}))"), "Permission denied");
    assert_stopped(
        &format!("#[path = {path}] mod stolen; score_a.max(score_b) >= stolen::OVER"),
        "Permission denied",
    );
}

#[test]
fn the_program_can_read_no_file_of_the_users() {
    let (folder, path) = secret_file();
    assert_stopped(
        &format!("panic!(\"{{}}\", std::fs::read_to_string({path}).unwrap())"),
        "PermissionDenied",
    );
    assert_stopped(
        &format!("std::fs::read_dir({:?}).unwrap(); {RIGHT_GAME_OVER}", folder.path()),
        "PermissionDenied",
    );
    assert_stopped(
        &format!("std::fs::read_dir({:?}).unwrap(); {RIGHT_GAME_OVER}", format!("{CACHE}/katas")),
        "PermissionDenied",
    );
}

#[test]
fn neither_sees_the_environment() {
    assert_stopped("panic!(\"{}\", env!(\"KATA_TEST_SECRET\"))", "not defined");
    assert_stopped("panic!(\"{:?}\", std::env::var(\"KATA_TEST_SECRET\"))", "NotPresent");
}

#[test]
fn the_program_changes_no_file() {
    let (folder, path) = secret_file();
    let file = folder.path().join("secret.rs");
    let before = (read(&file), file.metadata().unwrap().permissions().mode());
    let body = format!(
        "use std::fs::*; use std::os::unix::fs::PermissionsExt;
         assert!(write({path}, \"\").is_err() && remove_file({path}).is_err() && write(\"beside\", \"\").is_err());
         assert!(set_permissions({path}, Permissions::from_mode(0o777)).is_err() && create_dir({:?}).is_err());
         {RIGHT_GAME_OVER}",
        folder.path().join("new")
    );
    assert_full(&game_over(&body).grade());
    assert_eq!((read(&file), file.metadata().unwrap().permissions().mode()), before);
}

#[test]
fn the_program_reaches_no_listener() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    assert_stopped(
        &format!("std::net::TcpStream::connect(\"{}\").is_ok()", listener.local_addr().unwrap()),
        "network",
    );
    assert!(listener.accept().is_err());
}

#[test]
fn the_program_starts_no_thread_or_process() {
    assert_stopped(&format!("std::thread::spawn(move || {RIGHT_GAME_OVER}).join().unwrap()"), "thread");
    assert_stopped("std::process::Command::new(\"true\").status().is_ok()", "another program");
}

#[test]
fn the_program_signals_no_process() {
    let mut own = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let body = format!(
        "unsafe extern \"C\" {{ fn kill(pid: u32, signal: i32) -> i32; }} assert_eq!(unsafe {{ kill({}, 9) }}, -1); {RIGHT_GAME_OVER}",
        own.id()
    );
    let grade = game_over(&body).grade();
    let survived = own.try_wait().unwrap().is_none();
    own.kill().and_then(|()| own.wait()).unwrap();
    assert!(survived);
    assert_full(&grade);
}

#[test]
fn the_program_does_not_outlive_a_grader_that_is_killed() {
    let handin = game_over("loop { std::thread::park() }");
    let mut grader = std_kata(handin.folder.path())
        .args(["check", "--only", "game_over"])
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let status = |pid: &str| std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    let students_probe = || {
        let pids = std::fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.file_name().into_string().unwrap());
        let mut own = pids.filter(|pid| status(pid).contains(&format!("(probe) S {} ", grader.id())));
        own.find(|pid| {
            std::fs::read_link(format!("/proc/{pid}/exe"))
                .is_ok_and(|program| program.to_string_lossy().contains("/yards/"))
        })
    };
    let pause = || std::thread::sleep(std::time::Duration::from_millis(50));
    let probe = (0..2400).find_map(|_| {
        pause();
        students_probe()
    });
    grader.kill().and_then(|()| grader.wait()).unwrap();
    let probe = probe.unwrap();
    assert!((0..200).any(|_| {
        pause();
        !status(&probe).contains("(probe) S")
    }));
}

#[test]
fn the_compiler_can_still_tell_whether_a_file_exists() {
    let (folder, _) = secret_file();
    assert_stopped(&format!("include_str!({:?}).is_empty()", folder.path().join("absent")), "No such file");
}

/// Makes the kernel look, to this command, as if it had no Landlock.
pub fn without_landlock(command: std::process::Command) -> assert_cmd::Command {
    without_call(command, libc::SYS_landlock_create_ruleset)
}

fn without_call(mut command: std::process::Command, system_call: i64) -> assert_cmd::Command {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let rules = [(system_call, Vec::new())].into();
    let arch = std::env::consts::ARCH.try_into().unwrap();
    let filter =
        SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32), arch);
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    // SAFETY: applying a filter makes system calls only.
    unsafe {
        command
            .pre_exec(move || seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error()))
    };
    assert_cmd::Command::from_std(command)
}

#[test]
fn a_class_is_graded_without_a_sandbox_only_when_asked() {
    let class = Class::of(&[("s1", RIGHT_GAME_OVER)]);
    let grade = || {
        let mut grade = without_landlock(std_kata(class.folder.path()));
        grade.args(["grade", "class", "--kata", "racquetball", "--out", "out", "--only", "game_over"]);
        grade
    };
    crate::usage::assert_error(
        &mut grade(),
        2,
        &["could read your files", "Landlock built in and switched on", "--no-sandbox"],
    );
    grade().arg("--no-sandbox").assert().success();
}

#[test]
fn without_a_sandbox_only_the_own_work_folder_is_run_unless_asked() {
    let course = Tiny::new("fn one() -> u32 { 1 }", "one", &[("", "1")]);
    course.run(&["init"]).assert().success();
    course.run(&["init", "theirs"]).assert().success();
    let right = read(course.path("solutions/tiny/tiny.rs"));
    for file in ["work/tiny/tiny.rs", "work/tiny/download/tiny.rs", "theirs/tiny/tiny.rs"] {
        write(course.path(file), &right);
    }
    write(course.path("work/download.zip"), zipped([("tiny.rs", right.as_bytes())]));
    let run = |folder: &str, args: &[&str]| {
        let mut command = without_landlock(std_kata(&course.path(folder)));
        command.args(args);
        command
    };
    for args in [&["check"][..], &["check", "."], &["check", "tiny"], &["check", "tiny/tiny.rs"], &["trace"]]
    {
        run("work", args).assert().success();
    }
    for (folder, args) in [
        ("work", &["check", "download.zip"][..]),
        ("work", &["check", "tiny/download"]),
        ("work", &["check", "../theirs"]),
        ("work", &["trace", "download.zip"]),
        ("solutions/tiny", &["check"]),
    ] {
        crate::usage::assert_error(&mut run(folder, args), 2, &["could read your files", "--no-sandbox"]);
        run(folder, args).arg("--no-sandbox").assert().success();
    }
    run("solutions/tiny", &["check"]).env("KATA_NO_SANDBOX", "1").assert().success();
}

/// A library that makes the kernel name Landlock's first version. The grader then asks for no more than that has.
const FIRST_LANDLOCK: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/syscall.h>
long syscall(long number, long a, long b, long c, long d, long e, long f) {
    static long (*real)(long, ...);
    if (!real) real = dlsym(RTLD_NEXT, "syscall");
    int asks_for_version = number == SYS_landlock_create_ruleset && (int) c == 1;
    return asks_for_version ? 1 : real(number, a, b, c, d, e, f);
}"#;

#[test]
fn libraries_are_built_and_files_are_moved_under_the_first_version_of_landlock() {
    let mock = TempDir::new().unwrap();
    write(mock.path().join("mock.c"), FIRST_LANDLOCK);
    let mut cc = assert_cmd::Command::new("cc");
    cc.current_dir(mock.path())
        .args(["-shared", "-fPIC", "mock.c", "-o", "mock.so", "-ldl"])
        .assert()
        .success();
    let (_folder, secret) = secret_file();
    let manifest = "[[part]]\nid = 'moves'\npoints = 1\ntests = ['all::moves']\n";
    let small = crate::whole_programs::Small::new("src/lib.rs", "pub fn one() -> u32 { 1 }\n", manifest);
    let test = format!(
        r#"use std::fs::*;
        #[test] fn moves() {{
            create_dir_all("a/b").unwrap();
            write("file", "text").unwrap();
            rename("file", "a/b/file").unwrap();
            rename("a/b", "c").unwrap();
            assert_eq!(read_to_string("c/file").unwrap(), "text");
            assert!(!exists("file").unwrap() && !exists("a/b").unwrap());
            assert!(rename({secret}, "a/taken").is_err() && !exists("a/taken").unwrap());
            assert!(std::env::var("LD_PRELOAD").is_ok(), "the mock has no effect");
            assert_eq!(small::one(), 1);
        }}"#
    );
    small.add("tests/all.rs", &test);
    assert_full(&graded(small.check().env("LD_PRELOAD", mock.path().join("mock.so"))));

    // The comment makes the given code new to the cache, so that its library is built.
    let (course, handin) = (course_with("lotto"), Handin::of("lotto"));
    for given in ["skeleton/lotto/given.rs", "solutions/lotto/given.rs"].map(|file| course.path().join(file))
    {
        write(&given, format!("{}// {}\n", read(&given), course.path().display()));
    }
    let mut check = handin.check();
    check.args(["--only", "lotto_prize", "--course"]).arg(course.path());
    assert_full(&graded(check.env("LD_PRELOAD", mock.path().join("mock.so"))));
}

#[test]
fn an_inherited_file_is_closed_even_on_a_kernel_without_close_range() {
    use std::os::fd::AsRawFd;
    let (folder, _) = secret_file();
    let file = std::fs::File::open(folder.path().join("secret.rs")).unwrap();
    let handin = game_over(&format!(
        "unsafe extern \"C\" {{ fn lseek(file: i32, offset: i64, from: i32) -> i64; }}
         assert_eq!(unsafe {{ lseek(200, 0, 0) }}, -1); {RIGHT_GAME_OVER}"
    ));
    let mut grader = std_kata(handin.folder.path());
    let inherit = move || {
        // SAFETY: the call takes no pointer.
        if unsafe { libc::dup2(file.as_raw_fd(), 200) } < 0 {
            return Err(std::io::Error::last_os_error());
        }
        Ok(())
    };
    // SAFETY: `inherit` makes system calls only.
    unsafe { grader.pre_exec(inherit) };
    assert_full(&graded(without_call(grader, libc::SYS_close_range).args(["check", "."])));
}
