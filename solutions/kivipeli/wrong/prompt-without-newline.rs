//! part = "pyyda_kayttajan_valinta"
//! mistake = "Your code does not print a newline after the prompt."
//! hint = "In the dialogues, is the answer typed beside the prompt or below it?"

fn pyyda_kayttajan_valinta() -> i32 {
    use std::io::Write;

    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    let mut valinta: i32 = 0;
    while valinta < 1 || valinta > given::VALINTA_LKM {
        print!("Anna valintasi.");
        std::io::stdout().flush().unwrap();
        let mut syote = String::new();
        std::io::stdin()
            .read_line(&mut syote)
            .expect("lukeminen ei onnistunut");
        valinta = syote.trim().parse().expect("ei ole kokonaisluku");
    }
    valinta
}
