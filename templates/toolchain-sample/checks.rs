/// That version always returns 0.
pub fn always_zero(_: u32) -> u32 {
    0
}
