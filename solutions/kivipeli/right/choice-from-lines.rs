//! about = "Reads the answers with stdin().lines()."

fn pyyda_kayttajan_valinta() -> i32 {
    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    println!("Anna valintasi.");
    for rivi in std::io::stdin().lines() {
        let valinta: i32 = rivi.unwrap().trim().parse().unwrap();
        if (1..=3).contains(&valinta) {
            return valinta;
        }
        println!("Anna valintasi.");
    }
    panic!("syote loppui");
}
