// Rock-paper-scissors.

mod given;

use given::{CHOICES, COMPUTER, PAPER, PLAYER, ROCK, SCISSORS, TIE, draw_computer_choice, set_up};

/// Prints the menu and the prompt, and returns 1, 2 or 3.
///
/// Any other answer gets the prompt again, without the menu.
fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    loop {
        println!("Enter your choice.");
        if let Some(choice @ (ROCK | SCISSORS | PAPER)) = valid_integer() {
            return choice;
        }
    }
}

/// Who wins the round: `PLAYER`, `COMPUTER` or `TIE`.
fn choose_winner(player_choice: i32, computer_choice: i32) -> i32 {
    match (player_choice, computer_choice) {
        (ROCK, SCISSORS) | (SCISSORS, PAPER) | (PAPER, ROCK) => PLAYER,
        (SCISSORS, ROCK) | (PAPER, SCISSORS) | (ROCK, PAPER) => COMPUTER,
        _ => TIE,
    }
}

/// Plays rounds until one is not a tie.
fn main() {
    let mut generator = set_up();
    let winner = loop {
        let player = ask_player_choice();
        let computer = draw_computer_choice(&mut generator);
        println!("The computer chose {}", CHOICES[computer as usize]);
        println!("You chose {}", CHOICES[player as usize]);
        let result = choose_winner(player, computer);
        if result != TIE {
            break result;
        }
        println!("It is a tie, try again.");
    };
    if winner == PLAYER {
        println!("You won!");
    } else {
        println!("The computer won!");
    }
}

/// Reads a line, and returns its number if it holds one that fits an `i32`.
fn valid_integer() -> Option<i32> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};

    let mut line = String::new();
    match std::io::stdin().read_line(&mut line) {
        Ok(0) => give_up("The input ended before the game did."),
        Err(error) => give_up(&format!("Can't read: {error}.")),
        Ok(_) => {}
    }
    match line.trim().parse::<i32>() {
        Ok(number) => Some(number),
        // A huge integer is just one more choice that is not on the menu.
        Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => None,
        Err(_) => {
            eprintln!("Type 1, 2 or 3.");
            None
        }
    }
}

/// Says why the game can't go on, and ends it.
fn give_up(message: &str) -> ! {
    eprintln!("{message}");
    std::process::exit(1)
}
