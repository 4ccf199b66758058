//! about = "Locks both standard streams, and builds the menu from the given names."

fn ask_player_choice() -> i32 {
    use std::io::{BufRead, Write};

    let mut input = std::io::stdin().lock();
    let mut output = std::io::stdout().lock();
    writeln!(output, "Choose one of these:").unwrap();
    for i in 1..=given::CHOICE_COUNT {
        writeln!(
            output,
            "{} = {}",
            i,
            given::CHOICES[i as usize].to_uppercase()
        )
        .unwrap();
    }
    loop {
        writeln!(output, "Enter your choice.").unwrap();
        let mut line = String::new();
        input.read_line(&mut line).unwrap();
        let choice: i64 = line.trim().parse().unwrap();
        if 0 < choice && choice < 4 {
            return choice as i32;
        }
    }
}
