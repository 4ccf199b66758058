//! about = "Takes balls out of a bag by index, and reads the defaults with match."

pub fn generate_numbers(rng: &mut Pcg64, limit: Option<u32>, num: Option<usize>) -> Vec<u32> {
    use rand::RngExt;

    let top = match limit {
        Some(value) => value,
        None => 34,
    };
    let count = match num {
        Some(value) => value,
        None => 5,
    };
    let mut bag: Vec<u32> = (1..=top).collect();
    let mut numbers = vec![0; count];
    for i in 0..count {
        let left = bag.len() - i;
        let place = rng.random_range(0..left);
        numbers[i] = bag[place];
        bag[place] = bag[left - 1];
    }
    numbers
}
