//! about = "Draws the computer's move before it asks for the player's."

fn main() {
    let mut generator = given::set_up();
    let mut result = given::TIE;
    while result == given::TIE {
        let computer = given::draw_computer_choice(&mut generator);
        let own = ask_player_choice();
        println!("The computer chose {}", given::CHOICES[computer as usize]);
        println!("You chose {}", given::CHOICES[own as usize]);
        result = choose_winner(own, computer);
        if result == given::PLAYER {
            println!("You won!");
        } else if result == given::COMPUTER {
            println!("The computer won!");
        } else {
            println!("It is a tie, try again.");
        }
    }
}
