//! `report.html` in a real browser, and the similar pairs on it.

mod history;
mod marker;
mod sequences;
mod viewing;

use crate::browser::Browser;
use crate::support::*;
use kata::internals::{self as syntax, Sources};
use kata::internals::{StudentCode, compare};
use rand::{RngExt, SeedableRng};
use serde_json::json;

const MARKUP: &str = "</script><b id=injected>";
const NAMES: [&str; 6] =
    ["Zhang, Wei", "Otto Example", "Jose\u{301} Exa\u{301}mple", "Éva Example", "Søren Example", MARKUP];
const LISTED: &str = "texts('#students tbody th button')";

/// A zip as `kata pack` makes it, of one of the sample class's students.
fn packed(sample: usize) -> Vec<u8> {
    let mut files = files_in(&repo(&format!("sample-class/student-0{sample}")));
    files.insert("extra.rs".to_owned(), read(repo("skeleton/lotto/extra.rs")).into());
    kata::internals::zipped(&files).unwrap()
}

/// Gradescope's export of 300 students in three sections, graded. Student 1003 is a day late, and 1004 has an override.
///
/// The first eight have the sample class's work. The others share the work of four of them.
fn large_class() -> Class {
    let class = Class::of(&[]);
    let zips: Vec<Vec<u8>> = (1..=8).map(packed).collect();
    let mut index = String::new();
    let mut roster = String::from("id,section\n");
    for number in 0..300 {
        let name = NAMES.get(number).map_or(format!("Student {number}"), |name| name.to_string());
        let (id, day) = (1000 + number, if number == 3 { 3 } else { 1 });
        index += &format!(
            "submission_{number}:\n  :submitters:\n  - :name: \"{name}\"\n    :sid: '{id}'\n  \
             :created_at: 2026-03-0{day} 12:00:00.000000000 Z\n"
        );
        roster += &format!("{id},{}\n", ["A", "B", "C"][number % 3]);
        let sample = if number < 8 { number } else { [0, 2, 3, 6][number % 4] };
        write(class.path(&format!("class/submission_{number}/lotto.zip")), &zips[sample]);
    }
    write(class.path("class/submission_metadata.yml"), index);
    write(class.path("roster.csv"), roster);
    write(
        class.path("ta.csv"),
        format!("student,writeup,override,comment\n1000,2,,{MARKUP}\n1004,,60,agreed\n"),
    );
    let options = ["--roster", "roster.csv", "--marks", "ta.csv", "--late-penalty", "10"];
    stdout(class.grade("lotto", "").args(options).args(["--deadline", "2026-03-02 23:59 UTC"]), 0);
    // A copy to look at, after a change to the page.
    let copy = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("report.html");
    write(copy, read(class.path("out/report.html")));
    class
}

#[test]
#[ignore = "needs Chromium"]
fn a_large_class_can_be_read_wide_narrow_and_printed() {
    let class = large_class();
    let mut page = Browser::open(&class.path("out/report.html"), &class.path("browser"));
    the_table_explains_each_row(&mut page, &class);
    the_filter_finds_names_as_people_type_them(&mut page);
    back_and_forward_stay_in_the_report(&mut page);
    a_student_opens_on_what_is_wrong(&mut page);
    a_pair_shows_which_block_matches_which(&mut page);
    a_narrow_window_keeps_names_and_headings(&mut page);
    a_printed_table_has_headings_and_names_its_filter(&mut page);
}

fn the_table_explains_each_row(page: &mut Browser, class: &Class) {
    let listed = page.eval(LISTED);
    assert_eq!(listed.as_array().unwrap().len(), 300);
    assert_eq!([&listed[0], &listed[1], &listed[5], &listed[299]], [MARKUP, NAMES[3], "Student 6", NAMES[0]]);
    assert_eq!(page.eval("all('#injected').length"), 0);
    assert!(page.text("[data-student='1003'] .score").contains("−8.1 for 1 day late"));
    assert!(page.text("[data-student='1004'] .score").contains("override"));
    assert_eq!(page.text("[data-student='1000'] .status"), "final");
    let link = page.eval("one('[data-student=\"1000\"] a').getAttribute('href')");
    assert!(class.path("out").join(link.as_str().unwrap()).is_file(), "{link}");

    page.click("#students thead th:nth-child(3) button");
    page.click("#students thead th:nth-child(3) button");
    assert_eq!(page.eval(LISTED)[0], NAMES[0]);
    page.click("#students thead th:first-child button");
    page.choose("#show", "waiting");
    assert_eq!(page.text("#shown"), "298 of 300 students: waits for marks");
    page.choose("#show", "");
    page.choose("#section", "B");
    assert_eq!(page.text("#shown"), "100 of 300 students: section B");
    page.choose("#section", "");
    assert_eq!(page.text("#group-1 summary"), "Group 2: 74 students have the same code");
    assert_eq!(page.eval("all('#group-1 .names:not(.comparisons) button').length"), 74);
    page.eval("scrollBy(0, 5000)");
    assert!(page.is_on_top("#students thead th:nth-child(3)"));
}

fn the_filter_finds_names_as_people_type_them(page: &mut Browser) {
    page.choose("#show", "does not compile");
    assert_eq!(page.eval(LISTED), json!([NAMES[4]]));
    page.choose("#show", "");
    let table = page.text("#students");
    for word_of_a_concern in ["sam", "earn"] {
        assert!(table.contains(word_of_a_concern));
        page.fill("#filter", word_of_a_concern);
        assert_eq!(page.eval(LISTED), json!([]));
    }
    let typed =
        [("Zhang Wei", 0), ("wei zhang", 0), ("Otto", 1), ("josé", 2), ("jose", 2), ("EVA", 3), ("soren", 4)];
    for (text, student) in typed.into_iter().chain([("1003", 3)]) {
        page.fill("#filter", text);
        assert_eq!(page.eval(LISTED), json!([NAMES[student]]), "{text}");
    }
}

fn back_and_forward_stay_in_the_report(page: &mut Browser) {
    page.click("#students tbody button");
    page.eval("history.back()");
    page.wait_for("one('#view').hidden");
    page.eval("history.forward()");
    page.wait_for("!one('#view').hidden");
    page.reload();
    page.press("Escape");
    page.wait_for("one('#view').hidden");
    assert_eq!(page.eval(LISTED), json!([NAMES[3]]));
    assert_eq!(page.eval("one('#filter').value"), "1003");
}

fn a_student_opens_on_what_is_wrong(page: &mut Browser) {
    page.resize(1280, 800);
    page.click("#students tbody button");
    assert_eq!(page.eval("all('#marks input').length >= 10"), true);
    assert_eq!(page.eval("one('.result pre').getBoundingClientRect().top < 600"), true);
    assert_eq!(
        page.eval("texts('.file:not([open]) summary')"),
        json!(["extra.rs unchanged from the skeleton"])
    );
    assert_eq!(page.eval("all('.file:not([open]) :is(.function, .error)').length"), 0);
    assert!(page.text(".function").contains("fn generate_numbers"));
    assert!(page.text(".near-miss").contains("Near miss"));
    assert!(page.is_on_top(".start"));
    assert_eq!(page.eval("getComputedStyle(document.documentElement).overflow"), "hidden");
    page.close_view();

    // This student has two mistakes, and the one that is clicked decides where the view opens.
    for (mistake, code) in [("highest number", "1.."), ("one match too few", "prizes")] {
        page.click_text("#findings summary", mistake);
        page.click_text("#findings details[open] .names button", NAMES[3]);
        assert!(
            page.text(".start code").contains(code) && page.is_on_top(".start"),
            "{}",
            page.text(".start")
        );
        page.close_view();
        page.click_text("#findings summary", mistake);
    }
}

fn a_pair_shows_which_block_matches_which(page: &mut Browser) {
    let percents: Vec<u32> =
        serde_json::from_value(page.eval("texts('#pairs td:nth-child(2)').map((text) => parseInt(text))"))
            .unwrap();
    assert!(percents.iter().rev().is_sorted(), "{percents:?}");
    page.click_text("#similar summary", "pair");
    page.click_text("#pairs button", "Otto Example (1001) and");
    page.eval("one('.pane:last-child').scrollTo(0, 0)");
    assert!(!page.is_on_top(".pane:last-child .chosen"));
    page.click(".pane:first-child [data-block='1']");
    assert_eq!(
        page.eval("all('.pane').map((pane) => pane.querySelector('.chosen').dataset.line)"),
        json!(["3", "40"])
    );
    assert!(page.is_on_top(".pane:last-child .chosen") && page.is_on_top(".pane:last-child .owner"));
    assert_eq!(page.text(".pane:last-child .owner"), format!("{MARKUP} (1005)"));
    page.close_view();
}

fn a_narrow_window_keeps_names_and_headings(page: &mut Browser) {
    page.resize(375, 700);
    page.fill("#filter", "student");
    assert_eq!(page.eval("document.documentElement.scrollWidth <= 375"), true);
    page.eval("one('.wide').scrollIntoView(); one('.wide').scrollTo(400, 1000)");
    assert!(page.is_on_top("#students thead th:first-child"));
    assert_eq!(page.eval("one('#students tbody th').getBoundingClientRect().left >= 0"), true);
    page.click("#students tbody button");
    let fits = "all('.pane').every((pane) => pane.clientWidth > 340 && pane.scrollWidth <= 375)";
    assert_eq!(page.eval(fits), true);
    page.close_view();
}

fn a_printed_table_has_headings_and_names_its_filter(page: &mut Browser) {
    page.resize(720, 1000);
    page.show_as_printed();
    let printed = page.eval("one('main').innerText");
    assert!(printed.as_str().unwrap().contains("294 of 300 students: matching \"student\""), "{printed}");
    assert_eq!(page.eval("one('#students thead .printed').innerText"), "student");
    assert_eq!(page.eval("all('#students thead button').some((button) => button.checkVisibility())"), false);
    assert_eq!(page.eval("document.documentElement.scrollWidth <= 720"), true);
}

/// With other names for the variables, the items backwards, no comments, and a line for each statement's token.
fn disguised(sources: &Sources) -> Sources {
    let disguise = |text: &String| {
        let root = syntax::parse(text);
        let patterns = root.descendants().filter(|node| node.kind() == ra_ap_syntax::SyntaxKind::IDENT_PAT);
        let variables: Vec<String> =
            patterns.filter_map(|node| syntax::name_of(&node)).filter(|name| name != "None").collect();
        let renamed = |word: String| {
            variables.iter().position(|name| *name == word).map_or(word, |at| format!("v{at}"))
        };
        let items: Vec<String> = root
            .children()
            .map(|item| kata::internals::joined(syntax::words(&item).into_iter().map(renamed), "\n"))
            .collect();
        kata::internals::joined(items.iter().rev(), "\n")
    };
    sources.iter().map(|(file, text)| (file.clone(), disguise(text))).collect()
}

#[test]
fn planted_copies_are_the_top_pairs() {
    let kata = kata::course::Course::shipped().kata("lotto").unwrap();
    let patches = syntax::files_of(&kata)
        .iter()
        .filter(|(path, _)| path.strip_prefix("solutions/lotto/").is_some_and(|name| name.contains('/')))
        .map(|(_, patch)| String::from_utf8_lossy(patch));
    let patches: Vec<_> = patches.collect();
    // For each part, each student has one of the right and wrong ways of the corpus.
    let student = |number: u64| -> Sources {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(number);
        let files = kata::internals::reference(&kata).unwrap().into_iter().map(|(file, mut text)| {
            let functions: Vec<_> = kata.graded().filter(|function| function.file == file).collect();
            assert!(!functions.is_empty(), "{file}");
            for function in functions {
                let ways: Vec<_> = patches
                    .iter()
                    .filter(|patch| patch.contains(&format!("fn {}(", function.name)))
                    .collect();
                text = syntax::overlay(&text, ways[rng.random_range(0..ways.len())]);
            }
            (file, text)
        });
        files.collect()
    };
    let mut class: Vec<(String, Sources)> =
        (0..30).map(|number| (format!("s{number}"), student(number))).collect();
    class.extend([3, 11, 20].map(|number| (format!("copy of s{number}"), disguised(&student(number)))));
    let work = |(id, sources)| StudentCode {
        student: String::clone(id),
        handin: String::clone(id),
        is_earlier: id == "copy of s20",
        sources: Sources::clone(sources),
    };
    let works: Vec<StudentCode> = class.iter().map(|(id, sources)| work((id, sources))).collect();
    let pairs = compare(&works, &kata::internals::skeleton(&kata)).unwrap().pairs;
    for pair in &pairs[..3] {
        assert_eq!(format!("copy of {}", pair.sides[0].student), pair.sides[1].student);
        assert!(pair.share > 0.95, "{}", pair.share);
    }
    let untouched = kata::internals::skeleton(&kata);
    let works = ["a", "b"].map(|id| StudentCode {
        student: id.into(),
        handin: id.into(),
        is_earlier: false,
        sources: untouched.clone(),
    });
    assert!(compare(&works, &untouched).unwrap().pairs.is_empty());
}
