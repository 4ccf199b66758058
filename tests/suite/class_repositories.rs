//! Hand-ins that are git repositories.

use crate::support::{Pairs, commit, files_in, git, read, write, zipped};
use std::path::PathBuf;

const DEADLINE: [&str; 2] = ["--deadline", "2026-03-02 23:59 UTC"];
const LATE: [&str; 4] = [DEADLINE[0], DEADLINE[1], "--late-penalty", "10"];
const ROSTER: [&str; 2] = ["--roster", "roster.csv"];

/// Each commit is a day, and the points that its work earns.
fn history(class: &Pairs, name: &str, commits: &[(u32, usize)]) -> PathBuf {
    let folder = class.0.path(&format!("class/{name}"));
    for (day, points) in commits {
        commit(&folder, "tiny.rs", Pairs::work(*points), *day);
    }
    folder
}

#[test]
fn work_is_as_late_as_the_last_commit_that_changed_it() {
    let class = Pairs::new();
    history(&class, "late", &[(1, 1), (4, 2)]);
    commit(&history(&class, "notes", &[(2, 2)]), "README.md", "Notes", 9);
    history(&class, "backdated", &[(5, 1), (2, 2)]);
    write(history(&class, "uncommitted", &[(1, 1)]).join("tiny.rs"), Pairs::work(2));
    let packed = history(&class, "packed", &[(3, 2)]);
    let files = files_in(&packed);
    write(
        class.0.path("class/packed.zip"),
        zipped(files.iter().map(|(name, it)| (format!("lab/{name}"), &it[..]))),
    );
    std::fs::rename(packed, class.0.path("unpacked")).unwrap();
    assert_eq!(
        class.rows(&LATE),
        [
            "backdated|2|waits for marks",
            "late|1.6|final",
            "notes|2|final",
            "packed|1.8|final",
            "uncommitted|2|waits for marks"
        ]
    );
    assert!(
        read(class.0.path("out/students/late/feedback.txt"))
            .contains("Handed in: 2026-03-04 10:00 UTC, the date of commit")
    );

    write(class.0.path("times.csv"), "student,submitted\nbackdated,2026-03-05 12:00\n");
    assert_eq!(class.rows(&[&LATE[..], &["--marks", "times.csv"]].concat())[0], "backdated|1.4|final");
}

#[test]
fn work_that_only_a_tag_leads_to_is_no_final_zero() {
    let class = Pairs::new();
    let clone = history(&class, "tagged", &[(1, 0), (2, 2)]);
    git(&clone, "tag submit", 2);
    git(&clone, "reset --hard HEAD~", 2);
    history(&class, "unstarted", &[(1, 0)]);
    assert_eq!(class.rows(&[]), ["tagged|0|waits for marks", "unstarted|0|final"]);
}

#[test]
fn at_the_deadline_the_last_commit_in_time_is_graded_and_no_clone_changes() {
    let class = Pairs::new();
    history(&class, "extended", &[(1, 1), (4, 2), (9, 0)]);
    history(&class, "late", &[(1, 0), (2, 1), (4, 2)]);
    history(&class, "too-late", &[(4, 2)]);
    write(class.0.path("more.csv"), "student,extension\nextended,3\n");
    let before = files_in(&class.0.path("class"));
    let rows = class.rows(&[DEADLINE[0], DEADLINE[1], "--at-deadline", "--marks", "more.csv"]);
    assert_eq!(rows, ["extended|2|final", "late|1|final", "too-late||no grade"]);
    assert_eq!(class.term(), ["extended|2", "late|1", "too-late|0"]);
    assert!(before == files_in(&class.0.path("class")));
}

#[test]
fn work_that_may_be_elsewhere_holds_the_row() {
    let class = Pairs::new();
    for (name, on_main) in [("astray", 0), ("merged", 1)] {
        let folder = history(&class, name, &[(1, 0)]);
        git(&folder, "switch --create side", 1);
        history(&class, name, &[(2, 1)]);
        git(&folder, "switch main", 2);
        write(folder.join("notes.md"), "Squashed");
        history(&class, name, &[(3, on_main)]);
    }
    history(&class, "idle", &[(1, 0)]);
    let outer = history(&class, "nested", &[(1, 0)]);
    git(&outer, &format!("update-index --add --cacheinfo 160000,{},answer", "1".repeat(40)), 2);
    git(&outer, "commit --message=nested", 2);
    assert_eq!(
        class.rows(&[]),
        ["astray|0|waits for marks", "idle|0|final", "merged|1|final", "nested|0|waits for marks"]
    );
    let attention = class.0.table("grades.csv", &["attention"]);
    assert!(attention[0].contains("the branch side") && attention[3].contains("answer was a repository"));
}

#[cfg(unix)]
#[test]
fn no_command_of_a_repositorys_settings_is_run() {
    use std::os::unix::fs::PermissionsExt;
    let class = Pairs::new();
    let folder = history(&class, "s1", &[(1, 1), (3, 2)]);
    let (script, marker) = (class.0.path("script"), class.0.path("marker"));
    write(&script, format!("#!/bin/sh\ntouch {}\n", marker.display()));
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    for key in
        ["core.fsmonitor", "core.pager", "gpg.program", "diff.external", "filter.x.smudge", "filter.x.clean"]
    {
        git(&folder, &format!("config {key} {}", script.display()), 1);
    }
    write(folder.join(".git/info/attributes"), "* filter=x\n");
    git(&folder, "status", 1);
    std::fs::remove_file(&marker).unwrap();
    assert_eq!(class.rows(&[DEADLINE[0], DEADLINE[1], "--at-deadline"]), ["s1|1|final"]);
    assert!(!marker.exists());
}

const CLASSROOM_50: &str = "username,first_name,last_name,email,section,github_id,role\n\
    Ann-1,A,One,a@example.org,,1,student\nbo,B,Two,b@example.org,,2,student\ncy,C,Three,c@example.org,,3,student\n\
    helper,H,Staff,h@example.org,,4,ta\n,I,Invited,i@example.org,,,student\n";

#[test]
fn clones_have_their_logins_as_ids_and_staff_are_no_students() {
    let class = Pairs::new();
    for (login, points) in [("ann-1", 1), ("bo", 0), ("bo-1", 2), ("helper", 2)] {
        history(&class, &format!("intro-lab-1-{login}"), &[(1, points)]);
    }
    write(class.0.path("roster.csv"), CLASSROOM_50);
    assert_eq!(class.rows(&ROSTER), ["ann-1|1|final", "bo|2|waits for marks", "cy||no grade"]);
    assert_eq!(class.term(), ["ann-1|1", "bo|", "cy|0"]);
}

#[test]
fn a_teams_members_get_its_score_and_its_marks_and_nobody_a_zero_while_they_are_unknown() {
    let class = Pairs::new();
    history(&class, "intro-lab-group-2", &[(1, 1)]);
    write(class.0.path("roster.csv"), CLASSROOM_50);
    write(class.0.path("given.csv"), "student,adjust\ngroup-2,0.5\n");
    class.rows(&[ROSTER[0], ROSTER[1], "--marks", "given.csv"]);
    assert_eq!(class.term(), ["Ann-1|", "bo|", "cy|", "group-2|1.5"]);

    let teams = r#"{"assignments": {"lab": {"teams": [{"slug": "classroom50-group-0-2", "members": ["ann-1", "cy"]}]}}}"#;
    write(class.0.path("class/teams.json"), teams);
    assert_eq!(class.rows(&ROSTER), ["ann-1|1.5|final", "bo||no grade", "cy|1.5|final"]);
}

#[test]
fn an_older_group_is_known_by_its_scores_or_its_commits() {
    let class = Pairs::new();
    history(&class, "intro-lab-bo", &[(1, 2)]);
    write(class.0.path("roster.csv"), CLASSROOM_50.replace("a@example", "author@example"));
    write(
        class.0.path("class/scores.csv"),
        "username,review_url\ncy,https://example.org/o/intro-lab-bo/commit/1\n",
    );
    class.rows(&ROSTER);
    assert_eq!(class.term(), ["Ann-1|", "bo|2", "cy|2"]);
}

#[test]
fn late_commits_cost_nothing_if_the_work_is_the_same_and_a_rebase_is_held() {
    let class = Pairs::new();
    history(&class, "undone", &[(1, 2), (4, 1), (5, 2)]);
    git(&history(&class, "rebased", &[(1, 2)]), "commit --amend --no-edit", 5);
    assert_eq!(class.rows(&LATE), ["rebased|1.4|waits for marks", "undone|2|final"]);
}

#[test]
fn nobody_gets_a_zero_while_a_stranger_or_their_teammate_has_handed_in() {
    let class = Pairs::new();
    history(&class, "amy", &[(1, 2)]);
    history(&class, "cy", &[(1, 1)]);
    write(class.0.path("roster.csv"), "id,team\namy,Red\nbob,red\ncy,blue\ndee,green\n");
    class.rows(&ROSTER);
    assert_eq!(class.term(), ["amy|2", "bob|", "cy|1", "dee|0"]);

    history(&class, "new-name", &[(1, 2)]);
    class.rows(&ROSTER);
    assert_eq!(class.term(), ["amy|2", "bob|", "cy|1", "dee|", "new-name|2"]);
}
