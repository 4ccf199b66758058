//! part = "main"
//! mistake = "Your code prints the line about a tie without the `.` at its end."
//! hint = "Compare the end of that line with the handout's."

fn main() {
    let mut generator = given::set_up();
    let mut result = given::TIE;
    while result == given::TIE {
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
            println!("It is a tie, try again");
        }
    }
}
