//! about = "Takes each answer from stdin().lock().lines()."

fn get_inputs() -> (f64, f64, u32) {
    let a = read_answer("Chance that A wins a serve: ").parse().unwrap();
    let b = read_answer("Chance that B wins a serve: ").parse().unwrap();
    let games = read_answer("Games to simulate: ").parse().unwrap();
    (a, b, games)
}

fn read_answer(question: &str) -> String {
    use std::io::{BufRead, Write};

    print!("{}", question);
    std::io::stdout().flush().unwrap();
    let answer = std::io::stdin().lock().lines().next().unwrap().unwrap();
    answer.trim().to_string()
}
