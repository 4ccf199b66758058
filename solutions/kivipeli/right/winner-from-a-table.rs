//! about = "Looks the winner up in a table of plain numbers."

fn valitse_voittaja(pelaajan_valinta: i32, koneen_valinta: i32) -> i32 {
    let tulokset = [[0, 1, -1], [-1, 0, 1], [1, -1, 0]];
    tulokset[pelaajan_valinta as usize - 1][koneen_valinta as usize - 1]
}
