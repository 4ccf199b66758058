//! part = "main"
//! mistake = "Your code does not let `valitse_voittaja` decide the winner."
//! hint = "Which of your functions already has the rules of the game?"

fn main() {
    let mut arpoja = given::tee_alustus();
    let mut tulos = given::TASAPELI;
    while tulos == given::TASAPELI {
        let oma = pyyda_kayttajan_valinta();
        let kone = given::arvo_tietokoneen_valinta(&mut arpoja);
        println!("Tietokoneen valinta oli {}", given::VALINNAT[kone as usize]);
        println!("Sinun valintasi oli {}", given::VALINNAT[oma as usize]);
        tulos = if oma == kone {
            given::TASAPELI
        } else if oma % 3 + 1 == kone {
            given::PELAAJA
        } else {
            given::TIETOKONE
        };
        if tulos == given::PELAAJA {
            println!("Sina voitit!");
        } else if tulos == given::TIETOKONE {
            println!("Tietokone voitti!");
        } else {
            println!("Peli ei viela ratkennut, yrita uudelleen.");
        }
    }
}
