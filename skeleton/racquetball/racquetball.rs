// Does a slightly better player win only slightly more often? README.md leads the way, top-down.

mod given;

use std::io::{self, Write};

use rand::RngExt;
use rand_pcg::Pcg64;

/// Prints the first line, gets the inputs, simulates the games and prints the summary.
fn main() {
    // Get the generator from given::new_rng().
    todo!()
}

/// Asks the three questions. Returns A's chance, B's chance and the number of games.
fn get_inputs() -> (f64, f64, u32) {
    todo!()
}

/// Plays `n` games with `sim_one_game`. Returns how many A won, and how many B won.
fn sim_n_games(rng: &mut Pcg64, n: u32, prob_a: f64, prob_b: f64) -> (u32, u32) {
    todo!()
}

/// Plays one game, in which A serves first. Returns A's final score and B's.
fn sim_one_game(rng: &mut Pcg64, prob_a: f64, prob_b: f64) -> (u32, u32) {
    todo!()
}

/// Is the game over at this score? The first player to reach 15 wins.
fn game_over(score_a: u32, score_b: u32) -> bool {
    todo!()
}

/// Prints a blank line, the number of games, and each player's wins.
fn print_summary(wins_a: u32, wins_b: u32) {
    todo!()
}

#[cfg(test)]
mod tests {
    use super::*;

    // Write your tests of game_over here. A test has this shape:
    //
    // #[test]
    // fn a_name_that_says_what_should_be_true() {
    //     assert!(something_that_should_be_true);
    // }
}
