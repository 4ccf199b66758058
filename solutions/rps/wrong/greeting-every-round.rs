//! part = "main"
//! mistake = "Your code prints the greeting and asks for the seed again after a tie."
//! hint = "Which steps belong to the whole game, and which to one round?"

fn main() {
    let mut result = given::TIE;
    while result == given::TIE {
        let mut generator = given::set_up();
        let own = ask_player_choice();
        let computer = given::draw_computer_choice(&mut generator);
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
