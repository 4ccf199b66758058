//! part = "main"
//! mistake = "Your code prints the moves as numbers instead of names."
//! hint = "What in given.rs turns a number into a name?"

fn main() {
    let mut generator = given::set_up();
    let mut result = given::TIE;
    while result == given::TIE {
        let own = ask_player_choice();
        let computer = given::draw_computer_choice(&mut generator);
        println!("The computer chose {}", computer);
        println!("You chose {}", own);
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
