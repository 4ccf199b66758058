//! part = "choose_winner"
//! mistake = "Your code lets the computer win when both moves are the same."
//! hint = "How many different results can a round have?"

fn choose_winner(player_choice: i32, computer_choice: i32) -> i32 {
    use given::{COMPUTER, PAPER, PLAYER, ROCK, SCISSORS};

    if player_choice == ROCK && computer_choice == SCISSORS {
        PLAYER
    } else if player_choice == SCISSORS && computer_choice == PAPER {
        PLAYER
    } else if player_choice == PAPER && computer_choice == ROCK {
        PLAYER
    } else {
        COMPUTER
    }
}
