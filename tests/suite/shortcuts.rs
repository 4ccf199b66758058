//! What makes a check quick changes no result: answers that are read ahead, and parts that are judged on a guess.

use crate::support::*;
use kata::build::{Builder, Cache};
use kata::pipeline::{Grader, Options};
use kata::verify::samples;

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
    let builder = Builder::in_cache(Cache::at(CACHE.as_ref()).unwrap(), || ()).unwrap();
    let grader = Grader::new(&builder, &kata);
    let mut wrong_helpers = samples(&kata).unwrap();
    wrong_helpers
        .retain(|it| ["wrong/count-ignored.rs", "wrong/order-matters.rs"].contains(&it.name.as_str()));
    assert_eq!(wrong_helpers.len(), 2);
    for sample in wrong_helpers {
        let submission = kata::read::Submission::of(sample.sources);
        let built = grader.build(&submission, &Options::default()).unwrap();
        // One worker judges the helpers first, and eight start every part at once.
        let [in_order, at_once] = [1, 8].map(|workers| {
            grader.examine(&submission, &built, &Options { workers, ..Options::default() }).unwrap().0
        });
        assert_eq!(lost(&in_order).len(), 1);
        assert_eq!(in_order.parts, at_once.parts);
    }
}
