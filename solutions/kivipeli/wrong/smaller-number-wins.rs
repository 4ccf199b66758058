//! part = "valitse_voittaja"
//! mistake = "Your code lets rock beat paper."
//! hint = "Each move beats one move and loses to another. Does the smaller number always win?"

fn valitse_voittaja(pelaajan_valinta: i32, koneen_valinta: i32) -> i32 {
    if pelaajan_valinta == koneen_valinta {
        given::TASAPELI
    } else if pelaajan_valinta < koneen_valinta {
        given::PELAAJA
    } else {
        given::TIETOKONE
    }
}
