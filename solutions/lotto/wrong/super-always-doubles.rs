//! part = "lotto_prize_super"
//! mistake = "Your code ignores `multiplier`, and doubles the prize when the super picks are equal."
//! hint = "Does your function use all of its parameters?"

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
    let my_pick = mine.pop();
    let drawn_pick = drawn.pop();
    let mut prize = lotto_prize(&mine, &drawn, prizes);
    if my_pick == drawn_pick {
        prize *= 2;
    }
    prize
}
