//! part = "get_inputs"
//! mistake = "Your code waits for input before the prompt is on the screen."
//! hint = "Printed text is not shown until its line ends. How can you flush it, so that it is shown now?"

fn get_inputs() -> (f64, f64, u32) {
    let a = read_answer("Chance that A wins a serve: ").parse().unwrap();
    let b = read_answer("Chance that B wins a serve: ").parse().unwrap();
    let games = read_answer("Games to simulate: ").parse().unwrap();
    (a, b, games)
}

fn read_answer(question: &str) -> String {
    print!("{}", question);
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).unwrap();
    answer.trim().to_string()
}
