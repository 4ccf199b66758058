//! Nearly right code earns more than code that is further from right.

use crate::imported::*;
use crate::own_work::tests;
use crate::support::*;
use kata::internals::{parse, words};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

const TWO: &str = "pub fn sum(n: u32) -> u32 { SUM }\npub fn first(v: &[u32]) -> u32 { FIRST }\n";

#[test]
fn each_function_of_a_package_earns_by_its_own_distance() {
    let code = |sum: &str, first: &str| TWO.replace("SUM", sum).replace("FIRST", first);
    let file = tests(&["assert_eq!(sum(3), 6)", "assert_eq!(sum(10), 55)", "assert_eq!(first(&[7, 8]), 7)"]);
    let ex = Imported::new("", &[(LIB, &code("todo!()", "todo!()")), ("tests/t.rs", &file)]);
    for (sum, first, score) in [
        ("(1..n).sum()", "todo!()", 1.2),
        ("(1..n).sum()", "v[1]", 1.8),
        ("(1..=n).sum()", "v.first().unwrap()", 2.6),
        ("(1..=n).sum()", "v.last().unwrap()", 2.36),
        ("let s = 0; for i in 1..=n { s += i; } s", "7", 1.2 + 1.0),
        ("if n < 5 { n * 2 + 1 } else { n * 5 + 4 }", "todo!()", 0.72),
    ] {
        let grade = ex.grade(&[(LIB, &code(sum, first))]);
        assert_eq!(grade.score, score, "{sum}; {first}\n{}", in_full(&grade));
    }
}

#[test]
fn the_skeletons_own_bug_or_error_is_no_near_miss_whatever_is_renamed() {
    for stub in
        ["let mut s = 0; for i in 1..n { s += i; } s + 1", "let s = 0; for i in 1..=n { s += i; } s + 1"]
    {
        let ex = Imported::new("", &[(LIB, &RIGHT.replace("n * 2", stub))]);
        let renamed = stub.replace("for i", "println!(); for k").replace("+= i", "+= k");
        assert_eq!(ex.grade(&[(LIB, &RIGHT.replace("n * 2", &renamed))]).score, 0.0, "{stub}");
    }
}

#[test]
fn a_slow_function_keeps_what_its_small_cases_earn() {
    let course = Tiny::new(
        "fn half(n: u64) -> u64 { n / 2 }",
        "half",
        &[("4", "2"), ("1000000000000", "500000000000")],
    );
    course.add_to_manifest(&Tiny::check("large", &[("6", "3"), ("2000000000000", "1000000000000")]));
    course.add_to_manifest(
        &(Tiny::check("small", &[("8", "4")]) + "needs = ['large']\n[limits]\ncall_milliseconds = 200\n"),
    );
    let grade = course.grade("fn half(n: u64) -> u64 { let mut h = 0; while h * 2 < n { h += 1; } h }");
    assert!(grade.score == 0.33 && in_full(&grade).contains("too slow"), "{}", in_full(&grade));
}

/// Each is a slip that beginners make.
const SLIPS: [(&str, &str); 12] = [
    (" >= ", " > "),
    (" <= ", " < "),
    (" < ", " <= "),
    (" > ", " < "),
    (" == ", " != "),
    (" || ", " && "),
    (" && ", " || "),
    ("..=", ".."),
    ("= 0;", "= 1;"),
    ("+= 1", "+= 2"),
    ("in 0..", "in 1.."),
    ("if !", "if "),
];
const FUNCTIONS: [(&str, &str); 6] = [
    ("racquetball", "game_over"),
    ("racquetball", "sim_n_games"),
    ("rps", "ask_player_choice"),
    ("racquetball", "sim_one_game"),
    ("lotto", "generate_numbers"),
    ("lotto", "simulate_lotto"),
];

/// The share of its points that the function gets with this body, and whether the grader calls that a near miss.
fn share_with(kata: &'static str, function: &str, right: &str, body: &str) -> (f64, bool) {
    let grade = graded(Handin::of(kata).replacing(right, body).check().args(["--only", function]));
    (
        grade.score / grade.max,
        in_full(&grade).replace('\n', " ").split_whitespace().any(|word| word == "away"),
    )
}

/// `KATA_SLIPS=20 cargo test slips -- --nocapture` tries that many pairs in every function, and prints the shares found.
#[test]
fn one_slip_earns_more_than_two_slips_and_two_more_than_gutted_code() {
    let rounds: Option<usize> = std::env::var("KATA_SLIPS").ok().map(|it| it.parse().unwrap());
    let mut rng = Pcg64::seed_from_u64(22);
    let (mut tried, mut found) = ([0, 0], [0, 0]);
    for (kata, function) in FUNCTIONS.into_iter().take(if rounds.is_some() { FUNCTIONS.len() } else { 3 }) {
        let root = parse(&read(repo(&format!("solutions/{kata}/{kata}.rs"))));
        let item =
            root.children().find(|item| words(item).windows(2).any(|pair| pair == ["fn", function])).unwrap();
        let right = item.last_child().unwrap().to_string();
        let share = |body: &str| share_with(kata, function, &right, body);
        let without_loop =
            right.replace("while ", "if ").replace("loop {", "{").replace("for _ in 0..n", "if n > 0");
        let mut gutted = share("{ Default::default() }").0;
        assert_eq!(gutted, 0.0, "{function}");
        if without_loop != right {
            gutted = share(&without_loop).0;
        }

        let places =
            SLIPS.iter().flat_map(|(old, new)| right.match_indices(old).map(move |(at, _)| (at, *old, *new)));
        let places = Vec::from_iter(places);
        let with = |slips: &[(usize, &str, &str)]| {
            slips.iter().rev().fold(right.clone(), |mut body, (at, old, new)| {
                body.replace_range(*at..at + old.len(), new);
                body
            })
        };
        let mut seen = Vec::new();
        for _ in 0..rounds.unwrap_or(2) {
            let mut pair: Vec<_> = places.sample(&mut rng, 2).copied().collect();
            pair.sort();
            if pair.len() < 2 || seen.contains(&pair) {
                continue;
            }
            seen.push(pair.clone());
            let singles = [share(&with(&pair[..1])), share(&with(&pair[1..]))];
            let both = share(&with(&pair));
            if singles.iter().chain([&both]).any(|(share, _)| *share == 1.0) {
                continue;
            }
            for (count, (_, is_found)) in [(0, singles[0]), (0, singles[1]), (1, both)] {
                tried[count] += 1;
                found[count] += usize::from(is_found);
            }
            for (one, _) in singles.into_iter().filter(|(_, is_found)| *is_found && both.1) {
                assert!(one >= both.0 && both.0 > gutted, "{one} {} {gutted}: {}", both.0, with(&pair));
            }
        }
    }
    println!("found: {} of {} single slips, {} of {} pairs", found[0], tried[0], found[1], tried[1]);
    assert!(found[0] == tried[0] && found[1] > 0);
}
