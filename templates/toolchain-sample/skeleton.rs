fn double(n: u32) -> u32 {
    todo!()
}

fn half(n: u32) -> u32 {
    todo!()
}

fn square(n: u32) -> u32 {
    todo!()
}
