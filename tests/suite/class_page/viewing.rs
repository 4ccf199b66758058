//! What a marker sees and does in `report.html`: held rows, groups, sorting, the mouse and the keyboard.

use super::marker::*;
use crate::support::*;
use serde_json::json;
use std::time::Duration;

const LISTED: &str = "texts('#students tbody th button')";

fn sort_by_score(marker: &mut Marker) {
    marker.page.click_text("#students thead button", "score");
}

#[test]
#[ignore = "needs Chromium"]
fn a_slow_click_on_another_line_opens_its_box() {
    let mut marker = Marker::new();
    marker.open("s1");
    marker.page.click_text(".code .line code", "fn generate_numbers");
    marker.page.type_text("First.");
    marker.page.hold_mouse_on(".code .line code", GROUP_LINE, Duration::from_millis(500));
    marker.page.wait_for("all('.code textarea').length === 1");
    marker.page.press("j");
    marker.page.type_text("Second.");
    assert!(marker.page.text("#view-title").starts_with("s1"));
    marker.page.close_view();
    assert_eq!(marker.shown_comments("s1"), ["First.", "Second."]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_held_row_is_released_and_held_again() {
    let mut marker = Marker::new();
    marker.mark("s3", "writeup", "2");
    marker.save_regrade_and_reload();
    replace_in(marker.class.path("class/s3/lotto.rs"), "let balls", "// A second try.\nlet balls");
    marker.regrade();
    marker.page.reload();
    assert_eq!(marker.grades("status")[2], "waits for marks");
    marker.page.choose("#show", "held");
    assert_eq!(marker.page.eval(LISTED), json!(["s3"]));
    marker.page.choose("#show", "");

    marker.open("s3");
    for status in ["final", "waits for marks", "final"] {
        marker.page.click("#recheck");
        marker.save_regrade_and_reload();
        assert_eq!(marker.grades("status")[2], status);
        assert_eq!(marker.page.eval("one('#recheck').checked"), status == "final");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_group_shows_its_shared_code_and_the_whole_class_needs_no_look() {
    let mut marker = Marker::new();
    let titles = marker.page.eval("texts('.group summary')");
    assert_eq!(titles[0], "Group 1: 3 students have nearly the same code");
    assert_eq!(marker.page.text("[data-student='s3'] .attention"), "");
    marker.page.click("#group-0 summary");
    marker.page.click_text("#group-0 .comparisons button", "s3");
    assert_eq!(marker.page.eval("texts('.owner')"), json!(["s1", "s3"]));
    assert_eq!(
        marker.page.eval("all('.pane').map((pane) => pane.querySelector('.shared') !== null)"),
        json!([true, true])
    );
    marker.page.close_view();
    assert_eq!(marker.page.eval("document.activeElement.matches('#group-0 .comparisons button')"), true);
}

#[test]
fn code_that_gets_different_scores_is_not_called_the_same() {
    let body = "let best = if score_a > score_b { score_a } else { score_b }; best >= 15";
    let class = Class::of(&[
        ("s1", body),
        ("s2", &body.replace("{ score_a } else { score_b }", "{ score_b } else { score_a }")),
    ]);
    stdout(&mut class.grade("racquetball", "game_over"), 0);
    let scores = class.table("grades.csv", &["score"]);
    assert_ne!(scores[0], scores[1]);
    for file in ["out/grades.csv", "out/report.html"] {
        assert!(read(class.path(file)).contains("have nearly the same code"), "{file}");
    }
}

#[test]
fn pass_rates_and_what_a_part_would_earn_follow_the_marks() {
    let class = Class::of(&[]);
    let code = read(repo("solutions/lotto/lotto.rs"));
    write(class.path("class/s1/lotto.rs"), &code);
    write(class.path("class/s2/lotto.rs"), code.replace("let balls", "loop { break; }\nlet balls"));
    stdout(&mut class.grade("lotto", PART), 0);
    let would_earn = format!("{PART} would earn 27.5");
    let page = read(class.path("out/report.html"));
    assert!(page.contains(">50%<") && page.contains(&would_earn));
    write(class.path("ta.csv"), format!("student,{PART}\ns2,27.5\n"));
    stdout(class.grade("lotto", PART).args(["--marks", "ta.csv"]), 0);
    let page = read(class.path("out/report.html"));
    assert!(page.contains(">100%<") && !page.contains(&would_earn));
}

#[test]
#[ignore = "needs Chromium"]
fn sorting_counts_unsaved_marks_and_an_excused_student_has_no_score() {
    let mut marker = Marker::new();
    marker.mark("s3", "override", "0");
    sort_by_score(&mut marker);
    assert_eq!(marker.page.eval(LISTED), json!(["s3", "s1", "s2"]));

    marker.mark("s1", "override", " ex");
    assert!(marker.page.text("[data-student='s1'] .score").ends_with("→ excused"));
    assert_eq!(marker.page.eval(LISTED), json!(["s3", "s2", "s1"]));
    marker.save_regrade_and_reload();
    assert_eq!(marker.grades("status")[0], "excused");
    assert_eq!(marker.page.text("[data-student='s1'] .score"), "EX");
    assert_eq!(marker.shown("s1", "override"), "EX");
    assert_eq!(marker.page.eval(LISTED), json!(["s3", "s2", "s1"]));
    sort_by_score(&mut marker);
    assert_eq!(marker.page.eval(LISTED), json!(["s2", "s3", "s1"]));
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_scrolls_a_student_and_comes_back_to_their_link() {
    let mut marker = Marker::new();
    marker.page.resize(1280, 500);
    marker.open("s1");
    marker.page.press("PageDown");
    assert_eq!(marker.page.eval("one('.result').scrollTop > 100"), true);
    marker.page.press("j");
    marker.page.press("j");
    marker.page.press("Escape");
    marker.page.wait_for(
        "document.activeElement.matches('#students [data-student=s3] button')
         && document.activeElement.getBoundingClientRect().bottom <= innerHeight + 1",
    );

    marker.unfold_group();
    marker.page.click_text("#findings .names button", "s1");
    marker.page.press("j");
    marker.page.eval("history.back()");
    marker.page.wait_for("document.activeElement.matches('#findings .names button:last-child')");
}

#[test]
#[ignore = "needs Chromium"]
fn the_graders_scores_can_be_read_in_dark_mode() {
    let mut marker = Marker::new();
    marker.page.show_dark();
    marker.open("s1");
    // The contrast as WCAG defines it, which asks for 4.5 in text.
    let contrast = marker.page.eval(
        "const light = (colour) => {
             const linear = colour.match(/\\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
             return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
         };
         const field = one('.automatic input');
         light(getComputedStyle(field, '::placeholder').color) / light(getComputedStyle(field).backgroundColor)",
    );
    assert!(contrast.as_f64().unwrap() >= 4.5, "{contrast}");
}
