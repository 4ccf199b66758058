//! part = "ask_player_choice"
//! mistake = "Your code accepts the choice 0."
//! hint = "What is the smallest number on the menu?"

fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    let mut choice: i32 = -1;
    while choice < 0 || choice > given::CHOICE_COUNT {
        println!("Enter your choice.");
        let mut input = String::new();
        std::io::stdin()
            .read_line(&mut input)
            .expect("could not read");
        choice = input.trim().parse().expect("not an integer");
    }
    choice
}
