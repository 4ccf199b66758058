//! `kata export`.

use crate::support::*;
use kata::result::Standing;
use tempfile::TempDir;

#[test]
fn a_students_copy_has_the_courses_own_points_and_rules_and_no_secret() {
    let (course, place) = (course_with("lotto"), TempDir::new().unwrap());
    let manifest = course.path().join("checks/lotto/kata.toml");
    replace_in(&manifest, "points = 32.5", "points = 40");
    replace_in(&manifest, "\"len\", ", "\"len\", \"push\", ");
    replace_in(&manifest, "[\"break\", \"continue\"]", "[\"loop\"]");
    replace_in(
        &manifest,
        "id = \"max-plays\"",
        "# games_lost is a secret\nid = \"max-plays\"\nhidden = true",
    );
    kata(place.path())
        .args(["export", "student", "--out", "copy", "--course"])
        .arg(course.path())
        .assert()
        .success();
    drop(course);

    let (copy, shipped) = (place.path().join("copy"), kata::course::Course::shipped().kata("lotto").unwrap());
    let everything: String = files_in(&copy)
        .values()
        .map(|bytes| String::from_utf8_lossy(bytes).split_whitespace().collect::<String>())
        .collect();
    let mut bodies = 0;
    for (_, text) in kata::internals::reference(&shipped).unwrap() {
        for function in kata::internals::functions(&kata::internals::parse(&text)) {
            let body: String = function.body().unwrap().to_string().split_whitespace().collect();
            assert!(!everything.contains(&body), "{body}");
            bodies += 1;
        }
    }
    assert!(bodies > 0);
    for secret in ["games_lost", "\"max-plays\"", "givesupafter", "10_001"] {
        assert!(!everything.contains(secret), "{secret}");
    }
    assert!(files_in(&copy).keys().all(|path| !path.contains("solutions/") || path.ends_with(".keep")));
    let handout = read(copy.join("lotto/README.md"));
    assert!(handout.contains("| `simulate_lotto` | 40 |") && handout.contains("`push`"));
    assert!(stdout(kata(&copy).arg("hint"), 0).contains("Hint 1"));

    let skeleton = read(copy.join("lotto/lotto.rs"));
    copy_sources("solutions/lotto", &copy.join("lotto"));
    let patch = |base: &str, name: &str| {
        write(
            copy.join("lotto/lotto.rs"),
            kata::internals::overlay(base, &read(repo(&format!("solutions/lotto/{name}.rs")))),
        )
    };
    let (right, check) =
        (read(copy.join("lotto/lotto.rs")), || graded(kata(&copy.join("lotto")).arg("check")));
    patch(&right, "wrong/uses-push");
    let grade = check();
    assert_full(&grade);
    assert_eq!((grade.score, grade.part("simulate_lotto").unwrap().max), (100.0, 32.0));
    assert_eq!(grade.notes, ["This copy does not have the hidden checks, which are worth 8 points more."]);
    patch(&right, "right/simulate-through-a-helper");
    assert_loses(&check(), "simulate_lotto", "you used `loop`");
    patch(&skeleton, "right/simulate-with-lists-swapped");
    assert_eq!(check().part("simulate_lotto").unwrap().standing, Standing::Waits);
}

#[test]
#[ignore = "needs actionlint"]
fn the_exported_workflow_passes_actionlint() {
    let folder = crate::course_files::starters(&["vowels", "other"]);
    kata(folder.path()).args(["export", "student", "--course", "course", "--out", "copy"]).assert().success();
    let workflow = folder.path().join("copy/.github/workflows/check.yml");
    assert_cmd::Command::new("actionlint").arg(workflow).assert().success();
}

#[test]
fn each_shipped_kata_gives_full_marks_from_its_export() {
    let (place, course) = (TempDir::new().unwrap(), kata::course::Course::shipped());
    kata(place.path())
        .args(["export", "student", "--out", ".", "--kata", &course.ids().join(",")])
        .assert()
        .success();
    assert!(!course.ids().is_empty());
    for id in course.ids() {
        copy_sources(&format!("solutions/{id}"), &place.path().join(id));
        assert_full(&graded(kata(place.path()).args(["check", "--kata", id])));
    }
}

#[test]
fn a_skeleton_that_was_solved_in_place_is_not_handed_out() {
    let course = course_with("racquetball");
    copy_sources("solutions/racquetball", &course.path().join("skeleton/racquetball"));
    crate::usage::assert_error(
        kata(course.path()).args(["export", "student", "--course", "."]),
        2,
        &["solved", "put the stub back"],
    );
}

#[test]
fn the_gradescope_zip_has_this_version_of_the_grader_as_a_workspace_of_its_own() {
    let folder = TempDir::new().unwrap();
    kata(folder.path()).args(["export", "gradescope", "--kata", "racquetball"]).assert().success();
    let zip = std::fs::File::open(folder.path().join("autograder.zip")).unwrap();
    zip::ZipArchive::new(zip).unwrap().extract(folder.path()).unwrap();
    let manifest: toml::Table = read(folder.path().join("grader/Cargo.toml")).parse().unwrap();
    assert_eq!(manifest["package"]["version"].as_str(), Some(env!("CARGO_PKG_VERSION")));
    assert!(manifest.contains_key("workspace") && !manifest.contains_key("example"));
}

/// The scripts need root, as they have on the platform. The zip has this very binary, so nothing is built.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root"]
fn the_gradescope_zip_gives_the_score_of_check_and_hides_its_solutions_without_landlock() {
    use std::os::unix::fs::PermissionsExt;
    assert_eq!(kata::internals::user_id(), Some(0), "run this test as root");
    let root = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempdir().unwrap();
    let path = |file: &str| root.path().join(file);
    kata(root.path()).args(["export", "gradescope", "--kata", "racquetball"]).assert().success();
    zip::ZipArchive::new(std::fs::File::open(path("autograder.zip")).unwrap())
        .unwrap()
        .extract(path("source"))
        .unwrap();
    let run = |script: &str| {
        let mut command = std::process::Command::new(path("source").join(script));
        command
            .env("KATA_HOME", path("home"))
            .env("KATA_AUTOGRADER", root.path())
            .env("CARGO_NET_OFFLINE", "true");
        crate::sandbox::without_landlock(command).assert().success();
    };
    let results = || {
        run("run_autograder");
        serde_json::from_str::<serde_json::Value>(&read(path("results/results.json"))).unwrap()
    };
    run("setup.sh");
    assert!(std::fs::read(path("home/bin/kata")).unwrap() == std::fs::read(KATA).unwrap());
    write(path("submission/notes.docx"), "");
    assert!(results()["output"].as_str().unwrap().contains("has no racquetball.rs"));
    let solution = format!("{:?}", path("source/course/solutions/racquetball/racquetball.rs"));
    let binary = format!("{:?}", path("home/bin/kata"));
    for body in [
        "score_a >= 15",
        &format!("let _ = include_bytes!({binary}).len(); {RIGHT_GAME_OVER}"),
        &format!("include_str!({solution}); {RIGHT_GAME_OVER}"),
        &format!("std::fs::read({solution}).unwrap(); {RIGHT_GAME_OVER}"),
    ] {
        write(path("submission/racquetball.rs"), racquetball(body));
        let score = game_over(body).grade().score;
        assert!(results()["score"] == score && score < 100.0, "{body}");
    }
}

#[test]
fn git_on_windows_checks_an_export_out_as_it_was_written() {
    let folder = crate::course_files::starters(&["vowels"]);
    kata(folder.path()).args(["export", "student", "--course", "course", "--out", "copy"]).assert().success();
    let copy = folder.path().join("copy");
    let written = files_in(&copy);
    for args in
        [&["init"][..], &["add", "--all", "--force"], &["checkout-index", "--all", "--prefix=../clone/"]]
    {
        let mut git = assert_cmd::Command::new("git");
        git.current_dir(&copy).args(["-c", "core.autocrlf=true"]).args(args).assert().success();
    }
    assert!(files_in(&folder.path().join("clone")) == written);
}
