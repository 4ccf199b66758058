//! part = "choose_winner"
//! mistake = "Your code returns the loser of each round instead of the winner."
//! hint = "Which parameter is the player's move, and which is the computer's?"

fn choose_winner(player_choice: i32, computer_choice: i32) -> i32 {
    use given::{COMPUTER, PAPER, PLAYER, ROCK, SCISSORS, TIE};

    if player_choice == computer_choice {
        TIE
    } else if player_choice == ROCK && computer_choice == SCISSORS {
        COMPUTER
    } else if player_choice == SCISSORS && computer_choice == PAPER {
        COMPUTER
    } else if player_choice == PAPER && computer_choice == ROCK {
        COMPUTER
    } else {
        PLAYER
    }
}
