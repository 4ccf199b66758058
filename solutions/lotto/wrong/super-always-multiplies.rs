//! part = "lotto_prize_super"
//! mistake = "Your code multiplies the prize even when the super picks are different."
//! hint = "What must be true of the two last numbers?"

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
    let mut mine = attempt.to_vec();
    let mut drawn = winning.to_vec();
    mine.pop();
    drawn.pop();
    let mut prize = lotto_prize(&mine, &drawn, prizes);
    prize *= multiplier;
    prize
}
