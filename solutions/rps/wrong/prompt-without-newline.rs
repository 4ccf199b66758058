//! part = "ask_player_choice"
//! mistake = "Your code does not print a newline after the prompt."
//! hint = "In the dialogues, is the answer typed beside the prompt or below it?"

fn ask_player_choice() -> i32 {
    use std::io::Write;

    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    let mut choice: i32 = 0;
    while choice < 1 || choice > given::CHOICE_COUNT {
        print!("Enter your choice.");
        std::io::stdout().flush().unwrap();
        let mut input = String::new();
        std::io::stdin()
            .read_line(&mut input)
            .expect("could not read");
        choice = input.trim().parse().expect("not an integer");
    }
    choice
}
