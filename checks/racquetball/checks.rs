//! The cases, exact chances and wrong functions that kata.toml names.

use kata::wire::{Case, Run, Tally};
use rand::RngExt;
use rand_pcg::Pcg64;

type Verdict = Result<(), String>;
type Score = (u32, u32);

const TARGET: usize = 15;

fn require(holds: bool, otherwise: impl ToString) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_string()) }
}

// Single games

pub fn possible_score(score_a: u32, score_b: u32) -> Verdict {
    require(score_a.max(score_b) <= 15 && score_a + score_b < 30, "No game reaches that score.")
}

pub fn every_score() -> Vec<Case> {
    (0..16 * 16 - 1).map(|index| Case::new((index / 16, index % 16))).collect()
}

/// The exact chance of each final score. `reach[a][b][server]` is the chance that a point leaves the game there.
fn exact_chances(prob_a: f64, prob_b: f64) -> Vec<(Score, f64)> {
    let mut reach = [[[0.0; 2]; TARGET + 1]; TARGET + 1];
    reach[0][0][0] = 1.0;
    // The serve may pass back and forth any number of times before somebody scores.
    let somebody_scores = 1.0 - (1.0 - prob_a) * (1.0 - prob_b);
    for (a, b) in (0..TARGET).flat_map(|a| (0..TARGET).map(move |b| (a, b))) {
        let [a_serves, b_serves] = reach[a][b];
        reach[a + 1][b][0] += (a_serves + b_serves * (1.0 - prob_b)) * prob_a / somebody_scores;
        reach[a][b + 1][1] += (b_serves + a_serves * (1.0 - prob_a)) * prob_b / somebody_scores;
    }
    let ends = (0..TARGET).flat_map(|loser| [(TARGET, loser), (loser, TARGET)]);
    ends.map(|(a, b)| ((a as u32, b as u32), reach[a][b][0] + reach[a][b][1])).collect()
}

/// Counts the games whose final score passes a test, beside the exact chance of that.
fn counter(run: &Run) -> impl Fn(&str, &str, &dyn Fn(Score) -> bool) -> Tally {
    let ((prob_a, prob_b), games) = (run.args(), run.results::<Score>());
    let chances = exact_chances(prob_a, prob_b);
    move |title, label, passes| {
        let chance = chances.iter().filter(|(score, _)| passes(*score)).map(|(_, chance)| chance).sum();
        Tally::of(title, label, chance, &games, |score| passes(*score))
    }
}

pub fn final_scores(run: &Run) -> Vec<Tally> {
    let count = counter(run);
    let mut tallies = vec![
        count("", "has a score above 15", &|(a, b)| a.max(b) > 15),
        count("", "has no winner", &|(a, b)| a.max(b) < 15 || a == b),
        count("Results", "a win for A", &|(a, b)| a > b),
        count("Results", "a win for B", &|(a, b)| a < b),
        count("Results", "15-0", &|score| score == (15, 0)),
        count("Results", "0-15", &|score| score == (0, 15)),
    ];
    for (least, most) in [(0, 4), (5, 9), (10, 13), (14, 14), (0, 9)] {
        let label = if least == most { least.to_string() } else { format!("{least} to {most}") };
        tallies.push(count("The loser's points", &label, &|(a, b)| (least..=most).contains(&a.min(b))));
    }
    tallies
}

pub fn skill_gaps() -> Vec<Case> {
    (-3..=3).map(|step| Case::new((f64::from(60 + 5 * step) / 100.0, 0.6)).times(200)).collect()
}

pub fn wins_by_gap(run: &Run) -> Vec<Tally> {
    let (prob_a, _): (f64, f64) = run.args();
    let title = "How often A wins, by A's skill, when B's is 0.60";
    vec![counter(run)(title, &format!("{prob_a:.2}"), &|(a, b)| a > b)]
}

// Many games

pub fn scripted_matches(rng: &mut Pcg64) -> Vec<Case> {
    let of = |n: u32, scores: Vec<Score>| Case::new((n, 0.7, 0.4)).scripting("sim_one_game", scores);
    let any_score = |rng: &mut Pcg64| {
        let loser = rng.random_range(0..15);
        if rng.random_bool(0.6) { (15, loser) } else { (loser, 15) }
    };
    vec![
        of(1, vec![(15, 3), (2, 15)]),
        of(1, vec![(0, 15), (15, 2)]),
        of(3, vec![(15, 14), (14, 15), (15, 0), (7, 15)]),
        of(4, vec![(9, 15), (15, 9), (1, 15), (0, 15), (15, 1)]),
        of(600, (0..=600).map(|_| any_score(rng)).collect()),
    ]
}

pub fn plays_each_game(run: &Run) -> Verdict {
    let (n, prob_a, prob_b): (u32, f64, f64) = run.args();
    let games = run.count("sim_one_game");
    require(
        games == n,
        format!("`n` is {n}, but your code's number of calls to `sim_one_game` is {games}."),
    )?;
    run.calls_to("sim_one_game").iter().filter_map(|call| call.args::<(f64, f64)>()).try_for_each(|chances| {
        require(chances == (prob_a, prob_b), format!("Your code passes the chances {chances:?} to `sim_one_game`. They should be ({prob_a:?}, {prob_b:?})."))
    })
}

/// Only counts on which every right way of rounding agrees.
pub fn any_wins(rng: &mut Pcg64) -> Vec<Case> {
    let counts = [10, 100, 5000, 1_000_000]
        .into_iter()
        .cycle()
        .map(|most| (rng.random_range(0..most), rng.random_range(1..most)));
    let is_clear = |&(a, b): &Score| ((1000.0 * f64::from(a) / f64::from(a + b)).fract() - 0.5).abs() > 0.01;
    counts.filter(is_clear).take(24).map(Case::new).collect()
}

// The program

pub fn runs_of_main() -> Vec<Case> {
    let run = |inputs: (f64, f64, u32), wins: Score| {
        Case::new(())
            .scripting("get_inputs", [inputs])
            .scripting("sim_n_games", [wins])
            .scripting("print_summary", [()])
    };
    vec![run((0.3, 0.8, 4), (1, 3)), run((1.0, 0.25, 70_000), (69_000, 1000))]
}

pub fn passes_values_on(run: &Run) -> Verdict {
    let only_call = |function: &str| {
        let count = run.count(function);
        require(count == 1, format!("Your code calls `{function}` {count} times. It should call it once."))
            .map(|()| run.calls_to(function)[0])
    };
    let (inputs, games, summary) =
        (only_call("get_inputs")?, only_call("sim_n_games")?, only_call("print_summary")?);
    require(run.count("new_rng") > 0, "Your code does not get its generator from `given::new_rng()`.")?;
    let (prob_a, prob_b, n): (f64, f64, u32) = inputs.result().unwrap_or_default();
    let passed: (u32, f64, f64) = games.args().unwrap_or_default();
    require(
        passed == (n, prob_a, prob_b),
        format!("Your code passes {passed:?} to `sim_n_games`. It should pass {:?}.", (n, prob_a, prob_b)),
    )?;
    let (wins, shown): (Score, Score) =
        (games.result().unwrap_or_default(), summary.args().unwrap_or_default());
    require(shown == wins, format!("Your code passes {shown:?} to `print_summary`. It should pass {wins:?}."))
}

// Wrong functions, for the student's tests to catch

/// That version says that every game is over.
pub fn always_over(_: u32, _: u32) -> bool {
    true
}

/// That version says that no game is ever over.
pub fn never_over(_: u32, _: u32) -> bool {
    false
}

/// That version ignores a win by B.
pub fn only_a_wins(a: u32, _: u32) -> bool {
    a >= 15
}

/// That version ignores a win by A.
pub fn only_b_wins(_: u32, b: u32) -> bool {
    b >= 15
}

/// That version ends a game one point early.
pub fn over_at_fourteen(a: u32, b: u32) -> bool {
    a.max(b) >= 14
}

/// That version adds the two scores together.
pub fn scores_added(a: u32, b: u32) -> bool {
    a.saturating_add(b) >= 15
}

/// That version ends a game one point late.
pub fn over_at_sixteen(a: u32, b: u32) -> bool {
    a.max(b) >= 16
}

/// That version ends a game only when the winner leads by two points.
pub fn needs_a_margin(a: u32, b: u32) -> bool {
    a.max(b) >= 15 && a.abs_diff(b) >= 2
}
