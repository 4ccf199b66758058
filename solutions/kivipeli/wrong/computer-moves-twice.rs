//! part = "main"
//! mistake = "Your code draws the computer's move more than once in a round."
//! hint = "Each call draws a new move. How can you use one move in two places?"

fn main() {
    let mut arpoja = given::tee_alustus();
    let mut tulos = given::TASAPELI;
    while tulos == given::TASAPELI {
        let oma = pyyda_kayttajan_valinta();
        let kone = given::arvo_tietokoneen_valinta(&mut arpoja);
        println!("Tietokoneen valinta oli {}", given::VALINNAT[kone as usize]);
        println!("Sinun valintasi oli {}", given::VALINNAT[oma as usize]);
        tulos = valitse_voittaja(oma, given::arvo_tietokoneen_valinta(&mut arpoja));
        if tulos == given::PELAAJA {
            println!("Sina voitit!");
        } else if tulos == given::TIETOKONE {
            println!("Tietokone voitti!");
        } else {
            println!("Peli ei viela ratkennut, yrita uudelleen.");
        }
    }
}
