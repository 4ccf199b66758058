//! part = "main"
//! mistake = "Your code ends the game after a tie."
//! hint = "What should happen after the line that tells the player to try again?"

fn main() {
    let mut generator = given::set_up();
    let own = ask_player_choice();
    let computer = given::draw_computer_choice(&mut generator);
    println!("The computer chose {}", given::CHOICES[computer as usize]);
    println!("You chose {}", given::CHOICES[own as usize]);
    let result = choose_winner(own, computer);
    if result == given::PLAYER {
        println!("You won!");
    } else if result == given::COMPUTER {
        println!("The computer won!");
    } else {
        println!("It is a tie, try again.");
    }
}
