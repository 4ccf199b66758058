//! part = "main"
//! mistake = "Your code uses the same computer move in every round."
//! hint = "How many times does the line that draws the computer's move run?"

fn main() {
    let mut generator = given::set_up();
    let computer = given::draw_computer_choice(&mut generator);
    let mut result = given::TIE;
    while result == given::TIE {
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
