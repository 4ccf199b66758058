//! about = "Asks again by recursion in a helper function."

fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    ask_until_valid()
}

fn ask_until_valid() -> i32 {
    println!("Enter your choice.");
    let mut input = String::new();
    std::io::stdin()
        .read_line(&mut input)
        .expect("could not read");
    let choice: i32 = input.trim().parse().expect("not an integer");
    match choice {
        1..=3 => choice,
        _ => ask_until_valid(),
    }
}
