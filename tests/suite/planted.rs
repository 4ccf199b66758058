//! Every combination of the faults that are planted in `lotto_prize`.

use crate::support::*;
use kata::build::Workshop;
use kata::course::Course;
use kata::pipeline::{Grader, Options};
use kata::read::Submission;

/// In the order of kata.toml: what is right, what is planted, and the wrong solution that has just that fault.
const FAULTS: [(&str, &str, &str); 6] = [
    ("matches = 0", "matches = 1", "count-starts-at-one"),
    ("in 0..", "in 1..", "first-number-skipped"),
    ("if winning.contains", "if attempt.contains", "attempt-searched-in-itself"),
    ("        }\n    }\n    let missed", "        }\n    let missed", "decided-inside-the-loop"),
    ("missed < prizes", "missed <= prizes", "one-past-the-last-prize"),
    ("prizes[missed]", "prizes[matches]", "prize-indexed-by-matches"),
];

#[test]
fn each_combination_loses_points_and_is_told_of_a_fault_that_it_has() {
    let (kata, workshop) = (Course::shipped().kata("lotto").unwrap(), workshop());
    let (grader, part) = (Grader::new(&workshop, &kata), kata.part("lotto_prize").unwrap());
    let place = tempfile::TempDir::new().unwrap();
    for combination in 1..64 {
        let present: Vec<usize> = (0..6).filter(|fault| combination >> fault & 1 == 1).collect();
        let mut sources = kata.reference().unwrap();
        let text = sources.get_mut("lotto.rs").unwrap();
        present.iter().for_each(|fault| *text = text.replacen(FAULTS[*fault].0, FAULTS[*fault].1, 1));
        if present.contains(&3) {
            *text = text.replacen("    0\n}", "    }\n    0\n}", 1);
        }
        let submission = Submission { home: Some(place.path().to_owned()), ..Submission::of(sources) };
        let grade = grader
            .grade(&submission, &Options { only: vec![part.id.clone()], ..Options::default() })
            .unwrap();
        let own = &grade.parts[0];
        assert!(
            own.score < own.max && own.standing == kata::result::Standing::Fails && own.would_earn.is_none(),
            "{present:?}"
        );
        assert!(
            present.iter().any(|fault| part.faults[*fault].hints == own.hints),
            "{present:?}: {:?}",
            own.hints
        );
        assert!(
            own.mistake.iter().all(|named| present.iter().any(|fault| FAULTS[*fault].2 == named.id)),
            "{present:?}: {:?}",
            own.mistake
        );
    }
}

fn workshop() -> Workshop {
    Workshop::in_cache(kata::build::Cache::at(CACHE.as_ref()).unwrap(), || ()).unwrap()
}
