//! part = "ask_player_choice"
//! mistake = "Your code panics on the next input after a choice that is not on the menu."
//! hint = "Does `read_line` replace what is in the string, or add to it?"

fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    let mut choice: i32 = 0;
    let mut input = String::new();
    while choice < 1 || choice > given::CHOICE_COUNT {
        println!("Enter your choice.");
        std::io::stdin()
            .read_line(&mut input)
            .expect("could not read");
        choice = input.trim().parse().expect("not an integer");
    }
    choice
}
