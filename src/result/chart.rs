//! The counts behind a check of random results.

use serde::{Deserialize, Serialize};

/// How often each outcome came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
}

/// The count of one outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub label: String,
    pub seen: u32,
    pub trials: u32,
    pub chance: f64,
    /// The lowest count that a right solution can give.
    pub low: u32,
    /// The highest count that a right solution can give.
    pub high: u32,
}

impl Bar {
    pub fn is_within_band(&self) -> bool {
        (self.low..=self.high).contains(&self.seen)
    }
}
