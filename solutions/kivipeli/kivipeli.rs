// Rock-paper-scissors, in Finnish.

mod given;

use given::{
    KIVI, PAPERI, PELAAJA, SAKSET, TASAPELI, TIETOKONE, VALINNAT, arvo_tietokoneen_valinta,
    tee_alustus,
};

/// Prints the menu and the prompt, and returns 1, 2 or 3.
///
/// Any other answer gets the prompt again, without the menu.
fn pyyda_kayttajan_valinta() -> i32 {
    println!("Valitse joku seuraavista:");
    println!("1 = KIVI");
    println!("2 = SAKSET");
    println!("3 = PAPERI");
    loop {
        println!("Anna valintasi.");
        if let Some(valinta @ (KIVI | SAKSET | PAPERI)) = valid_integer() {
            return valinta;
        }
    }
}

/// Who wins the round: `PELAAJA`, `TIETOKONE` or `TASAPELI`.
fn valitse_voittaja(pelaajan_valinta: i32, koneen_valinta: i32) -> i32 {
    match (pelaajan_valinta, koneen_valinta) {
        (KIVI, SAKSET) | (SAKSET, PAPERI) | (PAPERI, KIVI) => PELAAJA,
        (SAKSET, KIVI) | (PAPERI, SAKSET) | (KIVI, PAPERI) => TIETOKONE,
        _ => TASAPELI,
    }
}

/// Plays rounds until one is not a tie.
fn main() {
    let mut arpoja = tee_alustus();
    let voittaja = loop {
        let pelaaja = pyyda_kayttajan_valinta();
        let kone = arvo_tietokoneen_valinta(&mut arpoja);
        println!("Tietokoneen valinta oli {}", VALINNAT[kone as usize]);
        println!("Sinun valintasi oli {}", VALINNAT[pelaaja as usize]);
        let tulos = valitse_voittaja(pelaaja, kone);
        if tulos != TASAPELI {
            break tulos;
        }
        println!("Peli ei viela ratkennut, yrita uudelleen.");
    };
    if voittaja == PELAAJA {
        println!("Sina voitit!");
    } else {
        println!("Tietokone voitti!");
    }
}

/// Reads a line, and returns its number if it holds one that fits an `i32`.
fn valid_integer() -> Option<i32> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};

    let mut rivi = String::new();
    match std::io::stdin().read_line(&mut rivi) {
        Ok(0) => give_up("Syote loppui kesken pelin. (The input ended before the game did.)"),
        Err(virhe) => give_up(&format!("Lukeminen ei onnistu. (Can't read: {virhe}.)")),
        Ok(_) => {}
    }
    match rivi.trim().parse::<i32>() {
        Ok(luku) => Some(luku),
        // A huge integer is just one more choice that is not on the menu.
        Err(virhe) if matches!(virhe.kind(), PosOverflow | NegOverflow) => None,
        Err(_) => {
            eprintln!("Kirjoita 1, 2 tai 3. (Type 1, 2 or 3.)");
            None
        }
    }
}

/// Says why the game can't go on, and ends it.
fn give_up(viesti: &str) -> ! {
    eprintln!("{viesti}");
    std::process::exit(1)
}
