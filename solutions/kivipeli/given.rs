// Supplied with the kata. There is no need to edit it: grading always uses the kata's own copy.

// Your program does not have to use everything in this file.
#![allow(dead_code)]

use rand_mt::Mt;

/// Rock.
pub const KIVI: i32 = 1;
/// Scissors.
pub const SAKSET: i32 = 2;
/// Paper.
pub const PAPERI: i32 = 3;
/// How many moves there are to choose from.
pub const VALINTA_LKM: i32 = 3;

/// The computer won the round.
pub const TIETOKONE: i32 = -1;
/// The player won the round.
pub const PELAAJA: i32 = 1;
/// The round was a tie.
pub const TASAPELI: i32 = 0;

/// The name of each move: `VALINNAT[KIVI as usize]` is `"kivi"`. No move has the number 0.
pub const VALINNAT: [&str; 4] = ["tyhja", "kivi", "sakset", "paperi"];

/// The computer's source of moves. From the same seed it draws the same moves as Python 2 does.
pub struct Arpoja {
    twister: Mt,
}

/// Greets the player, asks for the seed and returns the generator. Call it once.
pub fn tee_alustus() -> Arpoja {
    println!("Tervetuloa pelaamaan kivi-sakset-paperi-pelia.");
    println!("Anna siemenluku tietokoneen arpomista varten.");
    let mut line = String::new();
    if let Ok(0) = std::io::stdin().read_line(&mut line) {
        give_up("Syote loppui ennen siemenlukua. (The input ended before the seed.)");
    }
    let Some(key) = seed_key(&line) else {
        give_up("Siemenluvun pitaa olla kokonaisluku. (The seed must be a whole number.)");
    };
    Arpoja {
        twister: seeded_twister(&key),
    }
}

/// Draws the computer's next move: `KIVI`, `SAKSET` or `PAPERI`.
pub fn arvo_tietokoneen_valinta(arpoja: &mut Arpoja) -> i32 {
    // Python's random() joins 27 bits of one word and 26 of the next into a fraction below 1.
    let high = u64::from(arpoja.twister.next_u32() >> 5);
    let low = u64::from(arpoja.twister.next_u32() >> 6);
    let fraction = ((high << 26) | low) as f64 / (1u64 << 53) as f64;
    1 + (fraction * f64::from(VALINTA_LKM)) as i32
}

/// Reads an integer of any length as Python 2's `int()` does, and returns what Python seeds with:
/// the number without its sign, in 32-bit words, lowest first.
fn seed_key(line: &str) -> Option<Vec<u32>> {
    const SPACE: [char; 6] = [' ', '\t', '\n', '\r', '\x0b', '\x0c'];
    let signed = line.trim_matches(SPACE);
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let digits = unsigned.trim_start_matches(SPACE);
    if digits.is_empty() {
        return None;
    }
    let mut key = vec![0];
    for digit in digits.chars() {
        // Long multiplication: key = key * 10 + digit.
        let mut carry = digit.to_digit(10)?;
        for word in &mut key {
            let sum = u64::from(*word) * 10 + u64::from(carry);
            *word = sum as u32;
            carry = (sum >> 32) as u32;
        }
        if carry > 0 {
            key.push(carry);
        }
    }
    Some(key)
}

/// Seeds the generator as Python does.
fn seeded_twister(key: &[u32]) -> Mt {
    const WORDS: usize = 624;
    if key.len() <= WORDS {
        return Mt::new_with_key(key.iter().copied());
    }
    // `new_with_key` ignores the words after the first 624 (some 6000 digits), and Python does
    // not. So for a longer key we take the steps of MT19937's `init_by_array` ourselves.
    let mix = |word: u32, factor: u32| (word ^ (word >> 30)).wrapping_mul(factor);
    let mut state = [19_650_218; WORDS];
    for i in 1..WORDS {
        state[i] = mix(state[i - 1], 1_812_433_253).wrapping_add(i as u32);
    }
    for step in 0..key.len() + WORDS - 1 {
        let i = 1 + step % (WORDS - 1);
        state[i] = match key.get(step) {
            Some(word) => (state[i] ^ mix(state[i - 1], 1_664_525))
                .wrapping_add(word.wrapping_add(step as u32)),
            None => (state[i] ^ mix(state[i - 1], 1_566_083_941)).wrapping_sub(i as u32),
        };
        if i == WORDS - 1 {
            state[0] = state[i];
        }
    }
    state[0] = 1 << 31;
    // `Mt::from` takes a state in the form of its outputs, which are its words "tempered".
    Mt::from(state.map(|mut word| {
        word ^= word >> 11;
        word ^= (word << 7) & 0x9d2c_5680;
        word ^= (word << 15) & 0xefc6_0000;
        word ^ (word >> 18)
    }))
}

fn give_up(message: &str) -> ! {
    eprintln!("{message}");
    std::process::exit(1)
}
