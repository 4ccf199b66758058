//! about = "Locks both standard streams, and builds the menu from the given names."

fn pyyda_kayttajan_valinta() -> i32 {
    use std::io::{BufRead, Write};

    let mut sisaan = std::io::stdin().lock();
    let mut ulos = std::io::stdout().lock();
    writeln!(ulos, "Valitse joku seuraavista:").unwrap();
    for i in 1..=given::VALINTA_LKM {
        writeln!(
            ulos,
            "{} = {}",
            i,
            given::VALINNAT[i as usize].to_uppercase()
        )
        .unwrap();
    }
    loop {
        writeln!(ulos, "Anna valintasi.").unwrap();
        let mut rivi = String::new();
        sisaan.read_line(&mut rivi).unwrap();
        let valinta: i64 = rivi.trim().parse().unwrap();
        if 0 < valinta && valinta < 4 {
            return valinta as i32;
        }
    }
}
