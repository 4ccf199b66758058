//! about = "Reads all three answers through one BufReader."

fn get_inputs() -> (f64, f64, u32) {
    use std::io::{BufRead, BufReader, Write};

    let mut reader = BufReader::new(std::io::stdin());
    let mut answers = Vec::new();
    for question in [
        "Chance that A wins a serve",
        "Chance that B wins a serve",
        "Games to simulate",
    ] {
        print!("{question}: ");
        std::io::stdout().flush().unwrap();
        let mut line = String::new();
        reader.read_line(&mut line).unwrap();
        answers.push(line.trim().parse::<f64>().unwrap());
    }
    (answers[0], answers[1], answers[2] as u32)
}
