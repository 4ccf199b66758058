// Rock-paper-scissors. See README.md.

mod given;

use std::io;

use given::{
    CHOICE_COUNT, CHOICES, COMPUTER, PAPER, PLAYER, ROCK, SCISSORS, TIE, draw_computer_choice,
    set_up,
};

/// Prints the menu and the prompt, and returns 1, 2 or 3.
///
/// Any other integer gets the prompt again, without the menu.
fn ask_player_choice() -> i32 {
    todo!()
}

/// Chooses the winner from the player's move and the computer's: returns `PLAYER`, `COMPUTER`
/// or `TIE`. Prints nothing.
fn choose_winner(player_choice: i32, computer_choice: i32) -> i32 {
    todo!()
}

/// Plays rounds until one is not a tie.
fn main() {
    // Start by calling set_up(), and keep the generator that it returns.
    todo!()
}
