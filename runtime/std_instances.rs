//! Instantiates the generic code of `std` that beginners use most, unoptimised and with overflow
//! checks, just as their own build would. A check then need not compile it again.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::io::Write;

macro_rules! numbers {
    ($text:ident: $($number:ty),*) => {$(
        let parsed = $text.trim().parse::<$number>();
        black_box((parsed.clone().unwrap(), parsed.clone().expect($text), parsed.clone().ok(), parsed.is_ok()));
        let some: Option<$number> = black_box(None);
        let (low, high) = (some.unwrap_or(black_box(1 as $number)), some.unwrap());
        black_box(((low..high).contains(&low), (low..=high).contains(&low), format!("{low} {high:?}")));
    )*};
}

macro_rules! lists {
    ($($int:ty),*) => {$(
        let (low, high): ($int, $int) = black_box((0, 9));
        let mut list: Vec<$int> = (low..=high).collect();
        for number in low..high {
            list.push(number.max(low).min(high));
        }
        for number in low..=high {
            black_box((list.contains(&number), list.binary_search(&number).is_err(), vec![number; list.len()]));
        }
        for number in &list {
            black_box((list[0], list.get(0).copied(), list.last() == Some(number), list[..1].to_vec(), list.clone()));
        }
        list.sort();
        list[0] = list.iter().sum();
        black_box((list.pop(), list.iter().copied().collect::<HashSet<$int>>(), HashMap::<$int, $int>::new()));
    )*};
}

#[unsafe(no_mangle)]
fn kata_std_instances(text: &str) {
    numbers!(text: i32, u32, u64, usize, f64);
    lists!(i32, u32, u64, usize);
    // The glue drops one of these in each function that can have a stand-in.
    drop(black_box(kata::stand_in::Switch::new(0, &mut [], &[], 0)));
    let mut line = text.to_string();
    black_box((std::env::var_os(text).map(|value| value.to_string_lossy().len()), RandomState::new().hash_one(())));
    black_box((std::io::stdout().flush().is_ok(), std::io::stdin().read_line(&mut line).unwrap()));
    std::io::stdout().flush().expect(text);
    black_box((line.chars().next(), line.strip_prefix(['+', '-']), line.to_lowercase(), line.split_whitespace().count()));
}
