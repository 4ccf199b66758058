//! Marking in `report.html`, and the file of marks that it saves.

use crate::browser::Browser;
use crate::support::*;
use crate::usage::assert_error;
use assert_cmd::Command;
use serde_json::{Value, json};

/// Markup for the page, a formula for a spreadsheet, and a command for a terminal.
const COMMENT: &str = "=1+1 </script><b id=injected>\u{1b}[2J";
const SHOWN: &str = "=1+1 </script><b id=injected>\\u{1b}[2J";
const PARTS: &str = "generate_numbers,writeup";

/// Three students, graded. The first two never draw the highest number.
fn class() -> Class {
    let class = Class::of(&[]);
    for (id, range) in [("s1", "1..limit"), ("s2", "1..limit"), ("s3", "1..=limit")] {
        let code = read(repo("solutions/lotto/lotto.rs")).replace("1..=limit", range);
        write(class.path(&format!("class/{id}/lotto.rs")), code);
        write(class.path(&format!("class/{id}/writeup.pdf")), id);
    }
    stdout(&mut grade(&class, &[]), 0);
    class
}

fn grade(class: &Class, files: &[&str]) -> Command {
    let mut command = class.grade("lotto", PARTS);
    for file in files {
        command.args(["--marks", file]);
    }
    command
}

fn feedback(class: &Class, id: &str) -> String {
    read(class.path(&format!("out/students/{id}/feedback.txt")))
}

#[test]
#[ignore = "needs Chromium"]
fn marks_from_the_page_reach_the_grades_and_the_feedback() {
    let class = class();
    let report = class.path("out/report.html");
    let mut page = Browser::open(&report, &class.path("browser"));
    page.click_text("#students tbody button", "s1");
    page.press("m");
    page.type_text("2");
    page.press("Enter");
    assert!(page.text("#view-title").starts_with("s2"));
    page.type_text("1,5");
    page.fill("#field-adjust", "-1");
    page.fill("#marks textarea", COMMENT);
    page.press("Escape");
    page.press("k");
    page.press("c");
    page.press("Enter");
    assert!(page.text(".code .offers").starts_with("=1+1"), "an earlier comment is offered");
    page.click(".code .offers button");
    page.press("Escape");

    page.reload();
    assert_eq!(page.eval("one('#field-writeup').value"), "2");
    assert_eq!(page.text(".start .comment"), SHOWN);
    page.close_view();
    page.click_text("#findings summary", "highest number");
    page.fill("#findings .apply input", "25");
    page.click_text("#findings .apply button", "Apply to 2 students");
    page.save_as(&class.path("first.json"));

    let mut other_page = Browser::open(&report, &class.path("other-browser"));
    other_page.click_text("#students tbody button", "s1");
    other_page.fill("#field-writeup", "1");
    other_page.save_as(&class.path("second.json"));
    let before = files_in(&class.path("out"));
    let conflict = ["second.json", "s1's writeup is `1`, but `2` in first.json"];
    assert_error(&mut grade(&class, &["first.json", "second.json"]), 2, &conflict);
    assert_eq!(files_in(&class.path("out")), before);

    stdout(&mut grade(&class, &["first.json"]), 0);
    assert_eq!(
        class.table("grades.csv", &["student", "score", "status", "comment"]),
        ["s1|27|final|", &format!("s2|25.5|final|'{SHOWN}"), "s3|27.5|waits for marks|"]
    );
    let said = feedback(&class, "s1");
    let commented = said.lines().skip_while(|line| !line.starts_with("Comment on lotto.rs"));
    let commented = Vec::from_iter(commented.take(3));
    assert!(commented[1].contains("1..limit") && commented[2].trim() == SHOWN, "{said}");

    page.reload();
    assert_eq!(page.text("#unsaved"), "No changes to save");
    assert_eq!(page.eval("one('#held').hidden"), true);
    page.click_text("#students tbody button", "s2");
    assert_eq!(page.eval("one('#field-adjust').value"), "-1");
    page.press("k");
    assert_eq!(page.text(".start .comment"), SHOWN);
    assert_eq!(page.eval("all('#injected').length"), 0);

    // The other marker's entry is kept, and waits for a second look.
    other_page.reload();
    assert!(other_page.text("#held").contains("you entered \"1\", but the grader now has \"2\""));
}

/// A file as the page saves it, with a comment on the line of `s1` that has the mistake.
fn page_file(class: &Class, text: &str) -> Value {
    let submission = &class.table("marks.csv", &["submission"])[0];
    let source = read(class.path("class/s1/lotto.rs"));
    let (code, line) = source.lines().zip(1..).find(|(code, _)| code.contains("1..limit")).unwrap();
    let comment = json!({
        "student": "s1", "submission": submission, "file": "lotto.rs", "line": line, "code": code, "text": text
    });
    json!({"format": 1, "kata": "lotto", "marks": [], "comments": [comment]})
}

#[test]
fn a_comment_follows_its_line_and_is_flagged_when_the_code_changes() {
    let class = class();
    let file = page_file(&class, "Is 34 ever drawn?");
    let line = file["comments"][0]["line"].as_u64().unwrap();
    write(class.path("marks.json"), file.to_string());
    let is_flagged = || {
        stdout(&mut grade(&class, &["marks.json"]), 0);
        assert_eq!(feedback(&class, "s1").matches("Is 34 ever drawn?").count(), 1);
        class.table("grades.csv", &["attention"])[0].contains("the code under a comment has changed")
    };
    assert!(!is_flagged());

    let source = class.path("class/s1/lotto.rs");
    write(&source, format!("// Second try.\n{}", read(&source)));
    assert!(!is_flagged());
    assert!(feedback(&class, "s1").contains(&format!("Comment on lotto.rs, line {}:", line + 1)));

    replace_in(&source, "1..limit", "1..=limit");
    assert!(is_flagged());
    assert!(feedback(&class, "s1").contains("in an earlier version of your code"));
}

#[test]
fn a_file_that_could_be_misread_is_refused_and_changes_nothing() {
    let class = class();
    let before = files_in(&class.path("out"));
    let first = page_file(&class, "One view.").to_string();
    write(class.path("first.json"), &first);
    for (second, words) in [
        (first.replace("One view", "Another"), "is `Another.`, but `One view.` in first.json"),
        (first.replace(r#""kata":"lotto""#, r#""kata":"rps""#), "marks for rps, not for lotto"),
        (first.replace(r#""format":1"#, r#""format":2"#), "from a newer kata"),
        (first.replace(r#""s1""#, r#""s9""#), "there is no student `s9`"),
        (first[..40].to_owned(), "it is damaged"),
    ] {
        write(class.path("second.json"), second);
        assert_error(&mut grade(&class, &["first.json", "second.json"]), 2, &["second.json", words]);
    }
    assert_eq!(files_in(&class.path("out")), before);
}
