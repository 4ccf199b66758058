//! part = "ask_player_choice"
//! mistake = "Your code does not accept the choice 3."
//! hint = "Try your condition on paper with the last number on the menu."

fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    let mut choice: i32 = 0;
    while choice < 1 || choice >= given::CHOICE_COUNT {
        println!("Enter your choice.");
        let mut input = String::new();
        std::io::stdin()
            .read_line(&mut input)
            .expect("could not read");
        choice = input.trim().parse().expect("not an integer");
    }
    choice
}
