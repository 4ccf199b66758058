//! part = "get_inputs"
//! mistake = "Your code panics even when the input is valid."
//! hint = "What does the Enter key leave at the end of the line that you read?"

fn get_inputs() -> (f64, f64, u32) {
    let a = read_answer("Chance that A wins a serve: ").parse().unwrap();
    let b = read_answer("Chance that B wins a serve: ").parse().unwrap();
    let games = read_answer("Games to simulate: ").parse().unwrap();
    (a, b, games)
}

fn read_answer(question: &str) -> String {
    use std::io::Write;

    print!("{}", question);
    std::io::stdout().flush().unwrap();
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).unwrap();
    answer
}
