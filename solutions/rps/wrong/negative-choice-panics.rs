//! part = "ask_player_choice"
//! mistake = "Your code panics when the choice is negative."
//! hint = "Can the type that you parse into store -1?"

fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    let mut choice: u32 = 0;
    while choice < 1 || choice > 3 {
        println!("Enter your choice.");
        let mut input = String::new();
        std::io::stdin()
            .read_line(&mut input)
            .expect("could not read");
        choice = input.trim().parse().expect("not an integer");
    }
    choice as i32
}
