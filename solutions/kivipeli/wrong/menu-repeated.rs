//! part = "pyyda_kayttajan_valinta"
//! mistake = "Your code prints the whole menu again after a choice that is not on it."
//! hint = "Which lines belong inside the loop, and which before it?"

fn pyyda_kayttajan_valinta() -> i32 {
    let mut valinta: i32 = 0;
    while valinta < 1 || valinta > given::VALINTA_LKM {
        println!("Valitse joku seuraavista:");
        println!("1 = KIVI");
        println!("2 = SAKSET");
        println!("3 = PAPERI");
        println!("Anna valintasi.");
        let mut syote = String::new();
        std::io::stdin()
            .read_line(&mut syote)
            .expect("lukeminen ei onnistunut");
        valinta = syote.trim().parse().expect("ei ole kokonaisluku");
    }
    valinta
}
