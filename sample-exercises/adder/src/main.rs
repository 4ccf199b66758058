/// Prints the sum of the numbers in the input. If a word is not a number, it says so and exits with 1.
fn main() {
    todo!()
}
