//! Gets a stand-in's answers before they are needed, since each question to the grader takes two trips between processes.
//!
//! A random answer depends only on the arguments and on one number from the generator. So once a call is repeated
//! often, the generator's next numbers are asked about all at once. Every call gets the answer that it would have got.

use crate::link;
use crate::wire::{AsksAhead, MOST_SEEDS_AHEAD, Value};
use rand::Rng;
use rand_pcg::Pcg64;
use std::collections::HashMap;

const ASKS_BEFORE_READING_AHEAD: usize = 8;
const FEWEST_SEEDS: usize = 16;

/// The answers at hand for one function and its arguments.
#[derive(Default)]
pub(crate) struct Ahead {
    /// Each answer, after how many steps of the generator its seed comes.
    by_seed: HashMap<u64, (usize, Value)>,
    /// How many of the latest answers were used.
    used: usize,
    /// The code may draw numbers of its own between two calls. Each used seed came after a multiple of this many steps.
    stride: usize,
    /// How often the grader had to be asked.
    asks: usize,
}

impl Ahead {
    pub(crate) fn take(&mut self, seed: u64) -> Option<Value> {
        let (steps, answer) = self.by_seed.remove(&seed)?;
        self.used += 1;
        self.stride = greatest_common_divisor(self.stride, steps);
        Some(answer)
    }

    /// Call it when the grader has just answered this question. It asks for more, for as long as that pays.
    pub(crate) fn refill(&mut self, mut generator: Pcg64) {
        self.asks += 1;
        let is_first_try = self.asks == ASKS_BEFORE_READING_AHEAD;
        let has_paid_off = self.used > 0;
        if !is_first_try && !has_paid_off {
            return;
        }
        let count = (4 * self.used).clamp(FEWEST_SEEDS, MOST_SEEDS_AHEAD);
        let numbers = (1..).map(|steps| (steps, generator.next_u64()));
        let likely = numbers.filter(|(steps, _)| steps % self.stride.max(1) == 0);
        let (steps, seeds): (Vec<usize>, Vec<u64>) = likely.take(count).unzip();
        link::send(&AsksAhead { seeds: seeds.clone() });
        let Value::List(answers) = link::receive() else { link::hang_up() };
        self.by_seed = seeds.into_iter().zip(steps.into_iter().zip(answers)).collect();
        self.used = 0;
    }
}

fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
