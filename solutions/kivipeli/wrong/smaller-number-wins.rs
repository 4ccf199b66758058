//! part = "valitse_voittaja"
//! mistake = "Rock beats paper."
//! hint = "The three moves beat each other in a circle. Do their numbers?"

fn valitse_voittaja(pelaajan_valinta: i32, koneen_valinta: i32) -> i32 {
    if pelaajan_valinta == koneen_valinta {
        given::TASAPELI
    } else if pelaajan_valinta < koneen_valinta {
        given::PELAAJA
    } else {
        given::TIETOKONE
    }
}
