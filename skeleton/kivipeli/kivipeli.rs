// Rock-paper-scissors, in Finnish. See README.md, or README.fi.md (suomeksi).

mod given;

use std::io;

use given::{
    KIVI, PAPERI, PELAAJA, SAKSET, TASAPELI, TIETOKONE, VALINNAT, VALINTA_LKM,
    arvo_tietokoneen_valinta, tee_alustus,
};

/// "Ask for the user's choice": prints the menu and the prompt, and returns 1, 2 or 3.
///
/// Any other integer gets the prompt again, without the menu.
fn pyyda_kayttajan_valinta() -> i32 {
    todo!()
}

/// "Choose the winner" from the player's move and the computer's: returns `PELAAJA`, `TIETOKONE`
/// or `TASAPELI`. Prints nothing.
fn valitse_voittaja(pelaajan_valinta: i32, koneen_valinta: i32) -> i32 {
    todo!()
}

/// Plays rounds until one is not a tie.
fn main() {
    // Start by calling tee_alustus(), and keep the generator that it returns.
    todo!()
}
