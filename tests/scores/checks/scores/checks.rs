use kata::wire::Case;
use rand::RngExt;
use rand_pcg::Pcg64;

pub fn any_lines(rng: &mut Pcg64) -> Vec<Case> {
    let line = |points| format!(" {} : {points}", rng.random_range('a'..='z'));
    (-1..=101).map(line).map(|line| Case::new((line,))).collect()
}
