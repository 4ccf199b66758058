//! `report.html` in a real browser, and the similar pairs on it.

use crate::support::*;
use kata::class::{Work, similar_pairs};
use kata::syntax::{self, Sources};
use rand::{RngExt, SeedableRng};

/// Uses the page as a person would, and leaves what it saw in the title.
const DRIVER: &str = r##"<script type="module">
const all = (selector) => [...document.querySelectorAll(selector)];
const shown = () => all("#students tbody tr:not([hidden]) button").map((button) => button.textContent);
const press = (text) => all("button").find((button) => button.textContent.includes(text)).click();
const seen = {};
press("score"); seen.lowestFirst = shown();
press("score"); seen.highestFirst = shown();
all("#filter")[0].value = "COMPILE";
all("#filter")[0].dispatchEvent(new Event("input", { bubbles: true }));
seen.filtered = shown();
press("student-05");
seen.student = all("dialog[open] section")[0].textContent;
seen.marked = all("dialog .marked").map((line) => line.textContent).join();
all("dialog form button")[0].click();
press("student-02 and student-06");
seen.pair = all("dialog[open] h3").map((title) => title.textContent);
all("dialog form button")[0].click();
press("tags&");
seen.tags = all("dialog[open]")[0].textContent;
seen.injected = all("#injected").length;
document.title = "seen:" + encodeURIComponent(JSON.stringify(seen)) + ":";
</script>"##;

fn decoded(text: &str) -> Vec<u8> {
    let mut pieces = text.split('%');
    let first = pieces.next().unwrap().bytes();
    first
        .chain(pieces.flat_map(|piece| {
            [u8::from_str_radix(&piece[..2], 16).unwrap()].into_iter().chain(piece[2..].bytes())
        }))
        .collect()
}

/// Chromium, under either of the names that it is installed by.
fn chromium() -> std::process::Command {
    let is_installed = |name: &&str| std::process::Command::new(name).arg("--version").output().is_ok();
    let name =
        ["chromium", "google-chrome"].into_iter().find(is_installed).expect("Chromium is not installed");
    std::process::Command::new(name)
}

#[test]
#[ignore = "needs Chromium"]
fn the_sample_class_can_be_sorted_filtered_and_opened() {
    let mut browser = chromium();
    let class = Class::of(&[]);
    let markup = "</script><b id=injected>";
    let mut files = files_in(&repo("sample-class"));
    files.insert("tags&<b id=injected>/lotto.rs".to_owned(), format!("pub fn lotto_prize(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {{ panic!(\"{markup}\") }}").into());
    write(class.path("class.zip"), kata::files::zipped(&files).unwrap());
    write(class.path("ta.csv"), format!("student,comment\nstudent-01,{markup}\n"));
    stdout(class.grade("lotto", "").args(["--marks", "ta.csv"]), 0);
    write(class.path("driven.html"), read(class.path("out/report.html")) + DRIVER);

    browser.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--dump-dom",
    ]);
    browser.args((kata::platform::user_id() == Some(0)).then_some("--no-sandbox"));
    let output = browser
        .arg(format!("--user-data-dir={}", class.path("profile").display()))
        .arg(class.path("driven.html"))
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let title = dom
        .split_once("<title>seen:")
        .unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)))
        .1;
    let seen: serde_json::Value = serde_json::from_slice(&decoded(title.split(':').next().unwrap())).unwrap();
    let has = |key: &str, words: &str| seen[key].as_str().unwrap().contains(words);
    assert!(seen["lowestFirst"][0].as_str().unwrap().starts_with("tags&"), "{seen}");
    assert_eq!(seen["highestFirst"][0], "student-01");
    assert_eq!(seen["filtered"], serde_json::json!(["student-05"]));
    assert!(has("student", "does not compile") && has("marked", "plays < max_plays"), "{seen}");
    assert_eq!(seen["pair"], serde_json::json!(["student-02", "student-06"]));
    assert!(has("tags", markup) && seen["injected"] == 0, "{seen}");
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
            .map(|item| kata::text::joined(syntax::words(&item).into_iter().map(renamed), "\n"))
            .collect();
        kata::text::joined(items.iter().rev(), "\n")
    };
    sources.iter().map(|(file, text)| (file.clone(), disguise(text))).collect()
}

#[test]
fn planted_copies_are_the_top_pairs() {
    let kata = kata::course::Course::shipped().kata("lotto").unwrap();
    let patches = kata
        .folder("solutions")
        .filter(|(name, _)| name.contains('/'))
        .map(|(_, patch)| String::from_utf8_lossy(patch));
    let patches: Vec<_> = patches.collect();
    // For each part, each student has one of the right and wrong ways of the corpus.
    let student = |number: u64| -> Sources {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(number);
        let files = kata.reference().unwrap().into_iter().map(|(file, mut text)| {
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
    let work = |(id, sources)| Work {
        student: String::clone(id),
        handin: String::clone(id),
        is_earlier: id == "copy of s20",
        sources,
    };
    let works: Vec<Work> = class.iter().map(|(id, sources)| work((id, sources))).collect();
    let pairs = similar_pairs(&works, &kata.skeleton()).unwrap();
    for pair in &pairs[..3] {
        assert_eq!(format!("copy of {}", pair.sides[0].0.student), pair.sides[1].0.student);
        assert!(pair.share > 0.95 && !pair.sides[1].1.is_empty(), "{}", pair.share);
    }
    let untouched = kata.skeleton();
    let works = ["a", "b"].map(|id| Work {
        student: id.into(),
        handin: id.into(),
        is_earlier: false,
        sources: &untouched,
    });
    assert!(similar_pairs(&works, &untouched).unwrap().is_empty());
}
