//! The functions that kata.toml names.

use kata::wire::Case;
use rand::RngExt;
use rand_pcg::Pcg64;

/// Each printable character alone, and then some longer texts.
pub fn any_texts(rng: &mut Pcg64) -> Vec<Case> {
    let single = (' '..='~').map(String::from);
    let longer = (2..30).map(|length| (0..length).map(|_| rng.random_range('A'..='z')).collect());
    single.chain(longer).map(|text| Case::new((text,))).collect()
}
