//! part = "pyyda_kayttajan_valinta"
//! mistake = "Your code panics on the next input after a choice that is not on the menu."
//! hint = "Does `read_line` replace what is in the string, or add to it?"

fn pyyda_kayttajan_valinta() -> i32 {
    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    let mut valinta: i32 = 0;
    let mut syote = String::new();
    while valinta < 1 || valinta > given::VALINTA_LKM {
        println!("Anna valintasi.");
        std::io::stdin()
            .read_line(&mut syote)
            .expect("lukeminen ei onnistunut");
        valinta = syote.trim().parse().expect("ei ole kokonaisluku");
    }
    valinta
}
