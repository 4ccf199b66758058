//! part = "pyyda_kayttajan_valinta"
//! mistake = "Your code prints the prompt without the `.` at its end."
//! hint = "Compare the end of your prompt with the handout's."

fn pyyda_kayttajan_valinta() -> i32 {
    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    let mut valinta: i32 = 0;
    while valinta < 1 || valinta > given::VALINTA_LKM {
        println!("Anna valintasi");
        let mut syote = String::new();
        std::io::stdin()
            .read_line(&mut syote)
            .expect("lukeminen ei onnistunut");
        valinta = syote.trim().parse().expect("ei ole kokonaisluku");
    }
    valinta
}
