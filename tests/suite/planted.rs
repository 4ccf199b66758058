//! Every combination of the bugs that are planted in `lotto_prize`.

use crate::support::*;
use kata::course::{Course, Kata};
use kata::pipeline::{Grader, Options};
use kata::result::{PartGrade, Standing};

/// In the order of kata.toml: what is right, what is planted, and the wrong solution that has just that bug.
const BUGS: [(&str, &str, &str); 6] = [
    ("matches = 0", "matches = 1", "count-starts-at-one"),
    ("in 0..", "in 1..", "first-number-skipped"),
    ("if winning.contains", "if attempt.contains", "attempt-searched-in-itself"),
    ("        }\n    }\n    let missed", "        }\n    let missed", "decided-inside-the-loop"),
    ("missed < prizes", "missed <= prizes", "one-past-the-last-prize"),
    ("prizes[missed]", "prizes[matches]", "prize-indexed-by-matches"),
];
const ALL: [usize; 6] = [0, 1, 2, 3, 4, 5];

/// The grade of `lotto_prize` with these bugs, and then these changes.
fn grade(grader: &Grader, kata: &Kata, present: &[usize], changes: &[(&str, &str)]) -> PartGrade {
    let mut sources = kata::internals::reference(kata).unwrap();
    sources.retain(|file, _| file == "lotto.rs");
    let text = sources.get_mut("lotto.rs").unwrap();
    for bug in present {
        *text = text.replacen(BUGS[*bug].0, BUGS[*bug].1, 1);
    }
    if present.contains(&3) {
        *text = text.replacen("    0\n}", "    }\n    0\n}", 1);
    }
    for (old, new) in changes {
        assert!(text.contains(old), "{old}");
        *text = text.replacen(old, new, 1);
    }
    let options = Options { only: vec!["lotto_prize".to_owned()], ..Options::default() };
    grader.grade(&kata::internals::submission(sources), &options).unwrap().parts.remove(0)
}

fn with_grader(test: impl FnOnce(&Grader, &Kata)) {
    let kata = Course::shipped().kata("lotto").unwrap();
    let builder = builder();
    test(&Grader::new(&builder, &kata), &kata);
}

#[test]
fn in_each_combination_the_count_is_right_and_each_fix_raises_the_score() {
    with_grader(|grader, kata| {
        let bugs = &kata.part("lotto_prize").unwrap().bugs;
        let mut scores = Vec::new();
        for combination in 0..64_usize {
            let present: Vec<usize> = ALL.into_iter().filter(|bug| combination >> bug & 1 == 1).collect();
            let own = grade(grader, kata, &present, &[]);
            scores.push(own.score);
            for bug in &present {
                assert!(own.score < scores[combination ^ (1 << bug)], "{present:?}: fixing {bug}");
            }
            if present.is_empty() {
                assert_eq!(own.score, own.max);
                continue;
            }
            assert_eq!((own.standing, own.would_earn), (Standing::Fails, None), "{present:?}");
            let said = &own.next_check().unwrap().message;
            assert!(said.contains(&format!("help: {} of 6 bugs", present.len())), "{present:?}: {said}");
            assert!(present.len() > 1 || own.score >= 0.6 * own.max, "{present:?}");
            assert!(present.iter().any(|bug| bugs[*bug].hints == own.hints), "{present:?}: {:?}", own.hints);
            let is_present = |id: &str| present.iter().any(|bug| BUGS[*bug].2 == id);
            assert!(own.mistake.iter().all(|named| is_present(&named.id)), "{present:?}: {:?}", own.mistake);
        }
        assert_eq!(scores[63], 0.0);
    });
}

#[test]
fn planted_code_that_is_changed_and_still_wrong_earns_nothing() {
    with_grader(|grader, kata| {
        let changes = [("matches = 1", "matches = 7"), ("in 1..", "in 3.."), ("missed <=", "missed >")];
        for change in changes {
            assert_eq!(grade(grader, kata, &ALL, &[change]).score, 0.0, "{change:?}");
        }
        assert_eq!(grade(grader, kata, &ALL, &changes).score, 0.0);
        // The real fixes keep their points, also one that is not the kata's own.
        let changes =
            [("missed <=", "missed * 2 >"), ("[matches]", "[matches / 2]"), ("in 0..", "in 0_usize..")];
        let altered = grade(grader, kata, &[0, 4, 5], &changes);
        assert_eq!(altered.score, grade(grader, kata, &[0, 4, 5], &[]).score);
        assert!(altered.next_check().unwrap().message.contains("help: 3 of 6 bugs"));
    });
}

#[test]
fn the_hint_is_about_the_bug_behind_the_failure_on_screen() {
    with_grader(|grader, kata| {
        // With one number on the ticket the loop never runs, so the count's wrong start plays no part.
        let own = grade(grader, kata, &ALL, &[]);
        let call = own.next_check().unwrap().failure.as_ref().unwrap().call.clone().unwrap();
        assert_eq!(call.split(']').next().unwrap().matches(',').count(), 0, "{call}");
        assert_eq!(own.hints, kata.part("lotto_prize").unwrap().bugs[1].hints);
    });
}
