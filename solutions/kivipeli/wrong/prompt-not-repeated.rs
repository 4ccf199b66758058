//! part = "pyyda_kayttajan_valinta"
//! mistake = "Your code does not print the prompt again after a choice that is not on the menu."
//! hint = "How does the player know that the program wants another answer?"

fn pyyda_kayttajan_valinta() -> i32 {
    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    println!("Anna valintasi.");
    let mut valinta: i32 = 0;
    while valinta < 1 || valinta > given::VALINTA_LKM {
        let mut syote = String::new();
        std::io::stdin()
            .read_line(&mut syote)
            .expect("lukeminen ei onnistunut");
        valinta = syote.trim().parse().expect("ei ole kokonaisluku");
    }
    valinta
}
