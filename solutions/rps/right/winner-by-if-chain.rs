//! about = "Lists the three ways for the player to win in a chain of ifs."

fn choose_winner(player_choice: i32, computer_choice: i32) -> i32 {
    use given::{COMPUTER, PAPER, PLAYER, ROCK, SCISSORS, TIE};

    if player_choice == computer_choice {
        TIE
    } else if player_choice == ROCK && computer_choice == SCISSORS {
        PLAYER
    } else if player_choice == SCISSORS && computer_choice == PAPER {
        PLAYER
    } else if player_choice == PAPER && computer_choice == ROCK {
        PLAYER
    } else {
        COMPUTER
    }
}
