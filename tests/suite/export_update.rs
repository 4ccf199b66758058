//! `kata export student` into a repository that was handed out.

use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::Command;
use std::path::Path;
use tempfile::TempDir;

fn export(folder: &Path, out: &str, katas: &str) -> Command {
    let mut command = kata(folder);
    command.args(["export", "student", "--course", "course", "--out", out, "--kata", katas]);
    command
}

#[test]
fn a_released_repository_gets_a_new_kata_and_a_corrected_one_and_keeps_the_students_code() {
    let place = crate::released::unpacked();
    let path = |file: &str| place.path().join(file);
    let before = files_in(&path("work"));
    let own_workflow = "steps:\n  - uses: mine\n  - run: kata check --kata vowels\n";
    write(path("work/.github/workflows/check.yml"), own_workflow);
    kata(place.path()).args(["new", "alpha", "--course", "course"]).assert().success();
    let said = stdout(&mut export(place.path(), "work", "alpha"), 0);
    assert!(said.contains("new katas: alpha") && said.contains("does not name them: vowels"), "{said}");
    let after = files_in(&path("work"));
    for (file, bytes) in before.iter().filter(|(file, _)| !file.starts_with("Cargo.")) {
        assert_eq!(&after[file], bytes, "{file}");
    }
    assert!(read(path("work/Cargo.toml")).contains(r#"["vowels", "alpha"]"#));
    assert!(!read(path("work/alpha/Cargo.toml")).contains("default-run"));
    let workflow = read(path("work/.github/workflows/check.yml"));
    assert!(["mine", "--kata alpha", "--kata vowels"].iter().all(|words| workflow.contains(words)));
    assert_eq!(graded(kata(&path("work/alpha")).arg("check")).score, 0.0);

    let max = || graded(kata(&path("work/vowels")).arg("check")).max;
    let old_max = max();
    let append = |file: &str, text: &str| write(path(file), read(path(file)) + text);
    let manifest = read(path("course/checks/vowels/kata.toml"));
    write(path("course/checks/vowels/kata.toml"), manifest.replacen("points = ", "points = 10", 1));
    for id in ["vowels", "alpha"] {
        append(&format!("course/skeleton/{id}/README.md"), "\nA correction.\n");
        append(&format!("course/skeleton/{id}/{id}.rs"), "\n// A correction.\n");
    }
    append("work/alpha/README.md", "\nMy notes.\n");
    write(
        path("work/vowels/vowels.rs"),
        read(path("course/skeleton/vowels/vowels.rs")) + "// My own start.\n",
    );
    let said = stdout(&mut export(place.path(), "work", "vowels,alpha"), 0);
    assert!(max() > old_max);
    assert!(read(path("work/vowels/README.md")).contains("A correction."), "{said}");
    assert!(read(path("work/alpha/README.md")).ends_with("My notes.\n"));
    assert!(read(path("work/vowels/vowels.rs")).ends_with("// My own start.\n"));
    assert!(said.contains("one): vowels/vowels.rs"), "{said}");
    assert!(read(path("work/alpha/alpha.rs")).contains("A correction."), "{said}");
    assert!(said.contains("compare): alpha/README.md"), "{said}");
    assert!(stdout(&mut export(place.path(), "work", "vowels,alpha"), 0).contains("is up to date"));
}

#[test]
fn an_update_that_fails_changes_nothing() {
    let place = crate::released::unpacked();
    kata(place.path()).args(["new", "alpha", "--course", "course"]).assert().success();
    write(place.path().join("work/alpha"), "a file where the kata's folder must go");
    let before = files_in(&place.path().join("work"));
    assert_error(&mut export(place.path(), "work", "alpha"), 3, &["alpha", "Nothing was changed"]);
    assert_eq!(files_in(&place.path().join("work")), before);
}

#[test]
fn a_folder_that_is_no_exported_repository_is_refused() {
    let place = TempDir::new().unwrap();
    write(place.path().join("notes/todo.txt"), "mine");
    kata(place.path()).args(["init", "own"]).assert().success();
    for out in ["notes", "own"] {
        let before = files_in(&place.path().join(out));
        assert_error(kata(place.path()).args(["export", "student", "--out", out]), 2, &["not empty"]);
        assert_eq!(files_in(&place.path().join(out)), before);
    }
}

#[test]
fn a_packages_tests_are_renewed_and_removed_and_edited_sources_stay() {
    let place = TempDir::new().unwrap();
    let path = |file: &str| place.path().join(file);
    crate::package_handins::add_bank(&path("course"));
    write(path("course/skeleton/bank/tests/data/gone.txt"), "old");
    export(place.path(), "work", "bank").assert().success();
    write(path("work/bank/src/lib.rs"), read(path("work/bank/src/lib.rs")) + "// Mine.\n");
    let sources = files_in(&path("work/bank/src"));
    std::fs::remove_file(path("course/skeleton/bank/tests/data/gone.txt")).unwrap();
    let handed_out = files_in(&path("work/bank"));
    let test = handed_out.keys().find(|file| file.starts_with("tests/") && file.ends_with(".rs")).unwrap();
    for file in [test, "src/lib.rs"] {
        let file = path("course/skeleton/bank").join(file);
        write(&file, read(&file) + "\n// A correction.\n");
    }
    let said = stdout(&mut export(place.path(), "work", "bank"), 0);
    assert!(said.contains("files removed: bank/tests/data/gone.txt"), "{said}");
    assert!(read(path("work/bank").join(test)).contains("A correction."), "{said}");
    assert!(files_in(&path("work")).keys().all(|file| !file.ends_with("gone.txt")));
    assert_eq!(files_in(&path("work/bank/src")), sources);
}
