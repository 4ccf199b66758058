//! about = "Plays each round in a helper function, and returns io::Result from main."

fn main() -> std::io::Result<()> {
    let mut arpoja = given::tee_alustus();
    let mut tulos = pelaa_kierros(&mut arpoja);
    while tulos == 0 {
        println!("Peli ei viela ratkennut, yrita uudelleen.");
        tulos = pelaa_kierros(&mut arpoja);
    }
    println!(
        "{}",
        if tulos > 0 {
            "Sina voitit!"
        } else {
            "Tietokone voitti!"
        }
    );
    Ok(())
}

fn pelaa_kierros(arpoja: &mut given::Arpoja) -> i32 {
    let oma = pyyda_kayttajan_valinta();
    let kone = given::arvo_tietokoneen_valinta(arpoja);
    println!("Tietokoneen valinta oli {}", given::VALINNAT[kone as usize]);
    println!("Sinun valintasi oli {}", given::VALINNAT[oma as usize]);
    valitse_voittaja(oma, kone)
}
