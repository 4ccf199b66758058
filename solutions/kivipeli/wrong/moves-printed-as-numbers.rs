//! part = "main"
//! mistake = "Your code prints the moves as numbers instead of names."
//! hint = "What in given.rs turns a number into a name?"

fn main() {
    let mut arpoja = given::tee_alustus();
    let mut tulos = given::TASAPELI;
    while tulos == given::TASAPELI {
        let oma = pyyda_kayttajan_valinta();
        let kone = given::arvo_tietokoneen_valinta(&mut arpoja);
        println!("Tietokoneen valinta oli {}", kone);
        println!("Sinun valintasi oli {}", oma);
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
