//! The page's history of changes: Undo, Save, a reload and a regrade always agree.

use super::marker::*;
use crate::support::*;
use serde_json::json;

#[test]
#[ignore = "needs Chromium"]
fn undo_takes_back_a_groups_change_and_nothing_else() {
    let mut marker = Marker::new();
    marker.apply("15", "");
    marker.apply("15", "");
    marker.undo_group();
    assert_eq!(marker.page.text("#findings output"), "Undone.");
    assert_eq!(GROUP.map(|id| marker.shown(id, PART)), ["", ""]);
    assert_eq!(marker.bar(), "No changes to save");

    marker.apply("15", "");
    marker.mark("s2", PART, "20");
    marker.page.reload();
    marker.undo_group();
    assert_eq!(marker.page.text("#findings output"), "Undone, except for 1 value that changed afterwards.");
    assert_eq!(GROUP.map(|id| marker.shown(id, PART)), ["", "20"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_saved_mark_that_is_cleared_is_taken_back_after_a_reload_too() {
    let mut marker = Marker::new();
    let before = marker.grades("score");
    marker.mark("s3", "override", "0");
    marker.save();
    assert_eq!(marker.bar(), "1 change saved. Pass the file to kata regrade with --marks.");
    marker.mark("s3", "override", "");
    marker.page.reload();
    assert_eq!(marker.bar(), "1 change not saved");
    marker.save_regrade_and_reload();
    assert_eq!(marker.grades("score"), before);
    assert_eq!(marker.bar(), "No changes to save");
}

/// Does on purpose what Chromium does by chance. `window.name` is the number of loads that get an empty storage.
const EMPTY_STORAGE: &str = "if (Number(window.name) > 0) {
    window.name = Number(window.name) - 1;
    Object.defineProperty(window, 'localStorage', { value: { length: 0, getItem: () => null, setItem() {} } });
}";

#[test]
#[ignore = "needs Chromium"]
fn marks_outlast_loads_that_get_an_empty_storage() {
    let mut marker = Marker::new();
    marker.mark("s3", "override", "0");
    marker.page.before_each_load(EMPTY_STORAGE);
    for _ in 0..4 {
        marker.page.eval("window.name = 2");
        marker.page.reload();
        assert_eq!(marker.bar(), "1 change not saved");
    }
    // A browser that never keeps anything still gets the page.
    marker.page.eval("window.name = 1000");
    marker.page.reload();
    assert_eq!(marker.bar(), "No changes to save");
}

#[test]
#[ignore = "needs Chromium"]
fn a_change_that_was_undone_after_a_regrade_can_be_applied_again() {
    let mut marker = Marker::new();
    let before = marker.grades(PART);
    for _ in 0..2 {
        marker.apply("15", "See the range.");
        marker.save_regrade_and_reload();
        assert_eq!(marker.grades(PART)[..2], ["15", "15"]);
        assert!(marker.feedback("s1").contains("See the range."));
        marker.undo_group();
        marker.save_regrade_and_reload();
        assert_eq!(marker.grades(PART), before);
        assert!(!marker.feedback("s1").contains("See the range."));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_groups_comment_is_corrected_and_a_personal_one_stays_personal() {
    let mut marker = Marker::new();
    marker.comment("s1", GROUP_LINE, "Come and see me.");
    marker.open("s1");
    marker.page.click(".shared-findings > summary");
    marker.page.click(".shared-findings .finding summary");
    assert_eq!(marker.page.value(".result .apply textarea"), "");
    marker.page.close_view();

    marker.apply("", "See teh range.");
    marker.save_regrade_and_reload();
    marker.unfold_group();
    assert_eq!(marker.page.value("#findings .apply textarea"), "See teh range.");
    marker.apply("", "See the range, $& all.");
    assert_eq!(marker.shown_comments("s1"), ["Come and see me.\nSee the range, $& all."]);
    assert_eq!(marker.shown_comments("s2"), ["See the range, $& all."]);
}

#[test]
#[ignore = "needs Chromium"]
fn two_tabs_agree_before_and_after_a_regrade() {
    let mut marker = Marker::new();
    marker.mark("s1", "writeup", "2");
    let first = marker.page.open_tab(&marker.class.path("out/report.html"));
    marker.mark("s2", "writeup", "1");
    marker.save_regrade_and_reload();
    marker.page.switch_to(first);
    marker.page.wait_for("one('#unsaved').textContent === 'No changes to save'");
    assert_eq!(GROUP.map(|id| marker.shown(id, "writeup")), ["2", "1"]);
    assert_eq!(marker.page.text("[data-student='s1'] .status"), "final");
}

#[test]
#[ignore = "needs Chromium"]
fn a_mark_in_another_tab_leaves_the_cursor_where_it_is() {
    let mut marker = Marker::new();
    marker.open("s1");
    marker.page.fill("#marks [name='comment']", "Good");
    let first = marker.page.open_tab(&marker.class.path("out/report.html"));
    marker.mark("s2", "writeup", "1");
    marker.page.switch_to(first);
    marker.page.wait_for("one('#unsaved').textContent === '2 changes not saved'");
    marker.page.type_text(" job");
    assert_eq!(marker.page.value("#marks [name='comment']"), "Good job");
}

const FILL_STORAGE: &str = "for (let size = 1 << 20, key = 0; size >= 1; size >>= 1) {
    try { for (;;) localStorage.setItem(`filler ${key++}`, 'x'.repeat(size)); } catch {}
}";
const FREE_STORAGE: &str =
    "for (const key of Object.keys(localStorage)) if (key.startsWith('filler')) localStorage.removeItem(key)";

#[test]
#[ignore = "needs Chromium"]
fn a_tab_with_a_full_storage_loses_no_mark_of_its_own_or_of_another_tab() {
    let mut marker = Marker::new();
    marker.page.eval(FILL_STORAGE);
    marker.mark("s1", "writeup", "1");
    assert!(marker.bar().contains("save before you leave"));
    marker.page.eval(FREE_STORAGE);
    let first = marker.page.open_tab(&marker.class.path("out/report.html"));
    marker.mark("s2", "writeup", "2");
    let second = marker.page.open_tab(&marker.class.path("out/report.html"));
    marker.page.switch_to(first);
    marker.mark("s3", "writeup", "0.5");
    marker.save();

    marker.page.switch_to(second);
    marker.page.reload();
    marker.save();
    marker.save();
    marker.regrade();
    assert_eq!(marker.grades("writeup"), ["1", "2", "0.5"]);
}

#[test]
#[ignore = "needs Chromium"]
fn an_entry_that_meets_another_persons_mark_waits_until_it_is_kept_or_discarded() {
    let mut marker = Marker::new();
    marker.mark("s1", "writeup", "1");
    marker.mark("s2", "writeup", "1");
    marker.save();
    write(marker.class.path("ta.csv"), "student,writeup\ns1,2\ns2,2\n");
    let first_save = std::mem::replace(&mut marker.new_files, vec!["ta.csv".to_owned()]);
    marker.regrade();
    marker.page.reload();
    marker.mark("s3", "writeup", "0.5");
    marker.new_files = first_save;
    marker.save_regrade_and_reload();
    assert_eq!(marker.grades("writeup"), ["2", "2", "0.5"]);
    assert_eq!(marker.page.eval("all('#held li').length"), 2);

    marker.page.click_text("#held button", "Keep");
    marker.page.click_text("#held button", "Discard");
    marker.save_regrade_and_reload();
    assert_eq!(marker.grades("writeup"), ["1", "2", "0.5"]);
    assert_eq!(marker.page.eval("one('#held').hidden"), true);
}

#[test]
#[ignore = "needs Chromium"]
fn entries_that_the_first_release_left_in_the_browser_are_kept() {
    let mut marker = Marker::new();
    let versions = marker.class.table("marks.csv", &["submission"]);
    let entry = |at: usize, target, value: &str, replaces: &[&str], is_saved: bool| {
        let entry = json!({
            "student": STUDENTS[at], "submission": versions[at], "target": target, "value": value,
            "replaces": replaces, "score": null, "isSaved": is_saved
        });
        json!(["key", entry])
    };
    let code = read(marker.class.path("class/s1/lotto.rs")).lines().next().unwrap().to_owned();
    let entries = json!([
        entry(0, json!({"field": "writeup"}), "2", &[""], false),
        entry(0, json!({"file": "lotto.rs", "line": 1, "code": code}), "A good start.", &[""], false),
        entry(1, json!({"field": "writeup"}), "1", &[""], true),
        entry(2, json!({"field": "override"}), "", &["", "0"], false),
    ]);
    let key = "`kata-marks 1 lotto ${location.pathname}`";
    marker.page.eval(&format!("localStorage.setItem({key}, JSON.stringify({entries}))"));
    for _ in 0..2 {
        marker.page.reload();
        assert_eq!(marker.bar(), "3 changes not saved");
    }
    marker.save_regrade_and_reload();
    assert_eq!(marker.grades("writeup"), ["2", "1", ""]);
    assert!(marker.feedback("s1").contains("A good start."));
    assert_eq!(marker.bar(), "No changes to save");
}
