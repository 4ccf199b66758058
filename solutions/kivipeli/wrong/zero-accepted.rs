//! part = "pyyda_kayttajan_valinta"
//! mistake = "Your code accepts the choice 0."
//! hint = "What is the smallest number on the menu?"

fn pyyda_kayttajan_valinta() -> i32 {
    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    let mut valinta: i32 = -1;
    while valinta < 0 || valinta > given::VALINTA_LKM {
        println!("Anna valintasi.");
        let mut syote = String::new();
        std::io::stdin()
            .read_line(&mut syote)
            .expect("lukeminen ei onnistunut");
        valinta = syote.trim().parse().expect("ei ole kokonaisluku");
    }
    valinta
}
