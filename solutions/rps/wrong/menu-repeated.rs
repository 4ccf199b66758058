//! part = "ask_player_choice"
//! mistake = "Your code prints the whole menu again after a choice that is not on it."
//! hint = "Which lines belong inside the loop, and which before it?"

fn ask_player_choice() -> i32 {
    let mut choice: i32 = 0;
    while choice < 1 || choice > given::CHOICE_COUNT {
        println!("Choose one of these:");
        println!("1 = ROCK");
        println!("2 = SCISSORS");
        println!("3 = PAPER");
        println!("Enter your choice.");
        let mut input = String::new();
        std::io::stdin()
            .read_line(&mut input)
            .expect("could not read");
        choice = input.trim().parse().expect("not an integer");
    }
    choice
}
