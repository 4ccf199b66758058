//! part = "valitse_voittaja"
//! mistake = "Your code returns the loser of each round instead of the winner."
//! hint = "Which parameter is the player's move, and which is the computer's?"

fn valitse_voittaja(pelaajan_valinta: i32, koneen_valinta: i32) -> i32 {
    use given::{KIVI, PAPERI, PELAAJA, SAKSET, TASAPELI, TIETOKONE};

    if pelaajan_valinta == koneen_valinta {
        TASAPELI
    } else if pelaajan_valinta == KIVI && koneen_valinta == SAKSET {
        TIETOKONE
    } else if pelaajan_valinta == SAKSET && koneen_valinta == PAPERI {
        TIETOKONE
    } else if pelaajan_valinta == PAPERI && koneen_valinta == KIVI {
        TIETOKONE
    } else {
        PELAAJA
    }
}
