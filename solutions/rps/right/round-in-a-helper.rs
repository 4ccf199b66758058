//! about = "Plays each round in a helper function, and returns io::Result from main."

fn main() -> std::io::Result<()> {
    let mut generator = given::set_up();
    let mut result = play_round(&mut generator);
    while result == 0 {
        println!("It is a tie, try again.");
        result = play_round(&mut generator);
    }
    println!(
        "{}",
        if result > 0 {
            "You won!"
        } else {
            "The computer won!"
        }
    );
    Ok(())
}

fn play_round(generator: &mut given::Generator) -> i32 {
    let own = ask_player_choice();
    let computer = given::draw_computer_choice(generator);
    println!("The computer chose {}", given::CHOICES[computer as usize]);
    println!("You chose {}", given::CHOICES[own as usize]);
    choose_winner(own, computer)
}
