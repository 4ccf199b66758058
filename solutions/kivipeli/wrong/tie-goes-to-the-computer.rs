//! part = "valitse_voittaja"
//! mistake = "Your code lets the computer win when both moves are the same."
//! hint = "How many different results can a round have?"

fn valitse_voittaja(pelaajan_valinta: i32, koneen_valinta: i32) -> i32 {
    use given::{KIVI, PAPERI, PELAAJA, SAKSET, TIETOKONE};

    if pelaajan_valinta == KIVI && koneen_valinta == SAKSET {
        PELAAJA
    } else if pelaajan_valinta == SAKSET && koneen_valinta == PAPERI {
        PELAAJA
    } else if pelaajan_valinta == PAPERI && koneen_valinta == KIVI {
        PELAAJA
    } else {
        TIETOKONE
    }
}
