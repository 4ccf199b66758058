//! about = "Looks the winner up in a table of plain numbers."

fn choose_winner(player_choice: i32, computer_choice: i32) -> i32 {
    let results = [[0, 1, -1], [-1, 0, 1], [1, -1, 0]];
    results[player_choice as usize - 1][computer_choice as usize - 1]
}
