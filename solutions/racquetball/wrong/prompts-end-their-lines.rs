//! part = "get_inputs"
//! mistake = "Your code prints a newline after each prompt, so the user types on the next line."
//! hint = "Which printing macro leaves the cursor on the same line?"

fn get_inputs() -> (f64, f64, u32) {
    let a = read_answer("Chance that A wins a serve: ").parse().unwrap();
    let b = read_answer("Chance that B wins a serve: ").parse().unwrap();
    let games = read_answer("Games to simulate: ").parse().unwrap();
    (a, b, games)
}

fn read_answer(question: &str) -> String {
    println!("{}", question);
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).unwrap();
    answer.trim().to_string()
}
