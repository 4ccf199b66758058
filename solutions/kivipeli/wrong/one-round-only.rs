//! part = "main"
//! mistake = "Your code ends the game after a tie."
//! hint = "What should happen after the line that tells the player to try again?"

fn main() {
    let mut arpoja = given::tee_alustus();
    let oma = pyyda_kayttajan_valinta();
    let kone = given::arvo_tietokoneen_valinta(&mut arpoja);
    println!("Tietokoneen valinta oli {}", given::VALINNAT[kone as usize]);
    println!("Sinun valintasi oli {}", given::VALINNAT[oma as usize]);
    let tulos = valitse_voittaja(oma, kone);
    if tulos == given::PELAAJA {
        println!("Sina voitit!");
    } else if tulos == given::TIETOKONE {
        println!("Tietokone voitti!");
    } else {
        println!("Peli ei viela ratkennut, yrita uudelleen.");
    }
}
