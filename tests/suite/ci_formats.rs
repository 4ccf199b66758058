//! `check --format`: each gives the grade that `json` gives, and keeps a student's text as text.

use crate::support::*;
use serde_json::Value;

/// It loses `lotto_prize` and a point, with a message that imitates each format.
fn noisy() -> Handin {
    let message = r#"x\n::error::forged\n ##[error]forged ``` <b>]]>&\u{1b}[31m\0\u{ffff} 100%"#;
    let handin = Handin::of("lotto").replacing(
        "let missed = attempt.len() - matches",
        &format!("let missed: usize = None.expect(\"{message}\")"),
    );
    handin.replacing("plays += 1;", "plays += 1; println!(\"{plays}\");")
}

#[test]
fn github_gets_annotations_and_a_summary() {
    let handin = noisy();
    let mut check = handin.check();
    check
        .args(["--format", "github"])
        .env("GITHUB_STEP_SUMMARY", handin.path("summary.md"))
        .env("GITHUB_WORKSPACE", handin.folder.path().parent().unwrap());
    let log = stdout(&mut check, 1);
    let commands: Vec<&str> =
        log.lines().filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect();
    let (token, folder) = (
        commands[0].strip_prefix("::stop-commands::").unwrap(),
        handin.folder.path().file_name().unwrap().display(),
    );
    assert_eq!((commands.len(), commands[1]), (4, &*format!("::{token}::")), "{log}");
    assert!(
        commands[2].starts_with(&format!(
            "::error file={folder}/lotto.rs,line=25,col=5,title=lotto_prize%3A 0 of 27.5::"
        )),
        "{log}"
    );
    assert!(commands[2].contains("100%25%0A") && commands[3].starts_with("::warning file="), "{log}");
    assert!(!stdout(&mut check, 1).contains(token));
    let summary = read(handin.path("summary.md"));
    assert!(
        summary.starts_with("## lotto: 69 of 97.5")
            && summary.lines().all(|line| !line.contains("<b>") || line.starts_with("    "))
    );
    assert!(
        !stdout(&mut handin.check(), 1)
            .lines()
            .any(|line| line.trim_start().starts_with("::") || line.contains("##["))
    );
}

#[test]
fn junit_is_well_formed_and_counts_right() {
    let handin = noisy();
    let xml = stdout(handin.check().args(["--format", "junit"]), 1);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let mut score = 0.0;
    for suite in document.descendants().filter(|node| node.has_tag_name("testsuite")) {
        let count = |tag: &str| suite.descendants().filter(|node| node.has_tag_name(tag)).count().to_string();
        assert_eq!(
            ["tests", "failures", "skipped"].map(|name| suite.attribute(name).unwrap()),
            ["testcase", "failure", "skipped"].map(count)
        );
        score += suite
            .descendants()
            .find(|node| node.attribute("name") == Some("score"))
            .unwrap()
            .attribute("value")
            .unwrap()
            .parse::<f64>()
            .unwrap();
    }
    assert_eq!(score, handin.grade().score);
    assert!(
        document
            .descendants()
            .any(|node| node.has_tag_name("failure") && node.text().unwrap().contains("<b>]]>&"))
    );
}

#[test]
fn gradescope_and_classroom50_get_the_same_score() {
    let (handin, json) = (noisy(), |text: String| serde_json::from_str::<Value>(&text).unwrap());
    let results = json(stdout(handin.check().args(["--format", "gradescope"]), 1));
    assert_eq!(
        (&results["score"], &results["output_format"], &results["tests"][0]["status"]),
        (&72.0.into(), &"text".into(), &"failed".into())
    );

    crate::usage::assert_error(
        handin.check().args(["--format", "classroom50"]).env_remove("CLASSROOM"),
        2,
        &["CLASSROOM is not set"],
    );
    let names = [
        "CLASSROOM",
        "ASSIGNMENT",
        "SUBMISSION_TAG",
        "COMMIT_URL",
        "RELEASE_URL",
        "OWNER",
        "ASSIGNMENT_TYPE",
    ];
    let result = json(stdout(
        handin.check().args(["--format", "classroom50"]).envs(names.map(|name| (name, name))),
        1,
    ));
    let tests = result["tests"].as_array().unwrap();
    let sum = |key: &str| Value::from(tests.iter().map(|test| test[key].as_u64().unwrap()).sum::<u64>());
    assert_eq!(
        (&result["score"], &result["max-score"], &result["review"]),
        (&sum("score"), &sum("max-score"), &"COMMIT_URL".into())
    );
    assert!(
        result["score"] == 7200
            && tests.iter().all(|test| test["score"].as_u64() <= test["max-score"].as_u64())
    );
    assert_eq!((result.as_object().unwrap().len(), result["datetime"].as_str().unwrap().len()), (13, 20));
}

#[test]
fn a_hidden_checks_details_reach_only_the_instructor() {
    let (class, course) = (
        Class::of(&[("s1", "score_a.max(score_b) >= 15 || (score_a, score_b) == (7, 9)")]),
        course_with("racquetball"),
    );
    replace_in(
        course.path().join("checks/racquetball/kata.toml"),
        "id = \"every-score\"",
        "id = \"every-score\"\nhidden = true",
    );
    let check = |more: &[&str]| {
        stdout(
            kata(&class.path("class/s1"))
                .args(["check", "--only", "game_over", "--course"])
                .arg(course.path())
                .args(more),
            1,
        )
    };
    let tells = |text: &str| text.contains("game_over(7, 9)") || text.contains("every score");
    for format in ["text", "json", "github", "junit", "gradescope"] {
        assert!(!tells(&check(&["--verbose", "--format", format])), "{format}");
    }
    let results: Value = serde_json::from_str(&check(&["--format", "gradescope", "--show-hidden"])).unwrap();
    let tests = results["tests"].as_array().unwrap();
    assert!(
        tests.len() == 2
            && tests.iter().all(|test| tells(&test.to_string()) == (test["visibility"] == "hidden")),
        "{results}"
    );
    stdout(class.grade("racquetball", "game_over").arg("--course").arg(course.path()), 0);
    assert!(tells(&read(class.path("out/report.html"))));
    assert!(
        files_in(&class.path("out/students")).values().all(|bytes| !tells(&String::from_utf8_lossy(bytes)))
    );
}
