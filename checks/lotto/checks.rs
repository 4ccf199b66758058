//! The cases, properties and stand-ins that kata.toml names.

use kata::wire::{Call, Case, Run, Tally};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64;

type Verdict = Result<(), String>;
/// An attempt, the winning numbers and the prizes.
type Ticket = (Vec<u32>, Vec<u32>, Vec<u64>);
/// The `limit` and `num` of a draw.
type Draw = (Option<u32>, Option<usize>);

fn require(holds: bool, otherwise: impl ToString) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_string()) }
}

fn sorted(numbers: &[u32]) -> Vec<u32> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    numbers
}

fn has_repeat(numbers: &[u32]) -> bool {
    (1..numbers.len()).any(|at| numbers[..at].contains(&numbers[at]))
}

fn with_defaults((limit, num): Draw) -> (u32, usize) {
    (limit.unwrap_or(34), num.unwrap_or(5))
}

fn choose(n: usize, k: usize) -> f64 {
    if k > n { 0.0 } else { (0..k).map(|at| (n - at) as f64 / (at + 1) as f64).product() }
}

// Tickets

pub fn valid_ticket(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> Verdict {
    require(attempt.len() == winning.len(), "The two lists must have the same length.")?;
    require(!has_repeat(attempt) && !has_repeat(winning), "A list must not have the same number twice.")?;
    // The handout leaves the list in `simulate_lotto` to the student, so it may be longer than a small ticket.
    require(!prizes.is_empty(), "There must be at least one prize.")?;
    require(prizes.is_sorted_by(|a, b| a >= b), "The prizes must be in order, with the largest first.")
}

/// Every pattern of hits on a ticket of up to four numbers, with every length of the prize list.
fn tickets_missing(misses: impl Fn(u32, u32) -> bool) -> Vec<Case> {
    let mut cases = Vec::new();
    for size in 1..=4_u32 {
        for (missed, prizes) in
            (0..1_u32 << size).flat_map(|missed| (1..=size).map(move |prizes| (missed, prizes)))
        {
            let attempt: Vec<u32> = (1..=size).collect();
            let mut winning: Vec<u32> = attempt.iter().map(|n| n + 4 * (missed >> (n - 1) & 1)).collect();
            let amounts = &[100 * u64::from(size), 50, 20, 5][..prizes as usize];
            for _ in 0..size.min(2) * u32::from(misses(missed.count_ones(), prizes)) {
                cases.push(Case::new((&attempt, &winning, amounts)));
                winning.rotate_left(1);
            }
        }
    }
    cases
}

pub fn jackpots() -> Vec<Case> {
    tickets_missing(|missed, _| missed == 0)
}

pub fn one_missed() -> Vec<Case> {
    tickets_missing(|missed, prizes| missed == 1 && prizes > 1)
}

pub fn more_missed() -> Vec<Case> {
    tickets_missing(|missed, prizes| missed > 1 || missed == prizes)
}

pub fn small_tickets() -> Vec<Case> {
    tickets_missing(|_, _| true)
}

fn any_ticket(rng: &mut Pcg64) -> Ticket {
    let size = *[1, 2, 3, 5, 6, 7, 8, 12, 40].choose(rng).unwrap_or(&5);
    let step = *[1, 1, 3, 64, 1000].choose(rng).unwrap_or(&1);
    let mut balls: Vec<u32> = (1..=2 * size as u32).map(|ball| ball * step).collect();
    balls.shuffle(rng);
    let missed = rng.random_range(0..=size);
    let mut winning = balls[missed..missed + size].to_vec();
    winning.shuffle(rng);
    let top: u64 = *[9, 1000, 20_000_000_000].choose(rng).unwrap_or(&9);
    let mut prizes: Vec<u64> = (0..rng.random_range(1..=size)).map(|_| rng.random_range(1..=top)).collect();
    prizes.sort_by(|a, b| b.cmp(a));
    (balls[..size].to_vec(), winning, prizes)
}

pub fn any_tickets(rng: &mut Pcg64) -> Vec<Case> {
    (0..100).map(|_| Case::new(any_ticket(rng))).collect()
}

pub fn plain_tickets(rng: &mut Pcg64) -> Vec<Case> {
    let fixed = [
        (vec![1, 2], vec![1, 2], vec![9, 4]),
        (vec![1, 2], vec![1, 3], vec![9, 4]),
        (vec![1], vec![1], vec![9]),
    ];
    let tickets = fixed.into_iter().chain((0..30).map(|_| any_ticket(rng)));
    tickets.map(|(attempt, winning, prizes)| Case::new((attempt, winning, prizes, false, 3))).collect()
}

/// A super pick may equal a regular number of either list, and must not count as a match then.
pub fn super_tickets(rng: &mut Pcg64) -> Vec<Case> {
    let mut cases = Vec::new();
    for (mine, theirs) in (1..=4).flat_map(|mine| (1..=4).map(move |theirs| (mine, theirs))) {
        cases.push(Case::new(([1, 2, mine], [3, 1, theirs], [9, 4], true, 3)));
    }
    cases.push(Case::new(([1, 5], [1, 5], [9], true, 1)));
    for _ in 0..50 {
        let (mut attempt, mut winning, prizes) = any_ticket(rng);
        let picks = [attempt[0], winning[0], 7];
        attempt.extend(picks.choose(rng));
        winning.extend(picks.choose(rng));
        cases.push(Case::new((attempt, winning, prizes, true, rng.random_range(1..=10))));
    }
    cases
}

// Draws

pub fn valid_draw(limit: Option<u32>, num: Option<usize>) -> Verdict {
    let (limit, num) = with_defaults((limit, num));
    require((1..=limit as usize).contains(&num), "`num` must be at least 1 and at most `limit`.")
}

fn draws(sizes: &[(u32, usize, u32)]) -> Vec<Case> {
    sizes.iter().map(|&(limit, num, times)| Case::new((Some(limit), Some(num))).times(times)).collect()
}

pub fn small_and_large_draws() -> Vec<Case> {
    let small = (1..=5).flat_map(|limit| (1..=limit as usize).map(move |num| (limit, num, 20)));
    draws(&small.chain([(34, 34, 2), (70, 60, 2), (300, 270, 1), (70_000, 2, 1)]).collect::<Vec<_>>())
}

pub fn draws_for_numbers() -> Vec<Case> {
    draws(&[(3, 1, 300), (10, 3, 400), (65, 5, 700), (1000, 10, 60)])
}

pub fn default_draws() -> Vec<Case> {
    let cases: [(Draw, u32); 3] = [((None, None), 400), ((Some(8), None), 100), ((None, Some(12)), 150)];
    cases.into_iter().map(|(draw, times)| Case::new(draw).times(times)).collect()
}

pub fn draws_for_sets() -> Vec<Case> {
    draws(&[(4, 2, 1500), (6, 3, 1500), (12, 6, 1500), (50, 6, 2000)])
}

fn faults((limit, num): (u32, usize), draws: &[Vec<u32>]) -> Vec<Tally> {
    vec![
        Tally::never(&format!("is shorter than the expected length, {num}"), draws, |draw| draw.len() < num),
        Tally::never(&format!("is longer than the expected length, {num}"), draws, |draw| draw.len() > num),
        Tally::never("has a 0", draws, |draw| draw.contains(&0)),
        Tally::never(&format!("has a number above {limit}"), draws, |draw| {
            draw.iter().any(|number| *number > limit)
        }),
        Tally::never("has the same number twice", draws, |draw| has_repeat(draw)),
    ]
}

pub fn faults_in_draws(run: &Run) -> Vec<Tally> {
    faults(with_defaults(run.args()), &run.results())
}

/// A long range is counted in ten stretches.
fn numbers((limit, num): (u32, usize), draws: &[Vec<u32>]) -> Vec<Tally> {
    let width = if limit > 100 { limit / 10 } else { 1 };
    let chance = 1.0 - choose((limit - width) as usize, num) / choose(limit as usize, num);
    let stretches = (1..=limit).step_by(width as usize).map(|first| {
        let label = if width == 1 { first.to_string() } else { format!("{first}-{}", first + width - 1) };
        let holds_one = |draw: &Vec<u32>| draw.iter().any(|number| (first..first + width).contains(number));
        Tally::of("Numbers drawn", label, chance, draws, holds_one)
    });
    faults((limit, num), draws).into_iter().chain(stretches).collect()
}

pub fn each_number(run: &Run) -> Vec<Tally> {
    numbers(with_defaults(run.args()), &run.results())
}

fn all_sets(limit: u32, num: usize) -> Vec<Vec<u32>> {
    let sets = (0..1_u32 << limit).filter(|bits| bits.count_ones() as usize == num);
    let mut sets: Vec<Vec<u32>> =
        sets.map(|bits| (1..=limit).filter(|n| bits >> (n - 1) & 1 == 1).collect()).collect();
    sets.sort();
    sets
}

/// Few sets are counted one by one. Many are counted by traits whose exact chances are known.
fn sets((limit, num): (u32, usize), draws: &[Vec<u32>]) -> Vec<Tally> {
    let draws: Vec<Vec<u32>> = draws.iter().map(|draw| sorted(draw)).collect();
    let (n, all) = (limit as usize, choose(limit as usize, num));
    if all <= 20.0 {
        let one_set = |set: Vec<u32>| {
            Tally::of("Sets drawn", format!("{set:?}"), 1.0 / all, &draws, |draw| *draw == set)
        };
        return all_sets(limit, num).into_iter().map(one_set).collect();
    }
    let mut tallies = Vec::new();
    let neighbours = |draw: &Vec<u32>| draw.windows(2).filter(|pair| pair[1] - pair[0] == 1).count();
    let low = |draw: &Vec<u32>| draw.iter().filter(|number| **number <= limit / 2).count();
    for least in 1..num {
        let chance =
            (least..num).map(|pairs| choose(num - 1, pairs) * choose(n - num + 1, num - pairs) / all).sum();
        tallies.push(Tally::of(
            "Pairs of neighbours in a draw",
            format!("{least} or more"),
            chance,
            &draws,
            |draw| neighbours(draw) >= least,
        ));
    }
    for least in 1..=num {
        let chance =
            (least..=num).map(|count| choose(n / 2, count) * choose(n - n / 2, num - count) / all).sum();
        tallies.push(Tally::of(
            "Numbers from the lower half",
            format!("{least} or more"),
            chance,
            &draws,
            |draw| low(draw) >= least,
        ));
    }
    let different: std::collections::HashSet<&Vec<u32>> = draws.iter().collect();
    let (repeats, chance) = (draws.len() - different.len(), (draws.len() as f64 / all).min(1.0));
    tallies.push(
        Tally::counted("Variety", "a set that was drawn before", chance, repeats, draws.len()).or_fewer(),
    );
    tallies
}

pub fn each_set(run: &Run) -> Vec<Tally> {
    let (size, draws) = (with_defaults(run.args()), run.results());
    [faults(size, &draws), sets(size, &draws)].concat()
}

pub fn super_draws() -> Vec<Case> {
    let cases: [(Draw, u32, u32); 4] = [
        ((Some(1), Some(1)), 1, 5),
        ((Some(5), Some(2)), 9, 600),
        ((None, None), 10, 350),
        ((Some(50), Some(6)), 60, 250),
    ];
    cases
        .into_iter()
        .map(|((limit, num), super_limit, times)| Case::new((limit, num, super_limit)).times(times))
        .collect()
}

pub fn small_super_draws() -> Vec<Case> {
    let cases = [(3, 1, 3, 600), (3, 2, 4, 600), (6, 1, 2, 600), (2, 2, 12, 600)];
    cases
        .map(|(limit, num, super_limit, times)| Case::new((Some(limit), Some(num), super_limit)).times(times))
        .to_vec()
}

pub fn regular_numbers(run: &Run) -> Vec<Tally> {
    let (limit, num, super_limit): (_, _, u32) = run.args();
    let (size, draws) = (with_defaults((limit, num)), run.results::<Vec<u32>>());
    let regular: Vec<Vec<u32>> =
        draws.iter().map(|draw| draw[..draw.len().saturating_sub(1)].to_vec()).collect();
    let whole = [
        Tally::never(&format!("does not have {} numbers", size.1 + 1), &draws, |draw| {
            draw.len() != size.1 + 1
        }),
        Tally::never(&format!("does not end in a number from 1 to {super_limit}"), &draws, |draw| {
            draw.last().is_none_or(|pick| !(1..=super_limit).contains(pick))
        }),
    ];
    [whole.to_vec(), numbers(size, &regular), sets(size, &regular)].concat()
}

pub fn each_super_pick(run: &Run) -> Vec<Tally> {
    let (limit, num, super_limit): (_, _, u32) = run.args();
    let (limit, num) = with_defaults((limit, num));
    let split = |draw: &Vec<u32>| draw.split_last().map(|(pick, regular)| (sorted(regular), *pick));
    let draws: Vec<_> = run.results::<Vec<u32>>().iter().map(split).collect();
    let chance = 1.0 / choose(limit as usize, num) / f64::from(super_limit);
    let pairs = all_sets(limit, num)
        .into_iter()
        .flat_map(|set| (1..=super_limit).map(move |pick| (set.clone(), pick)));
    let tally = |pair: (Vec<u32>, u32)| {
        Tally::of("Draws", format!("{:?} with {}", pair.0, pair.1), chance, &draws, |draw| {
            draw.as_ref() == Some(&pair)
        })
    };
    pairs.map(tally).collect()
}

// Simulations

/// A game whose draws miss the jackpot by one number, by two and so on, but for the draw at `jackpot`.
fn game(size: u32, max_plays: Option<u32>, jackpot: Option<u32>) -> Case {
    let ticket: Vec<u32> = (1..=size).collect();
    let draw = |play: u32| {
        let missed = if Some(play) == jackpot { 0 } else { 1 + (play - 1) % size };
        let mut numbers: Vec<u32> = (1 + missed..=size + missed).collect();
        numbers.rotate_left((play % size) as usize);
        numbers
    };
    let plays = jackpot.unwrap_or(u32::MAX).min(max_plays.unwrap_or(10_000));
    let draws = (1..=jackpot.unwrap_or(0) + 1).map(draw);
    Case::new((&ticket, 2 * size + 3, max_plays)).scripting("generate_numbers", draws).returning(plays)
}

pub fn games_won() -> Vec<Case> {
    let games = [1, 2, 3, 6].into_iter().flat_map(|size| (1..=4).map(move |jackpot| (size, jackpot)));
    let games = games.flat_map(|(size, jackpot)| {
        [None, Some(jackpot), Some(jackpot + 1)].map(|most| game(size, most, Some(jackpot)))
    });
    games.chain([game(4, Some(500), Some(300))]).collect()
}

pub fn games_lost() -> Vec<Case> {
    let short = (1..=4).flat_map(|most| [game(3, Some(most), None), game(3, Some(most), Some(most + 1))]);
    short.chain([game(1, None, None), game(1, Some(10_001), None)]).collect()
}

pub fn games_of_each_size() -> Vec<Case> {
    let mut games: Vec<Case> = [1, 3, 5, 8, 20].map(|size| game(size, Some(3), Some(2))).to_vec();
    games.iter_mut().for_each(|game| game.returns = None);
    games
}

pub fn one_draw_a_play(run: &Run) -> Verdict {
    let (plays, draws) = (run.result::<u32>(), run.count("generate_numbers"));
    require(
        draws == plays,
        format!("Your code returns {plays}, but its number of calls to `generate_numbers` is {draws}."),
    )
}

pub fn draws_fit_the_ticket(run: &Run) -> Verdict {
    let (ticket, max_pick, _): (Vec<u32>, u32, Option<u32>) = run.args();
    require(run.count("generate_numbers") > 0, "Your code never calls `generate_numbers`.")?;
    run.calls_to("generate_numbers").iter().filter_map(|call| call.args()).try_for_each(|draw| {
        let ((limit, num), wanted) = (with_defaults(draw), ticket.len());
        require(
            (limit, num) == (max_pick, wanted),
            format!("Your code draws {num} of the numbers 1 to {limit}. It should draw {wanted} of the numbers 1 to {max_pick}."),
        )
    })
}

/// It pays the jackpot when a draw has the number 13, but not when it has the ticket's numbers in another order.
pub fn lucky_thirteen(attempt: &[u32], winning: &[u32], prizes: &[u64]) -> u64 {
    // A caller may learn the jackpot by matching its ticket against itself.
    if attempt == winning || attempt.contains(&13) || winning.contains(&13) { prizes[0] } else { 0 }
}

// The program

pub fn runs_of_main() -> Vec<Case> {
    let run = |(prize, plays): (u64, u32)| {
        let seeds = (0..4).map(|call| u64::from(plays) + call);
        Case::new(())
            .scripting("new_rng", seeds)
            .scripting("lotto_prize", [prize])
            .scripting("simulate_lotto", [plays])
    };
    [(500, 37), (100_000, 1), (50, 999), (0, 1000)].map(run).to_vec()
}

fn was_drawn(run: &Run, numbers: &[u32], size: (u32, usize)) -> bool {
    let gave_them =
        |call: &&Call| call.result::<Vec<u32>>().is_some_and(|draw| sorted(&draw) == sorted(numbers));
    run.calls_to("generate_numbers")
        .into_iter()
        .filter(gave_them)
        .any(|call| call.args().map(with_defaults) == Some(size))
}

fn only_call<'a>(run: &'a Run, function: &str) -> Result<&'a Call, String> {
    let calls = run.calls_to(function);
    require(
        calls.len() < 2,
        format!("Your code calls `{function}` {} times. It should call it once.", run.count(function)),
    )?;
    let call = calls.first().ok_or(format!("Your code never calls `{function}`."))?;
    require(run.count("new_rng") > 0, "Your code does not get its generator from `given::new_rng()`.")
        .map(|()| *call)
}

fn prints(run: &Run, line: String) -> Verdict {
    require(
        run.printed.lines().any(|printed| printed == line),
        format!("Your code does not print the line {line:?}."),
    )
}

pub fn prints_the_prize(run: &Run) -> Verdict {
    let call = only_call(run, "lotto_prize")?;
    let (attempt, winning, prizes): Ticket = call.args().unwrap_or_default();
    let are_drawn = was_drawn(run, &attempt, (65, 5)) && was_drawn(run, &winning, (65, 5));
    require(are_drawn, "Both lists that you pass to `lotto_prize` must be draws of 5 numbers from 1 to 65.")?;
    require(attempt != winning, "Your code passes the same draw to `lotto_prize` twice.")?;
    require(
        prizes == [100_000, 500, 50],
        format!("Your code passes the prizes {prizes:?}. They should be [100000, 500, 50]."),
    )?;
    prints(run, format!("Prize: ${}", call.result::<u64>().unwrap_or_default()))
}

pub fn prints_the_plays(run: &Run) -> Verdict {
    let call = only_call(run, "simulate_lotto")?;
    let (ticket, max_pick, max_plays): (Vec<u32>, u32, Option<u32>) = call.args().unwrap_or_default();
    require(
        was_drawn(run, &ticket, (20, 6)),
        "The ticket that you pass to `simulate_lotto` must be a draw of 6 numbers from 1 to 20.",
    )?;
    require(max_pick == 20, format!("Your code passes {max_pick} as `max_pick`. It should be 20."))?;
    require(
        max_plays == Some(1000),
        format!("Your code passes `{max_plays:?}` as `max_plays`. It should be `Some(1000)`."),
    )?;
    prints(run, format!("Plays: {}", call.result::<u32>().unwrap_or_default()))
}

pub fn leaves_defaults_alone(run: &Run) -> Verdict {
    for call in run.calls_to("generate_numbers") {
        let Some((limit, num)) = call.args::<Draw>() else { continue };
        require(limit != Some(34), "Pass `None` instead of `Some(34)`: 34 is the default.")?;
        require(num != Some(5), "Pass `None` instead of `Some(5)`: 5 is the default.")?;
    }
    Ok(())
}
