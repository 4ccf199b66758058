//! part = "choose_winner"
//! mistake = "Your code lets rock beat paper."
//! hint = "Each move beats one move and loses to another. Does the smaller number always win?"

fn choose_winner(player_choice: i32, computer_choice: i32) -> i32 {
    if player_choice == computer_choice {
        given::TIE
    } else if player_choice < computer_choice {
        given::PLAYER
    } else {
        given::COMPUTER
    }
}
