//! about = "Pops the super picks off copies of the lists, and passes the winning list first."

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
    let mut prize = lotto_prize(&drawn, &mine, prizes);
    if my_pick == drawn_pick {
        prize *= multiplier;
    }
    prize
}
