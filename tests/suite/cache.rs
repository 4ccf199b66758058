//! The cache and the toolchain never give a wrong grade, and their faults are never the student's.

use crate::support::*;
use crate::usage::assert_error;
use tempfile::TempDir;

#[test]
fn a_cold_shared_or_damaged_cache_gives_the_same_grade_with_either_layout_of_libraries() {
    let (cache, handin) = (TempDir::new().unwrap(), game_over("score_a >= 15"));
    let check = || {
        let mut check = handin.check();
        check.env("KATA_CACHE", cache.path()).env("RUSTFLAGS", "--no-such-flag");
        check
    };
    let grade = || graded(&mut check());
    let expected = handin.grade();
    std::thread::scope(|scope| {
        for at_once in [scope.spawn(grade), scope.spawn(grade)] {
            assert_eq!(at_once.join().unwrap(), expected);
        }
    });
    let mut files = files_in(cache.path());
    files.retain(|path, _| !std::path::Path::new(path).ends_with("sum"));
    assert!(!files.is_empty());
    for (path, bytes) in files {
        write(cache.path().join(path), &bytes[..bytes.len() / 2]);
    }
    // These two make a stable cargo build libraries as nightly does: each with its metadata in a file of its own.
    let nightly = [("RUSTC_BOOTSTRAP", "1"), ("CARGO_UNSTABLE_NO_EMBED_METADATA", "true")];
    assert_eq!(graded(check().envs(nightly)), expected);
}

#[test]
fn an_edit_in_place_is_never_missed() {
    let handin = Handin::of("racquetball");
    // The compiler keeps its work from the second check on.
    assert_full(&handin.grade());
    assert_full(&handin.grade());
    let handin = handin.replacing("score_b >= 15", "score_b >= 16");
    assert_eq!(lost(&handin.grade()), ["game_over"]);
    assert_full(&handin.replacing("score_b >= 16", "score_b >= 15").grade());
}

#[test]
fn a_changed_kata_is_not_judged_by_its_old_answers() {
    let (course, handin) = (TempDir::new().unwrap(), Handin::of("racquetball"));
    for (path, bytes) in kata::internals::shipped_files() {
        write(course.path().join(path), bytes);
    }
    let grade =
        || graded(handin.check().arg("--course").arg(course.path()).args(["--only", "print_summary"]));
    let before = grade();
    assert_full(&before);
    replace_in(course.path().join("solutions/racquetball/racquetball.rs"), "Games simulated", "Games played");
    assert_loses(&grade(), "print_summary", "Games played");
    assert_ne!(grade().revision, before.revision);
}

#[test]
fn a_cache_that_cannot_be_written_is_the_graders_fault() {
    let handin = Handin::of("lotto");
    assert_error(handin.check().env("KATA_CACHE", handin.path("lotto.rs/cache")), 3, &["can't write"]);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    fn path_with(folder: &TempDir, name: &str, script: &str) -> String {
        write(folder.path().join(name), format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(folder.path().join(name), PermissionsExt::from_mode(0o755)).unwrap();
        format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap())
    }

    #[test]
    fn a_broken_linker_or_a_full_disk_is_no_compile_error() {
        let (tools, handin) = (TempDir::new().unwrap(), Handin::of("lotto"));
        assert_error(
            handin.check().env("PATH", path_with(&tools, "cc", "exit 1")),
            3,
            &["linker", "C toolchain"],
        );
        let full = path_with(&tools, "cc", "echo 'No space left on device' >&2; exit 1");
        assert_error(handin.check().env("PATH", full), 3, &["disk is full"]);
    }

    #[test]
    fn a_linker_may_leave_folders_where_it_works() {
        let (tools, course) = (TempDir::new().unwrap(), crate::course_files::starters(&["vowels"]));
        // The comment makes the reference new to the cache, so that it is linked.
        let reference = course.path().join("course/solutions/vowels/vowels.rs");
        write(&reference, format!("{}// {}\n", read(&reference), course.path().display()));
        let script = "mkdir -p \"$TEMP/notes\" && PATH=/usr/bin:/bin exec cc \"$@\"";
        let mut check = kata(course.path());
        check.args(["check", "--course", "course"]).arg(reference);
        assert_full(&graded(check.env("PATH", path_with(&tools, "cc", script))));
    }

    #[test]
    fn a_rust_that_is_too_old_is_named() {
        let (tools, handin) = (TempDir::new().unwrap(), Handin::of("lotto"));
        assert_error(
            handin.check().env("PATH", path_with(&tools, "rustc", "echo rustc 1.70.0")),
            3,
            &["1.70.0 is too old", "rustup update"],
        );
    }

    /// Spares a new cache the time that building the libraries takes.
    fn copy_libraries_to(cache: &std::path::Path) {
        let entry = kata::internals::libraries_entry(&builder());
        let libraries = files_in(&std::path::Path::new(CACHE).join(&entry));
        kata::internals::write_all(&cache.join(&entry), &libraries).unwrap();
        std::fs::set_permissions(cache, PermissionsExt::from_mode(0o700)).unwrap();
    }

    #[test]
    fn a_home_that_cannot_be_written_still_gets_a_grade() {
        let course = Tiny::new("fn one() -> u32 { 1 }", "one", &[("", "1")]);
        let temporary = TempDir::new().unwrap();
        let fallback = temporary.path().join(format!("kata-cache-{}", rustix::process::geteuid().as_raw()));
        copy_libraries_to(&fallback);
        assert_full(&graded(
            course
                .run(&["check", "solutions/tiny"])
                .env_remove("KATA_CACHE")
                .env("XDG_CACHE_HOME", course.path("solutions/tiny/tiny.rs"))
                .env("TMPDIR", temporary.path()),
        ));
        assert!(fallback.join("yards").is_dir());
    }
}

/// macOS can refuse to load a procedural macro that was stripped.
#[test]
fn no_profile_strips_a_procedural_macro() {
    for profile in ["dev", "release"] {
        // This prints cargo's plan, and builds nothing.
        let mut cargo = assert_cmd::Command::new(env!("CARGO"));
        cargo.current_dir(repo("")).env("RUSTC_BOOTSTRAP", "1");
        cargo.args(["build", "--offline", "--unit-graph", "-Zunstable-options", "--profile", profile]);
        let plan: serde_json::Value = serde_json::from_str(&stdout(&mut cargo, 0)).unwrap();
        let units = plan["units"].as_array().unwrap();
        let macros = Vec::from_iter(units.iter().filter(|unit| unit["target"]["kind"][0] == "proc-macro"));
        assert!(!macros.is_empty());
        for unit in macros {
            assert_eq!(unit["profile"]["strip"], serde_json::json!({"resolved": "None"}), "{profile}");
        }
    }
}
