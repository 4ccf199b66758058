//! part = "valitse_voittaja"
//! mistake = "Your code prints something, but it should only return the result."
//! hint = "Which function should print the result?"

fn valitse_voittaja(pelaajan_valinta: i32, koneen_valinta: i32) -> i32 {
    use given::{KIVI, PAPERI, PELAAJA, SAKSET, TASAPELI, TIETOKONE};

    if pelaajan_valinta == koneen_valinta {
        println!("Tasapeli");
        TASAPELI
    } else if pelaajan_valinta == KIVI && koneen_valinta == SAKSET {
        PELAAJA
    } else if pelaajan_valinta == SAKSET && koneen_valinta == PAPERI {
        PELAAJA
    } else if pelaajan_valinta == PAPERI && koneen_valinta == KIVI {
        PELAAJA
    } else {
        TIETOKONE
    }
}
