//! The cases and stand-ins that kata.toml names.

use kata::wire::Case;
use rand::RngExt;
use rand_pcg::Pcg64;

/// So many moves that all of them tie less than once in 10^14 games.
const MOVES: usize = 30;
const LONGEST_RUN_OF_TIES: usize = 25;

pub fn refused_choices(rng: &mut Pcg64) -> Vec<Case> {
    // Numbers that start or end like a choice, or become one in a type that is too small.
    let tricky = [12, 21, 33, 100, 257, 65_538, i32::MAX, i32::MIN];
    let many: Vec<i32> = (-20..=20).filter(|number| !(1..=3).contains(number)).collect();
    let runs = tricky.iter().map(std::slice::from_ref).chain([&many[..]]);
    runs.map(|refused| Case::new(()).typing(refused.iter().copied().chain([rng.random_range(1..=3)])))
        .collect()
}

pub fn every_round() -> Vec<Case> {
    (0..9).map(|pair| Case::new((1 + pair / 3, 1 + pair % 3))).collect()
}

fn moves(rng: &mut Pcg64) -> Vec<i64> {
    (0..MOVES).map(|_| rng.random_range(1..=3)).collect()
}

pub fn any_games(rng: &mut Pcg64) -> Vec<Case> {
    // The player echoes the computer's moves from seed 0, and then chooses freely.
    let mut twister = rand_mt::Mt::new_with_key([0]);
    let echo = (0..LONGEST_RUN_OF_TIES).map(|_| {
        let (high, _low) = (twister.next_u32(), twister.next_u32());
        1 + ((3 * i64::from(high)) >> 32)
    });
    let long = Case::new(()).typing([0].into_iter().chain(echo).chain(moves(rng)));
    // From these seeds the computer opens with rock, scissors and paper.
    let openings = [79, 5, 0].into_iter().flat_map(|seed| [[seed, 1], [seed, 2], [seed, 3]]);
    let mut games: Vec<Case> =
        openings.map(|opening| Case::new(()).typing(opening.into_iter().chain(moves(rng)))).collect();
    for _ in 0..10 {
        let seed = rng.random_range(-1_000_000..10_000_000_000);
        games.push(Case::new(()).typing([seed].into_iter().chain(moves(rng))));
    }
    games.push(long);
    games
}

pub fn scripted_games() -> Vec<Case> {
    let game = |seed: i32, first: i32| {
        Case::new(()).typing([seed]).scripting("pyyda_kayttajan_valinta", [first, 1 + first % 3, 1, 2, 3])
    };
    [79, 5, 0].into_iter().flat_map(|seed| [1, 2, 3].map(|first| game(seed, first))).collect()
}

/// In that version, the move with the larger number wins.
pub fn larger_number_wins(player: i32, computer: i32) -> i32 {
    player.cmp(&computer) as i32
}
