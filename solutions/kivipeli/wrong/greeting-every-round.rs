//! part = "main"
//! mistake = "Your code prints the greeting and asks for the seed again after a tie."
//! hint = "Which steps belong to the whole game, and which to one round?"

fn main() {
    let mut tulos = given::TASAPELI;
    while tulos == given::TASAPELI {
        let mut arpoja = given::tee_alustus();
        let oma = pyyda_kayttajan_valinta();
        let kone = given::arvo_tietokoneen_valinta(&mut arpoja);
        println!("Tietokoneen valinta oli {}", given::VALINNAT[kone as usize]);
        println!("Sinun valintasi oli {}", given::VALINNAT[oma as usize]);
        tulos = valitse_voittaja(oma, kone);
        if tulos == given::PELAAJA {
            println!("Sina voitit!");
        } else if tulos == given::TIETOKONE {
            println!("Tietokone voitti!");
        } else {
            println!("Peli ei viela ratkennut, yrita uudelleen.");
        }
    }
}
