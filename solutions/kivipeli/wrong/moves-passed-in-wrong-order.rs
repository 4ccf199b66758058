//! part = "main"
//! mistake = "Your code prints the wrong winner."
//! hint = "In which order does `valitse_voittaja` take the two moves?"

fn main() {
    let mut arpoja = given::tee_alustus();
    let mut tulos = given::TASAPELI;
    while tulos == given::TASAPELI {
        let oma = pyyda_kayttajan_valinta();
        let kone = given::arvo_tietokoneen_valinta(&mut arpoja);
        println!("Tietokoneen valinta oli {}", given::VALINNAT[kone as usize]);
        println!("Sinun valintasi oli {}", given::VALINNAT[oma as usize]);
        tulos = valitse_voittaja(kone, oma);
        if tulos == given::PELAAJA {
            println!("Sina voitit!");
        } else if tulos == given::TIETOKONE {
            println!("Tietokone voitti!");
        } else {
            println!("Peli ei viela ratkennut, yrita uudelleen.");
        }
    }
}
