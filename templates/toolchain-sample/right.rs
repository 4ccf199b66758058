fn double(n: u32) -> u32 {
    n * 2
}

fn half(n: u32) -> u32 {
    n / 2
}

fn square(n: u32) -> u32 {
    n * n
}

#[test]
fn a_square() {
    assert_eq!(square(3), 9);
}
