// Supplied with the kata. There is no need to edit it: grading always uses the kata's own copy.

// Your program does not have to use everything in this file.
#![allow(dead_code)]

use rand_mt::Mt;

// The moves.
pub const ROCK: i32 = 1;
pub const SCISSORS: i32 = 2;
pub const PAPER: i32 = 3;
/// How many moves there are to choose from.
pub const CHOICE_COUNT: i32 = 3;

/// The computer won the round.
pub const COMPUTER: i32 = -1;
/// The player won the round.
pub const PLAYER: i32 = 1;
/// The round was a tie.
pub const TIE: i32 = 0;

/// The name of each move: `CHOICES[ROCK as usize]` is `"rock"`. No move has the number 0.
pub const CHOICES: [&str; 4] = ["none", "rock", "scissors", "paper"];

/// The computer's source of moves. From the same seed it draws the same moves as Python 2 does.
pub struct Generator {
    twister: Mt,
}

/// Greets the player, asks for the seed and returns the generator. Call it once.
pub fn set_up() -> Generator {
    println!("Welcome to rock-paper-scissors.");
    println!("Enter a seed for the computer's moves.");
    let mut line = String::new();
    if let Ok(0) = std::io::stdin().read_line(&mut line) {
        give_up("The input ended before the seed.");
    }
    let Ok(seed) = line.trim().parse::<i128>() else {
        give_up("The seed must be a whole number of at most 38 digits.");
    };
    // Python seeds with the number's 32-bit words, lowest first, without its sign or leading zeros.
    let seed = seed.unsigned_abs();
    let words = (0..4).filter(|word| *word == 0 || seed >> (32 * word) > 0);
    Generator {
        twister: Mt::new_with_key(words.map(|word| (seed >> (32 * word)) as u32)),
    }
}

/// Draws the computer's next move: `ROCK`, `SCISSORS` or `PAPER`.
pub fn draw_computer_choice(generator: &mut Generator) -> i32 {
    // Python's random() joins 27 bits of one word and 26 of the next into a fraction below 1.
    let high = u64::from(generator.twister.next_u32() >> 5);
    let low = u64::from(generator.twister.next_u32() >> 6);
    let fraction = ((high << 26) | low) as f64 / (1u64 << 53) as f64;
    1 + (fraction * f64::from(CHOICE_COUNT)) as i32
}

fn give_up(message: &str) -> ! {
    eprintln!("{message}");
    std::process::exit(1)
}
