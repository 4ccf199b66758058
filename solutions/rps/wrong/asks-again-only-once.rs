//! part = "ask_player_choice"
//! mistake = "Your code accepts the second choice even when it is not on the menu."
//! hint = "How many times in a row can a player type a wrong number?"

fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    println!("Enter your choice.");
    let mut input = String::new();
    std::io::stdin()
        .read_line(&mut input)
        .expect("could not read");
    let mut choice: i32 = input.trim().parse().expect("not an integer");
    if choice < 1 || choice > 3 {
        println!("Enter your choice.");
        let mut input = String::new();
        std::io::stdin()
            .read_line(&mut input)
            .expect("could not read");
        choice = input.trim().parse().expect("not an integer");
    }
    choice
}
