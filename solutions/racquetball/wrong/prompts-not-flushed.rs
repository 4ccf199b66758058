//! part = "get_inputs"
//! mistake = "The prompts are not on the screen yet when the program waits for the answers."
//! hint = "Printed text waits in a buffer until its line ends. How do you flush it out sooner?"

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
