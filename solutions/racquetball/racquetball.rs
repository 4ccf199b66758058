// Does a slightly better player win only slightly more often?

mod given;

use rand_pcg::Pcg64;

/// Prints the first line, gets the inputs, simulates the games and prints the summary.
fn main() {
    println!("Racquetball: how often does the better player win?");
    let (prob_a, prob_b, n) = get_inputs();
    let mut rng = given::new_rng();
    let (wins_a, wins_b) = sim_n_games(&mut rng, n, prob_a, prob_b);
    print_summary(wins_a, wins_b);
}

/// Asks the three questions. Returns A's chance, B's chance and the number of games.
fn get_inputs() -> (f64, f64, u32) {
    let prob_a = valid_chance(&prompt_for("Chance that A wins a serve: "));
    let prob_b = valid_chance(&prompt_for("Chance that B wins a serve: "));
    give_up_if_nobody_scores(prob_a, prob_b);
    let n = valid_game_count(&prompt_for("Games to simulate: "));
    (prob_a, prob_b, n)
}

/// Plays `n` games with `sim_one_game`. Returns how many A won, and how many B won.
fn sim_n_games(rng: &mut Pcg64, n: u32, prob_a: f64, prob_b: f64) -> (u32, u32) {
    let mut wins_a = 0;
    let mut wins_b = 0;
    for _ in 0..n {
        let (score_a, score_b) = sim_one_game(rng, prob_a, prob_b);
        if score_a > score_b {
            wins_a += 1;
        } else {
            wins_b += 1;
        }
    }
    (wins_a, wins_b)
}

/// Plays one game, in which A serves first. Returns A's final score and B's.
fn sim_one_game(rng: &mut Pcg64, prob_a: f64, prob_b: f64) -> (u32, u32) {
    use rand::RngExt;

    let mut score_a = 0;
    let mut score_b = 0;
    let mut a_serves = true;
    while !game_over(score_a, score_b) {
        let server_wins = rng.random_bool(if a_serves { prob_a } else { prob_b });
        if !server_wins {
            a_serves = !a_serves;
        } else if a_serves {
            score_a += 1;
        } else {
            score_b += 1;
        }
    }
    (score_a, score_b)
}

/// Is the game over at this score? The first player to reach 15 wins.
fn game_over(score_a: u32, score_b: u32) -> bool {
    score_a >= 15 || score_b >= 15
}

/// Prints a blank line, the number of games, and each player's wins.
fn print_summary(wins_a: u32, wins_b: u32) {
    let games = wins_a + wins_b;
    let percent_a = 100.0 * f64::from(wins_a) / f64::from(games);
    let percent_b = 100.0 * f64::from(wins_b) / f64::from(games);
    println!();
    println!("Games simulated: {games}");
    println!("Wins for A: {wins_a} ({percent_a:.1}%)");
    println!("Wins for B: {wins_b} ({percent_b:.1}%)");
}

/// Shows `question`, and returns what is typed after it on the same line.
fn prompt_for(question: &str) -> String {
    use std::io::Write;

    print!("{question}");
    std::io::stdout().flush().unwrap_or_else(give_up_on_error);
    valid_line().trim().to_string()
}

/// The next line of input, which must exist.
fn valid_line() -> String {
    let mut line = String::new();
    let length = std::io::stdin()
        .read_line(&mut line)
        .unwrap_or_else(give_up_on_error);
    if length == 0 {
        give_up("The input ended before all three questions were answered.");
    }
    line
}

fn valid_chance(text: &str) -> f64 {
    match text.parse() {
        Ok(chance) if (0.0..=1.0).contains(&chance) => chance,
        _ => give_up(&format!(
            "A chance is a number from 0 to 1, such as 0.65, but you typed {text:?}."
        )),
    }
}

fn valid_game_count(text: &str) -> u32 {
    match text.parse() {
        Ok(games) if games > 0 => games,
        _ => give_up(&format!(
            "The number of games is a whole number from 1 to {}, but you typed {text:?}.",
            u32::MAX
        )),
    }
}

/// Chances such as 1e-300 are not 0, but their game would never end either.
fn give_up_if_nobody_scores(prob_a: f64, prob_b: f64) {
    if prob_a.max(prob_b) < 1e-9 {
        give_up("With both chances at or next to 0, nobody scores and a game never ends.");
    }
}

fn give_up_on_error<T>(error: std::io::Error) -> T {
    give_up(&format!("The question could not be asked: {error}."))
}

/// Says why the program can't go on, and ends it.
fn give_up(message: &str) -> ! {
    eprintln!("{message}");
    std::process::exit(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_game_is_not_over() {
        assert!(!game_over(0, 0));
    }

    #[test]
    fn fourteen_points_are_not_enough() {
        assert!(!game_over(14, 0));
        assert!(!game_over(0, 14));
        assert!(!game_over(14, 14));
    }

    #[test]
    fn the_scores_are_not_added_together() {
        assert!(!game_over(8, 7));
    }

    #[test]
    fn either_player_wins_at_fifteen() {
        assert!(game_over(15, 0));
        assert!(game_over(0, 15));
    }

    #[test]
    fn one_point_ahead_is_enough() {
        assert!(game_over(15, 14));
        assert!(game_over(14, 15));
    }
}
