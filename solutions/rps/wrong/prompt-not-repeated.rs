//! part = "ask_player_choice"
//! mistake = "Your code does not print the prompt again after a choice that is not on the menu."
//! hint = "How does the player know that the program wants another answer?"

fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    println!("Enter your choice.");
    let mut choice: i32 = 0;
    while choice < 1 || choice > given::CHOICE_COUNT {
        let mut input = String::new();
        std::io::stdin()
            .read_line(&mut input)
            .expect("could not read");
        choice = input.trim().parse().expect("not an integer");
    }
    choice
}
