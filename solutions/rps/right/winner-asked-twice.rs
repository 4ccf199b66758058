//! about = "Calls choose_winner twice a round, and ends with process::exit(0)."

fn main() {
    let mut generator = given::set_up();
    loop {
        let own = ask_player_choice();
        let computer = given::draw_computer_choice(&mut generator);
        println!("The computer chose {}", given::CHOICES[computer as usize]);
        println!("You chose {}", given::CHOICES[own as usize]);
        if choose_winner(own, computer) == given::PLAYER {
            println!("You won!");
            std::process::exit(0);
        }
        if choose_winner(own, computer) == given::COMPUTER {
            println!("The computer won!");
            std::process::exit(0);
        }
        println!("It is a tie, try again.");
    }
}
