//! part = "ask_player_choice"
//! mistake = "Your code panics even when the choice is valid."
//! hint = "What does the Enter key leave at the end of the line that you read?"

fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    let mut choice: i32 = 0;
    while choice < 1 || choice > given::CHOICE_COUNT {
        println!("Enter your choice.");
        let mut input = String::new();
        std::io::stdin()
            .read_line(&mut input)
            .expect("could not read");
        choice = input.parse().expect("not an integer");
    }
    choice
}
