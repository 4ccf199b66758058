//! part = "lotto_prize_super"
//! mistake = "Your code includes the super picks when it counts the matches."
//! hint = "Which numbers should decide the prize before it is multiplied?"

pub fn lotto_prize_super(
    attempt: &[u32],
    winning: &[u32],
    prizes: &[u64],
    s_num: bool,
    multiplier: u64,
) -> u64 {
    use crate::lotto::lotto_prize;

    if !s_num {
        return lotto_prize(attempt, winning, prizes);
    }
    let my_pick = attempt.last();
    let drawn_pick = winning.last();
    let mut prize = lotto_prize(attempt, winning, prizes);
    if my_pick == drawn_pick {
        prize *= multiplier;
    }
    prize
}
