//! A run that is killed, or finds the disk full, at each of its writes in turn. `strace` stops it there.

use crate::class_folder::{Week, copy_folder};
use crate::support::*;
use std::process::{Command, Stdio};

const REGRADE: &str = "regrade out --marks ta.csv a-1.json";
const OLD: [&str; 3] = ["0", "4", "5"];
const NEW: [&str; 3] = ["5", "3", "2"];
/// Each kind of call that changes a file. `?` is for those that only some processors have.
const CHANGES: [&str; 3] = ["write", "?rename,?renameat,renameat2", "?unlink,unlinkat"];

/// A graded week with changes to take in from each kind of file. They undo and correct marks that `marks.csv` has.
fn week_with_changes() -> Week {
    let week = Week::graded();
    week.enter("s1", "override", "0");
    week.enter("s2", "adjust", "-1");
    week.run("regrade out");
    assert_eq!(week.totals(), OLD);
    week.write("ta.csv", "student,adjust,comment\ns2,-2,From the sheet\n");
    week.save("a", 1, &[week.mark("s3", "essay", "1", 1), week.comment("s3", "From the page", 1)]);
    week.enter("s1", "override", "none");
    week
}

/// Runs the regrade, and does this to its `number`th call of one kind. Returns whether the run got that far.
fn is_stopped(week: &Week, calls: &str, action: &str, number: usize) -> bool {
    let regrade = week.std_command(REGRADE);
    let mut strace = Command::new("strace");
    strace.current_dir(week.path("")).env("KATA_CACHE", CACHE).stdout(Stdio::null()).stderr(Stdio::null());
    // The grader's threads are followed, and the programs that it starts are not.
    strace.args(["-f", "-b", "execve", "-o", "calls.txt", "-e", &format!("trace={calls}")]);
    strace.args(["-e", &format!("inject={calls}:{action}:when={number}")]);
    strace.arg(regrade.get_program()).args(regrade.get_args()).status().expect("strace is installed");
    let calls = read(week.path("calls.txt"));
    calls.contains("(INJECTED)") || calls.contains("killed by SIGKILL")
}

fn stop_at_each_write(action: &str) {
    let week = week_with_changes();
    copy_folder(&week.path("out"), &week.path("before"));
    week.run(REGRADE);
    let whole_run = files_in(&week.path("out"));
    let mut states_seen = std::collections::BTreeSet::new();
    for calls in CHANGES {
        for number in 1.. {
            std::fs::remove_dir_all(week.path("out")).unwrap();
            copy_folder(&week.path("before"), &week.path("out"));
            if !is_stopped(&week, calls, action, number) {
                break;
            }
            let at = format!("{action} at {calls} {number}");
            // The sheet has a change for s1, so the old state gives that student no total.
            let totals = week.totals();
            let is_stored = totals == NEW;
            assert!(is_stored || totals == ["", OLD[1], OLD[2]], "{at}: {totals:?}");
            states_seen.insert(is_stored);

            // The files are not named again. In every other round, someone first types in the sheet that is there.
            let is_edited = number % 2 == 0;
            if is_edited {
                week.enter("s1", "comment", "Typed after the stop");
            }
            week.run("regrade out");
            assert_eq!(week.scores(), if is_stored { NEW } else { [NEW[0], OLD[1], OLD[2]] }, "{at}");
            assert_eq!(week.totals(), week.scores(), "{at}");
            assert_eq!(week.feedback("s1").contains("Typed after the stop"), is_edited, "{at}");
            assert_eq!(week.feedback("s2").contains("From the sheet"), is_stored, "{at}");
            assert_eq!(week.feedback("s3").contains("From the page"), is_stored, "{at}");
            if is_stored && !is_edited {
                assert!(
                    files_in(&week.path("out")) == whole_run,
                    "{at}: the files are not those of a whole run"
                );
            }
        }
    }
    assert_eq!(states_seen.len(), 2, "runs were stopped both before and after the step");
}

#[test]
#[ignore = "needs strace"]
fn a_run_that_is_killed_at_any_write_leaves_the_old_state_or_the_new() {
    stop_at_each_write("signal=KILL");
}

#[test]
#[ignore = "needs strace"]
fn a_run_that_finds_the_disk_full_at_any_write_leaves_the_old_state_or_the_new() {
    stop_at_each_write("error=ENOSPC");
}
