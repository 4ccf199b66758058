//! The **report** stage: words a [`Grade`](crate::result::Grade) for a terminal or for another program.

mod chart;
mod dialogue;
mod failure;
mod page;
pub mod terminal;

use crate::result::Grade;

pub fn json(grade: &Grade) -> String {
    serde_json::to_string_pretty(grade).unwrap_or_default() + "\n"
}
