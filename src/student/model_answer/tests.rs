use super::*;
use crate::course::Course;
use crate::files::Files;

fn answer(kata: &Kata, part: &str, unfinished: &[&str]) -> ModelAnswer {
    let unfinished: Vec<&Part> = unfinished.iter().map(|id| kata.part(id).unwrap()).collect();
    model_answer(kata, kata.part(part).unwrap(), &unfinished).unwrap()
}

fn all_code(answer: &ModelAnswer) -> String {
    answer.code.clone() + &joined(answer.other_ways.iter().map(|way| &way.code), "\n")
}

fn kata_of(files: &[(&str, &str)]) -> Kata {
    let files = Files::from_iter(files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into())));
    Course::of(files).kata("k").unwrap()
}

#[test]
fn no_shipped_answer_shows_the_function_of_another_part() {
    for kata in Course::shipped().katas().unwrap() {
        for part in kata.function_parts() {
            let code = all_code(&answer(&kata, &part.id, &[]));
            for other in kata.function_parts() {
                let is_shown = code.contains(&format!("fn {}(", other.id));
                assert_eq!(is_shown, other.id == part.id, "{} in:\n{code}", other.id);
            }
        }
    }
}

#[test]
fn an_answer_comes_with_its_helpers_and_the_other_ways() {
    let rps = Course::shipped().kata("rps").unwrap();
    let asking = answer(&rps, "ask_player_choice", &["choose_winner", "main"]);
    assert!(asking.code.contains("fn valid_integer(") && asking.waits_for.is_empty(), "{}", asking.code);
    assert_eq!(asking.other_ways.len(), 3);
    assert!(asking.other_ways[0].about.as_ref().unwrap().contains("recursion"));
}

#[test]
fn another_way_to_write_a_function_and_tests_of_it_wait_for_that_function() {
    let course = Course::shipped();
    let search = answer(&course.kata("lotto").unwrap(), "lotto_prize_search", &["lotto_prize"]);
    assert_eq!((all_code(&search).as_str(), &search.waits_for[..]), ("", &["lotto_prize".to_owned()][..]));
    let racquetball = course.kata("racquetball").unwrap();
    assert_eq!(all_code(&answer(&racquetball, "tests", &["game_over"])), "");
    assert!(answer(&racquetball, "tests", &["main"]).code.contains("\n#[test]\nfn a_new_game_is_not_over"));
}

#[test]
fn a_shared_helper_and_a_way_that_does_the_work_of_an_unfinished_part_are_left_out() {
    let part = |id: &str| {
        format!(
            "[[part]]\nid = '{id}'\npoints = 1\n[[part.check]]\nid = 'c'\ntitle = 'c'\nkind = 'examples'\n\
             examples = [{{ returns = '1' }}]\n"
        )
    };
    let manifest = format!("format = 1\ntitle = 'K'\nfiles = ['k.rs']\n{}{}", part("a"), part("b"));
    let reference = "use std::fmt::Write;\nuse std::collections::HashSet;\n\
                     fn a() -> u8 { own() + shared() + b() }\nfn b() -> u8 { shared() + HashSet::new().len() }\n\
                     fn own() -> u8 { 11 }\nfn shared() -> u8 { 22 }";
    let kata = kata_of(&[
        ("checks/k/kata.toml", &manifest),
        ("skeleton/k/k.rs", "fn a() -> u8 { todo!() }\nfn b() -> u8 { todo!() }"),
        ("solutions/k/k.rs", reference),
        ("solutions/k/right/inlines-b.rs", "fn a() -> u8 { 33 }"),
        ("solutions/k/right/changes-b.rs", "fn a() -> u8 { b() + 44 }\nfn b() -> u8 { 0 }"),
        ("solutions/k/right/safe.rs", "fn a() -> u8 { b() + 55 }"),
    ]);
    let early = answer(&kata, "a", &["b"]);
    assert_eq!(
        early.code,
        "// k.rs\nuse std::fmt::Write;\n\nfn a() -> u8 { own() + shared() + b() }\n\nfn own() -> u8 { 11 }"
    );
    assert_eq!(early.waits_for, ["b"]);
    assert_eq!(
        joined(early.other_ways.iter().map(|way| &way.code), ""),
        "// k.rs\nfn a() -> u8 { b() + 55 }"
    );
    let late = answer(&kata, "a", &[]);
    assert!(late.code.contains("22") && late.other_ways.len() == 3);
}

#[test]
fn a_package_shows_what_only_the_checks_of_finished_parts_reach() {
    let code = |bodies: [&str; 4]| {
        format!(
            "pub struct Jar;\nimpl Jar {{\n    pub fn new() -> Jar {{ {} }}\n    pub fn add(&self) {{ {} }}\n    \
             pub fn take(&self) {{ {} }}\n}}\nimpl Drop for Jar {{ fn drop(&mut self) {{ {} }} }}\n\
             #[cfg(test)]\nmod tests {{ #[test] fn takes() {{ crate::student::model_answer::Jar::new().take(); }} }}",
            bodies[0], bodies[1], bodies[2], bodies[3]
        )
    };
    let manifest = "format = 2\ntitle = 'K'\nfiles = ['src/lib.rs']\n\
                    [[part]]\nid = 'adding'\npoints = 1\ntests = ['jar::adds']\n\
                    [[part]]\nid = 'taking'\npoints = 1\nhidden_tests = ['tests::takes']\n\
                    [[part]]\nid = 'builds'\npoints = 1\n[[part.check]]\nid = 'c'\ntitle = 'c'\nkind = 'compiles'";
    let kata = kata_of(&[
        ("checks/k/kata.toml", manifest),
        ("skeleton/k/Cargo.toml", "[package]\nname = 'k'\nversion = '0.1.0'\nedition = '2021'"),
        ("skeleton/k/src/lib.rs", &code(["todo!()"; 4])),
        ("skeleton/k/tests/jar.rs", "#[test]\nfn adds() { k::Jar::new().add(); }"),
        ("solutions/k/src/lib.rs", &code(["NEW", "ADD", "TAKE", "DROP"])),
    ]);
    let early = answer(&kata, "adding", &["taking"]);
    assert_eq!(early.code, "// src/lib.rs\nimpl Jar {\n    pub fn add(&self) { ADD }\n}");
    assert_eq!(early.waits_for, ["taking"]);
    assert_eq!(answer(&kata, "adding", &["builds"]).code, "");
    assert!(!answer(&kata, "builds", &["taking"]).code.contains("TAKE"));
    let late = answer(&kata, "taking", &[]).code;
    assert!(["NEW", "TAKE", "DROP"].iter().all(|body| late.contains(body)), "{late}");
    assert!(!late.contains("fn takes") && !late.contains("ADD"), "{late}");
}
