//! part = "lotto_prize_super"
//! mistake = "Your code treats the last numbers as super picks even when `s_num` is `false`."
//! hint = "What is the last number of a list in a lottery that has no super pick?"

pub fn lotto_prize_super(
    attempt: &[u32],
    winning: &[u32],
    prizes: &[u64],
    s_num: bool,
    multiplier: u64,
) -> u64 {
    use crate::lotto::lotto_prize;

    let mut mine = attempt.to_vec();
    let mut drawn = winning.to_vec();
    let my_pick = mine.pop();
    let drawn_pick = drawn.pop();
    let mut prize = lotto_prize(&mine, &drawn, prizes);
    if my_pick == drawn_pick {
        prize *= multiplier;
    }
    prize
}
