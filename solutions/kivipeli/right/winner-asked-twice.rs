//! about = "Calls valitse_voittaja twice a round, and ends with process::exit(0)."

fn main() {
    let mut arpoja = given::tee_alustus();
    loop {
        let oma = pyyda_kayttajan_valinta();
        let kone = given::arvo_tietokoneen_valinta(&mut arpoja);
        println!("Tietokoneen valinta oli {}", given::VALINNAT[kone as usize]);
        println!("Sinun valintasi oli {}", given::VALINNAT[oma as usize]);
        if valitse_voittaja(oma, kone) == given::PELAAJA {
            println!("Sina voitit!");
            std::process::exit(0);
        }
        if valitse_voittaja(oma, kone) == given::TIETOKONE {
            println!("Tietokone voitti!");
            std::process::exit(0);
        }
        println!("Peli ei viela ratkennut, yrita uudelleen.");
    }
}
