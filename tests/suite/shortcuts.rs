//! What makes a check quick changes no result: answers that are read ahead, parts that are judged on a guess,
//! and given code that is compiled once.

use crate::support::*;
use kata::internals::samples;
use kata::pipeline::{Grader, Options};

/// Lotto with a `generate_numbers` that needs a stand-in, and this statement before the draw of its caller.
fn with_stand_in(statement: &str) -> Handin {
    let handin = Handin::of("lotto").replacing("balls.sample(rng, num.unwrap_or(5))", "todo!()");
    let draw = "let mut numbers = generate_numbers(rng, limit, num);";
    replace_in(handin.path("extra.rs"), draw, &format!("{statement}\n{draw}"));
    handin
}

#[test]
fn an_answer_that_was_read_ahead_is_the_one_that_the_grader_gives() {
    // Of two calls with the same generator, the first takes the answer that was read ahead, and the second has to ask.
    let twice = "let same = || generate_numbers(&mut rng.clone(), limit, num); let first = same();
                 if num == Some(2) { assert_eq!(first, same()); }
                 return [generate_numbers(rng, limit, num), vec![rng.random_range(1..=super_limit)]].concat();";
    assert_eq!(lost(&with_stand_in(twice).grade()), ["generate_numbers"]);
}

#[test]
fn answers_that_were_read_ahead_count_as_calls() {
    let calls = |count: u32| {
        let once = format!(
            "if limit == Some(1) {{ for _ in 1..{count} / 5 {{ generate_numbers(rng, None, None); }} }}"
        );
        with_stand_in(&once).grade()
    };
    // That case is repeated 5 times, and the limit is 25,000.
    assert_eq!(lost(&calls(25_000)), ["generate_numbers"]);
    assert!(said(&calls(25_005), "generate_numbers_super").contains("again and again"));
}

#[test]
fn a_wrong_guess_about_a_helper_changes_no_grade() {
    let kata = kata::course::Course::shipped().kata("lotto").unwrap();
    let builder = builder();
    let grader = Grader::new(&builder, &kata);
    let mut wrong_helpers = samples(&kata).unwrap();
    wrong_helpers
        .retain(|it| ["wrong/count-ignored.rs", "wrong/order-matters.rs"].contains(&it.name.as_str()));
    assert_eq!(wrong_helpers.len(), 2);
    for sample in wrong_helpers {
        let submission = kata::internals::submission(sample.sources);
        let built = kata::internals::build(&grader, &submission).unwrap();
        // One worker judges the helpers first, and eight start every part at once.
        let [in_order, at_once] = [1, 8].map(|workers| {
            kata::internals::judge(&grader, &submission, &built, &Options { workers, ..Options::default() })
                .unwrap()
        });
        assert_eq!(lost(&in_order).len(), 1);
        assert_eq!(in_order.parts, at_once.parts);
    }
}

#[test]
fn a_part_sees_nothing_that_an_earlier_part_has_left() {
    let kata = kata::course::Course::shipped().kata("lotto").unwrap();
    let builder = builder();
    let grader = Grader::new(&builder, &kata);
    let only = vec!["lotto_prize".to_owned(), "generate_numbers".to_owned()];
    for state in [
        "{ use std::sync::atomic::*; static N: AtomicU32 = AtomicU32::new(0); N.fetch_add(1, Ordering::Relaxed) }",
        "std::collections::HashSet::from([1, 2, 3, 4, 5, 6, 7, 8])",
        "std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ())",
    ] {
        let mut sources = kata::internals::reference(&kata).unwrap();
        let text = sources.get_mut("lotto.rs").unwrap();
        *text = text
            .replace("let mut matches = 0;", "state(); let mut matches = 0;")
            .replace("let balls =", "panic!(\"{:?}\", state()); let balls =");
        *text += &format!("fn state() -> impl std::fmt::Debug {{ {state} }}");
        let submission = kata::internals::submission(sources);
        let built = kata::internals::build(&grader, &submission).unwrap();
        let [alone, apart] = [1, 2].map(|workers| {
            let options = Options { workers, only: only.clone(), ..Options::default() };
            kata::internals::judge(&grader, &submission, &built, &options).unwrap()
        });
        assert!(said(&alone, "generate_numbers").contains("panics"), "{}", in_full(&alone));
        assert_eq!(alone.parts, apart.parts, "{state}");
    }
}

#[test]
fn memory_that_one_part_has_leaked_does_not_fail_the_next() {
    let code = "fn one() -> u32 { 1 }\nfn two() -> u32 { 2 }\n";
    let course = Tiny::new(code, "one", &[("", "1")]);
    course.add_to_manifest(&format!(
        "[[part]]\nid = 'two'\npoints = 1\n{}",
        Tiny::check("examples", &[("", "2")])
    ));
    let kata = kata::course::Course::open(&course.path("")).unwrap().kata("tiny").unwrap();
    let builder = builder();
    // Each takes more than half of the limit.
    let leaking = code.replace("{ ", "{ vec![0_u8; 150 << 20].leak(); ");
    let submission = kata::internals::submission([("tiny.rs".to_owned(), leaking)].into());
    let options = Options { workers: 1, ..Options::default() };
    assert_full(&Grader::new(&builder, &kata).grade(&submission, &options).unwrap());
}

/// A kata whose part `double` uses `given::base`, which this `given.rs` defines.
fn with_given(given: &str, check: &str) -> Tiny {
    let course = Tiny::new(DOUBLE, "double", &[("1", "12")]);
    for folder in ["skeleton", "solutions"] {
        write(course.path(&format!("{folder}/tiny/given.rs")), given);
    }
    replace_in(course.path("checks/tiny/kata.toml"), "points = 1\n", "points = 1\nuses = ['base', 'ten']\n");
    course.add_to_manifest(check);
    course
}

const DOUBLE: &str =
    "mod given;\nconst OWN: u32 = 10;\nfn double(x: u32) -> u32 { 2 * x + given::base(x) }\n";

#[test]
fn a_given_function_reaches_the_script_of_another() {
    let scripted = Tiny::check("scripted", &[("1", "9")]).replace("returns", "script.ten = '7', returns");
    let given = "pub fn ten() -> u32 { 10 }\npub fn base(_x: u32) -> u32 { ten() }";
    let course = with_given(given, &scripted);
    replace_in(course.path("checks/tiny/kata.toml"), "'base', ", "");
    assert_full(&course.grade(DOUBLE));
}
