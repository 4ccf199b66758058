#[derive(Default)]
pub struct Card {
    balance: u32,
    has_transfer: bool,
}

impl Card {
    pub fn top_up(&mut self, amount: u32) {
        self.balance += amount;
    }

    pub fn ride(&mut self) -> bool {
        let fare = if self.has_transfer { 0 } else { 3 };
        if self.balance < fare {
            return false;
        }
        self.balance -= fare;
        self.has_transfer = !self.has_transfer;
        true
    }

    pub fn balance(&self) -> u32 {
        self.balance
    }
}
