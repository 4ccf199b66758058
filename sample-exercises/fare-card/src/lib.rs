#[derive(Default)]
pub struct Card {}

impl Card {
    pub fn top_up(&mut self, amount: u32) {
        todo!()
    }

    /// A ride costs 3, and is refused if the balance is less. The ride after a paid one is free.
    pub fn ride(&mut self) -> bool {
        todo!()
    }

    pub fn balance(&self) -> u32 {
        todo!()
    }
}
