//! part = "choose_winner"
//! mistake = "Your code prints something, but it should only return the result."
//! hint = "Which function should print the result?"

fn choose_winner(player_choice: i32, computer_choice: i32) -> i32 {
    use given::{COMPUTER, PAPER, PLAYER, ROCK, SCISSORS, TIE};

    if player_choice == computer_choice {
        println!("Tie");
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
