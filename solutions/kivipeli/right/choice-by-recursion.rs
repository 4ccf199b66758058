//! about = "Asks again by recursion in a helper function."

fn pyyda_kayttajan_valinta() -> i32 {
    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    kysy_kunnes_kelpaa()
}

fn kysy_kunnes_kelpaa() -> i32 {
    println!("Anna valintasi.");
    let mut syote = String::new();
    std::io::stdin()
        .read_line(&mut syote)
        .expect("lukeminen ei onnistunut");
    let valinta: i32 = syote.trim().parse().expect("ei ole kokonaisluku");
    match valinta {
        1..=3 => valinta,
        _ => kysy_kunnes_kelpaa(),
    }
}
