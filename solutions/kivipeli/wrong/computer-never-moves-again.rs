//! part = "main"
//! mistake = "Your code uses the same computer move in every round."
//! hint = "How many times does the line that draws the computer's move run?"

fn main() {
    let mut arpoja = given::tee_alustus();
    let kone = given::arvo_tietokoneen_valinta(&mut arpoja);
    let mut tulos = given::TASAPELI;
    while tulos == given::TASAPELI {
        let oma = pyyda_kayttajan_valinta();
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
