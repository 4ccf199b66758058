//! part = "pyyda_kayttajan_valinta"
//! mistake = "Your code panics when the choice is negative."
//! hint = "Can the type that you parse into store -1?"

fn pyyda_kayttajan_valinta() -> i32 {
    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    let mut valinta: u32 = 0;
    while valinta < 1 || valinta > 3 {
        println!("Anna valintasi.");
        let mut syote = String::new();
        std::io::stdin()
            .read_line(&mut syote)
            .expect("lukeminen ei onnistunut");
        valinta = syote.trim().parse().expect("ei ole kokonaisluku");
    }
    valinta as i32
}
