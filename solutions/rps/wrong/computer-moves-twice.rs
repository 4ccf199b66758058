//! part = "main"
//! mistake = "Your code draws the computer's move more than once in a round."
//! hint = "Each call draws a new move. How can you use one move in two places?"

fn main() {
    let mut generator = given::set_up();
    let mut result = given::TIE;
    while result == given::TIE {
        let own = ask_player_choice();
        let computer = given::draw_computer_choice(&mut generator);
        println!("The computer chose {}", given::CHOICES[computer as usize]);
        println!("You chose {}", given::CHOICES[own as usize]);
        result = choose_winner(own, given::draw_computer_choice(&mut generator));
        if result == given::PLAYER {
            println!("You won!");
        } else if result == given::COMPUTER {
            println!("The computer won!");
        } else {
            println!("It is a tie, try again.");
        }
    }
}
