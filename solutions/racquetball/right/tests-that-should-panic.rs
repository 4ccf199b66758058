//! about = "States each unfinished score as a test that should panic."

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finished_games() {
        assert!(game_over(15, 0));
        assert!(game_over(0, 15));
        assert!(game_over(15, 14));
        assert!(game_over(14, 15));
    }

    #[test]
    #[should_panic]
    fn over_at_0_0() {
        assert!(game_over(0, 0));
    }

    #[test]
    #[should_panic]
    fn over_at_14_0() {
        assert!(game_over(14, 0));
    }

    #[test]
    #[should_panic]
    fn over_at_0_14() {
        assert!(game_over(0, 14));
    }

    #[test]
    #[should_panic]
    fn over_at_14_14() {
        assert!(game_over(14, 14));
    }

    #[test]
    #[should_panic]
    fn over_at_8_7() {
        assert!(game_over(8, 7));
    }
}
