//! part = "main"
//! mistake = "Your code does not let `choose_winner` decide the winner."
//! hint = "Which of your functions already has the rules of the game?"

fn main() {
    let mut generator = given::set_up();
    let mut result = given::TIE;
    while result == given::TIE {
        let own = ask_player_choice();
        let computer = given::draw_computer_choice(&mut generator);
        println!("The computer chose {}", given::CHOICES[computer as usize]);
        println!("You chose {}", given::CHOICES[own as usize]);
        result = if own == computer {
            given::TIE
        } else if own % 3 + 1 == computer {
            given::PLAYER
        } else {
            given::COMPUTER
        };
        if result == given::PLAYER {
            println!("You won!");
        } else if result == given::COMPUTER {
            println!("The computer won!");
        } else {
            println!("It is a tie, try again.");
        }
    }
}
