// A wrong answer, a compile error, a right function, and a test that misses the bug.

fn double(n: u32) -> u32 {
    n + 2
}

fn half(n: u32) -> u32 {
    "three"
}

fn square(n: u32) -> u32 {
    n * n
}

#[test]
fn a_square() {
    assert_eq!(square(0), 0);
}
