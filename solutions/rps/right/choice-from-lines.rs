//! about = "Reads the answers with stdin().lines()."

fn ask_player_choice() -> i32 {
    println!("Choose one of these:");
    println!("1 = ROCK");
    println!("2 = SCISSORS");
    println!("3 = PAPER");
    println!("Enter your choice.");
    for line in std::io::stdin().lines() {
        let choice: i32 = line.unwrap().trim().parse().unwrap();
        if (1..=3).contains(&choice) {
            return choice;
        }
        println!("Enter your choice.");
    }
    panic!("the input ended");
}
