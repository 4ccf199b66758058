//! about = "One test loops over every score that can occur."

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_score() {
        for other in 0..15 {
            assert!(game_over(15, other));
            assert!(game_over(other, 15));
            for score in 0..15 {
                assert_eq!(game_over(score, other), false, "at {score}-{other}");
            }
        }
    }
}
