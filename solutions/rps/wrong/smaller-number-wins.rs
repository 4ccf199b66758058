//! part = "choose_winner"
//! mistake = "Rock beats paper."
//! hint = "The three moves beat each other in a circle. Do their numbers?"

fn choose_winner(player_choice: i32, computer_choice: i32) -> i32 {
    if player_choice == computer_choice {
        given::TIE
    } else if player_choice < computer_choice {
        given::PLAYER
    } else {
        given::COMPUTER
    }
}
