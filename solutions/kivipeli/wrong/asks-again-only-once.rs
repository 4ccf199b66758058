//! part = "pyyda_kayttajan_valinta"
//! mistake = "Your code accepts the second choice even when it is not on the menu."
//! hint = "How many times in a row can a player type a wrong number?"

fn pyyda_kayttajan_valinta() -> i32 {
    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    println!("Anna valintasi.");
    let mut syote = String::new();
    std::io::stdin()
        .read_line(&mut syote)
        .expect("lukeminen ei onnistunut");
    let mut valinta: i32 = syote.trim().parse().expect("ei ole kokonaisluku");
    if valinta < 1 || valinta > 3 {
        println!("Anna valintasi.");
        let mut syote = String::new();
        std::io::stdin()
            .read_line(&mut syote)
            .expect("lukeminen ei onnistunut");
        valinta = syote.trim().parse().expect("ei ole kokonaisluku");
    }
    valinta
}
